package write

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/code"
	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/markdown"
)

func (w *writer) inline(n *dom.Node) {
	if before := n.Prev; before != nil && !before.IsText() && before.Size > 1 && n.Size > 0 {
		w.part(w.touching(before, n))
	}
	if w.cell && n.Parent.Size == 0 && n.IconLabel() != "" {
		w.text(n.IconLabel())
		return
	}
	switch n.Tag {
	case atom.Br:
		if w.gap == line {
			w.part(paragraph)
		}
		w.part(line)
	case atom.A:
		w.link(n)
	case atom.Img:
		w.image(n)
	case atom.B, atom.Strong:
		w.emphasis(n, "**")
	case atom.I, atom.Em:
		w.emphasis(n, "*")
	case atom.Del, atom.S, atom.Strike:
		w.within(n, "~~", "~~")
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		w.inlineCode(n)
	case atom.Sup, atom.Sub:
		w.script(n)
	case atom.Q:
		w.within(n, "“", "”")
	case atom.Rt:
		w.within(n, "(", ")")
	case atom.Input:
		w.checkbox(n)
	case atom.Button, atom.Label:
		w.part(space)
		w.children(n)
		w.part(space)
	default:
		w.children(n)
	}
}

// touching says what parts two elements with nothing between them.
func (w *writer) touching(before, after *dom.Node) gap {
	switch {
	case isScript(after), after.First != nil && isScript(after.First):
		return none
	case before.Tag == atom.A && after.Tag == atom.A && before.Attr("href") != after.Attr("href"):
		return space
	case w.oneLine && before.Class != after.Class && after.Class != "" && after.Size > 2 && before.Size > 1: // a name and its badge
		return space
	}
	return adjacent
}

func isScript(n *dom.Node) bool { return n.Tag == atom.Sup || n.Tag == atom.Sub }

func (w *writer) emphasis(n *dom.Node, mark string) {
	if w.oneLine || w.noEmphasis || n.Holds&dom.Heading != 0 {
		w.children(n)
		return
	}
	w.within(n, mark, mark)
}

// script writes a superscript or subscript as HTML, since 10² must not read 102.
func (w *writer) script(n *dom.Node) {
	if markdown.IsPlainRaised(n.Line(8)) || n.Holds&dom.Block != 0 || n.Holds&dom.Link != 0 && n.FindNear(leadsSomewhere) != nil {
		w.children(n)
		return
	}
	w.within(n, "<"+n.Tag.String()+">", "</"+n.Tag.String()+">")
}

// leadsSomewhere reports whether n is a link whose brackets will set its text apart.
func leadsSomewhere(n *dom.Node) bool {
	href := n.Attr("href")
	return n.Tag == atom.A && href != "" && href != "#" && !strings.HasPrefix(href, "javascript:")
}

func (w *writer) checkbox(n *dom.Node) {
	if n.Attr("type") != "checkbox" || !n.Has("disabled") || len(w.frames) == 0 || w.gap < line {
		return
	}
	if f := &w.frames[len(w.frames)-1]; f.first == "- " && n.Has("checked") {
		f.first = "- [x] "
	} else if f.first == "- " {
		f.first = "- [ ] "
	}
}

func (w *writer) inlineCode(n *dom.Node) {
	first := n.Find(func(c *dom.Node) bool { return c.IsText() && c.Size > 0 })
	switch {
	case first == nil || n.Holds&dom.Block != 0:
		w.children(n)
	case first.Is&dom.Omitted != 0 && !w.inNote:
	case n.First == n.Last && n.First.Tag == atom.A: // the link goes around the code
		w.linked(n.First, func() { w.codeSpan(code.Text(n)) })
	default:
		if first.Data[0] <= ' ' {
			w.part(space)
		}
		w.codeSpan(code.Text(n))
		if last := n.Last; last.IsText() && strings.HasSuffix(last.Data, " ") {
			w.part(space)
		}
	}
}

func (w *writer) codeSpan(text string) {
	text = strings.TrimSpace(text)
	if strings.ContainsAny(text, "\n\r") {
		text = strings.Join(strings.Fields(text), " ")
	}
	if text == "" {
		return
	}
	w.begin()
	ticks := "`"
	if longest := markdown.LongestTicks(text); longest > 0 {
		ticks, text = strings.Repeat("`", longest+1), " "+text+" "
	}
	if len(w.out) > 0 && w.out[len(w.out)-1] == '`' {
		w.out = append(w.out, ' ')
	}
	w.out = append(append(append(w.out, ticks...), text...), ticks...)
}

func (w *writer) link(a *dom.Node) {
	fragment, inPage := w.Base.Fragment(a.Attr("href"))
	switch {
	case !inPage && a.Holds&dom.Heading != 0 && w.card == nil: // a card: its heading carries the link
		w.card = a
		w.children(a)
		w.card = nil
	case !inPage:
		w.linked(a, func() { w.children(a) })
	default: // a link within the page would cost its whole address and lead nowhere new
		citesNote := w.reference(a, fragment)
		if !citesNote && !isPermalink(a) {
			w.children(a)
		}
	}
}

// linked writes what body writes as the text of a link.
func (w *writer) linked(a *dom.Node, body func()) {
	shown := a.Find(func(n *dom.Node) bool {
		return (n.Is&dom.Omitted == 0 || w.inNote) && (n.Is&(dom.Text|dom.Formula) != 0 && n.Size > 0 || n.Is&dom.Picture != 0)
	})
	if shown == nil || isRepeatedWithText(a) {
		body()
		return
	}
	address := w.Base.Resolve(a.Attr("href"))
	if address == "" || a.First == a.Last && strings.TrimSpace(shown.Data) == address && !w.BareImages {
		body()
		return
	}
	w.spanning(span{open: "[", close: "](" + destination(address) + ")", forText: a.Size > 0}, body)
}

// cardReach is how many nodes after its picture a card's title may be.
const cardReach = 60

// isRepeatedWithText reports whether a link without text is soon followed by one with
// text and the same address, as a card's picture is by its title.
func isRepeatedWithText(a *dom.Node) bool {
	for n, steps := a, 0; a.Size == 0 && n != nil && steps < cardReach; n, steps = n.Following(nil), steps+1 {
		if n.Tag == atom.A && n.Size > 0 && n.Attr("href") == a.Attr("href") {
			return true
		}
	}
	return false
}

// isPermalink reports whether a link within the page is a mere sign, such as ¶ or ↩.
func isPermalink(a *dom.Node) bool {
	const maxSign = 8 // bytes
	return a.Size > 0 && a.Size <= maxSign && a.Holds&dom.Picture == 0 && strings.TrimFunc(a.Line(maxSign), func(r rune) bool {
		return strings.ContainsRune("#¶§🔗↩↑^⚓\ufe0e\ufe0f\u200b", r) || unicode.Is(unicode.Co, r)
	}) == ""
}

// destination makes an address safe between the parentheses of a link.
func destination(address string) string {
	depth := 0
	for i := 0; i < len(address) && depth >= 0; i++ {
		switch address[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	if depth != 0 {
		return strings.ReplaceAll(strings.ReplaceAll(address, "(", "%28"), ")", "%29")
	}
	return address
}

// Link writes plain text as a link, or the bare address if there is no text.
func Link(text, address string) string {
	if text == "" {
		return address
	}
	return "[" + labelEscaper.Replace(text) + "](" + destination(address) + ")"
}
