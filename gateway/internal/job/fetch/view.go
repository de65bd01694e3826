package fetch

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/reader"
	"porthole/internal/text/passage"
	"porthole/internal/text/window"
	"porthole/internal/web/weburl"
)

// view is the text that a request is about, before it has a share of max_chars.
type view struct {
	req  Request
	page *Page
	// text is the document or one section, which then begins at base.
	text   string
	base   int
	length int
	offset int
	// entrySize ends the window with the manual's entry that the address leads to.
	entrySize int
}

func newView(req Request, fragment string, doc *reader.Page, page *Page) (*view, error) {
	v := &view{req: req, page: page, text: doc.Markdown, offset: req.Offset}
	fragment = weburl.WithoutHighlight(fragment)
	switch {
	case req.Section != "":
		region, err := sectionOf(doc, req.Section)
		if err != nil {
			return nil, err
		}
		v.text, v.base = region.Text, region.Heading.Offset
		page.noteNamesakes(region.Others)
	case fragment != "" && !weburl.IsRoute(fragment) && req.Offset == 0 && req.Query == "" && !req.Outline && req.CharsEach == 0:
		v.startAt(fragment, doc)
	}
	v.length = window.Length(v.text)
	page.TotalChars = v.length
	if v.offset >= v.length && req.Query == "" && !req.Outline {
		return nil, fault.New(fault.InvalidArgument, "offset %d is past the end: the text has %d characters, so there is nothing more to read.", v.offset, v.length)
	}
	return v, nil
}

// sectionOf finds a heading or, failing that, an entry of a reference manual.
func sectionOf(doc *reader.Page, name string) (window.Region, error) {
	region, err := window.Section(doc.Markdown, name)
	if err == nil {
		return region, nil
	}
	switch ids := window.EntryIDs(doc.Anchors, name); {
	case len(ids) > 1:
		list := untrusted.Clip(untrusted.Line(strings.Join(ids, ", ")), maxOverview)
		return region, fault.New(fault.NoMatch, "%d entries have that name. Pass one as section: %s", len(ids), list)
	case len(ids) == 1:
		if entry, ok := window.Entry(doc.Markdown, doc.Anchors, ids[0]); ok {
			return entry, nil
		}
	}
	return region, err
}

func (v *view) startAt(fragment string, doc *reader.Page) {
	region, found := window.Entry(doc.Markdown, doc.Anchors, fragment)
	v.entrySize = region.Heading.Size
	if anchor, ok := doc.Anchors[fragment]; ok && !found {
		region, found = window.At(doc.Markdown, anchor)
	}
	if !found {
		// Markdown has slugs where HTML has ids, and "#page=7&zoom=90" is how a link enters a PDF.
		if parameters, _ := url.ParseQuery(fragment); parameters.Has("page") {
			fragment = "Page " + parameters.Get("page")
		}
		var err error
		region, err = window.Section(doc.Markdown, fragment)
		found = err == nil
	}
	if v.offset = region.Heading.Offset; !found {
		v.page.Notes = append(v.page.Notes, "Nothing in the text has the address's #fragment, so this starts at the top.")
	} else if v.offset > 0 {
		v.page.Notes = append(v.page.Notes, "This starts at the address's #fragment; drop that to read from the top.")
	}
}

// demand is how many characters the view could use. A nil view wants none.
func (v *view) demand() int {
	switch {
	case v == nil:
		return 0
	case v.req.Query != "", v.req.Outline:
		return math.MaxInt
	}
	return cmp.Or(v.entrySize, v.length-v.offset)
}

// fill puts at most budget characters of the view in its page.
func (v *view) fill(budget int) {
	switch {
	case v.req.Query != "":
		v.fillPassages(budget)
	case v.req.Outline:
		v.fillOutline(budget)
	default:
		v.fillWindow(budget)
	}
}

func (v *view) fillWindow(budget int) {
	w := window.Cut(v.text, v.offset, budget)
	v.page.Content, v.page.Offset, v.page.NextOffset, v.page.Truncated = w.Text, w.Offset, w.Next, w.Next > 0
	if w.Next > 0 && v.req.Offset == 0 && v.entrySize == 0 {
		v.page.Headings = overview(v.outline(), min(budget/8, maxOverview))
	}
}

func (v *view) fillPassages(budget int) {
	passages := passage.Source{Title: v.page.Title, Markdown: v.text}.Select(v.req.Query, budget)
	for i := range passages {
		passages[i].Offset += v.base
	}
	v.page.Passages, v.page.Content = passages, passage.Join(passages)
	if len(passages) == 0 {
		v.page.Notes = append(v.page.Notes, "Nothing in the text matches the query. Try other words, or fetch without query to read it.")
		v.page.Headings = overview(v.outline(), min(budget, maxOverview))
	}
}

func (v *view) fillOutline(budget int) {
	all := v.outline()
	if len(all) == 0 {
		v.page.Notes = append(v.page.Notes, fmt.Sprintf("The text has no headings and %d characters. Fetch it without outline, or with query.", v.length))
		return
	}
	if all = slices.DeleteFunc(all, func(h window.Heading) bool { return h.Offset < v.offset }); len(all) == 0 {
		v.page.Notes = append(v.page.Notes, "No heading follows that offset. Drop offset for the whole outline, or outline to read from there.")
		return
	}
	levels := shallowest(all, budget)
	shown := fitting(levels, budget)
	if len(shown) < len(levels) {
		v.page.Truncated, v.page.NextOffset = true, levels[len(shown)].Offset
	}
	if deeper := len(all) - len(levels); deeper > 0 {
		v.page.Notes = append(v.page.Notes, fmt.Sprintf("%d deeper headings are left out. Add section to see those of one part, or raise max_chars.", deeper))
	}
	v.page.Headings = shown
}

// outline gives offsets in the whole document, even inside a section.
func (v *view) outline() []window.Heading {
	headings := window.Outline(v.text)
	for i := range headings {
		headings[i].Offset += v.base
	}
	return headings
}
