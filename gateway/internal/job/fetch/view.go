package fetch

import (
	"cmp"
	"context"
	"net/url"

	"porthole/internal/base/fault"
	"porthole/internal/reader"
	"porthole/internal/text/find"
	"porthole/internal/text/passage"
	"porthole/internal/text/window"
	"porthole/internal/web/weburl"
)

// view is the text that a request is about, before it has a share of max_chars.
type view struct {
	req    Request
	page   *Page
	ranker passage.Ranker
	// batch is the number of pages in the call.
	batch int
	// text is the document or one section, which then begins at base.
	text   string
	base   int
	length int
	offset int
	// entrySize ends the window with the manual's entry that the address leads to.
	entrySize int
	drop      window.Drop
	// wanted is how many characters a window would show if max_chars had no limit.
	wanted int
	// excerpt is the window in the page, which may yet be cut down.
	excerpt window.Excerpt
	// verdict is how well the text answers the query.
	verdict passage.Verdict
	// found is where the text of find occurs.
	found find.Result
	// filled is how many characters the page was filled for, once text has been let go.
	filled int
	// leftOut is the document's, until it is known whether the full page is needed.
	leftOut string
	// until ends a window of a scan before a page whose text is still to come. It is 0 if there is none.
	until int
	// lacksPages says that the text has such pages.
	lacksPages bool
	// drawings are the marks of figures and formulas in a PDF.
	drawings []drawing
	// counted means that the budget has the page as it will be sent.
	counted bool

	source  reader.Source
	version reader.Version
}

// take finds in a document the text that the request is about.
func (v *view) take(ctx context.Context, reading reader.Reading) error {
	v.text, v.offset, v.version = reading.Markdown, v.req.Offset, reading.Version
	if v.req.dropsLinks() {
		v.drop = window.DropFor(&reading.Document)
	}
	var notFound error
	if err := scan(ctx, v.text, func() { notFound = v.locate(reading.Page) }); err != nil {
		return err
	}
	if _, _, isPages := window.PageRange(v.req.Section); notFound != nil && len(reading.Pending) > 0 && !isPages {
		return fault.New(fault.NoMatch, "%s It may be on one of the %d scanned pages that are not recognised yet: repeat the call later.", fault.From(notFound).Message, len(reading.Pending))
	}
	if notFound != nil {
		return notFound
	}
	v.drawings = drawingsOf(&reading.Document)
	v.stopBefore(reading.Pending)
	if v.req.Find != "" {
		return v.search(ctx, &reading.Document)
	}
	if v.offset < v.length || !v.req.wantsWindow() {
		return nil
	}
	if v.page.Changed {
		return fault.New(fault.InvalidArgument, "The page has changed since an earlier read, and its text now ends at %d, before offset %d. Start again without offset.", v.length, v.offset)
	}
	return fault.New(fault.InvalidArgument, "offset %d is past the end: the text has %d characters, so there is nothing more to read.", v.offset, v.length)
}

// locate narrows the view to the request's section, or starts it at the address's fragment.
func (v *view) locate(doc *reader.Page) error {
	switch fragment := v.startingFragment(); {
	case v.req.Section != "":
		region, err := sectionOf(doc, v.req.Section, v.req.wantsWindow())
		if err != nil {
			return err
		}
		v.text, v.base = region.Text, region.Heading.Offset
		v.page.noteNamesakes(region.Others)
	case fragment != "":
		v.startAt(fragment, doc)
	}
	v.length = window.Length(v.text)
	v.page.TotalChars, v.wanted = v.length, cmp.Or(v.entrySize, v.length-v.offset)
	if v.drop != window.DropNone && v.req.wantsWindow() {
		v.wanted = window.Show(v.text, v.drop).Length(v.offset, v.wanted)
	}
	return nil
}

// startingFragment is the address's fragment, if the answer starts there.
func (v *view) startingFragment() string {
	fragment := weburl.WithoutHighlight(v.source.URL.Fragment)
	if startsAfresh := v.req.Offset == 0 && v.req.CharsEach == 0 && v.req.wantsWindow(); !startsAfresh || weburl.IsRoute(fragment) {
		return ""
	}
	return fragment
}

// sectionOf finds a heading or an entry. A window gives a table's row under its header,
// which places and passages cannot: their offsets count in the document.
func sectionOf(doc *reader.Page, name string, isWindow bool) (window.Region, error) {
	region, err := window.Part(&doc.Document, name)
	if isWindow {
		region.Text = region.TableHeader + region.Text
	}
	return region, err
}

func (v *view) startAt(fragment string, doc *reader.Page) {
	region, found := window.Entry(&doc.Document, fragment)
	v.entrySize = region.Heading.Size
	if anchor, ok := doc.Anchors[fragment]; ok && !found {
		region, found = window.At(doc.Markdown, anchor)
	}
	if !found {
		var err error
		region, err = window.Section(doc.Markdown, sectionOfFragment(fragment))
		found = err == nil
	}
	v.offset = region.Heading.Offset
	if !found {
		v.page.Notes = append(v.page.Notes, "Nothing in the text has the address's #fragment, so this starts at the top.")
	} else if v.offset > 0 {
		v.page.Notes = append(v.page.Notes, "This starts at the address's #fragment; drop that to read from the top.")
	}
}

// sectionOfFragment is a name for window.Section. Markdown has slugs where HTML has ids, and "#page=7&zoom=90" is how a link enters a PDF.
func sectionOfFragment(fragment string) string {
	if parameters, _ := url.ParseQuery(fragment); parameters.Has("page") {
		return "Page " + parameters.Get("page")
	}
	return fragment
}
