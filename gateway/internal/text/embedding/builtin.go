package embedding

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/text/embedding/minilm"
	"porthole/internal/text/embedding/onnx"
)

const (
	// processMemory is the child's peak without a text in hand, and threadMemory what each of the longest adds.
	processMemory, threadMemory = 90_000_000, 15_000_000
	// maxThreads is as many as one call's texts keep busy.
	maxThreads = 8
	// turnsPerThread keeps the next text ready in the child, and lets a token's share of the turns fill every thread.
	turnsPerThread = 2
	// roomWait lets idle processes make way. To wait for busy ones could be to wait for the caller's own document.
	roomWait = 250 * time.Millisecond
	// The wait before a process that failed is started again doubles between these.
	firstRest, longestRest = time.Second, time.Minute
)

const getRuntime = "Install it (Debian 13: `apt install libonnxruntime1.21`; Homebrew: `brew install onnxruntime`), or set PORTHOLE_ONNXRUNTIME to its file."

// builtIn starts the model's process when it is needed, and again after it has gone.
type builtIn struct {
	cfg            Config
	threads        int
	room           int64
	patience, idle time.Duration
	turns          *budget.Pool
	life           context.Context
	end            context.CancelFunc
	running        sync.WaitGroup

	mu      sync.Mutex
	current *instance
	// runsOn names the library that was loaded last.
	runsOn string
	// failure stands until restUntil.
	failure   error
	restUntil time.Time
	rest      time.Duration
}

// instance is one life of the process.
type instance struct {
	// loaded is closed once process or err is set.
	loaded  chan struct{}
	process *process
	err     error

	// The lock of builtIn guards the rest.
	users   int
	retired bool
	expiry  *time.Timer
}

func newBuiltIn(cfg Config, room int64) *builtIn {
	threads := max(1, min(runtime.GOMAXPROCS(0), maxThreads, int((room/2-processMemory)/threadMemory)))
	life, end := context.WithCancel(context.Background())
	return &builtIn{
		cfg: cfg, threads: threads, room: room, patience: 20 * time.Second, idle: 30 * time.Minute, life: life, end: end,
		turns: budget.NewPool("texts to rank", turnsPerThread*threads, budget.Unbounded),
	}
}

func (b *builtIn) memory() int64 { return processMemory + int64(b.threads)*threadMemory }

func (b *builtIn) embed(ctx context.Context, texts []string, found func(int, Embedding)) error {
	in, err := b.use(ctx)
	if err != nil {
		return err
	}
	defer b.leave(in)
	select {
	case <-in.loaded:
	case <-ctx.Done():
		return ctx.Err()
	}
	if in.err != nil {
		return in.err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	done := make(chan struct{}, len(texts))
	for _, i := range longestFirst(texts) {
		turn, err := b.turns.Turn(ctx)
		if err != nil {
			return context.Cause(ctx)
		}
		// A text keeps its turn when its caller leaves, so no more than the turns are ever left over.
		go func() {
			defer turn.Release()
			e, err := in.process.embed(texts[i])
			if err != nil {
				fail(err)
				return
			}
			found(i, e)
			done <- struct{}{}
		}()
	}
	for range texts {
		select {
		case <-done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// longestFirst orders texts so that the threads finish together.
func longestFirst(texts []string) []int {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(len(texts[j]), len(texts[i])) })
	return order
}

func (b *builtIn) unavailable() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		return nil
	}
	_, err := b.locate()
	return err
}

// locate gives the library's file, or why no process can start now.
func (b *builtIn) locate() (library string, err error) {
	switch {
	case b.life.Err() != nil:
		return "", b.life.Err()
	case time.Now().Before(b.restUntil):
		return "", b.failure
	case !onnx.Loadable:
		return "", fault.New(fault.Disabled, "This static build cannot load ONNX Runtime. Use the usual build, or set PORTHOLE_RANKER to an embeddings server.")
	case b.memory() > b.room:
		return "", fault.New(fault.Disabled, "The model needs %s, and PORTHOLE_MEMORY leaves %s for child processes. Raise it to 384MB or more.", config.Bytes(b.memory()), config.Bytes(b.room))
	}
	var lacks []string
	if !minilm.Present(b.cfg.ModelDir) {
		lacks = append(lacks, "The model is not in "+b.cfg.ModelDir+". Run `porthole model pull`, or copy the folder "+minilm.Name+" there.")
	}
	if library = onnx.Find(b.cfg.Runtime); library == "" {
		lacks = append(lacks, "ONNX Runtime is not in "+cmp.Or(b.cfg.Runtime, "the system's folders")+". "+getRuntime)
	}
	if lacks != nil {
		// The folders are not searched for every call.
		b.failure, b.restUntil = fault.New(fault.Disabled, "%s", strings.Join(lacks, " ")), time.Now().Add(firstRest)
		return "", b.failure
	}
	return library, nil
}

// use gives the instance, which may still be loading, and keeps it until leave.
func (b *builtIn) use(ctx context.Context) (*instance, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil {
		library, err := b.locate()
		if err != nil {
			return nil, err
		}
		// Loading is a user too, and goes on for the next call if this one leaves.
		in := &instance{loaded: make(chan struct{}), users: 1}
		in.expiry = time.AfterFunc(b.idle, func() { b.retire(in) })
		b.current = in
		b.running.Go(func() { b.run(context.WithoutCancel(ctx), in, library) })
	}
	b.current.users++
	b.current.expiry.Reset(b.idle)
	return b.current, nil
}

func (b *builtIn) leave(in *instance) {
	b.mu.Lock()
	defer b.mu.Unlock()
	in.users--
	in.killIfDone()
}

// retire lets the calls that use the instance finish, and gives it no more.
func (b *builtIn) retire(in *instance) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == in {
		b.current = nil
	}
	in.retired = true
	in.expiry.Stop()
	in.killIfDone()
}

func (in *instance) killIfDone() {
	if in.retired && in.users == 0 && in.process != nil {
		in.process.Kill()
	}
}

// run lasts as long as the instance.
func (b *builtIn) run(ctx context.Context, in *instance, library string) {
	in.process, in.err = b.load(ctx, in, library)
	if in.err != nil {
		b.fail(in, in.err, 0)
		close(in.loaded)
		return
	}
	b.mu.Lock()
	b.runsOn = "ONNX Runtime " + in.process.version + " (" + library + ")"
	b.mu.Unlock()
	close(in.loaded)
	b.leave(in)
	began := time.Now()
	in.process.deliver()
	b.fail(in, in.process.crash(), time.Since(began))
	close(in.process.ended)
}

func (b *builtIn) load(ctx context.Context, in *instance, library string) (*process, error) {
	ctx, cancel := context.WithTimeout(ctx, roomWait)
	defer cancel()
	memory, err := budget.Children(ctx).Acquire(ctx, b.memory())
	if err != nil {
		return nil, fault.New(fault.Busy, "Other work has the memory that the model needs. Retry in a second; the operator can raise PORTHOLE_MEMORY.").RetryIn(firstRest)
	}
	p, err := startProcess(b.life, &b.running, b.patience)
	if err != nil {
		memory.Release()
		return nil, err
	}
	p.Hold(memory)
	memory.Lend(func() { b.retire(in) })
	return p, p.load(setup{library, b.cfg.ModelDir, b.threads})
}

// fail notes the end of an instance. One that was not asked to go is followed by a rest.
func (b *builtIn) fail(in *instance, err error, lived time.Duration) {
	b.mu.Lock()
	if !in.retired && b.life.Err() == nil {
		if fault.Is(err, fault.Busy) || lived > longestRest {
			b.rest = 0
		}
		b.rest = min(max(2*b.rest, firstRest), longestRest)
		b.failure, b.restUntil = err, time.Now().Add(b.rest)
		if !fault.Is(err, fault.Busy) {
			slog.Warn("the words rank alone for now", "for", b.rest, "why", fault.From(err).Message)
		}
	}
	b.mu.Unlock()
	b.retire(in)
}

func (b *builtIn) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return minilm.Name + " on " + b.runsOn
}

func (b *builtIn) close() {
	b.mu.Lock()
	b.end()
	b.mu.Unlock()
	b.running.Wait()
}
