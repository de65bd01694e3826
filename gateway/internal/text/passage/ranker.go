// Package passage chooses the parts of a document that answer a question. A document is divided
// into sentences, rows and code blocks. Trained weights give each its chance of holding the answer,
// by its words and, for the most promising, by its meaning. The best chances for their length are returned.
package passage

import (
	"context"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/text/embedding"
	"porthole/internal/text/window"
)

// Embedder is what ranking needs of embedding.Embedder.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([]embedding.Embedding, error)
	Available() bool
	BuiltIn() bool
	Prepare(ctx context.Context)
}

// Ranker chooses passages. The zero Ranker goes by words alone.
type Ranker struct {
	Embedder Embedder
	// Weights replaces the trained ones, for cross-validation.
	Weights *Weights
}

// What ranked an answer.
const (
	ByModel = "model"
	ByWords = "words"
)

// Source is a document to choose from.
type Source struct {
	// Title tells the document's topic from what a query asks about it. Without
	// one, the document's opening stands in.
	Title    string
	Markdown string
	// Site groups the sources that together may not take the whole budget.
	Site string
	// IsAside says that it seems to be about something else than the question, so that others go first.
	IsAside bool
	// Drop says which addresses the passages leave out. Those do not count against the budget.
	Drop window.Drop
}

// Question is what a call looks for, and how much it will read.
type Question struct {
	// Queries has the question first, which counts as much as all the others.
	Queries []string
	// MaxChars bounds the joined passages of all sources together, in code points.
	MaxChars int
	// Thoroughness above 1 goes on to smaller chances than a brief answer has.
	Thoroughness float64
	// Batch is the number of pages that the call ranks one by one. They share the model.
	Batch int
}

// Selection is the answer to a Question.
type Selection struct {
	// Findings has an entry for each source.
	Findings []Finding
	By       string
	Rest     Rest
}

// Rest says what it would take to get more passages.
type Rest struct {
	// LacksRoom says that MaxChars kept out one that was worth reading.
	LacksRoom bool
	// Thoroughness is the least at which the next would be worth it, and infinite if there is none.
	Thoroughness float64
}

// Finding is what one source has to say.
type Finding struct {
	// Passages are in page order, and none when nothing matches.
	Passages []Passage
	Verdict
}

// Prepare starts what Select will need, for a call that first has to download.
func (r Ranker) Prepare(ctx context.Context) {
	if r.hasModel() {
		r.Embedder.Prepare(ctx)
	}
}

func (r Ranker) hasModel() bool { return r.Embedder != nil && r.Embedder.Available() }

// SelectFrom is Select for one source.
func (r Ranker) SelectFrom(ctx context.Context, source Source, q Question) (Finding, Selection, error) {
	s, err := r.Select(ctx, []Source{source}, q)
	if err != nil {
		return Finding{}, s, err
	}
	return s.Findings[0], s, nil
}

// Select chooses across sources, the most promising first. What a source repeats of another is left out.
// It waits its turn in the budget, and stops when ctx ends.
func (r Ranker) Select(ctx context.Context, sources []Source, q Question) (Selection, error) {
	s := Selection{Findings: make([]Finding, len(sources)), By: ByWords}
	if len(sources) == 0 || q.MaxChars < 1 {
		return s, nil
	}
	err := r.judgeAll(ctx, sources, q, func(j *judging) {
		if j.meanings != nil {
			s.By = ByModel
		}
		var chosen [][]bool
		chosen, s.Rest = choose(ctx, j)
		for n, l := range j.layouts {
			s.Findings[n] = Finding{l.passages(chosen[n], j.chances[n]), j.verdicts[n]}
		}
	})
	return s, err
}

// judgeAll judges by words to find the stretches that are worth the model's time, and again with their
// meanings. It divides the sources twice, so as to hold no memory and no processor while the model works.
func (r Ranker) judgeAll(ctx context.Context, sources []Source, q Question, use func(*judging)) error {
	units, weight := plan(sources, budget.WorkRoom(ctx))
	pass := func(m *meanings, use func(*judging)) error {
		work, err := budget.Work(ctx, weight)
		if err != nil {
			return err
		}
		defer work.Release()
		j := &judging{Question: q, sources: sources, weights: r.weights(), meanings: m}
		j.run(ctx, units)
		if ctx.Err() == nil { // each step stops short then
			use(j)
		}
		return ctx.Err()
	}
	if !r.hasModel() {
		return pass(nil, use)
	}
	var stretches []stretch
	err := pass(nil, func(j *judging) {
		if stretches = j.shortlist(r.Embedder.BuiltIn()); len(stretches) == 0 {
			use(j) // the model has nothing to add, as in another language
		}
	})
	if err != nil || len(stretches) == 0 {
		return err
	}
	return pass(r.meaningsOf(ctx, q.Queries, stretches), use)
}

// modelTime is the most that a call waits for the model, if it has twice that left.
const modelTime = 3 * time.Second

// embed gives nil if the model fails or is late, after which the words answer.
func (r Ranker) embed(ctx context.Context, texts []string) []embedding.Embedding {
	share := modelTime
	if deadline, ok := ctx.Deadline(); ok {
		share = min(share, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, share)
	defer cancel()
	embeddings, _ := r.Embedder.Embed(ctx, texts) // the answer says what ranked it, and doctor why
	return embeddings
}
