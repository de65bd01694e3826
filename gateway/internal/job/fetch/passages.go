package fetch

import (
	"context"
	"fmt"
	"math"
	"strings"

	"porthole/internal/text/passage"
)

// moreChars is how many times the characters make an answer clearly longer.
const moreChars = 3

// question asks for so many characters. A max_chars above the default asks for a more thorough answer too.
func (v *view) question(chars int) passage.Question {
	ratio := float64(v.req.MaxChars) / float64(defaults.MaxChars)
	if v.req.Mode == ModeLLM { // what the caller reads is brief anyway
		ratio *= moreChars
	}
	return passage.Question{Queries: []string{v.req.Query}, MaxChars: chars, Thoroughness: ratio * ratio, Batch: v.batch}
}

func (v *view) passageSource(markdown string) passage.Source {
	return passage.Source{Title: v.page.Title, Markdown: markdown, Drop: v.drop}
}

// judgeWords says what a text has of the query, without the model.
func (v *view) judgeWords(ctx context.Context, markdown string) (passage.Verdict, error) {
	found, _, err := passage.Ranker{}.SelectFrom(ctx, v.passageSource(markdown), v.question(v.req.MaxChars))
	return found.Verdict, err
}

// maxWeakOverview bounds the outline that comes with a weak match.
const maxWeakOverview = 600

func (v *view) fillPassages(ctx context.Context, chars int) error {
	found, selection, err := v.ranker.SelectFrom(ctx, v.passageSource(v.text), v.question(chars))
	if err != nil {
		return err
	}
	for i := range found.Passages {
		found.Passages[i].Offset += v.base
	}
	p := v.page
	v.verdict, p.Ranker, p.WeakMatch, p.Absent = found.Verdict, selection.By, new(found.Weak() || len(found.Passages) == 0), found.Absent
	p.Passages, p.Content = found.Passages, passage.Join(found.Passages)
	if len(p.Absent) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Not in %s: %s. If you expected it, check the spelling, and whether this is the right page and version.", v.req.scope(), strings.Join(p.Absent, ", ")))
	}
	overviewChars := min(chars, maxOverview)
	switch {
	case len(p.Passages) == 0:
		p.Notes = append(p.Notes, "Nothing in the text matches the query. Try other words, or fetch without query to read it.")
	case found.Weak():
		p.Notes = append(p.Notes, "Weak match: these passages are only the nearest, and may not answer. Try other words, find for an exact term, a section, or another page.")
		overviewChars = min(chars/overviewShare, maxWeakOverview)
	default:
		p.charsForMore = v.req.charsForMore(selection.Rest)
		return nil
	}
	return scan(ctx, v.text, func() { p.Headings = copied(overview(v.outline(), overviewChars)) })
}

// charsForMore is a max_chars that would give more passages, or zero if none would.
func (r Request) charsForMore(rest passage.Rest) int {
	usual := float64(defaults.MaxChars)
	needed := usual * math.Sqrt(rest.Thoroughness)
	switch {
	case r.MaxChars >= MaxChars:
		return 0
	case rest.LacksRoom:
		return min(moreChars*r.MaxChars, MaxChars)
	case needed > 0 && needed <= MaxChars:
		return min(int(math.Ceil(2*needed/usual)*usual), MaxChars)
	}
	return 0
}

// scope names the text in which a query looks.
func (r Request) scope() string {
	switch {
	case r.Section != "":
		return "this section"
	case r.Selector != "":
		return "the selected parts"
	}
	return "this page"
}

// passageFooter says how to get more.
func (p *Page) passageFooter(next Request) string {
	more := ""
	if p.charsForMore > 0 {
		more = fmt.Sprintf(" For more, repeat with max_chars=%d.", p.charsForMore)
	}
	next.Section = "" // their offsets count from the document's start
	return fmt.Sprintf("Passages from %d characters.%s To read on from one: %s", p.TotalChars, more, nextCall(next, p.URL, passage.Best(p.Passages).Offset))
}
