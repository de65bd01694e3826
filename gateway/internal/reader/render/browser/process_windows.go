package browser

import "os/exec"

// stopWithChildren has nothing to do: Chromium keeps its children in a job that ends with it.
func stopWithChildren(*exec.Cmd) {}
