package window

import (
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/markdown"
)

// Heading is an entry of an outline. Its section runs from Offset, where the
// heading's own line starts, to the next heading of the same or a higher level.
type Heading struct {
	Level  int    `json:"level"`
	Text   string `json:"text"`
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
}

// Outline lists the headings of md or, where it has none, its "[Page N]" lines.
func Outline(md string) []Heading {
	regions := regionsOf(md, KindHeading)
	if len(regions) == 0 {
		regions = regionsOf(md, KindPage)
	}
	return headingsOf(regions)
}

func headingsOf(regions []Region) []Heading {
	var headings []Heading
	for _, r := range regions {
		headings = append(headings, r.Heading)
	}
	return headings
}

// maxHeadings bounds the time and memory of a file that is all headings. Those
// past it are read as part of the last section.
const maxHeadings = 50_000

// regionsOf divides md at its headings, or at its page markers.
func regionsOf(md string, kind Kind) []Region {
	var regions []Region
	type opened struct{ index, start int }
	var open []opened
	at, offset, examined := 0, 0, 0
	closeTo := func(level, pos int) {
		at, offset = pos, offset+Length(md[at:pos])
		for ; len(open) > 0 && regions[open[len(open)-1].index].Heading.Level >= level; open = open[:len(open)-1] {
			last := open[len(open)-1]
			r := &regions[last.index]
			r.Text, r.Heading.Size = md[last.start:pos], offset-r.Heading.Offset
		}
	}
	for block := range Blocks(md) {
		if block.Kind != kind {
			continue
		}
		examined++
		if examined > maxHeadings {
			break
		}
		if title := block.Title(md); title != "" {
			level := max(block.Level, 1)
			closeTo(level, block.Start)
			open = append(open, opened{len(regions), block.Start})
			regions = append(regions, Region{Heading: Heading{Level: level, Text: title, Offset: offset}})
		}
	}
	closeTo(0, len(md))
	return regions
}

// Bounds on a heading: the code points parsed, and those kept.
const (
	maxTitleSource = 2000
	maxTitle       = 200
)

// Title is the text of a heading or page marker of md, without any syntax.
func (b Block) Title(md string) string {
	source := trim(md[b.Start:b.End])
	if b.Kind == KindPage {
		return strings.Trim(source, "[]")
	}
	if i := strings.LastIndexByte(source, '\n'); i >= 0 {
		source = source[:i]
	} else {
		source = source[b.Level:]
		if bare := strings.TrimRight(source, "#"); bare != "" && isSpace(bare[len(bare)-1]) {
			source = bare
		}
	}
	// Removing syntax can bring the pieces of a forged marker together.
	title := untrusted.Line(markdown.PlainLine(untrusted.Clip(trim(source), maxTitleSource)))
	return untrusted.Clip(strings.TrimRight(title, "¶ "), maxTitle)
}
