package child

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownCommand runs this very binary, even if an upgrade has replaced its file,
// and has the kernel end the child with its parent.
func ownCommand(ctx context.Context, role string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, "/proc/self/exe", role)
	cmd.Args[0] = os.Args[0]
	endWithParent(cmd)
	return cmd, nil
}

func endWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

// capMemory has the kernel refuse a process more memory than so many bytes.
func capMemory(pid int, limit int64) error {
	return unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: uint64(limit), Max: uint64(limit)}, nil)
}
