package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/tool"
)

// callToEnd repeats a crawl that ran out of time, since a command has no client
// to time out. It stops once a round has changed nothing.
func callToEnd(ctx context.Context, t tool.Any, arguments []byte) (job.Answer, *fault.Error) {
	var previous []byte
	for {
		result, err := t.Call(ctx, arguments)
		if err != nil || !t.Describe().Resumes {
			return result, err
		}
		var state struct {
			Complete   bool `json:"complete"`
			RetryAfter int  `json:"retry_after"`
		}
		current, _ := json.Marshal(result) // a remote answer has no other form
		unreadable := json.Unmarshal(current, &state) != nil
		finished := unreadable || state.Complete || bytes.Equal(current, previous)
		if finished || ctx.Err() != nil {
			return result, nil
		}
		previous = current
		select {
		case <-time.After(time.Duration(state.RetryAfter) * time.Second):
		case <-ctx.Done():
			return result, nil
		}
	}
}
