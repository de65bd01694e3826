package child

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
)

// Run runs another program to its end. On Linux it ends with this process, and is given its input only once its memory is capped.
func Run(cmd *exec.Cmd, memory int64, input io.Reader) error {
	// Linux kills the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	endWithParent(cmd)
	in, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("starting %s: %w", cmd.Path, err)
	}
	capErr := capMemory(cmd.Process.Pid, memory)
	if capErr == nil {
		_, _ = io.Copy(in, input) // a program that stops reading tells why by its exit
	}
	in.Close()
	return errors.Join(cmd.Wait(), capErr)
}
