package searxng

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

// ordinaryReply, in bytes, is too little for the budget to count: an instance's turns bound how many are read at once.
const ordinaryReply = 256 << 10

// readBody reads up to limit bytes. A large body waits for room, which the caller releases even after an error.
func readBody(ctx context.Context, resp *http.Response, limit int64) (body string, room *budget.Grant, err error) {
	var text strings.Builder
	size, err := io.Copy(&text, io.LimitReader(resp.Body, min(limit, ordinaryReply)))
	if err != nil || size < ordinaryReply {
		return text.String(), nil, err
	}
	if resp.ContentLength >= size {
		limit = min(limit, resp.ContentLength)
	}
	limitWithSlack := limit + limit/4 // a buffer grows by a quarter at a time
	room, err = budget.Buffer(ctx, limitWithSlack, limitWithSlack)
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Busy, "Porthole has no memory left for SearXNG's reply. Retry in a second.").RetryIn(time.Second)
	}
	if err != nil {
		return "", nil, err
	}
	_, err = io.Copy(&text, io.LimitReader(resp.Body, limit-size))
	return text.String(), room, err
}

// What decoding takes beyond the reply itself, in bytes.
const (
	jsonCopies, htmlCopies = 3, 10
	// htmlTagWeight covers an element with its text, and htmlAttributeWeight an attribute.
	htmlTagWeight, htmlAttributeWeight = 300, 100
)

// decodingWeight estimates that from above.
func decodingWeight(body string) int64 {
	if isJSON(body) {
		return jsonCopies * int64(len(body))
	}
	return int64(htmlCopies*len(body) + htmlTagWeight*strings.Count(body, "<") + htmlAttributeWeight*strings.Count(body, "="))
}

func isJSON(body string) bool { return strings.HasPrefix(strings.TrimSpace(body), "{") }

// detach gives the context of a request that outlives its caller: it has the caller's
// place in the budget, and ends only with the client or when done is called.
func (in *instance) detach(ctx context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(in.open, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
