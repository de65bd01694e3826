package write

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// markerOf gives an item's mark, and the label that follows it. Markdown counts
// only in digits, so a lettered item is a bullet whose text starts with its letter.
func markerOf(li *dom.Node, number int) (marker, label string) {
	counting := countingOf(li)
	if counting == "" {
		counting = countingOf(li.Parent)
	}
	switch {
	case counting == "" && li.Parent.Tag != atom.Ol:
		return "- ", ""
	case number < 1:
	case strings.HasSuffix(counting, "alpha"):
		label = letters(number, []rune("abcdefghijklmnopqrstuvwxyz"))
	case strings.HasSuffix(counting, "greek"):
		label = letters(number, []rune("αβγδεζηθικλμνξοπρστυφχψω"))
	case strings.HasSuffix(counting, "roman") && number <= maxRoman:
		label = roman(number)
	}
	if label == "" {
		return strconv.Itoa(number) + ". ", ""
	}
	if strings.HasPrefix(counting, "upper") {
		label = strings.ToUpper(label)
	}
	return "- ", label + ". "
}

// countingOf returns the list-style-type that pruning put at the end of the class, or "".
func countingOf(n *dom.Node) string {
	_, counting, _ := strings.Cut(n.Class, " counted-")
	return counting
}

func letters(number int, alphabet []rune) (label string) {
	for ; number > 0; number = (number - 1) / len(alphabet) {
		label = string(alphabet[(number-1)%len(alphabet)]) + label
	}
	return label
}

// maxRoman is where browsers go back to digits.
const maxRoman = 3999

func roman(number int) string {
	var label strings.Builder
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, numeral := range []string{"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"} {
		label.WriteString(strings.Repeat(numeral, number/values[i]))
		number %= values[i]
	}
	return label.String()
}

// maxListLabel is the most text that names a list rather than introducing it.
const maxListLabel = 40

// namesKeptList reports whether n is a short label, such as "Minimum:", just
// before a list that is written. Without their labels two lists read as one.
func namesKeptList(n *dom.Node) bool {
	if n.Size == 0 || n.Size > maxListLabel || (n.Is|n.Holds)&(dom.Link|dom.List|dom.Heading) != 0 {
		return false
	}
	list := n.Next
	for skipped := 0; list != nil && list.Size == 0 && skipped < 4; skipped++ {
		list = list.Next
	}
	if list == nil || list.Is&dom.List == 0 {
		return false
	}
	isBold := n.FindNear(func(c *dom.Node) bool { return c.Size == n.Size && (c.Tag == atom.B || c.Tag == atom.Strong) }) != nil
	return (isBold || strings.HasSuffix(n.Line(maxListLabel), ":")) && startsKept(list)
}

// startsKept reports whether the first text in n is main content.
func startsKept(n *dom.Node) bool {
	first := n.FindNear(func(c *dom.Node) bool { return c.Size > 0 && (c.First == nil || c.Is&dom.Omitted != 0) })
	return first != nil && first.Is&dom.Omitted == 0
}
