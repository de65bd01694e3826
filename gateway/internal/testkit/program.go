// Package testkit starts the real services that tests run against.
package testkit

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Program finds the first of the named programs on PATH. Without one the test
// is skipped, and "make test" reports that; in CI it fails instead.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, strings.Join(names, " or "))
	return ""
}

// Missing ends a test that cannot run without the named thing.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PORTHOLE_TEST_ALL") != "" {
		t.Fatalf("needs %s, and PORTHOLE_TEST_ALL forbids skipping", what)
	}
	t.Skipf("needs %s", what)
}

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Service is a server process that lasts until the test ends.
type Service struct {
	Address string
	cmd     *exec.Cmd
}

// Start runs cmd and waits until it listens on address.
func Start(t testing.TB, cmd *exec.Cmd, address string) *Service {
	t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s := &Service{Address: address, cmd: cmd}
	t.Cleanup(s.Kill)
	Eventually(t, cmd.Path+" listens", func() bool {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
	return s
}

// Signal reaches the service and its children; SIGSTOP freezes them.
func (s *Service) Signal(signal syscall.Signal) {
	if s.cmd.ProcessState == nil {
		_ = syscall.Kill(-s.cmd.Process.Pid, signal) // it may have exited by itself
	}
}

// Kill ends the service and waits for it.
func (s *Service) Kill() {
	s.Signal(syscall.SIGKILL)
	_ = s.cmd.Wait() // the error says that it was killed
}

// Eventually waits for a condition, long enough for a busy machine.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
