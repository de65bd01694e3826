//go:build unix

package browser

import (
	"os/exec"
	"syscall"
)

// stopWithChildren gives the browser a process group, since the program is
// often a script that starts the real one. It also keeps a terminal's Ctrl-C
// from ending pages that the gateway would let finish.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
