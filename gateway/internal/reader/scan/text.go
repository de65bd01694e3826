package scan

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"porthole/internal/reader/document/pdf"
	"porthole/internal/text/content"
	"porthole/internal/text/window"
)

// The line that follows a scanned page's "[Page N]".
const (
	pendingMark    = "[Scanned page, not recognised yet]"
	failedMark     = "[Scanned page, not recognised]"
	emptyMark      = "[Scanned page with no text recognised]"
	recognisedMark = "[Recognised text]"
	doubtfulMark   = "[Recognised text, with many doubtful words]"
)

// Gap is a scanned page without its text. Start and End, in characters, bound its marks.
type Gap struct{ Page, Start, End int }

// find calls found with the bytes at which each page's line, and what follows it, begin and end.
func find(md string, pages []int, follows string, found func(page, start, end int)) {
	at := 0
	for _, page := range pages {
		line := fmt.Sprintf("[Page %d]", page) + follows
		for {
			i := strings.Index(md[at:], line)
			if i < 0 {
				return
			}
			start := at + i
			at = start + len(line)
			if (start == 0 || md[start-1] == '\n') && (at == len(md) || md[at] == '\n') {
				found(page, start, at)
				break
			}
		}
	}
}

// MarkPending says in a converted PDF where text is to come.
func MarkPending(doc *content.Document) {
	var out strings.Builder
	copied := 0
	find(doc.Markdown, doc.Scanned, "", func(_, _, end int) {
		out.WriteString(doc.Markdown[copied:end] + "\n\n" + pendingMark)
		copied = end
	})
	doc.Markdown = out.String() + doc.Markdown[copied:]
}

// Text is a document with some of its scanned pages filled in. Its Scanned are the others.
type Text struct {
	content.Document
	Pending []Gap
	// Stable is how many characters will stay as they are, whatever is recognised later, or math.MaxInt for all.
	Stable int
}

// Fill puts pages into a document that has been through MarkPending.
func Fill(doc content.Document, pages map[int]Page) Text {
	if doc.Image != nil {
		return fillImage(doc, pages)
	}
	t := Text{Document: doc, Stable: math.MaxInt}
	t.Scanned = nil
	var out strings.Builder
	copied, length := 0, 0
	write := func(text string) {
		out.WriteString(text)
		length += window.Length(text)
	}
	find(doc.Markdown, doc.Scanned, "\n\n"+pendingMark, func(number, start, end int) {
		write(doc.Markdown[copied:start])
		page, known := pages[number]
		gap := Gap{Page: number, Start: length}
		if !known || page.Failure != "" {
			t.Stable = min(t.Stable, length)
		}
		write(doc.Markdown[start : end-len(pendingMark)])
		if copied = end; known {
			write(page.marked())
			return
		}
		write(pendingMark)
		gap.End = length
		t.Scanned, t.Pending = append(t.Scanned, number), append(t.Pending, gap)
	})
	write(doc.Markdown[copied:])
	t.Markdown = out.String()
	t.Notes = withNotes(doc.Notes, pages)
	return t
}

func (p Page) marked() string {
	switch {
	case p.Failure != "":
		return failedMark
	case p.Markdown == "":
		return emptyMark
	case p.Doubtful:
		return doubtfulMark + "\n\n" + p.Markdown
	}
	return recognisedMark + "\n\n" + p.Markdown
}

func fillImage(doc content.Document, pages map[int]Page) Text {
	t := Text{Document: doc, Stable: math.MaxInt}
	t.Scanned, t.Notes = nil, slices.Clip(t.Notes)
	switch page, known := pages[1]; {
	case !known:
		t.Notes = append(t.Notes, "Any text in the image is not recognised yet. Repeat the call for that.")
	case page.Failure != "":
		t.Notes = append(t.Notes, "Any text in the image was not recognised. "+page.Failure)
	case page.Markdown != "":
		t.Markdown += "\n\n" + page.marked()
		t.Notes = append(t.Notes, "The text was recognised from the image (OCR), and may have wrong letters or digits.")
	}
	return t
}

const recognisedNote = `Pages marked "Recognised text" were read from a scan (OCR), and may have wrong letters or digits. To check one, fetch it with mode=image and a section such as "Page %d".`

func withNotes(notes []string, pages map[int]Page) []string {
	notes = slices.Clip(notes)
	var failed []int
	var cause string
	for _, number := range slices.Sorted(maps.Keys(pages)) {
		isNoted := slices.ContainsFunc(notes, func(note string) bool { return strings.HasPrefix(note, recognisedNote[:30]) })
		if page := pages[number]; page.Failure != "" {
			failed, cause = append(failed, number), cmp.Or(cause, page.Failure)
		} else if !isNoted {
			notes = append(notes, fmt.Sprintf(recognisedNote, number))
		}
	}
	if failed != nil {
		notes = append(notes, fmt.Sprintf(`No text layer on %s: what is scanned or drawn there is missing here. %s To see a page, fetch it with mode=image and a section such as "Page %d".`,
			pdf.PageList(failed), cause, failed[0]))
	}
	return notes
}

// IsBlank reports whether a text has nothing but the marks of pages.
func IsBlank(md string) bool {
	for line := range strings.Lines(md) {
		if line = strings.TrimSpace(line); line != "" && line != failedMark && line != emptyMark && !strings.HasPrefix(line, "[Page ") {
			return false
		}
	}
	return true
}
