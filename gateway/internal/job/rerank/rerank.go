// Package rerank is the job that orders a caller's own texts by how well they
// answer a query. Its request and response are those of Jina's and Cohere's services.
package rerank

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/job"
)

// Ranker scores each text from 0 to 1. It says by what: "model" or "words".
type Ranker interface {
	Rank(ctx context.Context, query string, texts []string) (scores []float64, by string, err error)
}

// Response has the best documents first, and those of equal score in the order given.
type Response struct {
	job.Common
	Results []Result `json:"results"`
	// Ranker is "model" or "words".
	Ranker string `json:"ranker"`
	// ID, Model and Usage are for the clients that read them.
	ID    string `json:"id"`
	Model string `json:"model"`
	Usage Usage  `json:"usage"`
}

// Result is one document's score.
type Result struct {
	// Index is its place in the request, from 0.
	Index          int     `json:"index"`
	RelevanceScore float64 `json:"relevance_score"`
	// Document is set with return_documents: the object that was sent, or one with the string as its text.
	Document map[string]any `json:"document,omitempty"`
}

// Usage is what the call is billed for, which is nothing.
type Usage struct {
	TotalTokens int `json:"total_tokens"`
}

// Service runs the job.
type Service struct{ ranker Ranker }

// New makes the service.
func New(ranker Ranker) *Service { return &Service{ranker: ranker} }

// resultSize is about the bytes of a result in the answer, without its document.
const resultSize = 64

// Run answers a request.
func (s *Service) Run(ctx context.Context, req Request) (*Response, error) {
	texts, err := req.texts()
	if err != nil {
		return nil, err
	}
	scores, by, err := s.ranker.Rank(ctx, req.Query, texts)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(texts))
	for i := range results {
		results[i] = Result{Index: i, RelevanceScore: scores[i]}
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.RelevanceScore, a.RelevanceScore) })
	results = results[:min(cmp.Or(req.TopN, len(results)), len(results))]
	size := resultSize * len(results)
	if req.ReturnDocuments {
		for i, r := range results {
			results[i].Document = asObject(req.Documents[r.Index])
			size += len(fmt.Sprint(results[i].Document))
		}
	}
	if err := job.KeepAnswer(ctx, size); err != nil {
		return nil, err
	}
	return &Response{Results: results, Ranker: by, ID: rand.Text(), Model: "porthole"}, nil
}

// Text implements job.Answer.
func (r *Response) Text() string {
	var out strings.Builder
	out.WriteString("Index and score, ranked by " + r.Ranker + ":")
	for _, result := range r.Results {
		fmt.Fprintf(&out, "\n%d %.4f", result.Index, result.RelevanceScore)
	}
	return out.String()
}

// Failure implements job.Answer. A call fails whole or not at all.
func (*Response) Failure() *fault.Error { return nil }
