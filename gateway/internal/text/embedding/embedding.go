// Package embedding turns texts into vectors whose cosine says how alike their meanings are:
// with the built-in model, in a child process, or with the operator's embeddings server.
package embedding

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"
	"unsafe"

	"github.com/jellydator/ttlcache/v3"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

// Embedding is a text's meaning. It is shared between calls and must not be changed.
type Embedding struct {
	// Vector is the mean of the tokens' states, as sentence-transformers gives it.
	Vector Vector
	// Tokens leaves out [CLS] and [SEP]. It is nil from an operator's server.
	Tokens []Token
}

// Token is the meaning of the bytes from Start to End, where they stand.
type Token struct {
	Start, End int
	Vector     Vector
}

// source makes embeddings.
type source interface {
	// embed hands each to found, which may be called at once from several goroutines, and after embed has failed.
	embed(ctx context.Context, texts []string, found func(i int, e Embedding)) error
	// unavailable says, without trying, why embed would fail.
	unavailable() error
	close()
	fmt.Stringer
}

// Embedder is safe for concurrent use. A nil one is off.
type Embedder struct {
	source source
	kept   *ttlcache.Cache[digest, Embedding]
}

type digest = [sha256.Size]byte

// keptFor bounds how long vectors outlast a change of the model on an operator's server.
const keptFor = time.Hour

var errOff = fault.New(fault.Disabled, "Ranking by meaning is off. The operator can set PORTHOLE_RANKER to auto.")

// New starts nothing and waits for nothing. The transport is for an operator's server.
// A program that may use the built-in model calls ServeIfWorker first.
func New(cfg Config, b *budget.Budget, transport http.RoundTripper) (*Embedder, error) {
	if err := cfg.Ranker.UnmarshalText([]byte(cmp.Or(cfg.Ranker, Auto))); err != nil {
		return nil, fmt.Errorf("PORTHOLE_RANKER: expected %w", err)
	}
	e := &Embedder{kept: ttlcache.New(
		ttlcache.WithMaxCost(uint64(b.VectorRoom()), func(item ttlcache.CostItem[digest, Embedding]) uint64 { return item.Value.size() }),
		ttlcache.WithTTL[digest, Embedding](keptFor), ttlcache.WithDisableTouchOnHit[digest, Embedding](),
	)}
	switch cfg.Ranker {
	case Off:
		return nil, nil
	case Auto:
		e.source = newBuiltIn(cfg, b.ChildrenRoom())
	default:
		e.source = newServer(cfg, transport)
	}
	return e, nil
}

// size counts an eighth more for the allocator's rounding, and the cache's own entry.
func (e Embedding) size() uint64 {
	return uint64((len(e.Tokens)+1)*(len(e.Vector.values)+int(unsafe.Sizeof(Token{})))*9/8 + 320)
}

// Embed gives each text's embedding, and returns as soon as ctx ends. An error is a *fault.Error, after which the words should answer.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([]Embedding, error) {
	if e == nil {
		return nil, errOff
	}
	embeddings := make([]Embedding, len(texts))
	var missing []string
	places := map[string][]int{}
	for i, text := range texts {
		if item := e.kept.Get(sha256.Sum256([]byte(text))); item != nil {
			embeddings[i] = item.Value()
		} else if places[text] = append(places[text], i); len(places[text]) == 1 {
			missing = append(missing, text)
		}
	}
	if len(missing) == 0 {
		return embeddings, nil
	}
	err := e.source.embed(ctx, missing, func(i int, found Embedding) {
		e.kept.Set(sha256.Sum256([]byte(missing[i])), found, ttlcache.DefaultTTL)
		for _, place := range places[missing[i]] {
			embeddings[place] = found
		}
	})
	if err != nil {
		return nil, fault.From(err)
	}
	return embeddings, nil
}

// Prepare has the built-in model load in the background, so that it can do so while a page downloads.
func (e *Embedder) Prepare(ctx context.Context) {
	if e.BuiltIn() {
		go e.source.embed(context.WithoutCancel(ctx), nil, nil) //nolint:errcheck // Embed will say it again
	}
}

// Available is false when the ranker is off, lacks a part or has failed lately. It tries nothing.
func (e *Embedder) Available() bool { return e.Unavailable() == nil }

// Unavailable says why Available is false, and what to do.
func (e *Embedder) Unavailable() error {
	if e == nil {
		return errOff
	}
	return e.source.unavailable()
}

// BuiltIn reports whether the model is the built-in English one.
func (e *Embedder) BuiltIn() bool {
	if e == nil {
		return false
	}
	_, is := e.source.(*builtIn)
	return is
}

// Forget drops the vectors that were kept, as a benchmark must between questions.
func (e *Embedder) Forget() {
	if e == nil {
		return
	}
	for _, key := range e.kept.Keys() { // DeleteAll would leave their cost on the books
		e.kept.Delete(key)
	}
}

// Close stops the model's process and waits for it to go.
func (e *Embedder) Close() {
	if e != nil {
		e.source.close()
	}
}
