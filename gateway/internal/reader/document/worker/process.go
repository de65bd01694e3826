package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"porthole/internal/base/child"
)

// ErrMemory says that a job reached the memory cap.
var ErrMemory = errors.New("the worker reached its memory cap")

// ErrCrashed says that a process died during a job.
var ErrCrashed = errors.New("the worker crashed")

// process is a child that does one job at a time.
type process struct {
	*child.Process
	expiry *time.Timer
}

func start(life context.Context, running *sync.WaitGroup) (*process, error) {
	p, err := child.Start(life, running, child.Role{Name: role, Stderr: os.Stderr})
	if err != nil {
		return nil, err
	}
	return &process{Process: p}, nil
}

func (p *process) ask(request any, input []byte) (answer reply, err error) {
	if err := gob.NewEncoder(p.Requests).Encode(request); err != nil {
		return answer, fmt.Errorf("sending the job: %w", err)
	}
	if _, err := p.Requests.Write(input); err != nil {
		return answer, fmt.Errorf("sending the file: %w", err)
	}
	err = p.receive(&answer)
	return answer, err
}

func (p *process) receive(message any) error {
	if err := gob.NewDecoder(p.Replies).Decode(message); err != nil {
		return fmt.Errorf("reading the reply: %w", err)
	}
	return nil
}

// causeOfExit explains a failed exchange, after kill.
func (p *process) causeOfExit(cause error) error {
	state := p.Wait()
	if state.ExitCode() == exitMemory {
		return ErrMemory
	}
	return fmt.Errorf("%w: %v: %w", ErrCrashed, state, cause)
}
