package write

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// footnotes pairs the references that were written with the notes further down.
type footnotes struct {
	labels map[citation]string
	taken  map[string]bool
	// awaited are the citations whose notes are yet to come, by the id that they lead to.
	awaited map[string][]citation
	// listed are the labels of the items of a list that several marks lead to as a whole.
	listed map[*dom.Node]string
	// inNote is set while a note is written: the text that cites it keeps it,
	// whether or not it was chosen as main content.
	inNote bool
}

// citation is a mark and the id that it leads to. Some pages lead all their marks to one place.
type citation struct{ id, mark string }

const maxLabel = 12

// reference writes a link within the page as [^label] if it cites a footnote.
func (w *writer) reference(a *dom.Node, id string) bool {
	if a.Size == 0 || a.Size > maxLabel || id == "" {
		return false
	}
	if w.inNote && (a.Attr("role") == "doc-backlink" || a.Parent.Named("backlink", "backref") || a.Named("backlink", "backref")) {
		return true
	}
	if !isNoteMark(a) {
		return false
	}
	mark := markIn(a)
	if mark == "" || strings.ContainsAny(mark, "[]^\\`<") || isPermalink(a) {
		return false
	}
	if text := a.Find((*dom.Node).IsText); text == nil || text.Is&dom.Omitted != 0 && !w.inNote {
		return true
	}
	w.begin()
	w.out = append(w.out, "[^"+w.labelFor(citation{id, mark})+"]"...)
	return true
}

func isNoteMark(a *dom.Node) bool {
	raised := a.Parent.Tag == atom.Sup || a.First.Tag == atom.Sup || a.Parent.Parent != nil && a.Parent.Parent.Tag == atom.Sup
	return raised || a.Attr("role") == "doc-noteref" || a.Attr("epub:type") == "noteref" ||
		dom.ContainsAny(a.Class, "footnote-ref", "footnote-anchor", "noteref", "fnanchor") || a.HasClass("footnote")
}

// markIn returns a short element's text without the brackets around it.
func markIn(n *dom.Node) string {
	return strings.ReplaceAll(strings.Trim(n.Line(maxLabel), "[](). "), " ", "-")
}

// labelFor gives a citation its mark as a label, made unique if another note has that mark.
func (f *footnotes) labelFor(c citation) string {
	if f.labels == nil {
		*f = footnotes{map[citation]string{}, map[string]bool{}, map[string][]citation{}, map[*dom.Node]string{}, f.inNote}
	}
	if f.labels[c] == "" {
		label := c.mark
		if f.taken[label] {
			label += "-" + strconv.Itoa(len(f.labels))
		}
		f.labels[c], f.taken[label] = label, true
		f.awaited[c.id] = append(f.awaited[c.id], c)
	}
	return f.labels[c]
}

// maxNote is the most text that a footnote has; a larger target is a section.
const maxNote = 4000

// definition writes n as a footnote if a reference to it was written.
func (w *writer) definition(n *dom.Node) bool {
	if w.labels == nil || w.isConfined() {
		return false
	}
	label, mark := w.listed[n], ""
	if label == "" {
		cited := w.citationsOf(n)
		if len(cited) == 0 {
			return false
		}
		mark = cited[0].mark
		isMarkOnly := n.Size == 0 || n.Size <= maxLabel && markIn(n) == mark
		isSection := n.Size > maxNote || n.Tag == atom.Ol || (n.Is|n.Holds)&dom.Heading != 0 && !isMarkOnly
		if isSection || len(cited) > 1 && n.Is&dom.Block != 0 && n.Tag != atom.Li {
			w.expectListed(n, cited)
			return false
		}
		if isMarkOnly || n.Is&dom.Block == 0 {
			w.takeInText(n)
		}
		if n.Size == 0 { // an anchor before a section of notes
			w.expectListed(n, cited)
			return false
		}
		label = w.labels[cited[0]]
		for _, other := range cited[1:] { // one note under several marks
			w.verbatim("[^" + w.labels[other] + "]: See [^" + label + "].")
		}
		delete(w.awaited, cited[0].id)
	}
	if own := n.Find(func(c *dom.Node) bool { return c != n && c.Size > 0 && c.Is&dom.Block == 0 }); own != nil && own.Size <= maxLabel && markIn(own) == mark {
		own.Remove()
	}
	w.inNote = true
	w.framed(n, frame{first: "[^" + label + "]: ", rest: "    "})
	w.inNote = false
	return true
}

// citationsOf returns the awaited citations of n, or of the inline element that starts it if it holds no other note.
func (f *footnotes) citationsOf(n *dom.Node) []citation {
	if cited := f.awaited[idOf(n)]; cited != nil || n.Size > maxNote {
		return cited
	}
	const maxWrappers = 3
	for at, hops := skipBlank(n.First), 0; at != nil && hops < maxWrappers && at.Is&dom.Block == 0; at, hops = skipBlank(at.First), hops+1 {
		if f.isAwaited(at) && n.Find(func(c *dom.Node) bool { return c != at && f.isAwaited(c) }) == nil {
			return f.awaited[idOf(at)]
		}
	}
	return nil
}

func (f *footnotes) isAwaited(n *dom.Node) bool { return f.awaited[idOf(n)] != nil }

func skipBlank(n *dom.Node) *dom.Node {
	if n != nil && n.IsText() && n.Size == 0 {
		return n.Next
	}
	return n
}

// takeInText moves into a note's target the siblings that hold its text, where
// the target is only a mark, as in Texinfo, or an anchor in running text.
func (f *footnotes) takeInText(n *dom.Node) {
	isInline, own := n.Is&dom.Block == 0, n.Size
	for c := n.Next; c != nil && n.Size+c.Size <= maxNote; c = n.Next {
		hasText := n.Size > own || own > maxLabel
		endsNote := opensSection(c) || isInline && hasText && c.Is&dom.Block != 0 || c.Tag == atom.Ol && !hasText
		if endsNote || c.FindNear(f.isAwaited) != nil || n.Tag == atom.Li {
			return
		}
		if c.Tag == atom.Dd {
			c.Tag = atom.Div // its term is gone
		}
		n.Insert(c, nil)
		n.Size, n.Holds = n.Size+c.Size, n.Holds|c.Is|c.Holds
	}
}

func opensSection(n *dom.Node) bool {
	return (n.Is|n.Holds)&dom.Heading != 0 || n.Tag == atom.Hr || n.Tag == atom.Dt
}

// expectListed pairs numbered marks with the items of the list in or after the place that they lead to.
func (f *footnotes) expectListed(target *dom.Node, cited []citation) {
	delete(f.awaited, cited[0].id)
	list := target
	for steps := 0; list != nil && list.Tag != atom.Ol; list, steps = list.Following(nil), steps+1 {
		if steps == cardReach {
			return
		}
	}
	if list == nil {
		return
	}
	number := ordinal(list.Attr("start"), 1)
	for li := range list.Children() {
		if li.Tag == atom.Li {
			f.listed[li] = f.labels[citation{cited[0].id, strconv.Itoa(number)}]
			number++
		}
	}
}
