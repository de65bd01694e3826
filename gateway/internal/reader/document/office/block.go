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

func write(w *blocks.Writer, all []block) {
	var lines []string // of the code block at hand
	for i, b := range all {
		switch b.kind {
		case heading:
			if strings.TrimSpace(b.text) != "" {
				w.Heading(b.level, b.label+" "+b.text)
			}
		case item:
			if isMarker(b.label) {
				w.Item(b.level, b.label, b.text)
			} else if strings.TrimSpace(b.text) != "" {
				w.Item(b.level, "-", b.label+" "+b.text)
			}
		case quote:
			w.Quote(b.text)
		case code:
			if lines = append(lines, b.text); i+1 == len(all) || all[i+1].kind != code {
				w.Code(strings.Join(lines, "\n"), "")
				lines = nil
			}
		case table:
			w.Table(b.rows)
		default:
			w.Paragraph(b.text)
		}
	}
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

// tableOf makes a table, unless it has one column and so only frames its content.
func tableOf(cells [][][]block) []block {
	var framed []block
	var rows [][]string
	width := 0
	for _, row := range cells {
		texts := make([]string, len(row))
		for i, cell := range row {
			texts[i], framed = flatten(cell), append(framed, cell...)
		}
		if width = max(width, len(row)); strings.Join(texts, "") != "" {
			rows = append(rows, texts)
		}
	}
	if width < 2 {
		return framed
	}
	return []block{{kind: table, rows: rows}}
}

var linkEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "\n", "", "\r", "")

// link keeps only the addresses that a caller could follow.
func link(text, address string) string {
	label := strings.TrimSpace(text)
	if label == "" || label == address || !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return text
	}
	escaped := strings.NewReplacer("[", `\[`, "]", `\]`, "\n", " ").Replace(label)
	return strings.Replace(text, label, "["+escaped+"]("+linkEscaper.Replace(address)+")", 1)
}

func picture(description string) string {
	if description = blocks.OneLine(description); description == "" {
		return ""
	}
	return "[Image: " + description + "]"
}

// number reads an attribute, and gives usual for a missing or absurd one.
func number(text string, usual int) int {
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

// kindOfStyle recognises the styles that word processors and pandoc supply.
func kindOfStyle(name string) (k kind, level int) {
	name = strings.ToLower(strings.NewReplacer("_20_", "", " ", "").Replace(name))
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

// firstHeading is the title of a document that opens with one.
func firstHeading(all []block) string {
	for _, b := range all {
		if b.kind == heading {
			return blocks.OneLine(b.text)
		} else if strings.TrimSpace(b.text) != "" {
			break
		}
	}
	return ""
}

// maxStyleChain stops a loop among the styles that inherit from each other.
const maxStyleChain = 20
