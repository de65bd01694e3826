//go:build !linux

package child

import (
	"context"
	"os"
	"os/exec"
)

func ownCommand(ctx context.Context, role string) (*exec.Cmd, error) {
	path, err := os.Executable()
	return exec.CommandContext(ctx, path, role), err
}

func endWithParent(*exec.Cmd) {}

// capMemory does nothing, as only Linux has a limit on memory that the kernel enforces.
func capMemory(int, int64) error { return nil }
