// Package worker runs jobs in child processes of our own binary, where one
// that loops can be killed and one that swells hits a cap of its own.
package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

// maxQueue is how many jobs may wait for a process.
const maxQueue = 256

// Pool starts processes as jobs need them and keeps them for a while.
type Pool[Job, Result any] struct {
	memory  int64
	idleFor time.Duration
	slots   *budget.Pool
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu   sync.Mutex
	idle []*process
}

// NewPool makes a pool of up to size processes, each held to so many bytes of
// memory. It starts none.
func NewPool[Job, Result any](size int, memory int64, idleFor time.Duration) *Pool[Job, Result] {
	life, end := context.WithCancel(context.Background())
	return &Pool[Job, Result]{memory: memory, idleFor: idleFor, slots: budget.NewPool("document conversions", size, maxQueue), life: life, end: end}
}

// Run does a job in a process, which is killed if ctx ends first.
func (p *Pool[Job, Result]) Run(ctx context.Context, job Job) (result Result, err error) {
	turn, err := p.slots.Turn(ctx)
	if err != nil {
		return result, err
	}
	defer turn.Release()
	child, err := p.take()
	if err != nil {
		return result, err
	}
	var answer reply[Result]
	spared := context.AfterFunc(ctx, child.kill)
	err = child.exchange(request[Job]{job, p.memory}, &answer)
	if spared() && err == nil && !answer.Spent {
		p.keep(child)
	} else {
		child.kill()
	}
	switch {
	case err == nil && answer.Code != "":
		return result, fault.New(answer.Code, "%s", answer.Message)
	case err == nil:
		return answer.Result, nil
	case ctx.Err() != nil:
		return result, ctx.Err()
	case p.life.Err() != nil:
		return result, p.life.Err()
	}
	return result, child.obituary(err)
}

// take prefers the process used last, so that the others grow idle and stop.
func (p *Pool[Job, Result]) take() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.life.Err(); err != nil {
		return nil, err
	}
	for len(p.idle) > 0 {
		child := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		if child.expiry.Stop() && child.alive() {
			return child, nil
		}
	}
	return start(p.life, &p.running)
}

func (p *Pool[Job, Result]) keep(child *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	child.expiry = time.AfterFunc(p.idleFor, child.kill)
	p.idle = append(slices.DeleteFunc(p.idle, func(c *process) bool { return !c.alive() }), child)
}

// Close kills the processes and waits for them to go.
func (p *Pool[Job, Result]) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.running.Wait()
}
