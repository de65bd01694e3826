package mcp

import (
	"context"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/internal/job"
	"porthole/internal/tool"
)

func (s *Server) handler(t tool.Any) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := untilDisconnect(ctx)
		defer cancel()
		if token := req.Params.GetProgressToken(); token != nil {
			ctx = job.WithProgress(ctx, notifier(ctx, req.Session, token))
		}
		result, err := t.Call(ctx, req.Params.Arguments)
		text, failure := tool.Text(result, err)
		reply := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: failure != nil}
		for _, image := range job.ImagesOf(result) {
			reply.Content = append(reply.Content, &sdk.ImageContent{Data: image.Data, MIMEType: image.MIMEType})
		}
		switch {
		case s.cfg.Structured && err != nil:
			reply.StructuredContent = job.Common{Code: err.Code, Message: err.Message}
		case s.cfg.Structured:
			reply.StructuredContent = result
		}
		return reply, nil
	}
}

// notifier sends progress that only ever rises, as the protocol demands, and none after the call.
func notifier(ctx context.Context, session *sdk.ServerSession, token any) job.Progress {
	var mu sync.Mutex
	last := -1
	return func(done, total int, message string) {
		mu.Lock()
		defer mu.Unlock()
		if done > last && ctx.Err() == nil {
			last = done
			// A client that has left will not get the answer either.
			_ = session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(done), Total: float64(total), Message: message})
		}
	}
}
