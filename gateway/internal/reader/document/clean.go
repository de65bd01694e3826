package document

import (
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/content"
	"porthole/internal/web/weburl"
)

// maxLine bounds a title or any other field of metadata.
const maxLine = 300

// line copies, or a title in the cache would keep its whole page in memory.
func line(s string) string { return strings.Clone(untrusted.Clip(untrusted.Line(s), maxLine)) }

// Clean passes a document through package untrusted. It runs before the cache, so that offsets count the text that callers get.
func Clean(doc content.Document) content.Document {
	for _, field := range []*string{&doc.Title, &doc.Author, &doc.Date, &doc.SiteName, &doc.Language, &doc.Description} {
		*field = line(*field)
	}
	doc.Canonical = strings.Clone(untrusted.Clip(untrusted.Line(doc.Canonical), weburl.MaxLength))
	doc.Markdown = strings.Clone(untrusted.Clean(doc.Markdown))
	for i, note := range doc.Notes {
		doc.Notes[i] = untrusted.Line(note)
	}
	anchors := make(map[string]content.Anchor, len(doc.Anchors))
	for fragment, anchor := range doc.Anchors {
		anchor.Heading, anchor.Term = line(anchor.Heading), untrusted.Clean(anchor.Term)
		anchors[strings.Clone(fragment)] = anchor
	}
	doc.Anchors = anchors
	return doc
}
