package markdown

import "strings"

// goldmark cannot be interrupted, and is quadratic in four ways that a hostile
// page could use. These allowances keep its work in proportion to the text.
const (
	stepsPerByte = 1000
	// nestingSteps is the cost of one open list or quote on one line.
	nestingSteps = 50
	// cellsPerByte counts the cells that pad a table's short rows.
	cellsPerByte = 1
)

// Affordable estimates that work from above.
func Affordable(markdown string) bool {
	var steps, cells, lines, deepest int
	var rows, columns, delimiters int // of the block since the last blank line
	for line := range strings.Lines(markdown + "\n\n") {
		lines++
		if strings.Trim(line, " \t\r\n") == "" {
			steps, cells = steps+delimiters*delimiters, cells+rows*columns
			rows, columns, delimiters = 0, 0, 0
			continue
		}
		markers := line[:len(line)-len(strings.TrimLeft(line, " \t>-*+.)0123456789"))]
		depth := count(markers, " \t>")
		deepest = max(deepest, depth)
		steps += (depth + count(line, "[")) * len(line)
		rows, columns, delimiters = rows+1, max(columns, count(line, "|")), delimiters+count(line, "*_~<")
	}
	return steps+deepest*lines*nestingSteps <= stepsPerByte*len(markdown) && cells <= cellsPerByte*len(markdown)
}

func count(s, chars string) (n int) {
	for _, c := range chars {
		n += strings.Count(s, string(c))
	}
	return n
}
