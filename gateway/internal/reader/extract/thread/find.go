// Package thread finds the posts of a discussion and gives each a heading. It
// goes by what forums share: a post is a body with a byline around it.
package thread

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// post is one member's contribution. Its strings may point into the page.
type post struct {
	Byline
	// root is the whole post, and may hold its replies. A post that is only a link has no body.
	root, body *dom.Node
	// parent is the post whose markup holds this one.
	parent *post
	depth  int
}

// Thread is what looks like the posts of a page, in their order.
type Thread struct {
	doc   *dom.Document
	posts []*post
	// held says which bodies each element holds, itself included.
	held   map[*dom.Node]run
	bodies []*dom.Node
	byRoot map[*dom.Node]*post
}

// run is a range of Thread.bodies.
type run struct{ first, count int }

const (
	// maxPosts is the most posts of a page that is read as a thread.
	maxPosts = 10_000
	// maxNesting bounds a tree that shadow roots have deepened.
	maxNesting = 512
)

// Find reads a page before it is pruned, as bylines are often in hidden microdata.
func Find(doc *dom.Document) *Thread {
	t := &Thread{doc: doc, held: map[*dom.Node]run{}, byRoot: map[*dom.Node]*post{}}
	t.findBodies(doc.Body, false, 0)
	if len(t.bodies) > maxPosts {
		return t
	}
	// Last first, as a byline ends where the next post starts.
	for i := range slices.Backward(t.bodies) {
		t.add(t.postAround(i))
	}
	t.add(t.linkPost())
	slices.Reverse(t.posts)
	return t
}

func (t *Thread) add(p *post) {
	if p != nil {
		t.posts, t.byRoot[p.root] = append(t.posts, p), p
	}
}

// findBodies takes the innermost of the elements that are named as bodies.
func (t *Thread) findBodies(n *dom.Node, inLoose bool, nesting int) {
	first, mark := len(t.bodies), bodyMarkOf(n)
	isBody := mark >= looseBody || mark == innerBody && inLoose
	if mark != exactBody && nesting < maxNesting {
		for c := n.First; c != nil && len(t.bodies) <= maxPosts; c = c.Next {
			if c.First != nil {
				t.findBodies(c, inLoose || isBody, nesting+1)
			}
		}
	}
	if len(t.bodies) > first && n != t.doc.Body && holdsNoPosts(n) {
		t.forget(n, first)
	}
	if isBody && len(t.bodies) == first && !isSignature(n) {
		t.bodies = append(t.bodies, n)
	}
	if len(t.bodies) > first {
		t.held[n] = run{first, len(t.bodies) - first}
	}
}

// forget drops the bodies from an index on, which lie in n.
func (t *Thread) forget(n *dom.Node, first int) {
	for _, body := range t.bodies[first:] {
		for c := body; c != n; c = c.Parent {
			delete(t.held, c)
		}
	}
	t.bodies = t.bodies[:first]
}

func (t *Thread) isBody(n *dom.Node) bool {
	r, holds := t.held[n]
	return holds && t.bodies[r.first] == n
}

// alone returns the largest element that holds a body and no other.
func (t *Thread) alone(body *dom.Node) *dom.Node {
	n := body
	for n.Parent != t.doc.Body && t.held[n.Parent].count == 1 {
		n = n.Parent
	}
	return n
}

// postAround returns the post that a body belongs to, or nil.
func (t *Thread) postAround(i int) *post {
	body := t.bodies[i]
	alone := t.alone(body)
	var named, withReplies, unnamed *dom.Node
	for n := body; n != alone; {
		n = n.Parent
		if isPost(n) {
			named = n
		}
	}
	if t.hasTwin(alone, i+1) || t.hasTwin(alone, i-1) {
		unnamed = alone
	} else {
		withReplies = t.postAbove(alone, i)
	}
	for _, root := range []*dom.Node{named, withReplies, unnamed} {
		if root == nil || root == body {
			continue
		}
		if by := t.readByline(root, body); by.isSigned() {
			return &post{Byline: by, root: root, body: body}
		}
	}
	if named != nil {
		return &post{root: named, body: body}
	}
	return nil
}

// hasTwin reports whether the body of that index is alone in a sibling of n that is like it.
func (t *Thread) hasTwin(n *dom.Node, i int) bool {
	if i < 0 || i >= len(t.bodies) {
		return false
	}
	other := t.alone(t.bodies[i])
	return other.Parent == n.Parent && kindOf(other) == kindOf(n)
}

// postAbove returns the nearest post around n that opens with the body of that index, or nil.
func (t *Thread) postAbove(n *dom.Node, i int) *dom.Node {
	for n = n.Parent; n != t.doc.Body && t.held[n].first == i; n = n.Parent {
		if isPost(n) {
			return n
		}
	}
	return nil
}

// kind is what the elements of one template have in common.
type kind struct{ tag, class string }

func kindOf(n *dom.Node) kind {
	for class := range dom.Words(n.Class) {
		return kind{n.Data, class}
	}
	return kind{tag: n.Data}
}

// linkPost returns the post with votes and no text that comes before all others, or nil.
func (t *Thread) linkPost() *post {
	if len(t.posts) > 0 && !isComment(t.posts[len(t.posts)-1].root) {
		return nil
	}
	if len(t.posts) == 0 && t.doc.Body.Find(hasScoreAttribute) == nil { // spares most pages the search
		return nil
	}
	var found *post
	for n := t.doc.Body; n != nil && t.byRoot[n] == nil; {
		if n.First == nil || t.held[n].count > 0 || !isPost(n) {
			n = n.Following(t.doc.Body)
			continue
		}
		if by := t.readByline(n, nil); by.Author != "" && by.score != "" {
			if found != nil {
				return nil // a list of links
			}
			found = &post{Byline: by, root: n}
		}
		n = after(n, t.doc.Body)
	}
	return found
}

func hasScoreAttribute(n *dom.Node) bool {
	for key := range n.RawAttrs() {
		if strings.HasSuffix(key, "score") {
			return true
		}
	}
	return false
}

// after returns the next node under root that is not in n, or nil.
func after(n, root *dom.Node) *dom.Node {
	for ; n != root; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// nest gives each post its parent and depth.
func (t *Thread) nest() {
	owners := map[*dom.Node]*post{}
	for _, p := range t.posts {
		for n := p.root.Parent; n != nil && p.parent == nil; n = n.Parent {
			p.parent = owners[n]
		}
		if p.parent != nil {
			p.depth = p.parent.depth + 1
		}
		p.depth = max(p.depth, p.indent)
		if !isTopic(p.root) {
			owners[p.root] = p
		}
		// In nested lists, the replies may stand beside the post in its item.
		if item := p.root.Parent; item.Tag == atom.Li && t.held[item].first == t.held[p.root].first {
			owners[item] = p
		}
	}
}
