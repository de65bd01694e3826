package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"porthole/internal/door"
	"porthole/internal/testkit"
)

func (f *fixture) wantNoListener(phrase string) {
	f.t.Helper()
	listener, err := f.Listen()
	if err == nil {
		listener.Close()
		f.t.Fatal("it listens")
	}
	testkit.WantText(f.t, err.Error(), phrase)
}

func TestNoNetworkIsServedWithoutAToken(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", ":0", "[::]:0", "192.0.2.7:0"} {
		newFixture(t, "PORTHOLE_LISTEN="+address).wantNoListener("set PORTHOLE_TOKEN")
	}
}

func TestATakenPortIsNamed(t *testing.T) {
	listener, err := newFixture(t, "PORTHOLE_LISTEN=0").Listen()
	must(t, err)
	defer listener.Close()
	newFixture(t, "PORTHOLE_LISTEN="+listener.Addr().String()).wantNoListener("set PORTHOLE_LISTEN to a free port")
}

// serving is a run of Serve.
type serving struct {
	cancel context.CancelFunc
	ended  chan error
}

func (f *fixture) serve(listener net.Listener) serving {
	ctx, cancel := context.WithCancel(context.Background())
	s := serving{cancel, make(chan error, 1)}
	go func() { s.ended <- f.Serve(ctx, listener) }()
	return s
}

func (s serving) stop() error {
	s.cancel()
	return <-s.ended
}

// pipes is a listener without a network, so that time can be fake.
type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (p *pipes) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case p.conns <- server:
		return client, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// scene is a server in fake time with one more route, /call.
type scene struct {
	serving
	*pipes
	client *http.Client
}

func inFakeTime(t *testing.T, call http.HandlerFunc, play func(*testing.T, scene)) {
	f := newFixture(t)
	f.mux.Handle("/call", f.protect(door.Route{Handler: call}))
	synctest.Test(t, func(t *testing.T) {
		p := &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
		s := scene{f.serve(p), p, &http.Client{Transport: &http.Transport{DialContext: p.dial, DisableKeepAlives: true}}}
		defer s.cancel()
		play(t, s)
	})
}

// call gives the answer's text, or the error's.
func (s scene) call(body string) string {
	response, err := s.client.Post("http://localhost/call", "text/plain", strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// lasting is a call that sends progress at once, and its answer after the time in its body.
func lasting(w http.ResponseWriter, r *http.Request) {
	body, _ := door.ReadBody(r)
	wait, _ := time.ParseDuration(string(body))
	io.WriteString(w, "begun ")
	_ = http.NewResponseController(w).Flush()
	select {
	case <-time.After(wait):
		io.WriteString(w, "done")
	case <-r.Context().Done():
	}
}

func TestShutdownLetsOpenCallsFinishUpToItsLimit(t *testing.T) {
	inFakeTime(t, lasting, func(t *testing.T, s scene) {
		short, long := make(chan string), make(chan string)
		go func() { short <- s.call("29s") }()
		go func() { long <- s.call("31s") }()
		synctest.Wait()
		began := time.Now()
		s.cancel()
		synctest.Wait()
		testkit.WantText(t, s.call("0s"), net.ErrClosed.Error())
		testkit.WantText(t, <-short, "begun done")
		testkit.WantText(t, <-long, io.ErrUnexpectedEOF.Error())
		if err := <-s.ended; err != nil || time.Since(began) != 30*time.Second {
			t.Errorf("got %v after %s", err, time.Since(began))
		}
	})
}

func TestShutdownDoesNotWaitForIdleConnections(t *testing.T) {
	inFakeTime(t, lasting, func(t *testing.T, s scene) {
		s.client.Transport = &http.Transport{DialContext: s.dial}
		testkit.WantText(t, s.call("0s"), "done")
		began := time.Now()
		if err := s.stop(); err != nil || time.Since(began) > time.Second {
			t.Errorf("got %v after %s", err, time.Since(began))
		}
	})
}

func TestAListenerThatFailsEndsServe(t *testing.T) {
	inFakeTime(t, lasting, func(t *testing.T, s scene) {
		s.Close()
		if err := <-s.ended; !errors.Is(err, net.ErrClosed) {
			t.Errorf("got %v", err)
		}
	})
}

func TestALongCallIsNotCutShort(t *testing.T) {
	inFakeTime(t, lasting, func(t *testing.T, s scene) { testkit.WantText(t, s.call("1h"), "begun done") })
}

func TestARequestThatNeverEndsIsDropped(t *testing.T) {
	const head = "POST /user HTTP/1.1\r\nHost: localhost\r\n"
	for sent, limit := range map[string]time.Duration{head: 10 * time.Second, head + "Content-Length: 9\r\n\r\n{": 30 * time.Second} {
		inFakeTime(t, lasting, func(t *testing.T, s scene) {
			conn, _ := s.dial(t.Context(), "", "")
			began := time.Now()
			_, err := io.WriteString(conn, sent)
			must(t, err)
			if _, err := io.ReadAll(conn); err != nil || time.Since(began) != limit {
				t.Errorf("%q: got %v after %s", sent, err, time.Since(began))
			}
		})
	}
}

// An answer counts against the budget until it is written, so nobody may hold one for ever.
func TestAClientThatStopsReadingIsDroppedAndASlowOneIsNot(t *testing.T) {
	const size = 20 * writePiece
	for pause, finishes := range map[time.Duration]bool{writeTimeout / 2: true, 2 * writeTimeout: false} {
		var wroteAll atomic.Bool
		write := func(w http.ResponseWriter, _ *http.Request) {
			_, err := w.Write(make([]byte, size))
			wroteAll.Store(err == nil)
		}
		inFakeTime(t, write, func(t *testing.T, s scene) {
			response, err := s.client.Get("http://localhost/call")
			must(t, err)
			defer response.Body.Close()
			for read := 0; read < size && err == nil; read += writePiece {
				time.Sleep(pause)
				_, err = io.CopyN(io.Discard, response.Body, writePiece)
			}
			must(t, s.stop())
			if (err == nil) != finishes || wroteAll.Load() != finishes {
				t.Errorf("with pauses of %s: read %v, wrote all: %v", pause, err, wroteAll.Load())
			}
		})
	}
}
