// Package remote runs the tools on another gateway, for the command line and for stdio.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/door/rest"
	"porthole/internal/job"
	"porthole/internal/job/fetch"
	"porthole/internal/text/content"
	"porthole/internal/tool"
	"porthole/internal/web/weburl"
)

// Gateway is a client of a running gateway.
type Gateway struct {
	base, token string
	client      *http.Client
}

// New makes a client.
func New(address, token string, transport http.RoundTripper) (*Gateway, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || !weburl.IsWeb(u) {
		return nil, errors.New("PORTHOLE_GATEWAY_URL: expected an address such as http://127.0.0.1:8000")
	}
	return &Gateway{
		base: Base(address), token: token,
		client: &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}, nil
}

// Base is a gateway's address without the /mcp that it has in a client's settings.
func Base(address string) string { return strings.TrimSuffix(strings.TrimRight(address, "/"), "/mcp") }

// Tools are the gateway's tools.
func (g *Gateway) Tools() []tool.Any {
	var tools []tool.Any
	for _, spec := range tool.Specs() {
		tools = append(tools, &remoteTool{g, spec})
	}
	return tools
}

// Get decodes the JSON at a path into dst.
func (g *Gateway) Get(ctx context.Context, path string, dst any) error {
	body, err := g.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := json.NewDecoder(body).Decode(dst); err != nil {
		return fmt.Errorf("reading the gateway's answer to %s: %w", path, err)
	}
	return nil
}

func (g *Gateway) send(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, g.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("making a request to the gateway: %w", err)
	}
	request.Header = http.Header{"Accept": {rest.StreamType}, "Content-Type": {"application/json"}}
	if g.token != "" {
		request.Header.Set("Authorization", "Bearer "+g.token)
	}
	response, err := g.client.Do(request)
	if err != nil {
		return nil, unreachable(ctx, errors.Unwrap(err))
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := new(fault.Error)
	if err := json.NewDecoder(response.Body).Decode(refusal); err != nil || refusal.Code == "" {
		return nil, unreachable(ctx, errors.New(response.Status))
	}
	return nil, refusal
}

func unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Unreachable, "The gateway gave no answer (%v). Check that it runs, and PORTHOLE_GATEWAY_URL.", cause)
}

type remoteTool struct {
	gateway *Gateway
	spec    *tool.Spec
}

func (t *remoteTool) Describe() *tool.Spec { return t.spec }

// callTimeout is far past any gateway's own deadline; it ends the wait for a frozen one.
const callTimeout = 10 * time.Minute

func (t *remoteTool) Call(ctx context.Context, arguments []byte) (job.Answer, *fault.Error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := t.gateway.send(ctx, http.MethodPost, "/v1/"+t.spec.Name, arguments)
	if err != nil {
		return nil, fault.From(err)
	}
	defer body.Close()
	for lines := json.NewDecoder(body); ; {
		var line rest.Line[json.RawMessage]
		err := lines.Decode(&line)
		switch {
		case err != nil:
			return nil, fault.From(unreachable(ctx, err))
		case line.Progress != nil:
			job.ReportProgress(ctx, line.Progress.Done, line.Progress.Total, line.Progress.Message)
		case line.Result == nil && line.Error != nil:
			return nil, line.Error
		default:
			_, _ = io.Copy(io.Discard, body) // reaching the end keeps the connection
			return &relayed{line}, nil
		}
	}
}

// relayed is an answer as the other gateway formatted it, notes and all.
type relayed struct{ line rest.Line[json.RawMessage] }

func (r *relayed) Text() string                 { return r.line.Text }
func (r *relayed) Failure() *fault.Error        { return r.line.Error }
func (r *relayed) Shared() *job.Common          { return new(job.Common) }
func (r *relayed) MarshalJSON() ([]byte, error) { return r.line.Result, nil }

func (r *relayed) Images() []*content.Image {
	var fetched fetch.Response
	if !bytes.Contains(r.line.Result, []byte(`"mime_type":`)) || json.Unmarshal(r.line.Result, &fetched) != nil {
		return nil
	}
	return fetched.Images()
}
