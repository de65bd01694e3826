package fetch

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/text/find"
	"porthole/internal/text/window"
)

// yieldToFind drops the arguments that find takes the place of, and says so.
func (r *Request) yieldToFind() (notes []string) {
	if r.Find == "" {
		return nil
	}
	var ignored []string
	if r.Query != "" {
		ignored = append(ignored, "query")
	}
	if r.Outline {
		ignored = append(ignored, "outline")
	}
	if r.Mode == ModeLLM {
		ignored, r.Mode = append(ignored, "mode=llm"), defaults.Mode
	}
	r.Query, r.Outline = "", false
	for _, name := range ignored {
		notes = append(notes, name+" was ignored, as find lists the places of an exact text; ask for one at a time.")
	}
	return notes
}

// search counts the request's text, and lists as many of its places as the page could be given.
func (v *view) search(ctx context.Context, doc *content.Document) error {
	source := find.Source{Markdown: doc.Markdown, Dialect: window.DialectOf(doc), Drop: v.drop}
	if v.source.Mode == extract.Links {
		source.Dialect = window.AddressList
	}
	scope := find.Scope{Start: v.base, End: v.base + v.length, From: v.base + v.offset}
	err := scanWith(ctx, doc.Markdown, source.Memory(), func() {
		v.found = source.Find(v.req.Find, scope, cmp.Or(v.req.CharsEach, v.req.MaxChars))
	})
	if err != nil {
		return err
	}
	v.wanted = window.Length(find.Format(v.found.Places))
	v.page.Matches, v.page.Offset, v.page.searched = new(v.found.Matches), v.offset, v.searched()
	v.noteOtherMatches()
	return nil
}

func (v *view) searched() string {
	switch {
	case v.lacksPages:
		return "the pages recognised so far"
	case v.req.Section != "":
		return "the section"
	case v.source.Mode == extract.Links:
		return "the page's links"
	case v.source.Selector != "":
		return "the parts that selector picks"
	case v.hasFullPage():
		return "the main text"
	case v.source.Mode == extract.Full:
		return "the full page"
	}
	return "the text"
}

// noteOtherMatches tells of the occurrences that the count leaves out, or takes in unasked.
func (v *view) noteOtherMatches() {
	note := func(format string, values ...any) {
		v.page.Notes = append(v.page.Notes, fmt.Sprintf(format, values...))
	}
	found := v.found
	switch {
	case found.Unquoted:
		note("The quotation marks around find were left out, as the text does not occur with them.")
	case found.WithoutQuotes > found.Matches:
		note("The quotation marks around find were sought too. Without them there are %s.", matches(found.WithoutQuotes))
	}
	if found.Outside > 0 {
		note("The text outside the section has %s. Drop section to list them all.", matches(found.Outside))
	}
	if found.Matches == 0 && find.Occurs(v.page.Title, v.req.Find) {
		note("The title has it, but is no part of the text.")
	}
	if found.InAddress && strings.Contains(v.page.ContentType, "html") {
		note("A link's address has it. Add mode=links to search addresses.")
	} else if found.InAddress {
		note("A link's address has it, but addresses are not searched.")
	}
}

// compareMatches tells what the full page has beside the main text.
func (v *view) compareMatches(full *view) {
	switch {
	case v.page.Matches == nil || full.page.Matches == nil:
	case full.found.Matches > v.found.Matches:
		v.page.FullPageMatches = full.found.Matches
		v.page.Notes = append(v.page.Notes, fmt.Sprintf("The full page, with its menus, sidebars and footer, has %s. Add %s to list them all.", matches(full.found.Matches), full.page.way()))
	case v.found.Matches == 0:
		v.page.searched = "the main text or the rest of the page"
	}
	v.page.Cached = v.page.Cached && (v.page.Matches == nil || full.page.Cached)
}

// fillPlaces lists the places that fit, and at least one.
func (v *view) fillPlaces(chars int) {
	found := v.found.Shorten(chars)
	v.page.Places, v.page.Content = found.Places, untrusted.Clip(find.Format(found.Places), chars)
	if found.Next > 0 {
		v.page.Truncated, v.page.NextOffset = true, found.Next-v.base
	}
}

// placesSize is about how many bytes the places take.
func placesSize(places []find.Place) (size int) {
	const fields = 150
	for _, p := range places {
		size += fields + len(p.Text) + len(p.TableHeader) + len(p.Row) + len(p.Column)
		for _, heading := range p.Headings {
			size += len(heading)
		}
	}
	return size
}

// findFooter gives the count, and the calls that go on with the list or read at a place.
func (p *Page) findFooter(next Request) []string {
	total, listed := *p.Matches, 0
	for _, place := range p.Places {
		listed += place.Matches
	}
	count := matches(total) + " in " + p.searched
	switch {
	case total == 0:
		return []string{count + ". find takes the exact text in any letter case, with no wildcards: try a shorter part of it, or query for passages in other words."}
	case listed == 0:
		return []string{fmt.Sprintf("%s, all before offset %d. Drop offset to list them.", count, p.Offset)}
	case p.Truncated:
		count += fmt.Sprintf(", in any letter case; this lists %d. Next: %s", listed, nextCall(next, p.URL, p.NextOffset))
	case listed < total:
		count += fmt.Sprintf(", in any letter case; this lists the last %d.", listed)
	default:
		count += ", in any letter case."
	}
	next.Find, next.Section, next.MaxChars = "", "", min(next.MaxChars, placeWindow) // the offsets count from the document's start
	return []string{count, "To read on from one: " + nextCall(next, p.URL, p.Places[0].Offset)}
}

// placeWindow is the max_chars that is proposed for reading at a place.
const placeWindow = 4000

func matches(n int) string {
	if n == 1 {
		return "1 match"
	}
	return fmt.Sprintf("%d matches", n)
}
