package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"porthole/internal/base/budget"
)

// ErrMemory says that a job reached the memory cap.
var ErrMemory = errors.New("the worker reached its memory cap")

// ErrCrashed says that a process died during a job.
var ErrCrashed = errors.New("the worker crashed")

// process is a child with its pipes.
type process struct {
	kill     context.CancelFunc
	requests io.Writer
	replies  *bufio.Reader
	expiry   *time.Timer
	gone     chan struct{}
	state    *os.ProcessState // set once gone

	mu     sync.Mutex
	memory *budget.Grant
}

func start(life context.Context, running *sync.WaitGroup) (*process, error) {
	if Requested() {
		return nil, errors.New("this program was started as a worker but did not serve as one")
	}
	ctx, kill := context.WithCancel(life)
	p := &process{kill: kill, gone: make(chan struct{})}
	started := make(chan error)
	running.Go(func() {
		// Linux kills the child when the thread that started it ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer p.hold(nil)
		defer close(p.gone)
		defer kill()
		cmd, err := p.launch(ctx)
		started <- err
		if err == nil {
			_ = cmd.Wait() // the state says how it ended
			p.state = cmd.ProcessState
		}
	})
	if err := <-started; err != nil {
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	return p, nil
}

func (p *process) launch(ctx context.Context) (*exec.Cmd, error) {
	cmd, err := ownCommand(ctx)
	if err != nil {
		return nil, err
	}
	cmd.Env = []string{} // no secret reaches the parsers
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	p.requests, p.replies = in, bufio.NewReader(out)
	return cmd, cmd.Start()
}

// hold swaps the grant that counts the process, which lasts until the process has gone.
func (p *process) hold(memory *budget.Grant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.memory.Release()
	p.memory = memory
	if !p.alive() {
		p.memory.Release()
	}
}

func (p *process) ask(request any, input []byte) (answer reply, err error) {
	if err := gob.NewEncoder(p.requests).Encode(request); err != nil {
		return answer, fmt.Errorf("sending the job: %w", err)
	}
	if _, err := p.requests.Write(input); err != nil {
		return answer, fmt.Errorf("sending the file: %w", err)
	}
	err = p.receive(&answer)
	return answer, err
}

func (p *process) receive(message any) error {
	if err := gob.NewDecoder(p.replies).Decode(message); err != nil {
		return fmt.Errorf("reading the reply: %w", err)
	}
	return nil
}

func (p *process) alive() bool {
	select {
	case <-p.gone:
		return false
	default:
		return true
	}
}

// causeOfExit explains a failed exchange, after kill.
func (p *process) causeOfExit(cause error) error {
	<-p.gone
	if p.state.ExitCode() == exitMemory {
		return ErrMemory
	}
	return fmt.Errorf("%w: %v: %w", ErrCrashed, p.state, cause)
}
