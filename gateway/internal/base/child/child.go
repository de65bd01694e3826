// Package child runs our own binary, or another program, as a child process, for work that may crash, loop or swell.
package child

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"porthole/internal/base/budget"
)

// Role says what a child is started as.
type Role struct {
	// Name is its one argument.
	Name string
	// Env is all of its environment, so that no secret reaches it.
	Env []string
	// Stderr may be nil, for nowhere.
	Stderr io.Writer
}

// Requested reports whether this process was started in the named role.
func Requested(name string) bool { return len(os.Args) == 2 && os.Args[1] == name }

// Process is a child with its pipes.
type Process struct {
	Requests io.Writer
	Replies  *bufio.Reader
	// Kill ends it, without waiting.
	Kill context.CancelFunc

	gone  chan struct{}
	state *os.ProcessState // set once gone

	mu     sync.Mutex
	memory *budget.Grant
}

// Start starts a child that is killed when life ends. Running counts it until it has gone.
func Start(life context.Context, running *sync.WaitGroup, role Role) (*Process, error) {
	if Requested(role.Name) {
		return nil, errors.New("this program was started as a worker but did not serve as one")
	}
	ctx, kill := context.WithCancel(life)
	p := &Process{Kill: kill, gone: make(chan struct{})}
	started := make(chan error)
	running.Go(func() {
		// Linux kills the child when the thread that started it ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer p.Hold(nil)
		defer close(p.gone)
		defer kill()
		cmd, err := p.launch(ctx, role)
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

func (p *Process) launch(ctx context.Context, role Role) (*exec.Cmd, error) {
	cmd, err := ownCommand(ctx, role.Name)
	if err != nil {
		return nil, err
	}
	cmd.Env = append([]string{}, role.Env...) // nil would hand on our own
	cmd.Stderr = role.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	p.Requests, p.Replies = in, bufio.NewReader(out)
	return cmd, cmd.Start()
}

// Hold swaps the grant that counts the process, which lasts until the process has gone.
func (p *Process) Hold(memory *budget.Grant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.memory.Release()
	p.memory = memory
	if !p.Alive() {
		p.memory.Release()
	}
}

// Alive reports whether the process has yet to go.
func (p *Process) Alive() bool {
	select {
	case <-p.gone:
		return false
	default:
		return true
	}
}

// Wait says how the process ended, once it has.
func (p *Process) Wait() *os.ProcessState {
	<-p.gone
	return p.state
}
