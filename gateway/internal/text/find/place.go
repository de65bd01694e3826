package find

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/text/window"
)

// Place is a line, or a part of a long one, with one or more matches.
type Place struct {
	// Text is Markdown, with an ellipsis where its line goes on.
	Text string `json:"text"`
	// Offset is where Text starts in the document.
	Offset  int `json:"offset"`
	Matches int `json:"matches"`
	// Headings are those above it, the outermost first.
	Headings []string `json:"headings,omitempty"`
	// Page is that of a PDF.
	Page int `json:"page,omitempty"`
	// TableHeader is the first row of the table that Text is in. Where Text lacks
	// the start of its row, Row is that row's first cell and Column names the cell of the first match.
	TableHeader string `json:"table_header,omitempty"`
	Row         string `json:"row,omitempty"`
	Column      string `json:"column,omitempty"`
}

const separator = "\n\n"

// Format writes the places for a model, each under a line that says where it is.
// Headings and a table's header stand where they change. All of it is web text.
func Format(places []Place) string {
	blocks := make([]string, len(places))
	for i := range places {
		blocks[i] = formatLast(places[:i+1])
	}
	return strings.Join(blocks, separator)
}

func formatLast(places []Place) string {
	p, before := places[len(places)-1], Place{}
	if len(places) > 1 {
		before = places[len(places)-2]
	}
	var out strings.Builder
	fmt.Fprintf(&out, "[offset %d]", p.Offset)
	sameHeadings := slices.Equal(p.Headings, before.Headings)
	if len(p.Headings) > 0 && !sameHeadings {
		out.WriteString(" " + strings.Join(p.Headings, " > "))
	}
	if details := p.details(); len(details) > 0 {
		out.WriteString(" (" + strings.Join(details, "; ") + ")")
	}
	if p.TableHeader != "" && (p.TableHeader != before.TableHeader || !sameHeadings) {
		out.WriteString("\n" + p.TableHeader)
	}
	return out.String() + "\n" + p.Text
}

func (p Place) details() (details []string) {
	if p.Page > 0 {
		details = append(details, fmt.Sprintf("page %d", p.Page))
	}
	if p.Row != "" {
		details = append(details, "row: "+p.Row)
	}
	if p.Column != "" {
		details = append(details, "column: "+p.Column)
	}
	if p.Matches > 1 {
		details = append(details, fmt.Sprintf("%d matches", p.Matches))
	}
	return details
}

// lastLength is what the last of the places adds to their Format.
func lastLength(places []Place) int {
	return window.Length(formatLast(places)) + min(len(places)-1, 1)*len(separator)
}

// Shorten keeps the places that Format writes in maxChars, but at least one.
func (r Result) Shorten(maxChars int) Result {
	for i := range r.Places {
		maxChars -= lastLength(r.Places[:i+1])
		if maxChars < 0 && i > 0 {
			r.Places, r.Next = r.Places[:i], r.Places[i].Offset
			break
		}
	}
	return r
}
