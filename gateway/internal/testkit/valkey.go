package testkit

import (
	"net"
	"os/exec"
	"testing"
)

// Valkey starts an empty Valkey on a loopback address.
func Valkey(t testing.TB, address string) *Service {
	t.Helper()
	host, port, _ := net.SplitHostPort(address)
	return Start(t, exec.Command(Program(t, "valkey-server"), "--bind", host, "--port", port, "--save", ""), address)
}
