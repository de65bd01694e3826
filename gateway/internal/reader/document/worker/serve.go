package worker

import (
	"bufio"
	"encoding/gob"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"porthole/internal/base/fault"
)

// Command is the one argument that a child is started with.
const Command = "document-worker"

// exitMemory is a child's status when it reached the memory cap.
const exitMemory = 77

type request[Job any] struct {
	Job    Job
	Memory int64
}

type reply[Result any] struct {
	Result  Result
	Code    fault.Code
	Message string
	// Spent says that the process has grown too large to be kept.
	Spent bool
}

// Requested reports whether this process was started as a child.
func Requested() bool { return len(os.Args) == 2 && os.Args[1] == Command }

// Serve does the jobs that arrive on standard input, and exits when that closes.
func Serve[Job, Result any](work func(Job) (Result, error)) {
	// WebAssembly cannot be preempted, and the watchers need a processor too.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	requests := make(chan request[Job])
	go receive(requests)
	replies := gob.NewEncoder(os.Stdout)
	for r := range requests {
		stop := capMemory(r.Memory)
		result, err := fault.Contain(func() (Result, error) { return work(r.Job) })
		stop()
		answer := reply[Result]{Result: result, Spent: memoryInUse() > r.Memory/2}
		if f := fault.From(err); f != nil {
			answer = reply[Result]{Code: f.Code, Message: f.Message, Spent: answer.Spent || f.Code == fault.Internal}
			if f.Code == fault.Internal {
				slog.Error("document worker failed", "cause", f.Unwrap())
			}
		}
		if replies.Encode(answer) != nil {
			os.Exit(1)
		}
	}
}

// receive keeps reading during a job, so that it sees the parent go.
func receive[Job any](requests chan<- request[Job]) {
	in := gob.NewDecoder(bufio.NewReader(os.Stdin))
	for {
		var r request[Job]
		if in.Decode(&r) != nil {
			os.Exit(0)
		}
		requests <- r
	}
}

// capMemory ends the process if it grows past limit before stop is called. It
// polls because only Linux has a limit on memory that the kernel enforces.
func capMemory(limit int64) (stop func()) {
	debug.SetMemoryLimit(limit / 4 * 3) // garbage alone must not reach the cap
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(10 * time.Millisecond); memoryInUse() <= limit; {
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

func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
