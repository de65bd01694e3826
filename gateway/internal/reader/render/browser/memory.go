package browser

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

const (
	// usualMemory is what a local browser is given before it starts: enough for a few ordinary pages.
	// With less than leastMemory it could not draw one.
	usualMemory, leastMemory = 400_000_000, 250_000_000
	// headroom is for what its processes share, and for what a page takes between two looks at it.
	headroom = 100_000_000
	// measureEvery is how often a browser with open pages is measured.
	measureEvery = 100 * time.Millisecond
)

var (
	errTooLittleMemory = fault.New(fault.RendererUnavailable, "This gateway has too little memory for a browser. "+
		"Fetch with render=never or use another source; the operator can raise PORTHOLE_MEMORY to 1GiB.")
	errMemoryInUse = fault.New(fault.Busy, "Other work holds the memory that the browser needs. Retry in a few seconds, or fetch with render=never.").RetryIn(5 * time.Second)
)

// awaitMemory takes a local browser's room among the gateway's child processes, in the turn of the call that needs it.
func (p *Pool) awaitMemory(call context.Context) (*budget.Grant, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(call), time.Minute)
	defer cancel()
	defer context.AfterFunc(p.ctx, cancel)()
	children := budget.Children(ctx)
	if children.Size() < leastMemory {
		return nil, errTooLittleMemory
	}
	memory, err := children.Acquire(ctx, min(usualMemory, children.Size()))
	if err != nil {
		return nil, errMemoryInUse.Because(err)
	}
	return memory, nil
}

// limitMemory keeps a local browser within the budget until it ends. Measuring needs Linux's /proc.
// In the stack the renderer's container has a limit of its own.
func (p *Pool) limitMemory(b *Browser, pl *place, memory *budget.Grant) {
	least := memory.Weight()
	// It makes way for other work, as a worn browser does for a new one, but first takes the pages that it was started for.
	lend := time.AfterFunc(measureEvery, func() { memory.Lend(func() { p.retire(b, pl) }) })
	defer lend.Stop()
	ticker := time.NewTicker(measureEvery)
	defer ticker.Stop()
	for wasOpen := false; b.Context.Err() == nil; <-ticker.C {
		p.mu.Lock()
		open := pl.open > 0
		p.mu.Unlock()
		if open || wasOpen {
			b.fit(memory, least, int64(p.cfg.PageMemory))
		}
		wasOpen = open
	}
}

// fit grows the grant with the browser. It ends a page that is over its own limit, or else
// the largest if the budget has no more to give; the heap limit does not cover buffers and the DOM.
func (b *Browser) fit(memory *budget.Grant, least, pageLimit int64) {
	root := b.Process().Pid
	total := PrivateMemory(root)
	var largest int
	var largestSize int64
	for _, pid := range Descendants(root) {
		size := PrivateMemory(pid)
		total += size
		if size > largestSize && isPage(pid) {
			largest, largestSize = pid, size
		}
	}
	granted := memory.Resize(max(least, total+headroom))
	outOfRoom := !granted && total+headroom/2 > memory.Weight()
	if largest == 0 || largestSize <= pageLimit && !outOfRoom {
		return
	}
	if process, err := os.FindProcess(largest); err == nil {
		_ = process.Kill() // it may have exited
		_ = process.Release()
	}
}

func isPage(pid int) bool {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // it may have exited
	return bytes.Contains(command, []byte("--type=renderer"))
}

// Descendants lists the processes under pid. It is empty without /proc.
func Descendants(pid int) []int {
	var found []int
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid)) // the pattern is valid
	for _, list := range lists {
		children, _ := os.ReadFile(list) // the thread may have exited
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				found = append(append(found, child), Descendants(child)...)
			}
		}
	}
	return found
}

// PrivateMemory is the resident bytes of a process that no file backs, or 0 if it has exited.
func PrivateMemory(pid int) int64 {
	var size, resident, shared int64
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(line), &size, &resident, &shared)
	return (resident - shared) * int64(os.Getpagesize())
}
