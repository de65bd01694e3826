package embedding

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/sony/gobreaker/v2"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

const (
	// maxBatch is the most that Text Embeddings Inference takes by default.
	maxBatch = 32
	// maxSent is the bytes of a text that are sent. Most servers refuse a text that is past their model's 512 tokens.
	maxSent = 1200
	// maxReply holds a batch of 4,096 dimensions twice over.
	maxReply = 6_000_000
	// maxWidth is the most dimensions that a vector may have.
	maxWidth = 16_384
	// maxRequests bounds the replies that are in memory at once.
	maxRequests    = 4
	requestTimeout = 20 * time.Second
	// After serverFailures in a row the server is left alone for serverRest.
	serverFailures = 3
	serverRest     = 30 * time.Second
)

// server is the operator's endpoint for OpenAI's embeddings API. Its errors never quote a reply or the address, which may hold a secret.
type server struct {
	cfg     Config
	address string
	client  *http.Client
	turns   *budget.Pool
	breaker *gobreaker.CircuitBreaker[[]Vector]
}

// errRefused is the cause of a failure that is about one request, and not the server.
var errRefused = errors.New("the server refused the texts")

var errResting = serverFailure("keeps failing and is being rested.").RetryIn(serverRest)

func serverFailure(format string, a ...any) *fault.Error {
	return fault.New(fault.ProviderFailed, "The embeddings server "+format+" The operator can check PORTHOLE_RANKER and PORTHOLE_RANKER_MODEL.", a...)
}

func newServer(cfg Config, transport http.RoundTripper) *server {
	return &server{
		cfg: cfg, address: config.Base(cfg.Ranker).OpenAI("/embeddings"),
		// A redirect would carry the key to another host.
		client: &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		turns:  budget.NewPool("requests for embeddings", maxRequests, budget.Unbounded),
		breaker: gobreaker.NewCircuitBreaker[[]Vector](gobreaker.Settings{
			Timeout:     serverRest,
			ReadyToTrip: func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= serverFailures },
			// A caller's deadline does count: that is how a server that hangs shows.
			IsExcluded: func(err error) bool { return errors.Is(err, context.Canceled) || errors.Is(err, errRefused) },
		}),
	}
}

func (s *server) embed(ctx context.Context, texts []string, found func(int, Embedding)) error {
	turn, err := s.turns.Turn(ctx)
	if err != nil {
		return err
	}
	defer turn.Release()
	done := 0
	for batch := range slices.Chunk(texts, maxBatch) {
		vectors, err := s.breaker.Execute(func() ([]Vector, error) { return s.ask(ctx, batch) })
		if errors.Is(err, gobreaker.ErrOpenState) || errors.Is(err, gobreaker.ErrTooManyRequests) {
			return errResting
		} else if err != nil {
			return err
		}
		for _, v := range vectors {
			found(done, Embedding{Vector: v})
			done++
		}
	}
	return nil
}

func (s *server) ask(ctx context.Context, texts []string) ([]Vector, error) {
	input := make([]string, len(texts))
	for i, text := range texts {
		// An empty text is refused.
		input[i] = cmp.Or(strings.ToValidUTF8(text[:min(len(text), maxSent)], ""), " ")
	}
	payload, _ := json.Marshal(struct { // strings always encode
		Model  string   `json:"model,omitempty"`
		Input  []string `json:"input"`
		Format string   `json:"encoding_format"`
	}{s.cfg.Model, input, "float"})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address, bytes.NewReader(payload))
	if err != nil {
		return nil, unreachable(err)
	}
	req.Header.Set("Content-Type", "application/json")
	if s.cfg.Key != "" {
		req.Header.Set("Authorization", "Bearer "+s.cfg.Key)
	}
	resp, err := s.client.Do(req)
	if err != nil {
		return nil, unreachable(err)
	}
	defer resp.Body.Close()
	switch status := resp.StatusCode; status {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fault.New(fault.ProviderFailed, "The embeddings server does not accept PORTHOLE_RANKER_API_KEY (status %d), which the operator must correct.", status)
	// llama.cpp answers 500 to a text that is too long, and one such page must not rest it for all.
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return nil, serverFailure("refused the request (status %d); its log says why.", status).Because(errRefused)
	default:
		return nil, serverFailure("failed with status %d; its log says why.", status)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case err != nil:
		return nil, unreachable(err)
	case len(body) > maxReply:
		return nil, serverFailure("sent more than %s.", config.Bytes(maxReply))
	}
	return readVectors(body, len(texts))
}

func unreachable(err error) error {
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return serverFailure("did not answer in time.")
	}
	return serverFailure("cannot be reached.").Because(err)
}

// readVectors puts a reply's vectors in the order of their index, or without one as they come.
func readVectors(body []byte, count int) ([]Vector, error) {
	// An array drops what is past its length, so that a reply of tiny entries cannot swell.
	var reply struct {
		Data [maxBatch + 1]*struct {
			Index     *int
			Embedding []float32
		}
	}
	malformed := serverFailure("did not send one vector for each text, in OpenAI's form.")
	if json.Unmarshal(body, &reply) != nil || slices.Index(reply.Data[:], nil) != count {
		return nil, malformed
	}
	vectors := make([]Vector, count)
	for i, entry := range reply.Data[:count] {
		if entry.Index != nil {
			i = *entry.Index
		}
		width := len(entry.Embedding)
		if i < 0 || i >= count || vectors[i].values != nil || width == 0 || width > maxWidth || width != len(reply.Data[0].Embedding) {
			return nil, malformed
		}
		vectors[i] = Unit(entry.Embedding)
	}
	return vectors, nil
}

func (s *server) unavailable() error {
	if s.breaker.State() == gobreaker.StateOpen {
		return errResting
	}
	return nil
}

func (s *server) String() string { return cmp.Or(s.cfg.Model, "the model") + " at PORTHOLE_RANKER" }

func (s *server) close() { s.client.CloseIdleConnections() }
