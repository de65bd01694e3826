package visible

import (
	"slices"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Compose replaces the children of each shadow host with its shadow tree, whose
// slots take the children meant for them.
func Compose(doc *dom.Document) {
	// Last first: a root inside another is composed before the outer one moves it.
	for _, root := range slices.Backward(doc.Meta) {
		if root.Tag == atom.Template && root.Parent != nil && (root.Has("shadowrootmode") || root.Has("shadowroot")) {
			attach(root)
		}
	}
}

func attach(root *dom.Node) {
	assigned := map[string][]*dom.Node{}
	for c := range root.Parent.Children() {
		if c != root {
			assigned[c.Attr("slot")] = append(assigned[c.Attr("slot")], c)
			c.Remove()
		}
	}
	var slots []*dom.Node
	for n := range root.All() {
		if n.Tag == atom.Slot {
			slots = append(slots, n)
		}
	}
	for _, slot := range slots {
		name := slot.Attr("name")
		if children := assigned[name]; children != nil {
			for fallback := range slot.Children() {
				fallback.Remove()
			}
			for _, c := range children {
				slot.Insert(c, nil)
			}
			delete(assigned, name)
		}
		slot.Tag = atom.Span // filled: no outer root may take it for its own
	}
	root.Unwrap()
}
