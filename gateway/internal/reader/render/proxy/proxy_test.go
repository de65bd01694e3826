package proxy

import (
	"bufio"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/web/guard"
)

func site(t *testing.T) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.Header.Get("Proxy-Authorization")+r.Header.Get("X-Forwarded-For") != "" {
			t.Errorf("the site was sent %v", r.Header)
		}
		w.Write(make([]byte, 10_000))
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), requests
}

func listen(ctx context.Context, t *testing.T, page Page) *Proxy {
	p, err := Listen(ctx, "127.0.0.1", testkit.Guard(t, "127.0.0.1"))
	if err != nil {
		t.Fatal(err)
	}
	if page.Spend == nil {
		page.Spend = func(int) error { return nil }
	}
	p.Admit(page)
	return p
}

func (p *Proxy) address() string { return fmt.Sprint("127.0.0.1:", p.Port) }

// ask sends one request, and returns its status, or 0 if the connection broke.
func ask(t *testing.T, p *Proxy, method, target, password string) (int, net.Conn) {
	conn, err := net.Dial("tcp", p.address())
	if err != nil {
		return 0, nil
	}
	t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: x\r\nProxy-Authorization: Basic %s\r\n\r\n", method, target, base64.StdEncoding.EncodeToString([]byte(User+":"+password)))
	return status(conn, method), conn
}

func status(conn net.Conn, method string) int {
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // closed with its connection
	if err == nil && method != http.MethodConnect {
		_, err = io.ReadAll(resp.Body)
	}
	if err != nil {
		return 0
	}
	return resp.StatusCode
}

func through(tunnel net.Conn) int {
	io.WriteString(tunnel, "GET / HTTP/1.1\r\nHost: x\r\n\r\n")
	return status(tunnel, http.MethodGet)
}

func TestOnlyItsPageMayUseIt(t *testing.T) {
	address, requests := site(t)
	ctx, finish := context.WithCancel(t.Context())
	defer finish()
	page := Page{From: guard.Direct, MaxConnections: 9}
	p, other, unused := listen(ctx, t, page), listen(t.Context(), t, page), listen(t.Context(), t, Page{})
	for _, c := range []struct {
		name                     string
		proxy                    *Proxy
		method, target, password string
		want                     int
	}{
		{"no password", p, "GET", "http://" + address, "", 407},
		{"another page's password", p, "CONNECT", address, other.Password, 407},
		{"no page yet", unused, "CONNECT", address, unused.Password, 502},
		{"the proxy as a site", p, "GET", "/", p.Password, 400},
		{"another scheme", p, "GET", "ftp://" + address, p.Password, 400},
		{"the proxy through itself", p, "GET", "http://" + p.address(), p.Password, 0},
	} {
		if got, _ := ask(t, c.proxy, c.method, c.target, c.password); got != c.want || requests.Load() > 0 {
			t.Errorf("%s: got %d, want %d; the site had %d requests", c.name, got, c.want, requests.Load())
		}
	}

	forwarded, _ := ask(t, p, "GET", "http://"+address, p.Password)
	_, tunnel := ask(t, p, "CONNECT", address, p.Password)
	if forwarded != 200 || through(tunnel) != 200 {
		t.Fatal("the page itself is refused")
	}
	finish()
	testkit.Eventually(t, "a finished page's tunnel and password are dead", func() bool {
		got, _ := ask(t, p, "GET", "http://"+address, p.Password)
		return got == 0 && through(tunnel) == 0
	})
}

func TestLosingTrustCutsOpenConnections(t *testing.T) {
	address, _ := site(t)
	for name, end := range map[string]func(*Proxy){"demote": (*Proxy).Demote, "restrict": func(p *Proxy) { p.Restrict(address) }} {
		p := listen(t.Context(), t, Page{From: guard.Direct, MaxConnections: 9})
		ask(t, p, "GET", "http://"+address, p.Password) // leaves an idle connection
		_, tunnel := ask(t, p, "CONNECT", address, p.Password)
		if p.Origin(address) != guard.Direct {
			t.Error("the private site counts as public")
		}
		end(p)
		if got, _ := ask(t, p, "GET", "http://"+address, p.Password); got != 0 || through(tunnel) != 0 {
			t.Errorf("%s: an old connection still works", name)
		}
		if got, _ := ask(t, p, "CONNECT", address, p.Password); got != 502 || !fault.Is(p.Failure(address), fault.PrivateAddress) {
			t.Errorf("%s: a new connection gave %d, %v", name, got, p.Failure(address))
		}
	}
}

func TestLimits(t *testing.T) {
	address, _ := site(t)
	var spent atomic.Int64
	p := listen(t.Context(), t, Page{From: guard.Direct, MaxConnections: 2, Spend: func(n int) error {
		if spent.Add(int64(n)) > 15_000 {
			return errors.New("spent")
		}
		return nil
	}})
	_, tunnel := ask(t, p, "CONNECT", address, p.Password)
	first := through(tunnel)
	second, _ := ask(t, p, "GET", "http://"+address, p.Password)
	third, _ := ask(t, p, "CONNECT", address, p.Password)
	if first != 200 || second != 0 || third != 502 {
		t.Errorf("within the limits %d, past the bytes %d, past the connections %d", first, second, third)
	}
}
