package pdf

import (
	"regexp"
	"strings"
	"time"

	"porthole/internal/content"
	"porthole/internal/document/blocks"
)

// placeholder is what programs write when nobody gave a title or author.
var placeholder = regexp.MustCompile(`(?i)^(untitled( document)?|unknown|\(?anonymous\)?|about:blank|powerpoint presentation)$|^microsoft \w+ - |\.(docx?|dvi|tex|pdf|indd|qxd|odt|pptx?|xlsx?|e?ps)$`)

func (in *instance) metadata() content.Metadata {
	get := func(key string) string {
		value := blocks.OneLine(in.text("FPDF_GetMetaText", in.document, in.put([]byte(key+"\x00"))))
		if placeholder.MatchString(value) {
			return ""
		}
		return value
	}
	m := content.Metadata{Title: get("Title"), Author: get("Author"), Description: get("Subject")}
	const layout = "20060102"
	created := strings.TrimPrefix(get("CreationDate"), "D:")
	if date, err := time.Parse(layout, created[:min(len(created), len(layout))]); err == nil {
		m.Date = date.Format(time.DateOnly)
	}
	return m
}

// bookmark is an entry of the outline that the author made.
type bookmark struct {
	title       string
	level, page int
}

// Past these, the rest of an outline is ignored.
const (
	maxBookmarks     = 50_000
	maxBookmarkDepth = 6
)

func (in *instance) bookmarks() (all []bookmark) {
	seen := map[uint64]bool{0: true} // an outline can loop
	var walk func(parent uint64, level int)
	walk = func(parent uint64, level int) {
		b := in.call("FPDFBookmark_GetFirstChild", in.document, parent)
		for ; !seen[b] && len(seen) <= maxBookmarks; b = in.call("FPDFBookmark_GetNextSibling", in.document, b) {
			seen[b] = true
			if target := in.call("FPDFBookmark_GetDest", in.document, b); target != 0 {
				all = append(all, bookmark{in.text("FPDFBookmark_GetTitle", b), level, in.number("FPDFDest_GetDestPageIndex", in.document, target)})
			}
			if level < maxBookmarkDepth {
				walk(b, level+1)
			}
		}
	}
	walk(0, 1)
	return all
}
