// Package office reads Word, PowerPoint and OpenDocument files.
package office

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"porthole/internal/reader/document/blocks"
)

type kind int

const (
	paragraph kind = iota
	heading
	item
	quote
	code
	table
)

// block is what the formats have in common. They are read into blocks first,
// since the same content is written differently in a table's cell.
type block struct {
	kind  kind
	level int    // of a heading, from 1, or of an item, from 0
	label string // of a numbered heading or item, such as "2.1" or "(a)"
	text  string
	rows  [][]string
}

// isMarker reports whether Markdown numbers a list item with label.
func isMarker(label string) bool {
	rest := strings.TrimLeft(label, "0123456789")
	return rest != label && (rest == "." || rest == ")")
}

// flatten gives blocks as the lines of a cell or note.
func flatten(all []block) string {
	var lines []string
	for _, b := range all {
		for _, row := range b.rows {
			lines = append(lines, strings.Join(row, "; "))
		}
		if b.kind == item {
			b.label = cmp.Or(b.label, "-")
		}
		if text := strings.TrimSpace(b.text); text != "" {
			lines = append(lines, strings.TrimSpace(b.label+" "+text))
		}
	}
	return strings.Join(lines, "\n")
}

var (
	linkEscaper  = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "\n", "", "\r", "")
	labelEscaper = strings.NewReplacer("[", `\[`, "]", `\]`, "\n", " ")
)

// link keeps only the addresses that a caller could follow.
func link(text, address string) string {
	label := strings.TrimSpace(text)
	if label == "" || label == address || !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return text
	}
	return strings.Replace(text, label, "["+labelEscaper.Replace(label)+"]("+linkEscaper.Replace(address)+")", 1)
}

func picture(description string) string {
	description = blocks.OneLine(description)
	if description == "" {
		return ""
	}
	return "[Image: " + description + "]"
}

// number reads an attribute, and gives usual for a missing or absurd one.
func number(text string, usual int) int {
	if text == "" {
		return usual
	}
	if n, err := strconv.ParseInt(text, 10, 32); err == nil && n >= 0 {
		return int(n)
	}
	return usual
}

// footnotes numbers notes in the order of their marks.
type footnotes []block

func (f *footnotes) add(note []block) (mark string) {
	mark = fmt.Sprintf("[^%d]", len(*f)+1)
	*f = append(*f, block{text: mark + ": " + blocks.OneLine(flatten(note))})
	return mark
}

func slideHeading(n int, title string, hidden bool) block {
	text := "Slide " + strconv.Itoa(n)
	if hidden {
		text += " (hidden)"
	}
	if title != "" {
		text += ": " + title
	}
	return block{kind: heading, level: 2, text: text}
}

func speakerNotes(notes []block) block {
	if text := flatten(notes); text != "" {
		return block{kind: quote, text: "Notes: " + text}
	}
	return block{}
}

// styleSpaces drops the spaces of a style's name, which OpenDocument writes as _20_.
var styleSpaces = strings.NewReplacer("_20_", "", " ", "")

// kindOfStyle recognises the styles that word processors and pandoc supply.
func kindOfStyle(name string) (k kind, level int) {
	name = strings.ToLower(styleSpaces.Replace(name))
	if rest, ok := strings.CutPrefix(name, "heading"); ok && number(rest, 0) > 0 {
		return heading, number(rest, 0)
	}
	switch name {
	case "title":
		return heading, 1
	case "quote", "intensequote", "quotations", "blocktext":
		return quote, 0
	case "code", "sourcecode", "htmlpreformatted", "preformattedtext":
		return code, 0
	}
	return paragraph, 0
}

// maxStyleChain stops a loop among the styles that inherit from each other.
const maxStyleChain = 20
