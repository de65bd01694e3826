package searxng

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/base/fault"
)

// Page is one page of results.
type Page struct {
	// Hits are neither sorted nor free of duplicates.
	Hits         []*Hit
	Answers      []Answer
	Corrections  []string
	Suggestions  []string
	Infoboxes    []Infobox
	Unresponsive []Failure
	Notes        []string
	// Last means that none of the engines has further pages.
	Last bool
	// Size is the length of the replies that the page keeps in memory.
	Size int

	answered []string
	silent   []string // did not run, for no stated reason
}

// Failure is an engine that added nothing to a page, and why.
type Failure struct {
	Engine string `json:"engine"`
	Reason string `json:"reason"`
}

const (
	suspended   = "Suspended: "
	notAwaited  = "slow lately, not waited for"
	notAnswered = "no answer"
	notRun      = "did not run: suspended, failed to start, or not for such queries"
)

// Failures spells a list as "brave (CAPTCHA), bing (timeout)".
func Failures(list []Failure) string {
	parts := make([]string, len(list))
	for i, f := range list {
		parts[i] = f.Engine + " (" + f.Reason + ")"
	}
	return strings.Join(parts, ", ")
}

// parsePage reads a reply, in which any field may have any type.
func parsePage(body string) (p *Page, ok bool) {
	if !strings.HasSuffix(strings.TrimSpace(body), "}") {
		return nil, false
	}
	p = &Page{Size: len(body)}
	gjson.Parse(body).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "results":
			ok = value.IsArray()
			p.Hits = parseHits(value)
		case "answers":
			p.Answers = each(value, maxAnswers, parseAnswer)
		case "infoboxes":
			p.Infoboxes = each(value, maxInfoboxes, parseInfobox)
		case "corrections":
			p.Corrections = texts(value, maxSuggestions, maxTitle)
		case "suggestions":
			p.Suggestions = texts(value, maxSuggestions, maxTitle)
		case "unresponsive_engines":
			p.Unresponsive = each(value, maxListed, parseFailure)
			slices.SortFunc(p.Unresponsive, func(a, b Failure) int { return strings.Compare(a.Engine, b.Engine) })
			// Searx can report both "timeout" and "HTTP timeout" for an engine.
			p.Unresponsive = slices.CompactFunc(p.Unresponsive, func(a, b Failure) bool { return a.Engine == b.Engine })
		}
		return true
	})
	return p, ok
}

func parseFailure(v gjson.Result) (Failure, bool) {
	parts := append(texts(v, 2, maxName), "failed")
	if len(parts) < 2 {
		return Failure{}, false
	}
	return Failure{parts[0], parts[1]}, true
}

func (p *Page) merge(other *Page) {
	p.Hits = append(p.Hits, other.Hits...)
	p.Answers = appendNew(p.Answers, other.Answers...)
	p.Corrections = appendNew(p.Corrections, other.Corrections...)
	p.Suggestions = appendNew(p.Suggestions, other.Suggestions...)
	for _, box := range other.Infoboxes {
		if !slices.ContainsFunc(p.Infoboxes, func(b Infobox) bool { return b.Title == box.Title }) {
			p.Infoboxes = append(p.Infoboxes, box)
		}
	}
	p.Unresponsive = append(p.Unresponsive, other.Unresponsive...)
	p.answered = append(p.answered, other.answered...)
	p.silent = append(p.silent, other.silent...)
	p.Size += other.Size
}

func (p *Page) miss(engines []*Engine, reason string) {
	for _, e := range engines {
		p.Unresponsive = append(p.Unresponsive, Failure{e.Name, reason})
	}
}

// reason is why the engine is unresponsive, or "" if it is not.
func (p *Page) reason(engine string) string {
	if i := slices.IndexFunc(p.Unresponsive, func(f Failure) bool { return f.Engine == engine }); i >= 0 {
		return p.Unresponsive[i].Reason
	}
	return ""
}

func (p *Page) missed(engine string) bool {
	return p.reason(engine) != "" || slices.Contains(p.silent, engine)
}

func (p *Page) failure(named bool) error {
	failures := slices.Clone(p.Unresponsive)
	for _, engine := range p.silent {
		failures = append(failures, Failure{engine, notRun})
	}
	lead, next := "Every search engine failed", "name other engines (the engines tool lists them)"
	if len(p.answered) > 0 {
		lead = "Nothing came from " + strings.Join(p.answered, ", ") + ", and every other search engine failed"
	}
	if named {
		next = "search without engines"
	}
	return fault.New(fault.EnginesFailed, "%s: %s. This does not mean that nothing exists. Try again in a minute, or %s.", lead, Failures(failures), next)
}
