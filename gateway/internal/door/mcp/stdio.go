package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLine is the longest message on standard input, as over HTTP by default.
const maxLine = 1_000_000

// ServeStdio serves one client until its input or ctx ends. Open calls then have up to grace to finish.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer, grace time.Duration) error {
	conn := &lineConn{in: bufio.NewReaderSize(in, maxLine), out: out, open: map[jsonrpc.ID]*batch{}, ended: make(chan struct{}), closed: make(chan struct{})}
	defer conn.Close()
	if _, err := s.protocol.Connect(context.WithoutCancel(ctx), conn, nil); err != nil {
		return fmt.Errorf("starting the MCP session: %w", err)
	}
	select {
	case <-ctx.Done():
	case <-conn.ended:
	}
	for deadline := time.Now().Add(grace); conn.busy() && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}

// lineConn is MCP's stdio transport. The SDK's own ends the session at a line
// that is not JSON, and drops the answers that are still due when input ends.
type lineConn struct {
	in     *bufio.Reader
	queue  []jsonrpc.Message // the rest of a batch
	ended  chan struct{}
	closed chan struct{}
	close  sync.Once

	mu   sync.Mutex
	out  io.Writer
	open map[jsonrpc.ID]*batch // calls awaiting an answer; nil for a lone call
}

// batch gathers the answers to an array of calls, which revision 2025-03-26 allows.
type batch struct {
	answers [][]byte
	due     int
}

func (c *lineConn) Connect(context.Context) (sdk.Connection, error) { return c, nil }

func (c *lineConn) SessionID() string { return "" }

func (c *lineConn) Close() error {
	c.close.Do(func() { close(c.closed) })
	return nil
}

func (c *lineConn) busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.open) > 0
}

func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.queue) == 0 {
		line, overlong, err := c.in.ReadLine()
		for more := overlong; more && err == nil; {
			_, more, err = c.in.ReadLine()
		}
		if err != nil {
			close(c.ended)
			<-c.closed // the SDK cancels open calls as soon as Read fails
			return nil, err
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if overlong {
			c.refuse(jsonrpc.CodeInvalidRequest, "The message is over the limit of 1 MB.")
		} else if len(line) > 0 {
			c.accept(bytes.Clone(line))
		}
	}
	message := c.queue[0]
	c.queue = c.queue[1:]
	return message, nil
}

func (c *lineConn) accept(line []byte) {
	parts := []json.RawMessage{line}
	var group *batch
	if line[0] == '[' {
		var items []json.RawMessage
		if err := json.Unmarshal(line, &items); err == nil { // or else the line is refused below
			parts, group = items, new(batch)
		}
	}
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err != nil {
			c.refuse(jsonrpc.CodeParseError, "Each line must be one JSON-RPC message.")
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok {
			c.track(request, group)
		}
		c.queue = append(c.queue, message)
	}
}

func (c *lineConn) track(request *jsonrpc.Request, group *batch) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if request.IsCall() {
		c.open[request.ID] = group
		if group != nil {
			group.due++
		}
		return
	}
	var cancelled sdk.CancelledParams
	if request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &cancelled) == nil {
		if id, err := jsonrpc.MakeID(cancelled.RequestID); err == nil && c.open[id] == nil {
			delete(c.open, id) // a cancelled call gets no answer
		}
	}
}

func (c *lineConn) refuse(code int64, message string) {
	line, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": nil, "error": jsonrpc.Error{Code: code, Message: message}})
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = c.out.Write(append(line, '\n')) // the next answer reports a broken pipe
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return fmt.Errorf("encoding an MCP message: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok {
		group, awaited := c.open[response.ID]
		delete(c.open, response.ID)
		if group != nil {
			group.answers = append(group.answers, line)
			awaited = len(group.answers) == group.due
			line = append(append([]byte{'['}, bytes.Join(group.answers, []byte{','})...), ']')
		}
		if !awaited {
			return nil
		}
	}
	_, err = c.out.Write(append(line, '\n'))
	return err
}
