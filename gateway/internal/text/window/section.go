package window

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
	"porthole/internal/base/untrusted"
	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
)

// Region is one section of a document.
type Region struct {
	Heading Heading
	// Text starts with the heading's own line, at Heading.Offset of the document.
	Text string
	// Others are the other headings or entries that match the name equally well.
	Others []Heading
	// TableHeader is the lines that open the table of which Text is a row.
	TableHeader string
}

// Section finds the first section called name: a heading in any case, with or
// without its numbering or subtitle; the numbering alone; a fragment's slug; "Page 7" or
// "Pages 7-9"; or a path such as "Client > Options". A miss is a fault.NoMatch.
func Section(md, name string) (Region, error) {
	name = cleanName(name)
	if region, ok := sectionCalled(md, name); ok {
		return region, nil
	}
	return Region{}, miss(md, name, nil)
}

func cleanName(name string) string { return untrusted.Line(untrusted.Clip(name, maxTitleSource)) }

func sectionCalled(md, name string) (Region, bool) {
	headings := regionsOf(md, KindHeading)
	found := matching(headings, name, strings.ToLower)
	if len(found) == 0 {
		found = followPath(headings, strings.Split(name, ">"))
	}
	if len(found) == 0 {
		found = lookUp(headings, name)
	}
	if len(found) == 0 {
		found = pagesCalled(md, regionsOf(md, KindPage), name)
	}
	if len(found) == 0 {
		return Region{}, false
	}
	region := found[0]
	region.Others = headingsOf(found[1:])
	return region, true
}

// pageRange matches "Page 7", "7", "p. 7", "pp. 7–9" and "pages 7 to 9".
var pageRange = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)[\[#\s]*(?:pages?|pp?|pg)?[\s.:=_-]*(\d+)(?:\s*(?:[-–—]|to)\s*(?:page\s*)?(\d+))?\]?$`)
})

// PageRange gives the numbers in a section's name such as "Pages 7-9".
func PageRange(name string) (first, last int, ok bool) {
	bounds := pageRange().FindStringSubmatch(cleanName(name))
	if bounds == nil {
		return 0, 0, false
	}
	first, _ = strconv.Atoi(bounds[1])
	last, _ = strconv.Atoi(cmp.Or(bounds[2], bounds[1]))
	return first, last, true
}

// pagesCalled joins the pages of a range, which may reach past the last, into one region.
func pagesCalled(md string, pages []Region, name string) []Region {
	first, last, ok := PageRange(name)
	if !ok {
		return nil
	}
	var found []Region
	end := 0
	for _, page := range pages {
		if n, _ := strconv.Atoi(strings.TrimPrefix(page.Heading.Text, "Page ")); n >= first && n <= last {
			found, end = append(found, page), page.Heading.Offset+page.Heading.Size
		}
	}
	if len(found) == 0 {
		return nil
	}
	joined := found[0]
	joined.Heading.Size, joined.Text = end-joined.Heading.Offset, md[ByteAt(md, joined.Heading.Offset):ByteAt(md, end)]
	return []Region{joined}
}

// At finds the section, or the rest of the text, that a fragment of the address leads to.
func At(md string, a content.Anchor) (Region, bool) {
	if a.Line > 0 {
		at := 0
		for line := 1; line < a.Line && at < len(md); line++ {
			at += len(lineAt(md, at)) + 1
		}
		at = min(at, len(md))
		return Region{Heading: Heading{Offset: Length(md[:at])}, Text: md[at:]}, at < len(md)
	}
	found := matching(regionsOf(md, KindHeading), untrusted.Clip(untrusted.Line(a.Heading), maxTitle), strings.TrimSpace, fold)
	if len(found) == 0 {
		return Region{}, false
	}
	// Extraction may have dropped some of the headings of that name.
	return found[min(max(a.Repeat, 0), len(found)-1)], true
}

func lookUp(regions []Region, name string) []Region {
	name = strings.TrimSpace(markdown.PlainLine(strings.TrimLeft(name, "# ")))
	if found := matching(regions, name, strings.ToLower, bareNumber(name), lowerUnnumbered, fold, foldUnnumbered); len(found) > 0 {
		return found
	}
	if found := matching(regions, name, foldLabel); len(found) > 0 && foldLabel(name) == foldUnnumbered(name) {
		return found
	}
	// Sites make repeated headings' slugs distinct as usage, usage-1, usage-2.
	if i := strings.LastIndexAny(name, "-_"); i > 0 {
		found := matching(regions, name[:i], fold)
		if n, err := strconv.Atoi(name[i+1:]); err == nil && n > 0 && n < len(found) {
			return found[n : n+1]
		}
	}
	return nil
}

// maxDepth is the number of heading levels.
const maxDepth = 6

func followPath(regions []Region, path []string) []Region {
	if len(path) < 2 || len(path) > maxDepth {
		return nil
	}
	found := lookUp(regions, strings.TrimSpace(path[0]))
	for _, name := range path[1:] {
		var inside []Region
		for _, r := range regions {
			for len(found) > 0 && r.Heading.Offset >= found[0].Heading.Offset+found[0].Heading.Size {
				found = found[1:]
			}
			if len(found) > 0 && r.Heading.Offset > found[0].Heading.Offset {
				inside = append(inside, r)
			}
		}
		found = lookUp(inside, strings.TrimSpace(name))
	}
	return found
}

// matching returns the regions whose heading equals name under the first of
// the keys, strictest first, by which any does.
func matching(regions []Region, name string, keys ...func(string) string) []Region {
	var found []Region
	for _, key := range keys {
		want := key(name)
		if want == "" {
			continue
		}
		for _, r := range regions {
			if key(r.Heading.Text) == want {
				found = append(found, r)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// fold parts letters from their accents first, so that those go too, as they do in slugs.
func fold(s string) string { return spell.Fold(norm.NFKD.String(s)) }

// numbering matches "2.1", "A.3", "IV.", "(b)", "Chapter 3:", "§ 5" and "第三章".
var numbering = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)(?:(?:chapter|section|part|appendix|annex|article|step|§)\s*(\d+(?:\.\d+)*|[ivxlc]+|[a-z])\b` +
		`|\(?((?:[a-z]\.)?\d+(?:\.\d+)*)\b|\(?([ivxlc]+|[a-z])[.)](?:\s|$)|第?([\d一二三四五六七八九十百]+)[章节節条條、])[\s.):–—-]*`)
})

func splitNumber(heading string) (number, rest string) {
	parts := numbering().FindStringSubmatch(heading)
	if parts == nil {
		return "", heading
	}
	return strings.ToLower(strings.Join(parts[1:], "")), heading[len(parts[0]):]
}

func lowerUnnumbered(heading string) string {
	_, rest := splitNumber(heading)
	return strings.ToLower(rest)
}

func foldUnnumbered(heading string) string { return fold(lowerUnnumbered(heading)) }

// foldLabel keeps what comes before a subtitle: "Slide 2" of "Slide 2: Results".
func foldLabel(heading string) string {
	label := lowerUnnumbered(heading)
	for _, mark := range []string{": ", " — ", " – ", " - ", " ("} {
		label, _, _ = strings.Cut(label, mark)
	}
	return fold(label)
}

// bareNumber gives the key that compares numbering, if name is nothing else.
func bareNumber(name string) func(string) string {
	_, rest := splitNumber(name)
	return func(heading string) (number string) {
		if rest == "" {
			number, _ = splitNumber(heading)
		}
		return number
	}
}

// suggestions is how many headings a miss lists, and how many entries.
const suggestions = 5

func miss(md, name string, entries []string) error {
	var headings []string
	for _, r := range regionsOf(md, KindHeading) {
		headings = append(headings, r.Heading.Text)
	}
	advice := closest(name, "entries", entries) + closest(name, "headings", headings)
	switch {
	case len(headings) > 0:
		advice += "Pass one as section, outline=true to list the headings, find for the places of an exact text, or query to search by meaning."
	case len(entries) > 0:
		advice += "The document has no headings. Pass an entry as section, find for the places of an exact text, or query to search by meaning."
	default:
		advice = "The document has no headings: pass find for the places of an exact text or query to find a passage, or read on with offset."
	}
	if pages := len(regionsOf(md, KindPage)); pages > 0 {
		advice += ` A page is read with a section such as "Page 1"; there are ` + strconv.Itoa(pages) + "."
	}
	return fault.New(fault.NoMatch, "No section is called %q. %s", untrusted.Clip(name, maxTitle), advice)
}

func closest(name, kind string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	slices.Sort(known)
	list := untrusted.Line(strings.Join(spell.Closest(name, slices.Compact(known), suggestions), `", "`))
	return "The closest " + kind + ` (untrusted web text) are "` + list + `". `
}
