//go:build !linux

package worker

import (
	"context"
	"os"
	"os/exec"
)

func ownCommand(ctx context.Context) (*exec.Cmd, error) {
	path, err := os.Executable()
	return exec.CommandContext(ctx, path, Command), err
}
