package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/upstream/searxng"
)

// EnginesRequest is the arguments of engines.
type EnginesRequest struct {
	Category string `json:"category" alias:"categories" help:"List all engines of this one"`
}

// EnginesResponse is the answer of engines.
type EnginesResponse struct {
	Instances []Instance `json:"instances"`
	// Common names the engines that all listed instances have, if there are several.
	CommonEngines []string `json:"common_engines,omitempty"`
	job.Common

	narrowed bool
}

// Instance is the engines of one SearXNG.
type Instance struct {
	URL        string       `json:"url"`
	Version    string       `json:"version,omitempty"`
	Categories []string     `json:"categories"`
	Engines    []Engine     `json:"engines"`
	Error      *fault.Error `json:"error,omitempty"`
}

// Engine is an engine and, if it has been asked, how it has fared.
type Engine struct {
	searxng.Engine
	Recent *Recent `json:"recent,omitempty"`
}

// Recent sums up an engine's latest searches.
type Recent struct {
	Searches    int     `json:"searches"`
	SuccessRate float64 `json:"success_rate"`
	LatencyMS   int     `json:"latency_ms,omitempty"`
	Error       string  `json:"error,omitempty"` // of the latest
}

// Engines lists each instance's categories and engines.
func (s *Service) Engines(ctx context.Context, req EnginesRequest) (*EnginesResponse, error) {
	word := strings.TrimSpace(req.Category)
	if strings.EqualFold(word, "all") {
		word = ""
	}
	resp := &EnginesResponse{narrowed: word != ""}
	holders, listed := map[string]int{}, 0
	for _, l := range s.client.Listings(ctx) {
		in := describe(l, word)
		resp.Instances = append(resp.Instances, in)
		if l.Error == nil {
			listed++
		}
		for _, e := range in.Engines {
			holders[e.Name]++
		}
	}
	for name, n := range holders {
		if n == listed && listed > 1 {
			resp.CommonEngines = append(resp.CommonEngines, name)
		}
	}
	slices.Sort(resp.CommonEngines)
	return resp, nil
}

func describe(l searxng.Listing, word string) Instance {
	in := Instance{URL: l.Instance, Categories: []string{}, Engines: []Engine{}, Error: l.Error}
	if l.Catalog == nil {
		return in
	}
	in.Version, in.Categories = l.Catalog.Version, l.Catalog.Categories
	if word != "" {
		category, err := l.Catalog.Category(word)
		if err != nil {
			in.Error = fault.From(err)
			return in
		}
		in.Categories = []string{category}
	}
	for _, e := range l.Catalog.Engines {
		if word != "" && !slices.Contains(e.Categories, in.Categories[0]) {
			continue
		}
		engine := Engine{Engine: *e}
		if i := slices.IndexFunc(l.Health, func(h searxng.Health) bool { return h.Engine == e.Name }); i >= 0 {
			h := l.Health[i]
			engine.Recent = &Recent{Searches: len(h.History), SuccessRate: h.SuccessRate, LatencyMS: h.LatencyMS, Error: h.Error}
		}
		in.Engines = append(in.Engines, engine)
	}
	return in
}

// Failure is the first instance's error if none could be listed.
func (r *EnginesResponse) Failure() *fault.Error {
	if slices.ContainsFunc(r.Instances, func(in Instance) bool { return in.Error == nil }) {
		return nil
	}
	return r.Instances[0].Error
}

// Text is the answer for a model. SearXNG has hundreds of engines, so those
// that are off by default are named only for one category at a time.
func (r *EnginesResponse) Text() string {
	var w writer
	if r.Failure() == nil {
		w.line("T: supports time_range. P: supports page.")
	}
	for _, in := range r.Instances {
		if len(r.Instances) > 1 {
			w.line("\n## ", in.URL)
		}
		if in.Error != nil {
			w.line(job.ErrorLine(in.Error))
		} else {
			w.instance(in, r.narrowed)
		}
	}
	shown := slices.DeleteFunc(slices.Clone(r.CommonEngines), func(name string) bool {
		return !r.narrowed && !slices.ContainsFunc(r.Instances, func(in Instance) bool {
			return slices.ContainsFunc(in.Engines, func(e Engine) bool { return e.Name == name && e.Enabled })
		})
	})
	w.field("\nOn every instance: ", strings.Join(shown, ", "))
	return strings.TrimSpace(w.String())
}

func (w *writer) instance(in Instance, narrowed bool) {
	var minor, lately []string
	hidden := false
	for _, category := range in.Categories {
		var on, off []string
		for _, e := range in.Engines {
			switch {
			case !slices.Contains(e.Categories, category):
			case e.Enabled:
				on = append(on, e.label())
			default:
				off = append(off, e.label())
			}
		}
		list := cmp.Or(strings.Join(on, ", "), "none by default")
		switch {
		case narrowed:
			w.line(category, ": ", list)
			w.field("Only when named in engines: ", strings.Join(off, ", "))
		case searxng.Tab(category) != category && !in.isFirstCategory(category):
			minor = append(minor, category)
		case len(off) > 0:
			hidden = true
			w.line(fmt.Sprintf("%s: %s; %d more", category, list, len(off)))
		default:
			w.line(category, ": ", list)
		}
	}
	w.field("Other categories: ", strings.Join(minor, ", "))
	if hidden {
		w.line("Give category to see the engines that run only when named.")
	}
	for _, e := range in.Engines {
		if e.Recent != nil {
			lately = append(lately, e.Name+": "+e.Recent.String())
		}
	}
	w.field("Lately:\n", strings.Join(lately, "\n"))
}

// isFirstCategory reports whether the category is the first of some enabled engine, which
// would otherwise go unlisted.
func (in Instance) isFirstCategory(category string) bool {
	return slices.ContainsFunc(in.Engines, func(e Engine) bool { return e.Enabled && slices.Index(e.Categories, category) == 0 })
}

func (e Engine) label() string {
	flags := ""
	if e.TimeRange {
		flags = "T"
	}
	if e.Paging {
		flags += "P"
	}
	if flags == "" {
		return e.Name
	}
	return e.Name + " [" + flags + "]"
}

func (r *Recent) String() string {
	text := fmt.Sprintf("answered %.0f of %d", r.SuccessRate*float64(r.Searches), r.Searches)
	if r.LatencyMS > 0 {
		text += fmt.Sprintf(", %d ms", r.LatencyMS)
	}
	if r.Error != "" {
		text += ", last failed: " + r.Error
	}
	return text
}
