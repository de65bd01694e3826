package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// ErrMemory says that a job reached the memory cap.
var ErrMemory = errors.New("the worker reached its memory cap")

// ErrCrashed says that a process died during a job.
var ErrCrashed = errors.New("the worker crashed")

// process is a child with its pipes.
type process struct {
	kill     context.CancelFunc
	requests *gob.Encoder
	replies  *gob.Decoder
	expiry   *time.Timer
	gone     chan struct{}
	state    *os.ProcessState // set once gone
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
	p.requests, p.replies = gob.NewEncoder(in), gob.NewDecoder(bufio.NewReader(out))
	return cmd, cmd.Start()
}

func (p *process) exchange(request, reply any) error {
	if err := p.requests.Encode(request); err != nil {
		return err
	}
	return p.replies.Decode(reply)
}

func (p *process) alive() bool {
	select {
	case <-p.gone:
		return false
	default:
		return true
	}
}

// obituary explains a failed exchange, after kill.
func (p *process) obituary(cause error) error {
	<-p.gone
	if p.state.ExitCode() == exitMemory {
		return ErrMemory
	}
	return fmt.Errorf("%w: %v: %w", ErrCrashed, p.state, cause)
}
