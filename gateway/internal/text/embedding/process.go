package embedding

import (
	"context"
	"encoding/gob"
	"os"
	"sync"
	"time"

	"porthole/internal/base/child"
	"porthole/internal/base/fault"
	"porthole/internal/text/embedding/minilm"
)

// maxText is how many bytes of a text are read for its tokens.
const maxText = 64 << 10

// process is the child that runs the model, on several texts at once.
type process struct {
	*child.Process
	// version is ONNX Runtime's.
	version string
	// patience is how long loading or a text may take before the process counts as hung.
	patience time.Duration
	requests *gob.Encoder
	replies  *gob.Decoder
	// ended is closed when no more replies will come.
	ended chan struct{}

	mu      sync.Mutex
	lastID  uint64
	waiting map[uint64]chan<- reply
}

func startProcess(life context.Context, running *sync.WaitGroup, patience time.Duration) (*process, error) {
	// Its error output is dropped: Debian's library prints hundreds of harmless lines there.
	p, err := child.Start(life, running, child.Role{Name: role, Env: []string{"ORT_DISABLE_TELEMETRY=1", "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}})
	if err != nil {
		return nil, fault.New(fault.Internal, "The model's process cannot start: %v. Check the limits on processes and memory.", err)
	}
	return &process{
		Process: p, patience: patience, requests: gob.NewEncoder(p.Requests), replies: gob.NewDecoder(p.Replies),
		ended: make(chan struct{}), waiting: map[uint64]chan<- reply{},
	}, nil
}

// load waits until the model is ready. After an error the process is killed.
func (p *process) load(s setup) error {
	defer time.AfterFunc(p.patience, p.Kill).Stop()
	var g greeting
	if p.requests.Encode(s) != nil || p.replies.Decode(&g) != nil {
		return p.crash()
	}
	if g.Refusal != nil {
		p.Kill()
		return g.Refusal
	}
	p.version = g.Version
	return nil
}

// deliver hands out replies until the process has gone.
func (p *process) deliver() {
	for {
		var r reply
		if p.replies.Decode(&r) != nil || len(r.Values) != (len(r.Spans)+1)*minilm.Width {
			return
		}
		p.mu.Lock()
		if to, ok := p.waiting[r.ID]; ok {
			to <- r
			delete(p.waiting, r.ID)
		}
		p.mu.Unlock()
	}
}

func (p *process) embed(text string) (Embedding, error) {
	defer time.AfterFunc(p.patience, p.Kill).Stop()
	answer := make(chan reply, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = answer
	p.mu.Unlock()
	if p.requests.Encode(request{id, text[:min(len(text), maxText)]}) != nil {
		p.Kill()
	}
	select {
	case r := <-answer:
		return r.embedding(), nil
	case <-p.ended:
		return Embedding{}, p.crash()
	}
}

// crash ends the process, and says how it went.
func (p *process) crash() error {
	p.Kill()
	return fault.New(fault.Internal, "The model's process crashed or hung (%v), and will be started again. If that goes on, try another build of ONNX Runtime.", p.Wait())
}
