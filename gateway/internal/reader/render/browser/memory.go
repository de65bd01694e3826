package browser

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// killGreedyPages ends each page process of a local browser that holds more
// than limit bytes; the heap limit does not cover buffers and the DOM. It needs
// Linux's /proc. In the stack the container's memory limit does this.
func (b *Browser) killGreedyPages(limit int64) {
	if b.Process() == nil {
		return
	}
	for _, pid := range Descendants(b.Process().Pid) {
		if PrivateMemory(pid) <= limit {
			continue
		}
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // it may have exited
		if process, err := os.FindProcess(pid); err == nil && bytes.Contains(command, []byte("--type=renderer")) {
			_ = process.Kill()
			_ = process.Release()
		}
	}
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
