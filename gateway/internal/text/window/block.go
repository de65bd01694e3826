// Package window finds the way around a document's Markdown: its blocks, its
// outline, one section, and the part that fits an answer. Offsets and lengths
// count Unicode code points, except where a name says bytes.
package window

import (
	"iter"
	"strings"
)

// Kind says what a block is.
type Kind uint8

// The kinds of block.
const (
	KindText    Kind = iota // a paragraph, quotation or rule
	KindItem                // one item of a list, without the items nested in it
	KindHeading             // ATX or setext
	KindCode                // a fenced block, or front matter
	KindTable
	KindPage // the "[Page N]" line of a PDF
)

// Block is a run of whole lines. Start and End are byte indexes, and End is
// before the last line's line break.
type Block struct {
	Kind       Kind
	Level      int // of a heading
	Start, End int
}

// Blocks yields the blocks of md in order. It looks at the start of each line
// and builds no tree, which makes it far cheaper than a parser.
func Blocks(md string) iter.Seq[Block] { return blocksFrom(md, 0) }

// blocksFrom starts at a line that is not inside a code block.
func blocksFrom(md string, at int) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for at := at; at < len(md); {
			line := lineAt(md, at)
			if isBlank(line) {
				at += len(line) + 1
				continue
			}
			block := readBlock(md, at, line)
			if !yield(block) {
				return
			}
			at = block.End + 1
		}
	}
}

func readBlock(md string, start int, line string) Block {
	block := Block{Kind: kindOf(line), Start: start, End: start + len(line)}
	if start == 0 {
		if end := frontMatterEnd(md); end > 0 {
			return Block{Kind: KindCode, End: end}
		}
	}
	switch block.Kind {
	case KindHeading:
		block.Level = atxLevel(line)
	case KindCode:
		block.End = fenceEnd(md, start)
	case KindText, KindItem, KindTable:
		block.extend(md)
	case KindPage:
	}
	return block
}

// extend takes in the lines that continue the block.
func (b *Block) extend(md string) {
	first := lineAt(md, b.Start)
	// A quotation, an indented line or a rule takes no underline.
	prose := b.Kind == KindText && indentOf(first) < 4 && trim(first)[0] != '>' && underlineLevel(first) == 0
	for b.End+1 < len(md) {
		line := lineAt(md, b.End+1)
		if isBlank(line) {
			return
		}
		if level := underlineLevel(line); prose && level > 0 {
			b.Kind, b.Level, b.End = KindHeading, level, b.End+1+len(line)
			return
		}
		kind := kindOf(line)
		if b.Kind == KindText && b.End == b.Start+len(first) && IsTableRule(line) {
			b.Kind, prose = KindTable, false // a table without outer bars
		} else if kind != KindText && (kind != KindTable || b.Kind != KindTable) {
			return
		}
		b.End += 1 + len(line)
	}
}

// kindOf gives the kind of the block that a line, which is not blank, would open.
func kindOf(line string) Kind {
	text := trim(line)
	switch c := text[0]; {
	case c > '9' && c != '[' && c != '`' && c != '~' && c != '|':
		return KindText
	case c == '|':
		return KindTable
	case atxLevel(line) > 0:
		return KindHeading
	case isPageMarker(line):
		return KindPage
	case OpeningFence(line) != "":
		return KindCode
	case markerLen(text) > 0:
		return KindItem
	}
	return KindText
}

// IsTableRule reports whether line is the row of dashes under a table's header.
func IsTableRule(line string) bool {
	return strings.TrimLeft(line, "|-: \t\r") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// NextCell gives the bounds in bytes of the cell that follows at, which is the start of a row or the end of a cell. The row ends with md.
func NextCell(md string, at int) (start, end int) {
	start = len(md) - len(strings.TrimPrefix(strings.TrimLeft(md[at:], " \t"), "|"))
	for end = start; end < len(md) && (md[end] != '|' || md[end-1] == '\\'); {
		end++
	}
	return start, end
}

func atxLevel(line string) int {
	text := trim(line)
	level := len(text) - len(strings.TrimLeft(text, "#"))
	if level > 6 || indentOf(line) > 3 || level < len(text) && !isSpace(text[level]) {
		return 0
	}
	return level
}

func underlineLevel(line string) int {
	text := trim(line)
	level := strings.IndexByte("=-", text[0]) + 1
	if level == 0 || indentOf(line) > 3 || strings.TrimLeft(text, text[:1]) != "" {
		return 0
	}
	return level
}

func isPageMarker(line string) bool {
	number, ok := strings.CutPrefix(trim(line), "[Page ")
	return ok && len(number) > 1 && strings.TrimLeft(number, digits) == "]"
}

const digits = "0123456789"

// markerLen is the length of the list marker that opens text, or zero.
func markerLen(text string) int {
	n := len(text) - len(strings.TrimLeft(text, digits))
	marks := "-*+"
	if n > 0 {
		marks = ".)"
	}
	if n > 9 || n+1 >= len(text) || strings.IndexByte(marks, text[n]) < 0 || !isSpace(text[n+1]) {
		return 0
	}
	return n + 2
}

// frontMatterEnd is where a leading YAML or TOML block ends, or zero.
func frontMatterEnd(md string) int {
	first := lineAt(md, 0)
	mark := trim(first)
	// A rule, unlike front matter, is not followed at once by a key or a comment.
	if mark != "---" && mark != "+++" || len(first) == len(md) || !strings.ContainsAny(lineAt(md, len(first)+1), ":=#") {
		return 0
	}
	for at := len(first) + 1; at < min(len(md), maxFrontMatter); {
		line := lineAt(md, at)
		if text := strings.TrimRight(line, " \r"); text == mark || text == "..." {
			return at + len(line)
		}
		at += len(line) + 1
	}
	return 0
}

// maxFrontMatter, in bytes, keeps a far rule from passing for the closing mark.
const maxFrontMatter = 16 << 10

func lineAt(md string, at int) string {
	line, _, _ := strings.Cut(md[at:], "\n")
	return line
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func isBlank(line string) bool { return trim(line) == "" }

func trim(line string) string {
	for line != "" && isSpace(line[0]) {
		line = line[1:]
	}
	for line != "" && isSpace(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

// indentOf counts the columns of leading white space.
func indentOf(line string) int {
	columns := 0
	for i := 0; i < len(line) && isSpace(line[i]); i++ {
		columns++
		if line[i] == '\t' {
			columns += 3
		}
	}
	return columns
}
