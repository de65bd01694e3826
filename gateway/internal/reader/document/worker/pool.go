// Package worker runs jobs in child processes of our own binary, where one
// that loops can be killed and one that swells hits a cap of its own.
package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

const (
	// maxQueue is how many jobs of one token may wait for a process.
	maxQueue = 256
	// overhead is what a process takes beyond what its cap counts: its code, the compiled PDF
	// engine, and what it allocates between two looks at its size.
	overhead = 48_000_000
	// inputCopies is how many times its input a job may take in one step, too quickly for the cap to stop it.
	inputCopies = 2
	// minCap is the least with which a job is tried. It is enough for most PDF files.
	minCap = 150_000_000
)

// Config sizes a pool.
type Config struct {
	Processes int
	// Memory is the highest cap that a job gets, and Timeout how long it may run.
	Memory  int64
	Timeout time.Duration
	// Idle is how long a process is kept after its last job.
	Idle time.Duration
}

// ErrTime says that a job ran for all of Config.Timeout.
var ErrTime = errors.New("the worker ran out of time")

// Result is what a job gives.
type Result interface {
	// Size is about how many bytes it holds.
	Size() int
}

// Task is a job with its input.
type Task[Job any] struct {
	Job   Job
	Input []byte
	// Extra is memory that the job is known to need beyond an ordinary file's.
	Extra int64
	// Started, if set, is called when the wait is over and the work begins.
	Started func()
}

// Pool starts processes as jobs need them and keeps them for a while.
type Pool[Job any, R Result] struct {
	cfg     Config
	turns   *budget.Pool
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu   sync.Mutex
	idle []*process
}

// NewPool makes a pool. It starts no process.
func NewPool[Job any, R Result](cfg Config) *Pool[Job, R] {
	life, end := context.WithCancel(context.Background())
	return &Pool[Job, R]{cfg: cfg, turns: budget.NewPool("document conversions", cfg.Processes, maxQueue), life: life, end: end}
}

// Run does a task in a process, which is killed if ctx ends first. The grant is budget.Document's for the result.
//
// What a file needs cannot be told from outside. So a task is first tried under a cap that leaves
// room for the other processes and the browser, and only if it reaches that, under the highest.
func (p *Pool[Job, R]) Run(ctx context.Context, task Task[Job]) (result R, _ *budget.Grant, err error) {
	room := budget.Children(ctx).Size() - overhead
	if inputCopies*int64(len(task.Input)) > room {
		return result, nil, budget.TooLarge(max(room, 0))
	}
	turn, err := p.turns.Turn(ctx)
	if err != nil {
		return result, nil, err
	}
	defer turn.Release()
	highest := min(p.cfg.Memory, room)
	usual := max(room/int64(p.cfg.Processes+2), minCap)
	if first := max(usual, minCap+task.Extra+3*int64(len(task.Input))); first < highest {
		result, held, err := p.try(ctx, task, first, true)
		if !errors.Is(err, ErrMemory) {
			return result, held, err
		}
	}
	// A process that was kept has its first cap built into its PDF engine, which will do only if there is one cap.
	result, held, err := p.try(ctx, task, highest, usual >= highest)
	if errors.Is(err, ErrMemory) && highest == room {
		err = budget.TooLarge(room)
	}
	return result, held, err
}

func (p *Pool[Job, R]) try(ctx context.Context, task Task[Job], limit int64, mayReuse bool) (result R, held *budget.Grant, err error) {
	memory, err := budget.Children(ctx).Acquire(ctx, limit+overhead)
	if err != nil {
		return result, nil, err
	}
	child, err := p.take(mayReuse)
	if err != nil {
		memory.Release()
		return result, nil, err
	}
	child.Hold(memory)
	if task.Started != nil {
		task.Started()
	}
	stopWatching := context.AfterFunc(ctx, child.Kill)
	timer := time.AfterFunc(p.cfg.Timeout, child.Kill)
	answer, err := child.ask(request[Job]{task.Job, len(task.Input), limit}, task.Input)
	inTime := timer.Stop()
	if err == nil && answer.Code == "" {
		held, err = receiveResult(ctx, child, answer.Size, &result)
	}
	spared := stopWatching() && inTime
	if spared && err == nil && answer.InUse <= limit/2 {
		memory.Resize(answer.InUse + overhead)
		p.keep(child, memory)
	} else {
		child.Kill()
	}
	switch {
	case err == nil && answer.Code != "":
		return result, nil, fault.New(answer.Code, "%s", answer.Message)
	case err == nil:
		return result, held, nil
	case ctx.Err() != nil:
		return result, nil, ctx.Err()
	case p.life.Err() != nil:
		return result, nil, p.life.Err()
	case !inTime:
		return result, nil, ErrTime
	case fault.Is(err, fault.TooLarge):
		return result, nil, err
	}
	return result, nil, child.causeOfExit(err)
}

// receiveResult leaves the result with the child until this process has room for it.
func receiveResult(ctx context.Context, child *process, size int, result any) (*budget.Grant, error) {
	held, err := budget.Document(ctx, int64(size))
	if err != nil {
		return nil, err
	}
	if err := child.receive(result); err != nil {
		held.Release()
		return nil, err
	}
	return held, nil
}

// take prefers the process used last, so that the others grow idle and stop.
func (p *Pool[Job, R]) take(mayReuse bool) (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.life.Err(); err != nil {
		return nil, err
	}
	for mayReuse && len(p.idle) > 0 {
		child := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		child.expiry.Stop()
		if child.Alive() {
			return child, nil
		}
	}
	return start(p.life, &p.running)
}

// keep lets a process wait for the next job, until it has been idle too long or its memory is needed.
func (p *Pool[Job, R]) keep(child *process, memory *budget.Grant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	dismiss := func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if i := slices.Index(p.idle, child); i >= 0 {
			p.idle = slices.Delete(p.idle, i, i+1)
			child.Kill()
		}
	}
	child.expiry = time.AfterFunc(p.cfg.Idle, dismiss)
	p.idle = append(p.idle, child)
	memory.Lend(dismiss)
}

// Close kills the processes and waits for them to go.
func (p *Pool[Job, R]) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.running.Wait()
}
