package dom

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxDepth is how deep elements may nest in the body, for the sake of the passes that recurse.
const maxDepth = 512

// keptLevels is how many of the outermost and of the innermost levels of a deeper page stay as they are.
const keptLevels = 64

// hidingAttributes are those by which an element may be hidden.
var hidingAttributes = []string{"class", "id", "style", "hidden", "aria-hidden", "open"}

// limitDepth flattens a page that is too deep, as one is that forgets an end tag
// in each of many posts. Content leaves an element only if one just like it lies
// further out, so that it stays inside whatever hides it.
func limitDepth(d *Document) error {
	if depthOf(d.Root) <= maxDepth {
		return nil
	}
	f := flattener{doc: d, tall: tallNodes(d.Root), styled: styledNames(d), around: map[string]bool{}}
	f.flatten(d.Root, 0)
	if depthOf(d.Root) > maxDepth {
		return ErrTooLarge
	}
	return nil
}

// walk visits the nodes under root in the page's order, without recursion.
func walk(root *Node, visit func(n *Node, depth int)) {
	for n, depth := root, 0; ; n = n.Next {
		visit(n, depth)
		for n.First != nil {
			n, depth = n.First, depth+1
			visit(n, depth)
		}
		for n != root && n.Next == nil {
			n, depth = n.Parent, depth-1
		}
		if n == root {
			return
		}
	}
}

func depthOf(root *Node) (deepest int) {
	walk(root, func(_ *Node, depth int) { deepest = max(deepest, depth) })
	return deepest
}

// tallNodes finds the nodes that have keptLevels or more under them.
func tallNodes(root *Node) map[*Node]bool {
	tall := map[*Node]bool{}
	var path []*Node
	walk(root, func(n *Node, depth int) {
		path = append(path[:depth], n)
		if depth >= keptLevels {
			tall[path[depth-keptLevels]] = true
		}
	})
	return tall
}

var (
	selectedName = regexp.MustCompile(`[.#][\w-]+`)
	serialName   = regexp.MustCompile(`^[\w-]*\d\d[\w-]*$`)
)

// styledNames finds the numbered classes and ids that the page's style sheets mention.
func styledNames(d *Document) map[string]bool {
	names := map[string]bool{}
	for _, n := range d.Meta {
		if n.Tag != atom.Style {
			continue
		}
		for rest := n.Source(); ; {
			at := selectedName.FindStringIndex(rest)
			if at == nil {
				break
			}
			if name := rest[at[0]+1 : at[1]]; serialName.MatchString(name) {
				names[name] = true
			}
			rest = rest[at[1]:]
		}
	}
	return names
}

type flattener struct {
	doc    *Document
	tall   map[*Node]bool
	styled map[string]bool
	around map[string]bool // the looks of the elements around the one at hand
}

func (f *flattener) flatten(parent *Node, depth int) {
	for n := parent.First; n != nil && depth <= maxDepth; n = n.Next {
		if !f.tall[n] {
			continue
		}
		switch look := f.lookOf(n); {
		case !f.around[look]:
			f.around[look] = true
			f.flatten(n, depth+1)
			delete(f.around, look)
		case depth < keptLevels:
			f.flatten(n, depth+1)
		default:
			f.split(n)
		}
	}
}

// lookOf is equal for elements that are hidden alike. It leaves out names such
// as "post-123", which only number an element, unless a style sheet uses them.
func (f *flattener) lookOf(n *Node) string {
	look := []string{n.Data}
	for _, key := range hidingAttributes {
		value, has := n.Lookup(key)
		if !has {
			continue
		}
		look = append(look, "\x00"+key)
		for word := range Words(value) {
			if key == "style" || f.styled[word] || !serialName.MatchString(word) {
				look = append(look, word)
			}
		}
	}
	return strings.Join(look, " ")
}

// split makes n's tall children its next siblings. What follows each goes into a copy of n.
func (f *flattener) split(n *Node) {
	holder, next := n, n.Next
	for c := range n.Children() {
		switch {
		case f.tall[c]:
			n.Parent.Insert(c, next)
			holder = nil
		case holder == nil:
			holder = f.doc.emptyCopy(n)
			n.Parent.Insert(holder, next)
			holder.Insert(c, nil)
		case holder != n:
			holder.Insert(c, nil)
		}
	}
}
