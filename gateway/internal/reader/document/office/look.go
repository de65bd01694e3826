package office

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/symbol"
)

// look is the formatting that changes what a text says. Each format lays its styles over the inherited one.
type look struct {
	blocks.Style
	hidden bool
	// font draws ASCII and highFont the rest, which Word names apart. PowerPoint names one for private-use codes.
	font, highFont, privateFont symbol.Font
}

// runs is a paragraph's text in the making.
type runs struct {
	blocks.Runs
	floating []block
}

// text adds characters as their font draws them.
func (r *runs) text(text string, l look) {
	if l.font == l.highFont && l.privateFont == symbol.None {
		r.Add(l.font.Text(text), l.Style)
		return
	}
	r.Add(strings.Map(func(c rune) rune {
		switch {
		case symbol.IsPrivate(c):
			return cmp.Or(l.privateFont, l.highFont, l.font).Rune(c)
		case c < utf8.RuneSelf:
			return l.font.Rune(c)
		}
		return l.highFont.Rune(c)
	}, text), l.Style)
}

// mark adds Markdown of ours, which no font changes and which stands on the line.
func (r *runs) mark(text string, l look) { r.Add(text, blocks.Style{Struck: l.Struck}) }

// link adds what label holds.
func (r *runs) link(label *runs, address string) {
	r.mark(link(label.String(), address), look{})
	r.floating = append(r.floating, label.floating...)
}

// script reads an offset from the line. One below least only aligns the text.
func script(offset, least float64) blocks.Script {
	switch {
	case offset >= least:
		return blocks.Raised
	case offset <= -least:
		return blocks.Lowered
	}
	return blocks.OnLine
}

// leastPercent is the least offset, as a share of the type's size, that makes a script.
const leastPercent = 8

// bullet is the label of an item whose bullet says yes or no, and "" for a mere ornament.
func bullet(font symbol.Font, sign string) string {
	if sign = font.Text(sign); strings.Trim(sign, "✓✔✗✘☐☑☒") != "" {
		return ""
	}
	return sign
}

// unreadFormula stands for an equation of the old editor, which is a program's own data.
const unreadFormula = "[Equation, not readable as text]"
