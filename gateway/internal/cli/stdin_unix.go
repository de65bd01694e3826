//go:build unix

package cli

import (
	"os"
	"syscall"
)

// standardInput is read through Go's poller when it is a pipe or socket of its
// own. A thread that blocks in read leaves each call to wait for another thread to wake.
func standardInput() *os.File {
	in, err := os.Stdin.Stat()
	out, _ := os.Stdout.Stat()
	if err != nil || in.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 || os.SameFile(in, out) || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin
	}
	return os.NewFile(uintptr(syscall.Stdin), "stdin")
}
