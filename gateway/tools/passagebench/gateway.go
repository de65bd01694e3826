package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"time"
)

var binary = flag.String("porthole", "../../bin/porthole", "the built gateway, for fetch and research")

// gateway is a running "porthole serve" that can reach only the benchmark's own servers.
type gateway struct {
	address string
	cmd     *exec.Cmd
	home    string
	// sites has an address for each document that has been asked for.
	sites sync.Map
}

// serve starts the gateway.
func serve(searxng http.Handler) (g *gateway, err error) {
	g = &gateway{}
	g.home, err = os.MkdirTemp("", "passagebench")
	if err != nil {
		return nil, err
	}
	free := httptest.NewServer(nil)
	g.address = free.Listener.Addr().String()
	free.Close()
	g.cmd = exec.Command(*binary, "serve")
	g.cmd.Env = []string{
		"HOME=" + g.home, "PORTHOLE_LISTEN=" + g.address, "SEARXNG_URL=" + httptest.NewServer(searxng).URL,
		"PORTHOLE_RENDERER=off", "PORTHOLE_ALLOW_PRIVATE=127.0.0.1",
	}
	for _, name := range []string{"PORTHOLE_RANKER", "PORTHOLE_MODEL_DIR", "PORTHOLE_ONNXRUNTIME"} {
		if value := os.Getenv(name); value != "" {
			g.cmd.Env = append(g.cmd.Env, name+"="+value)
		}
	}
	if err := g.cmd.Start(); err != nil {
		return nil, err
	}
	for range 200 {
		if conn, err := net.Dial("tcp", g.address); err == nil {
			return g, conn.Close()
		}
		time.Sleep(50 * time.Millisecond)
	}
	g.stop()
	return nil, errors.New("the gateway did not start")
}

// siteOf gives each document a site of its own.
func (g *gateway) siteOf(d *document) string {
	start, _ := g.sites.LoadOrStore(d, sync.OnceValue(func() string { return httptest.NewServer(d).URL + "/" }))
	return start.(func() string)()
}

func (g *gateway) stop() {
	_ = g.cmd.Process.Kill() // it may have ended by itself
	_ = g.cmd.Wait()
	_ = os.RemoveAll(g.home)
}

// call returns a tool's answer in the form asked for, whether or not it is an error.
func (g *gateway) call(tool, accept string, arguments map[string]any) (string, error) {
	body, _ := json.Marshal(arguments) // strings and numbers always encode
	req, err := http.NewRequest(http.MethodPost, "http://"+g.address+"/v1/"+tool, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", accept)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	return string(answer), err
}

func (d *document) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	kind, body := "text/markdown", []byte(d.Markdown)
	if d.html != nil {
		kind, body = "text/html", d.html
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, _ = w.Write(body) // the gateway may have left
}
