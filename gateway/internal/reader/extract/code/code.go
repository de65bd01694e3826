// Package code reads source code out of the markup that highlighters make of it.
package code

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Recognise marks a measured element as code if it is a listing without a
// <pre>, and removes the column of line numbers from a table of code.
func Recognise(n *dom.Node) {
	switch {
	case n.Size == 0:
	case n.Tag == atom.Table:
		if n.Holds&dom.Table == 0 && dropGutter(n) && n.Holds&dom.Code == 0 {
			n.Is = n.Is&^dom.Table | dom.Code
		}
	case n.Holds&dom.Code != 0:
	case n.Tag == atom.Code && isListing(n), n.Tag == atom.Div && (isEditor(n) || isPreformatted(n)):
		n.Is |= dom.Code | dom.Block
	}
	if n.Is&dom.Code != 0 && n.Holds&dom.Code == 0 {
		dropCounting(n)
		dropGutterBefore(n)
	}
}

// isListing reports whether a <code> has several lines and a block to itself.
func isListing(n *dom.Node) bool {
	if n.Parent.Is&dom.Block == 0 || n.Parent.Is&dom.Code != 0 || n.Parent.IsCell() || hasText(n.Prev) || hasText(n.Next) {
		return false
	}
	return n.HasLines()
}

func hasText(n *dom.Node) bool {
	return n != nil && n.Is&dom.Block == 0 && (!n.IsText() || strings.TrimSpace(n.Data) != "")
}

func isEditor(n *dom.Node) bool { return n.HasClass("cm-content") || n.HasClass("CodeMirror-code") }

func isPreformatted(n *dom.Node) bool {
	style := n.Attr("style")
	return strings.Contains(style, "monospace") && dom.ContainsAny(style, "white-space: pre", "white-space:pre")
}

// dropGutter removes the cells of line numbers, if every row of code starts with one.
func dropGutter(table *dom.Node) bool {
	var gutters []*dom.Node
	for row := range table.Rows() {
		first, last := row.First, row.Last
		if first == last || first.Next != last || !isNumbers(first) {
			return false
		}
		if first.Holds&dom.Code == 0 && first.FindNear(namesLineNumbers) == nil && !first.Named("nums") {
			return false
		}
		gutters = append(gutters, first)
	}
	for _, gutter := range gutters {
		row := gutter.Parent
		gutter.Remove()
		row.Measure()
	}
	for group := range table.Children() {
		group.Measure()
	}
	table.Measure()
	return gutters != nil
}

func isNumbers(n *dom.Node) bool {
	return n.Find(func(c *dom.Node) bool { return c.IsText() && strings.Trim(c.Data, "0123456789.: \t\r\n\u00a0") != "" }) == nil
}

// Text returns the code in an element, with its white space.
func Text(n *dom.Node) string {
	text := string(appendText(nil, n))
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\u00a0", " ")
	indent := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return strings.TrimRight(text[strings.LastIndexByte(text[:indent], '\n')+1:], " \t\n")
}

func appendText(out []byte, n *dom.Node) []byte {
	for c := range n.Children() {
		switch {
		case c.Is&(dom.Text|dom.Formula) != 0:
			// The line end between two blocks is the one that the first already made.
			if c.Prev == nil || c.Prev.Is&dom.Block == 0 || c.Size > 0 {
				out = append(out, c.Data...)
			}
		case c.Tag == atom.Br:
			out = append(out, '\n')
		case isDecoration(c):
		case (c.Tag == atom.Sup || c.Tag == atom.Sub) && c.Size > 0 && c.Holds&dom.Link == 0:
			out = appendScript(out, c)
		case c.Is&dom.Block != 0 || isLine(c) && c.Next != nil && isLine(c.Next):
			if c.Is&dom.Block != 0 {
				out = endLine(out)
			}
			before := len(out)
			out = appendText(out, c)
			if len(out) == before && c.Holds&dom.Block == 0 {
				out = append(out, '\n')
			}
			out = endLine(out)
		default:
			out = appendText(out, c)
		}
	}
	return out
}

// appendScript writes raised or lowered text as plain text does, since 2³² must not read 232.
func appendScript(out []byte, n *dom.Node) []byte {
	sign := byte('^')
	if n.Tag == atom.Sub {
		sign = '_'
	}
	out = append(out, sign)
	if !strings.ContainsAny(strings.TrimLeft(n.Line(maxCaption), "-−"), " +-−*/") {
		return appendText(out, n)
	}
	return append(appendText(append(out, '('), n), ')')
}

func endLine(out []byte) []byte {
	if len(out) > 0 && out[len(out)-1] != '\n' {
		return append(out, '\n')
	}
	return out
}

// isLine reports whether a style sheet is likely to set the element on its own line.
func isLine(n *dom.Node) bool {
	return strings.Contains(n.Class, "line") && (n.HasClass("line") || dom.ContainsAny(n.Class, "code-line", "token-line")) || n.Has("data-line")
}

// isDecoration reports whether an element is a line number or a copy button.
func isDecoration(n *dom.Node) bool {
	if n.Tag == atom.Button {
		return true
	}
	return namesLineNumbers(n) && isNumbers(n)
}

// Language returns the language that the page names for a listing, or "".
func Language(n *dom.Node) string {
	if inner := n.FindTag(atom.Code); inner != nil {
		if name, named := languageOf(inner); named {
			return name
		}
	}
	// Wrappers name it too, up to those that hold more than a caption besides.
	for at := n; at != nil && at.Size <= n.Size+maxCaption; at = at.Parent {
		if name, named := languageOf(at); named && at.Tag != atom.Body {
			return name
		}
		if at.Tag == atom.Body {
			break
		}
	}
	return ""
}

const maxCaption = 100

func languageOf(n *dom.Node) (name string, named bool) {
	for _, key := range []string{"data-language", "data-lang", "data-code-language", "data-enlighter-language", "language"} {
		if value := n.Attr(key); value != "" {
			return languageName(value), true
		}
	}
	follows := false
	for class := range dom.Words(n.Class) {
		for _, prefix := range []string{"language-", "lang-", "lang:", "highlight-source-", "highlight-text-", "highlight-", "mw-highlight-lang-", "brush:", "src-"} {
			if value, ok := strings.CutPrefix(class, prefix); ok && value != "" {
				return languageName(value), true
			}
		}
		if follows && !strings.ContainsAny(class, "-_") {
			return languageName(class), true
		}
		follows = class == "brush:" || class == "sourceCode" || class == "hljs" || class == "highlight" && n.Tag == atom.Pre
		if class == "rust" {
			return class, true
		}
	}
	if value := n.Attr("lang"); n.Tag == atom.Pre && value != "en" && value != "" {
		return languageName(value), true
	}
	return "", false
}

// languageName drops the names that say there is no language, and what is not a name.
func languageName(name string) string {
	name = strings.ToLower(strings.TrimRight(name, ";"))
	switch name {
	case "default", "none", "plain", "plaintext", "undefined", "auto", "generic", "notranslate", "wrapper", "container":
		return ""
	}
	if len(name) > 24 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+#-_.") != "" {
		return ""
	}
	return name
}
