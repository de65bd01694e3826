package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// inContainer is the command that serves under a limit which the kernel enforces. The gateway is not told of it, and must find it.
func (r *rig) inContainer(o options) (*exec.Cmd, error) {
	binary, err := exec.LookPath(r.binary)
	if err == nil {
		binary, err = filepath.Abs(binary)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the binary: %w", err)
	}
	r.container = "porthole-" + filepath.Base(r.home)
	limit := strconv.FormatInt(int64(o.memory), 10)
	args := []string{
		"run", "--name", r.container, "--network", "host", "--memory", limit, "--memory-swap", limit, "--user", strconv.Itoa(os.Getuid()),
		"--volume", binary + ":/porthole:ro", "--volume", r.home + ":" + r.home, "--entrypoint", "/porthole",
	}
	for _, name := range modelSettings {
		if path := os.Getenv(name); path != "" {
			args = append(args, "--volume", path+":"+path+":ro")
		}
	}
	for _, setting := range r.env {
		args = append(args, "--env", setting)
	}
	return exec.Command("docker", append(args, o.image, "serve")...), nil
}

func (r *rig) inspect(field string) (string, error) {
	out, err := exec.Command("docker", "inspect", "--format", "{{.State."+field+"}}", r.container).Output()
	if err != nil {
		return "", fmt.Errorf("inspecting the container: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// killedForMemory is an error if the kernel has ended any process of the container.
func (r *rig) killedForMemory() error {
	if r.container == "" {
		return nil
	}
	killed, err := r.inspect("OOMKilled")
	if killed == "true" {
		return errors.New("the kernel ended a process for want of memory")
	}
	return err
}
