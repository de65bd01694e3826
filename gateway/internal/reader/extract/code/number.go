package code

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// namesLineNumbers reports whether an element is marked as line numbers, or as something not to copy.
func namesLineNumbers(n *dom.Node) bool {
	if n.HasClass("ln") || n.HasClass("lnt") || n.Attr("aria-hidden") == "true" || strings.Contains(n.Attr("style"), "user-select") {
		return true
	}
	return len(n.Class) > len("nums") && dom.ContainsAny(strings.ToLower(n.Class),
		"lineno", "line-no", "line-num", "linenum", "line_num", "gutter", "blob-num", "ln-numbers", "select-none")
}

// maxDigits is the length of the longest line number, with a sign after it.
const maxDigits = 8

// dropCounting empties the elements that start each line of a listing and count up,
// whatever their names. One must touch a word, as no number in the code itself does.
func dropCounting(listing *dom.Node) {
	var numbers []*dom.Node
	startsLine, touches, expected := true, false, 0
	for n := range listing.All() {
		switch {
		case n.Is&dom.Block != 0 || n.Tag == atom.Br || !n.IsText() && isLine(n):
			startsLine = true
		case !n.IsText():
		case startsLine && n.Size > 0:
			number, err := strconv.Atoi(strings.Trim(n.Data, " .:|\u00a0"))
			if err != nil || n.Parent.Size > maxDigits || numbers != nil && number != expected {
				return
			}
			numbers, expected, startsLine = append(numbers, n), number+1, false
		default:
			first, _ := utf8.DecodeRuneInString(n.Data)
			last := len(numbers) - 1
			touches = touches || last >= 0 && unicode.IsLetter(first) && follows(n, numbers[last])
			end := strings.LastIndexByte(n.Data, '\n')
			if end >= 0 && strings.TrimSpace(n.Data[end:]) != "" {
				return // a line without a number
			}
			startsLine = startsLine || end >= 0
		}
	}
	if len(numbers) > 1 && touches {
		for _, number := range numbers {
			number.Data = ""
		}
	}
}

// follows reports whether text is the next after number, and a few nodes on.
func follows(text, number *dom.Node) bool {
	next := number.Following(nil)
	return next != nil && next.FindNear((*dom.Node).IsText) == text
}

// dropGutterBefore removes the element just before a listing or its wrapper if it only counts the listing's lines.
func dropGutterBefore(listing *dom.Node) {
	const maxWrappers = 3
	at := listing
	for hops := 0; at.PrevElement() == nil && at.Parent != nil && hops < maxWrappers; hops++ {
		at = at.Parent
	}
	gutter := at.PrevElement()
	if gutter == nil || gutter.Size == 0 || gutter.IsCell() || !isNumbers(gutter) {
		return
	}
	var numbers []string
	for n := range gutter.All() {
		if n.IsText() {
			numbers = append(numbers, strings.Fields(n.Data)...)
		}
	}
	countsLines := len(numbers) > 1 && numbers[0] == "1" && numbers[len(numbers)-1] == strconv.Itoa(len(numbers)) &&
		len(numbers) == strings.Count(Text(listing), "\n")+1
	// Two listings in a row may be a program's output and the next program.
	if gutter.FindNear(namesLineNumbers) != nil && gutter.Holds&dom.Heading == 0 || countsLines && gutter.Tag != atom.Pre && gutter.Class != at.Class {
		gutter.Remove()
	}
}
