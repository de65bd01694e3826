package crawl

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"porthole/internal/base/config"
	"porthole/internal/base/spell"
	"porthole/internal/base/untrusted"
	"porthole/internal/library/archive"
)

const (
	// maxWhole is the longest list whose addresses are written whole. A longer one names their common start once.
	maxWhole = 25
	// maxText is about what MCP clients accept of one answer.
	maxText = 80_000
	// maxFailures is how many failures an archive's summary names.
	maxFailures = 5
)

func counted(n int, noun string) string { return english.Plural(n, noun, "") }

// Text implements answer.Answer.
func (r *Response) Text() string {
	var lines []string
	if r.Archive != nil {
		lines = r.archiveText()
	} else {
		lines = r.mapText()
	}
	switch {
	case r.RetryAfter > 0:
		lines = append(lines, fmt.Sprintf("Not finished: the site asks for a pause. Repeat the same call in %s to continue.", time.Duration(r.RetryAfter)*time.Second))
	case !r.Complete:
		lines = append(lines, "Not finished: the call's time ran out. Repeat the same call to continue from here.")
	}
	return strings.Join(lines, "\n")
}

func (r *Response) mapText() []string {
	var list strings.Builder
	base := ""
	if len(r.Pages) > maxWhole {
		base = r.Scope
		list.WriteString("Base: " + base + "\n")
	}
	shown := 0
	for ; shown < len(r.Pages) && list.Len() < maxText; shown++ {
		list.WriteString(r.Pages[shown].line(base) + "\n")
	}
	var lines []string
	if shown > 0 {
		lines = append(lines, untrusted.Wrap(untrusted.Clean(list.String())))
	}
	switch {
	case r.ranked:
		lines = append(lines, fmt.Sprintf("The best %d of %s, by title, links and address.", shown, counted(r.Found, "page")))
	case shown < len(r.Pages):
		lines = append(lines, fmt.Sprintf("%d of %d pages fit in this answer. Give query or a deeper url for others; the JSON answer has all.", shown, len(r.Pages)))
	case r.Truncated:
		lines = append(lines, fmt.Sprintf("%d of at least %d pages. For others, give query, a deeper url or a higher max_pages.", shown, max(r.Found, shown+1)))
	default:
		lines = append(lines, counted(r.Found, "page")+".")
	}
	if base != "" {
		lines = append(lines, "To fetch one, put Base before its path.")
	}
	return lines
}

// line leaves out a title or a date that the address already spells.
func (p Page) line(base string) string {
	line := p.URL
	if rest := strings.TrimPrefix(p.URL, base); rest != "" {
		line = rest
	}
	spelled := spell.Fold(line)
	if p.Date != "" && !strings.Contains(spelled, spell.Fold(p.Date)) {
		line += " " + p.Date
	}
	if p.Title != "" && (base == "" || !strings.Contains(spelled, spell.Fold(p.Title))) {
		line += " " + p.Title
	}
	if p.Error != nil {
		line += " (" + string(p.Error.Code) + ")"
	}
	return line
}

func (r *Response) archiveText() []string {
	a := r.Archive
	skipped := 0
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(a.Skipped)) {
		skipped, reasons = skipped+a.Skipped[reason], append(reasons, fmt.Sprintf("%s %d", reason, a.Skipped[reason]))
	}
	summary := fmt.Sprintf("Pages: %d found, %d saved", r.Found, a.Saved)
	if a.Unchanged > 0 {
		summary += fmt.Sprintf(" (%d unchanged)", a.Unchanged)
	}
	if summary += fmt.Sprintf(", %d skipped", skipped); skipped > 0 {
		summary += " (" + strings.Join(reasons, ", ") + ")"
	}
	lines := []string{fmt.Sprintf("%s, %d failed.", summary, a.Failed)}
	if r.request.Assets || a.Assets > 0 {
		lines = append(lines, fmt.Sprintf("Images and documents: %d saved, %d failed.", a.Assets, a.AssetsFailed))
	}
	if len(a.failures) > 0 {
		var list strings.Builder
		for _, p := range a.failures[:min(len(a.failures), maxFailures)] {
			fmt.Fprintf(&list, "%s (%s)\n", untrusted.Clip(untrusted.Line(p.URL), 200), p.Error.Code)
		}
		lines = append(lines, "Failures (the manifest has all, with their causes):", untrusted.Wrap(list.String()))
	}
	lines = append(lines,
		fmt.Sprintf("On the gateway's machine: %s (%s), with pages/, %s and %s.", a.Path, config.Bytes(a.Bytes), archive.CombinedFile, archive.ManifestFile),
		"From a gateway that serves HTTP: GET "+a.Download)
	if r.Truncated && a.Saved >= r.request.MaxPages {
		lines = append(lines, fmt.Sprintf("Stopped at max_pages. For the rest, repeat with a higher one (up to %d) or a deeper url.", maxPages))
	}
	return lines
}
