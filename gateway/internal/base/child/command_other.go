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
