package searxng

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
)

// tabs are the categories that run only their enabled engines when SearXNG is asked for them.
var tabs = []string{"general", "images", "videos", "news", "map", "music", "it", "science", "files", "social media"}

// otherWords are what models call the tabs. SearXNG has a "web" of its own,
// but that mixes in images.
var otherWords = map[string][]string{
	"general":      {"web", "all", "default", "text", "search", "websearch"},
	"images":       {"photo", "picture", "img"},
	"videos":       {"movie", "film"},
	"news":         {"headline"},
	"map":          {"place", "location"},
	"music":        {"audio", "song"},
	"it":           {"code", "coding", "programming", "tech", "technology", "software", "dev", "developer", "package", "repo", "doc", "documentation"},
	"science":      {"paper", "academic", "scholar", "scholarly", "research", "researchpaper", "scientific", "publication"},
	"files":        {"torrent", "download"},
	"social media": {"social"},
}

func singular(name string) string { return strings.TrimSuffix(spell.Fold(name), "s") }

// Tab gives the standard category that a word means, or "" if there is none.
func Tab(word string) string {
	if slices.Contains(tabs, word) {
		return word
	}
	word = singular(word)
	for _, tab := range tabs {
		if singular(tab) == word || slices.Contains(otherWords[tab], word) {
			return tab
		}
	}
	return ""
}

// Category finds the instance's category for a word as a model wrote it.
func (c *Catalog) Category(word string) (string, error) {
	tab, folded := Tab(word), singular(word)
	own := slices.IndexFunc(c.Categories, func(name string) bool { return name == word || singular(name) == folded })
	switch hasTab := slices.Contains(c.Categories, tab); {
	case own >= 0 && (folded != "web" || !hasTab):
		return c.Categories[own], nil
	case hasTab:
		return tab, nil
	}
	return "", unknown("category", word, c.Categories)
}

func (c *Catalog) engine(word string) (*Engine, error) {
	folded := spell.Fold(word)
	for _, matches := range []func(*Engine) bool{
		func(e *Engine) bool { return e.Name == word },
		func(e *Engine) bool { return spell.Fold(e.Name) == folded },
		func(e *Engine) bool { return strings.EqualFold(e.shortcut, word) },
	} {
		if i := slices.IndexFunc(c.Engines, matches); i >= 0 {
			return c.Engines[i], nil
		}
	}
	return nil, unknown("engine", word, names(c.Engines))
}

func unknown(kind, word string, known []string) error {
	return fault.New(fault.InvalidArgument, "There is no %s %q. The closest are: %s. The engines tool lists them all.",
		kind, line(word, maxName), strings.Join(spell.Closest(word, known, 5), ", "))
}

// choice is the engines that a query will reach.
type choice struct {
	engines    []*Engine // empty if the instance does not list them
	categories []string
	// whole means that asking for the categories reaches these engines, each once.
	whole   bool
	skipped []*Engine // cannot serve the time range or page
}

// choose settles what SearXNG would settle silently. Engines and categories add up, as they do there.
func (c *Catalog) choose(q *Query) (choice, error) {
	chosen := choice{whole: len(q.Engines) == 0}
	words := q.Categories
	if len(words)+len(q.Engines) == 0 {
		words = tabs[:1]
	}
	for _, word := range words {
		category, err := c.Category(word)
		if err != nil {
			return chosen, err
		}
		chosen.categories = appendNew(chosen.categories, category)
	}
	var all []*Engine
	for _, word := range q.Engines {
		engine, err := c.engine(word)
		if len(c.Engines) == 0 {
			engine, err = &Engine{Name: strings.ToLower(line(word, maxName)), Paging: true, TimeRange: true}, nil
		}
		if err != nil {
			return chosen, err
		}
		all = appendNew(all, engine)
	}
	for _, category := range chosen.categories {
		members, err := c.members(category)
		if err != nil {
			return chosen, err
		}
		expected := len(all) + len(members)
		all = appendNew(all, members...)
		chosen.whole = chosen.whole && len(all) == expected && slices.Contains(tabs, category)
	}
	for _, e := range all {
		if q.suits(e) {
			chosen.engines = append(chosen.engines, e)
		} else {
			chosen.skipped = append(chosen.skipped, e)
		}
	}
	if len(chosen.engines) == 0 && len(all) > 0 {
		return chosen, fault.New(fault.InvalidArgument, "Nothing was searched: none of the engines (%s) supports %s. Search without that, or pick engines that do from the engines tool.",
			strings.Join(names(all), ", "), q.unsupportedBy(all))
	}
	return chosen, nil
}

// members gives the enabled engines of a category.
func (c *Catalog) members(category string) (enabled []*Engine, err error) {
	var off []string
	for _, e := range c.Engines {
		switch {
		case !slices.Contains(e.Categories, category):
		case e.Enabled:
			enabled = append(enabled, e)
		default:
			off = append(off, e.Name)
		}
	}
	if len(enabled) == 0 && len(off) > 0 {
		return nil, fault.New(fault.InvalidArgument, "No engine of the category %q is on by default. Name one in engines instead: %s.", category, strings.Join(off, ", "))
	}
	return enabled, nil
}

func (q *Query) suits(e *Engine) bool {
	return (q.TimeRange == "" || e.TimeRange) && (q.Page <= 1 || e.Paging)
}

// unsupportedBy names the arguments that the engines cannot serve.
func (q *Query) unsupportedBy(skipped []*Engine) string {
	var parts []string
	if q.TimeRange != "" && slices.ContainsFunc(skipped, func(e *Engine) bool { return !e.TimeRange }) {
		parts = append(parts, "time_range")
	}
	if q.Page > 1 && slices.ContainsFunc(skipped, func(e *Engine) bool { return !e.Paging }) {
		parts = append(parts, fmt.Sprint("page ", q.Page))
	}
	return strings.Join(parts, " with ")
}

// reserve gives the operator's reserve engines that can stand in for the chosen ones.
func (c *Catalog) reserve(listed []string, q *Query, chosen choice) (engines []*Engine) {
	serves := func(category string) bool {
		if len(chosen.categories) > 0 {
			return slices.Contains(chosen.categories, category)
		}
		return slices.ContainsFunc(chosen.engines, func(e *Engine) bool { return slices.Index(e.Categories, category) == 0 })
	}
	for _, word := range listed {
		e, err := c.engine(word)
		if err == nil && q.suits(e) && !slices.Contains(chosen.engines, e) && slices.ContainsFunc(e.Categories, serves) {
			engines = appendNew(engines, e)
		}
	}
	return engines
}
