package fetch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/job/args"
	"porthole/internal/text/content"
	"porthole/internal/text/passage"
	"porthole/internal/web/weburl"
)

// Text implements job.Answer.
func (r *Response) Text() string {
	var out strings.Builder
	size := 0
	for _, p := range r.Pages {
		size += len(p.Content) + 1024
	}
	out.Grow(size)
	for i := range r.Pages {
		p := &r.Pages[i]
		if len(r.Pages) > 1 {
			fmt.Fprintf(&out, "[%d] %s\n", i+1, untrusted.Clip(weburl.StripLogins(p.URL), 300))
		}
		if p.Error != nil {
			out.WriteString(job.ErrorLine(p.Error) + "\n\n")
			continue
		}
		out.WriteString(untrusted.Open + "\n")
		p.writeHead(&out, len(r.Pages) == 1)
		p.writeBody(&out)
		out.WriteString(untrusted.Close + "\n")
		for _, line := range r.footer(p) {
			out.WriteString(line + "\n")
		}
		out.WriteByte('\n')
	}
	return strings.TrimRight(out.String(), "\n")
}

func (p *Page) writeHead(out *strings.Builder, alone bool) {
	if p.Title != "" {
		out.WriteString("Title: " + p.Title + "\n")
	}
	if alone || p.FinalURL != p.URL {
		out.WriteString("URL: " + untrusted.Line(p.FinalURL) + "\n")
	}
	if p.Author != "" {
		out.WriteString("Author: " + p.Author + "\n")
	}
	if p.Date != "" {
		out.WriteString("Date: " + p.Date + "\n")
	}
}

func (p *Page) writeBody(out *strings.Builder) {
	body := p.Content
	if len(p.Passages) > 0 && p.WrittenBy == "" {
		body = passage.Format(p.Passages)
	}
	if body != "" {
		out.WriteByte('\n')
		out.WriteString(strings.TrimRight(body, "\n"))
		out.WriteByte('\n')
	}
	if len(p.Headings) > 0 {
		out.WriteString("\nOutline (offset, characters):\n")
	}
	for _, h := range p.Headings {
		out.WriteString(outlineLine(h) + "\n")
	}
}

// footer is our own words on a page: what this was, and how to get more.
func (r *Response) footer(p *Page) []string {
	var lines []string
	facts := p.facts()
	if r.request.Links == "" && p.WrittenBy == "" && slices.ContainsFunc(p.Passages, func(p passage.Passage) bool { return p.Unlinked }) {
		facts = append(facts, "links=inline adds link addresses")
	}
	if len(facts) > 0 {
		lines = append(lines, "("+strings.Join(facts, "; ")+")")
	}
	for _, note := range p.Notes {
		lines = append(lines, "Note: "+note)
	}
	whole := "the text"
	if r.request.Section != "" {
		whole = "the section"
	}
	next := r.request
	next.Mode, next.Render = cmp.Or(p.Mode, next.Mode), cmp.Or(p.Render, next.Render)
	switch {
	case p.WrittenBy != "":
		return append(lines, fmt.Sprintf("Model-written: %s wrote this from the page's passages. For the page's own words, fetch without mode.", p.WrittenBy))
	case p.PictureCount > 0:
		return append(lines, p.picturesFooter(next)...)
	case p.Matches != nil:
		return append(lines, p.findFooter(next)...)
	case len(p.Passages) > 0:
		return append(lines, p.passageFooter(next))
	case p.Content == "" && p.Truncated:
		return append(lines, "The outline goes on. Next: "+nextCall(next, p.URL, p.NextOffset))
	case p.Content == "" && len(p.Headings) > 0:
		return append(lines, fmt.Sprintf("%d characters in all. To read a part, fetch with section (a heading) or offset.", p.TotalChars))
	case p.Truncated:
		return append(lines, fmt.Sprintf("Characters %d to %d of %d; %d left. Next: %s", p.Offset, p.NextOffset, p.TotalChars, p.TotalChars-p.NextOffset, nextCall(next, p.URL, p.NextOffset)))
	case p.Offset > 0:
		return append(lines, fmt.Sprintf("Characters %d to %d: the end of %s.", p.Offset, p.TotalChars, whole))
	}
	return lines
}

// facts leaves out what a model would assume: a fresh HTML page, read directly.
func (p *Page) facts() []string {
	var facts []string
	if !slices.Contains([]string{"html", ""}, p.Extractor) {
		facts = append(facts, "extractor: "+p.Extractor)
	}
	if p.Ranker == passage.ByWords {
		facts = append(facts, "ranker: words")
	}
	if p.PageCount == 1 {
		facts = append(facts, "1 page")
	} else if p.PageCount > 1 {
		facts = append(facts, fmt.Sprintf("%d pages", p.PageCount))
	}
	if p.Cached && time.Since(*p.ReadAt) >= time.Minute {
		facts = append(facts, job.CachedAge(*p.ReadAt))
	}
	return facts
}

var defaults = args.Defaults[Request]()

// nextCall spells the call that reads the same text from offset.
func nextCall(req Request, address string, offset int) string {
	unless := func(usual, value string) string {
		if value == usual {
			return ""
		}
		return value
	}
	if offset == 0 {
		address, _ = weburl.CutAnchor(address) // or the call would start at the fragment
	}
	mode := req.Mode
	if mode == ModeLLM {
		mode = defaults.Mode
	}
	next := struct {
		URL      string `json:"url"`
		Find     string `json:"find,omitempty"`
		Mode     string `json:"mode,omitempty"`
		Links    string `json:"links,omitempty"`
		Selector string `json:"selector,omitempty"`
		Render   string `json:"render,omitempty"`
		Section  string `json:"section,omitempty"`
		Outline  bool   `json:"outline,omitempty"`
		MaxChars int    `json:"max_chars,omitempty"`
		Offset   int    `json:"offset"`
	}{
		URL: address, Find: req.Find, Mode: unless(defaults.Mode, mode), Links: req.Links, Selector: req.Selector,
		Render: unless(defaults.Render, req.Render), Section: req.Section, Outline: req.Outline && req.Query == "", Offset: offset,
	}
	if req.MaxChars != defaults.MaxChars {
		next.MaxChars = req.MaxChars
	}
	encoded, _ := content.JSON(next) // strings and numbers always encode
	return "fetch " + untrusted.Clean(string(encoded))
}
