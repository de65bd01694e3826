package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// rig is a gateway, with or without Valkey, confined to a site.
type rig struct {
	binary string
	site   *site
	env    []string
	url    string
	server *exec.Cmd
	valkey *exec.Cmd
	home   string
	client *http.Client
	// pid is the gateway's, also when it runs in a container.
	pid        int
	container  string
	hasBrowser bool
}

func startRig(o options, withValkey bool, settings ...string) (r *rig, err error) {
	r = &rig{binary: o.binary, site: startSite(o.pdf), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: o.clients}, Timeout: 2 * time.Minute}}
	defer func(started *rig) {
		if err != nil {
			started.stop()
		}
	}(r)
	r.home, err = os.MkdirTemp("", "load")
	if err != nil {
		return nil, err
	}
	r.env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.home, "SEARXNG_URL=" + r.site.URL,
		"PORTHOLE_ALLOW_PRIVATE=" + r.site.Listener.Addr().String(), "PORTHOLE_RENDERER=off",
	}, settings...)
	for _, name := range modelSettings {
		r.env = append(r.env, name+"="+os.Getenv(name))
	}
	if o.browser != "" {
		r.env, r.hasBrowser = append(r.env, "PORTHOLE_RENDERER=auto", "PORTHOLE_BROWSER="+o.browser), true
	}
	if withValkey {
		address := freeAddress()
		_, port, _ := net.SplitHostPort(address)
		r.valkey = exec.Command("valkey-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru")
		if err := startAt(r.valkey, address); err != nil {
			return nil, err
		}
		r.env = append(r.env, "VALKEY_URL=valkey://"+address)
	}
	address := freeAddress()
	r.url, r.env = "http://"+address, append(r.env, "PORTHOLE_LISTEN="+address)
	return r, r.serve(o, address)
}

func (r *rig) serve(o options, address string) (err error) {
	r.server = r.command("serve")
	if o.image != "" {
		r.server, err = r.inContainer(o)
		if err != nil {
			return err
		}
	} else {
		r.server.Env = append(slices.Clip(r.env), fmt.Sprint("PORTHOLE_MEMORY=", int64(o.memory)))
	}
	if err := startAt(r.server, address); err != nil {
		return err
	}
	r.pid = r.server.Process.Pid
	if r.container == "" {
		return nil
	}
	pid, err := r.inspect("Pid")
	if err == nil {
		r.pid, err = strconv.Atoi(pid)
	}
	return err
}

const adminToken = "the-administrator"

func (r *rig) addToken(name string) (string, error) {
	secret, err := r.command("token", "add", name).Output()
	if err != nil {
		return "", fmt.Errorf("adding a token: %w", err)
	}
	return strings.TrimSpace(string(secret)), nil
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.binary, args...)
	cmd.Env = r.env
	return cmd
}

func (r *rig) stop() {
	for _, cmd := range []*exec.Cmd{r.server, r.valkey} {
		if cmd != nil && cmd.Process != nil && cmd.Process.Signal(syscall.SIGTERM) == nil {
			_ = cmd.Wait()
		}
	}
	if r.container != "" {
		_ = exec.Command("docker", "rm", "--force", r.container).Run() // it may never have been made
	}
	r.site.Close()
	os.RemoveAll(r.home)
}

func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func startAt(cmd *exec.Cmd, address string) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	for range 1000 {
		if conn, err := net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	return errors.New(cmd.Path + " does not listen")
}

// send posts body as JSON, or without one makes a GET. It returns the answer whatever its status.
func (r *rig) send(path string, body any) (string, error) { return r.sendAs("", path, body) }

func (r *rig) sendAs(token, path string, body any) (string, error) {
	method, encoded := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		encoded, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, r.url+path, bytes.NewReader(encoded))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := r.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && (response.StatusCode != http.StatusOK || bytes.Contains(text, []byte(`"isError":true`))) {
		err = fmt.Errorf("status %d: %.300s", response.StatusCode, text)
	}
	return string(text), err
}

// cpuOf is the time that a running process has spent on a CPU, to the nanosecond.
func cpuOf(cmd *exec.Cmd) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", cmd.Process.Pid))
	for _, path := range threads {
		stat, _ := os.ReadFile(path)
		first, _, _ := strings.Cut(string(stat), " ")
		ns, _ := strconv.ParseInt(first, 10, 64)
		total += time.Duration(ns)
	}
	return total
}

// modelSettings are passed on, so that the load meets the ranker's model where there is one.
var modelSettings = []string{"PORTHOLE_MODEL_DIR", "PORTHOLE_ONNXRUNTIME"}
