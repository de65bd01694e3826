package fetch

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"porthole/internal/reader/document/pdf"
	"porthole/internal/text/content"
	"porthole/internal/text/window"
)

// pageLine is a line of a PDF's text, at its offset.
type pageLine struct {
	page, offset int
	text         string
}

func linesOf(md string) iter.Seq[pageLine] {
	return func(yield func(pageLine) bool) {
		var l pageLine
		for l.text = range strings.Lines(md) {
			if strings.HasPrefix(l.text, "[Page ") {
				if number, _, ok := window.PageRange(l.text); ok {
					l.page = number
				}
			}
			if !yield(l) {
				return
			}
			l.offset += window.Length(l.text)
		}
	}
}

// drawing is the mark of a figure or a formula.
type drawing struct{ page, offset int }

func drawingsOf(doc *content.Document) (drawings []drawing) {
	if doc.Pages == 0 {
		return nil
	}
	for l := range linesOf(doc.Markdown) {
		if strings.HasPrefix(l.text, "[Figure]") || strings.HasPrefix(l.text, "[Formula]") {
			drawings = append(drawings, drawing{l.page, l.offset})
		}
	}
	return drawings
}

// noteDrawings names the call that shows what the answer only marks.
func (v *view) noteDrawings() {
	var pages []int
	for _, d := range v.drawings {
		if v.shows(d.offset) && !slices.Contains(pages, d.page) {
			pages = append(pages, d.page)
		}
	}
	if pages != nil {
		v.page.Notes = append(v.page.Notes, fmt.Sprintf(`[Figure] and [Formula] mark what text cannot carry, on %s. To see one, fetch with mode=image and section "Page %d".`, pdf.PageList(pages), pages[0]))
	}
}

// shows reports whether the answer has the text at an offset of the document.
func (v *view) shows(offset int) bool {
	for _, p := range v.page.Passages {
		if offset >= p.Offset && offset < p.Offset+window.Length(p.Text) {
			return true
		}
	}
	end := v.length
	if v.page.Truncated {
		end = v.page.NextOffset
	}
	return v.req.wantsWindow() && offset >= v.base+v.page.Offset && offset < v.base+end
}
