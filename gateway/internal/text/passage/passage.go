package passage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/window"
)

// Passage is a span of a document, verbatim but for the addresses that its Source drops.
type Passage struct {
	Text string `json:"text"`
	// Offset is where Text starts in the document, in code points.
	Offset int `json:"offset"`
	// Headings are those above it, the outermost first.
	Headings []string `json:"headings,omitempty"`
	// Term is the signature, option or setting that Text is about, unless Text starts with it.
	Term string `json:"term,omitempty"`
	// TableHeader is set when Text starts inside a table, below its header.
	TableHeader string `json:"table_header,omitempty"`
	// Score is the estimated chance that the answer is here and not elsewhere.
	Score float64 `json:"-"`
	// Unlinked says that an address was left out of Text.
	Unlinked bool `json:"-"`

	fence    string // set when Text is a part of a code block
	moreRows bool   // the passage before it is of the same table
	// sameEntry says that the passage before it has given Term.
	sameEntry bool
	// leavesEntry says that the passage before it is of an entry, and it is of none.
	leavesEntry bool
}

// passages joins the chosen units that touch. It copies them, so that they do not keep the document in memory.
func (l *layout) passages(chosen []bool, chances []float64) []Passage {
	var passages []Passage
	at, offset, lastBlock, lastEntry := int32(0), 0, int32(-1), -1
	for i := 0; i < len(chosen); i++ {
		if !chosen[i] {
			continue
		}
		first := l.units[i]
		at, offset = first.start, offset+window.Length(l.md[at:first.start])
		p := Passage{Offset: offset, Headings: l.path(i), Score: chances[i], fence: strings.Clone(l.fence(i))}
		if entry := l.entryOf(i); entry != i {
			p.Term, p.sameEntry, p.leavesEntry = l.label(entry), entry == lastEntry, entry < 0 && lastEntry >= 0
		}
		if b := &l.blocks[first.block]; b.Kind == window.KindTable && int(first.start) > b.Start {
			p.TableHeader, p.moreRows = untrusted.Clean(l.header(b)), first.block == lastBlock
		}
		for ; i+1 < len(chosen) && chosen[i+1] && l.continues(i+1); i++ {
			p.Score += chances[i+1]
		}
		text := l.shown.Span(int(first.start), int(l.units[i].end))
		p.Text, p.Unlinked = text, len(text) < int(l.units[i].end-first.start)
		if p.Unlinked {
			p.Text = untrusted.Clean(text)
		}
		passages, lastBlock, lastEntry = append(passages, p), l.units[i].block, l.entryOf(i)
	}
	return passages
}

// header is that of a table, as it is shown.
func (l *layout) header(b *block) string { return l.shown.Span(b.Start, b.Start+len(b.frame)) }

func (l *layout) path(i int) []string {
	var path []string
	h := l.units[i].heading
	if l.kind(i) == window.KindHeading {
		h = int32(i)
	}
	for ; h >= 0; h = l.units[h].heading {
		if title := l.blocks[l.units[h].block].Title(l.md); title != "" {
			path = append(path, strings.Clone(title))
		}
	}
	slices.Reverse(path)
	return path
}

// Best is the likeliest of some passages, of which there must be one.
func Best(passages []Passage) Passage {
	return slices.MaxFunc(passages, func(a, b Passage) int { return cmp.Compare(a.Score, b.Score) })
}

// block is the passage as Markdown, with the fence or header that it needs.
func (p Passage) block() string {
	switch {
	case p.fence != "":
		return p.fence + "\n" + p.Text + "\n" + window.OpeningFence(p.fence)
	case p.TableHeader != "" && !p.moreRows:
		return p.TableHeader + "\n" + p.Text
	}
	return p.Text
}

const separator = "\n\n"

// Join makes one Markdown text of the passages.
func Join(passages []Passage) string {
	var out strings.Builder
	for i, p := range passages {
		if p.moreRows {
			out.WriteString("\n")
		} else if i > 0 {
			out.WriteString(separator)
		}
		if p.Term != "" && !p.sameEntry {
			out.WriteString(p.Term + separator)
		}
		out.WriteString(p.block())
	}
	return out.String()
}

// Format writes the passages for a model, each under a line with its offset
// and, where they change, its headings and term. All of it is web text.
func Format(passages []Passage) string {
	blocks := make([]string, len(passages))
	var last []string
	for i, p := range passages {
		line, place := fmt.Sprintf("[offset %d]", p.Offset), p.place()
		if len(place) > 0 && (p.leavesEntry || !slices.Equal(place, last)) {
			line += " " + strings.Join(place, " > ")
		}
		blocks[i], last = line+"\n"+p.block(), place
	}
	return strings.Join(blocks, separator)
}

func (p Passage) place() []string {
	if p.Term == "" || slices.Contains(p.Headings, p.Term) {
		return p.Headings
	}
	return append(slices.Clip(p.Headings), p.Term)
}

// maxGap, in bytes, is the most white space that a passage spans between units.
const maxGap = 12

// continues reports whether unit i can follow the one before it in one passage.
// A heading starts a new one, so that a passage has one heading path.
func (l *layout) continues(i int) bool {
	u, previous := &l.units[i], &l.units[i-1]
	return u.start-previous.end <= maxGap && l.kind(i) != window.KindHeading && (u.block == previous.block || l.fence(i)+l.fence(i-1) == "")
}

func (l *layout) gap(i int) int {
	return l.shown.SpanLength(int(l.units[i-1].end), int(l.units[i].start))
}

// overhead is the most that Join adds to a passage that starts with unit i, a table's header aside.
func (l *layout) overhead(i int) int {
	return len(separator) + window.Length(Passage{fence: l.fence(i)}.block())
}

// fence is the opening fence of the code block that unit i is only a part of.
func (l *layout) fence(i int) string {
	if b := &l.blocks[l.units[i].block]; b.Kind == window.KindCode {
		return b.frame
	}
	return ""
}
