// Package markdown writes the constructs that every converter needs, and turns Markdown into other forms.
package markdown

import (
	"strings"
)

// Table writes rows of inline Markdown as a table whose header is the first
// row. Short rows are padded, and a line break in a cell becomes <br>.
func Table(rows [][]string) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return ""
	}
	var out strings.Builder
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		out.WriteByte('|')
		for _, cell := range row {
			out.WriteByte(' ')
			out.WriteString(cellEscaper.Replace(strings.TrimSpace(cell)))
			out.WriteString(" |")
		}
		out.WriteString(strings.Repeat(" |", width-len(row)))
		if i == 0 {
			out.WriteString("\n|" + strings.Repeat("---|", width))
		}
	}
	return out.String()
}

var cellEscaper = strings.NewReplacer(`\|`, `\|`, "|", `\|`, "\r\n", "<br>", "\n\n", "<br>", "\n", "<br>")

// WithoutEmptyColumns drops the columns that have no text. It changes rows.
func WithoutEmptyColumns(rows [][]string) [][]string {
	var used []bool
	for _, row := range rows {
		used = append(used, make([]bool, max(0, len(row)-len(used)))...)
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

// Fence writes code as a fenced block that nothing in the code can close.
func Fence(code, language string) string {
	fence := "```"
	for run, i := 0, 0; i < len(code); i++ {
		if code[i] != '`' {
			run = 0
		} else if run++; run >= len(fence) {
			fence += "`"
		}
	}
	if strings.ContainsAny(language, "` \t\r\n") {
		language = ""
	}
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}
