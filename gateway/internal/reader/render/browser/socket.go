package browser

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"
)

const (
	usualMessage = 256 << 10
	// maxEvent is twice the longest address that Chromium loads.
	maxEvent = 4 << 20
)

// socket is chromedp's connection to a remote browser. Events repeat what a page
// supplies, such as a data: address, so chromedp's own connection would let a
// page fill the gateway's memory. This one drops an oversize event unread.
type socket struct{ conn *websocket.Conn }

func dial(ctx context.Context, address string) (socket, error) {
	// The transport is one that takes no proxy from the environment.
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{}}}) //nolint:bodyclose // the body is the connection
	if err == nil {
		conn.SetReadLimit(-1)
	}
	return socket{conn}, err
}

func (s socket) Read(ctx context.Context, message *cdproto.Message) error {
	for {
		_, reader, err := s.conn.Reader(ctx)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if _, err := text.ReadFrom(io.LimitReader(reader, usualMessage)); err != nil {
			return err
		}
		if text.Len() == usualMessage {
			text.Grow(maxEvent) // in one step: doubling would take several times as much
			if _, err := text.ReadFrom(io.LimitReader(reader, maxEvent-usualMessage)); err != nil {
				return err
			}
		}
		if text.Len() == maxEvent {
			if bytes.HasPrefix(text.Bytes(), []byte(`{"method"`)) {
				if _, err := io.Copy(io.Discard, reader); err != nil {
					return err
				}
				continue
			}
			if _, err := text.ReadFrom(reader); err != nil { // a reply, whose size our scripts bound
				return err
			}
		}
		return jsonv2.Unmarshal(text.Bytes(), message, chromedp.DefaultUnmarshalOptions)
	}
}

func (s socket) Write(ctx context.Context, message *cdproto.Message) error {
	text, err := jsonv2.Marshal(message, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	return s.conn.Write(ctx, websocket.MessageText, text)
}

// Close does not wait for the browser, which may be frozen.
func (s socket) Close() error { return s.conn.CloseNow() }

// Allocate and Wait make the open connection a chromedp.Allocator.
func (s socket) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, s, options...)
}

func (socket) Wait() {}
