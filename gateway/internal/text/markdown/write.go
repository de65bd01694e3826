// Package markdown writes the constructs that every converter needs, and turns Markdown into other forms.
package markdown

import (
	"strings"
)

// Table writes rows of inline Markdown as a table whose header is the first
// row. Short rows are padded, and a line break in a cell becomes <br>.
func Table(rows [][]string) string {
	var out strings.Builder
	WriteTable(&out, rows)
	return out.String()
}

// maxReserved bounds the room made ahead for a table, whose cells may all share one long text.
const maxReserved = 64 << 20

// Short rows are padded with up to freePadding empty cells, and maxPadding for each real one.
// Past that only the header is: Markdown reads missing cells as empty, and one
// wide row above many short ones would make a table a thousand times its size.
const (
	freePadding = 20_000
	maxPadding  = 4
)

// WriteTable is Table at the end of out.
func WriteTable(out *strings.Builder, rows [][]string) {
	width, cells, size := Width(rows), 0, 0
	if width == 0 {
		return
	}
	for _, row := range rows {
		cells += len(row)
		for _, cell := range row {
			size += len(cell)
		}
	}
	padding := width*len(rows) - cells
	padsRows := padding <= freePadding+maxPadding*cells
	if !padsRows {
		padding = width - len(rows[0])
	}
	size += len(rows)*len("|\n") + cells*len("  |") + padding*len(" |")
	rule := "\n|" + strings.Repeat("---|", width)
	out.Grow(min(size+len(rule), maxReserved))
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		out.WriteByte('|')
		for _, cell := range row {
			out.WriteByte(' ')
			out.WriteString(escapeCell(strings.TrimSpace(cell)))
			out.WriteString(" |")
		}
		if padsRows || i == 0 {
			out.WriteString(strings.Repeat(" |", width-len(row)))
		}
		if i == 0 {
			out.WriteString(rule)
		}
	}
}

// Width is the number of cells in the longest row.
func Width(rows [][]string) (width int) {
	for _, row := range rows {
		width = max(width, len(row))
	}
	return width
}

// escapeCell spares most cells the replacer, which copies even what it leaves alone.
func escapeCell(cell string) string {
	if !strings.Contains(cell, "|") && !strings.Contains(cell, "\n") {
		return cell
	}
	return cellEscaper.Replace(cell)
}

var cellEscaper = strings.NewReplacer(`\|`, `\|`, "|", `\|`, "\r\n", "<br>", "\n\n", "<br>", "\n", "<br>")

// WithoutEmptyColumns drops the columns that have no text. It changes rows.
func WithoutEmptyColumns(rows [][]string) [][]string {
	used := make([]bool, Width(rows))
	for _, row := range rows {
		for i, cell := range row {
			used[i] = used[i] || cell != ""
		}
	}
	for r, row := range rows {
		kept := row[:0]
		for i, cell := range row {
			if used[i] {
				kept = append(kept, cell)
			}
		}
		rows[r] = kept
	}
	return rows
}

// maxLanguage, in bytes, is longer than any language's name.
const maxLanguage = 40

// Fence writes code as a fenced block that nothing in the code can close.
func Fence(code, language string) string {
	fence := strings.Repeat("`", max(len("```"), LongestTicks(code)+1))
	if len(language) > maxLanguage || strings.ContainsAny(language, "` \t\r\n") {
		language = ""
	}
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}

// LongestTicks is the length of the longest run of backticks in code.
func LongestTicks(code string) (longest int) {
	for {
		start := strings.IndexByte(code, '`')
		if start < 0 {
			return longest
		}
		rest := strings.TrimLeft(code[start:], "`")
		longest, code = max(longest, len(code)-start-len(rest)), rest
	}
}
