package worker

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"log/slog"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"porthole/internal/base/child"
	"porthole/internal/base/fault"
)

const role = "document-worker"

// exitMemory is a child's status when it reached the memory cap.
const exitMemory = 77

// request is followed by its input. Each message is a gob stream of its own, since a stream keeps the buffer of its largest.
type request[Job any] struct {
	Job    Job
	Input  int
	Memory int64
}

// reply is followed by the result, unless it has a Code.
type reply struct {
	Code    fault.Code
	Message string
	// Size is the result's, and InUse the process's once it has sent that.
	Size  int
	InUse int64
}

// Requested reports whether this process was started as a child.
func Requested() bool { return child.Requested(role) }

// Serve does the jobs that arrive on standard input, and exits when that closes.
// Work is given the cap on its memory, and may return ErrMemory.
func Serve[Job any, R Result](work func(job Job, input []byte, memory int64) (R, error)) {
	// WebAssembly cannot be preempted, and the watchers need a processor too.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	tasks := make(chan func())
	go receive(tasks, work)
	for task := range tasks {
		task()
	}
}

// receive keeps reading during a job, so that it sees the parent go.
func receive[Job any, R Result](tasks chan<- func(), work func(Job, []byte, int64) (R, error)) {
	in := bufio.NewReader(os.Stdin)
	for {
		var r request[Job]
		if gob.NewDecoder(in).Decode(&r) != nil {
			os.Exit(0)
		}
		input := make([]byte, r.Input)
		if _, err := io.ReadFull(in, input); err != nil {
			os.Exit(0)
		}
		tasks <- func() {
			defer capMemory(r.Memory)()
			answer(fault.Contain(func() (R, error) { return work(r.Job, input, r.Memory) }))
		}
	}
}

func answer[R Result](result R, err error) {
	if errors.Is(err, ErrMemory) {
		os.Exit(exitMemory)
	}
	f := fault.From(err)
	if f == nil {
		send(reply{Size: result.Size(), InUse: memoryInUse() + 2*int64(result.Size())})
		send(result)
		return
	}
	refusal := reply{Code: f.Code, Message: f.Message, InUse: memoryInUse()}
	if f.Code == fault.Internal {
		slog.Error("document worker failed", "cause", f.Unwrap())
		refusal.InUse = math.MaxInt64 // so that it is not kept
	}
	send(refusal)
}

func send(message any) {
	if gob.NewEncoder(os.Stdout).Encode(message) != nil {
		os.Exit(1)
	}
}

// capMemory ends the process if it grows past limit before stop is called. It
// polls because only Linux has a limit on memory that the kernel enforces.
func capMemory(limit int64) (stop func()) {
	debug.SetMemoryLimit(limit / 4 * 3) // garbage alone must not reach the cap
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(5 * time.Millisecond); memoryInUse() <= limit; {
			select {
			case <-done:
				return
			case <-tick:
			}
		}
		os.Exit(exitMemory)
	}()
	return func() { close(done) }
}

// Room is what is left of a job's cap, for a program that the job runs.
func Room(limit int64) int64 {
	debug.FreeOSMemory()
	return limit - memoryInUse()
}

func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
