package visible

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Tabs pairs a page's tabs with the panels that they open.
type Tabs struct {
	pairs []tabbed
	named map[string]*dom.Node // by the id of the panel
	row   []*dom.Node          // those of the last list that name no panel
}

type tabbed struct{ tab, panel *dom.Node }

// roleIn gives an element's part in a set of tabs. Python-Markdown's have classes in place of roles.
func roleIn(n *dom.Node, role string) string {
	switch {
	case n.Class == "tabbed-labels":
		return "tablist"
	case n.Tag == atom.Label && n.Parent.Class == "tabbed-labels":
		return "tab"
	case n.Class == "tabbed-block":
		return "tabpanel"
	}
	return role
}

// note is given each visible element, in the page's order.
func (t *Tabs) note(n *dom.Node, role string) {
	switch roleIn(n, role) {
	case "tablist":
		t.row = nil
	case "tab":
		if id := n.Attr("aria-controls"); id == "" {
			t.row = append(t.row, n)
		} else if t.named == nil {
			t.named = map[string]*dom.Node{id: n}
		} else {
			t.named[id] = n
		}
	case "tabpanel":
		if tab := t.named[n.Attr("id")]; tab != nil {
			t.pairs = append(t.pairs, tabbed{tab, n})
			delete(t.named, n.Attr("id"))
		} else if t.row != nil {
			t.pairInOrder(n)
		}
	}
}

// pairInOrder pairs the last row of tabs with the panels from first on, if they are as many.
func (t *Tabs) pairInOrder(first *dom.Node) {
	var pairs []tabbed
	row := t.row
	t.row = nil
	for n := first; n != nil && len(pairs) <= len(row); n = n.Next {
		if n.IsText() {
			continue
		}
		if roleIn(n, n.Attr("role")) != "tabpanel" {
			break
		}
		pairs = append(pairs, tabbed{row[len(pairs)%len(row)], n})
	}
	if len(pairs) == len(row) {
		t.pairs = append(t.pairs, pairs...)
	}
}

// maxLabel is the most text of a tab that is a label rather than a card.
const maxLabel = 60

// Label moves each tab's text to the top of its panel, unless all of that is
// omitted. Panels that follow a row of labels cannot be told apart.
func (t *Tabs) Label() {
	for _, p := range t.pairs {
		if p.tab.Size == 0 || p.tab.Size > maxLabel || (p.tab.Is|p.tab.Holds)&dom.Heading != 0 || p.panel.Is&dom.Code != 0 || !hasKeptText(p.panel) {
			continue
		}
		text := p.tab.Line(2 * maxLabel)
		p.tab.Is |= dom.Omitted
		if h := p.panel.FindNear(func(n *dom.Node) bool { return n.Is&dom.Heading != 0 }); h != nil && hasKeptText(h) && strings.EqualFold(h.Title(2*maxLabel), text) {
			continue
		}
		if strings.TrimRight(text, ":.?!：。？") == text {
			text += ":"
		}
		label := &dom.Node{Tag: atom.P, Data: "p", Is: dom.Block}
		label.Insert(&dom.Node{Data: text, Is: dom.Text}, nil)
		label.First.Measure()
		label.Measure()
		p.panel.Insert(label, p.panel.First)
	}
}

func hasKeptText(n *dom.Node) bool {
	if n.Is&dom.Omitted != 0 || n.Size == 0 {
		return false
	}
	for c := range n.Children() {
		if hasKeptText(c) {
			return true
		}
	}
	return n.First == nil
}
