package feed

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
)

// maxSummary, in code points, keeps a feed of whole articles a list. An entry
// without an address is not cut, since its text can be read nowhere else.
const maxSummary = 1000

// Convert turns a feed into a list with a heading for each entry.
func Convert(ctx context.Context, text []byte, base *url.URL, l limits.Limits) (*content.Document, error) {
	f, err := Parse(text, base)
	if err != nil {
		return nil, err
	}
	doc := &content.Document{Extractor: "feed"}
	doc.Title, doc.Description, doc.Language = f.Title, f.Description, f.Language
	w := blocks.New(l)
	shortened := false
	for _, e := range f.Entries {
		if err := ctx.Err(); err != nil {
			return nil, fmt.Errorf("writing the feed's entries: %w", err)
		}
		doc.Date = max(doc.Date, e.Date)
		w.Heading(2, cmp.Or(e.Title, e.Date, "Untitled"))
		facts := slices.DeleteFunc([]string{e.Date, e.Author, e.URL}, func(s string) bool { return s == "" })
		if e.Attachment != "" {
			facts = append(facts, "file: "+e.Attachment)
		}
		w.Paragraph(strings.Join(facts, " · "))
		summary, cut := summarize(ctx, e, base)
		w.Paragraph(summary)
		shortened = shortened || cut
		if err := checkGrowth(w.Len(), len(text)); err != nil {
			return nil, err
		}
	}
	if len(f.Entries) == 0 {
		w.Raw("The feed has no entries.")
	}
	if f.Next != "" {
		w.Raw("Older entries: " + f.Next)
	}
	if shortened {
		doc.Notes = append(doc.Notes, "Long entries are shortened; fetch an entry's address for all of it.")
	}
	if f.Cut {
		doc.Notes = append(doc.Notes, "The feed breaks off, so later entries may be missing.")
	}
	doc.Markdown, err = w.Markdown()
	return doc, err
}

func summarize(ctx context.Context, e Entry, base *url.URL) (summary string, cut bool) {
	summary = e.Summary
	if strings.ContainsAny(summary, "<&") {
		if page, err := url.Parse(e.URL); err == nil && e.URL != "" {
			base = page
		}
		res, err := extract.HTML(ctx, []byte(summary), extract.Options{Mode: extract.Full, URL: base})
		if err != nil {
			return "", true // one bad entry does not fail the list
		}
		summary = unstructured(res.Markdown)
	}
	if e.URL == "" {
		return summary, false
	}
	short := untrusted.Clip(summary, maxSummary)
	return short, short != summary
}

// unstructured drops heading marks and fences, which would compete with the entries' own.
func unstructured(markdown string) string {
	var out strings.Builder
	for line := range strings.Lines(markdown) {
		if heading, ok := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); ok {
			line = heading
		}
		if !strings.HasPrefix(line, "```") {
			out.WriteString(line)
		}
	}
	return out.String()
}
