package child

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// ownCommand runs this very binary, even if an upgrade has replaced its file,
// and has the kernel end the child with its parent.
func ownCommand(ctx context.Context, role string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, "/proc/self/exe", role)
	cmd.Args[0] = os.Args[0]
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	return cmd, nil
}
