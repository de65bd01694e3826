package rest

import (
	"context"
	"net/http"
	"sync"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/text/content"
	"porthole/internal/tool"
)

// StreamType in Accept asks for a Line for each step and a last one with the outcome.
const StreamType = "application/x-ndjson"

// Line is one line of a stream, with its result as an R.
type Line[R any] struct {
	Progress *Progress `json:"progress,omitempty"`
	// Result is absent when the call failed whole, and Error when something succeeded.
	Result R            `json:"result,omitempty"`
	Text   string       `json:"text,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
}

// Progress is how far a call is. A total of zero is not yet known.
type Progress struct {
	Done    int    `json:"done"`
	Total   int    `json:"total"`
	Message string `json:"message"`
}

func stream(ctx context.Context, w http.ResponseWriter, t tool.Any, arguments []byte) {
	w.Header().Set("Content-Type", StreamType)
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back
	var mu sync.Mutex
	finished := false // work that outlives the call may still report
	send := func(line Line[any]) {
		mu.Lock()
		defer mu.Unlock()
		if finished {
			return
		}
		encoded, _ := content.JSON(line)
		_, _ = w.Write(append(encoded, '\n')) // a client that has left cancels ctx
		finished = line.Progress == nil
		if !finished {
			_ = http.NewResponseController(w).Flush()
		}
	}
	result, err := t.Call(job.WithProgress(ctx, func(done, total int, message string) {
		send(Line[any]{Progress: &Progress{done, total, message}})
	}), arguments)
	text, failure := tool.Text(result, err)
	send(Line[any]{Result: result, Text: text, Error: failure})
}
