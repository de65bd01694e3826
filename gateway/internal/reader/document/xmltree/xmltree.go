// Package xmltree reads XML into a tree, forgiving what real files get wrong.
// It never expands a declared entity or opens an outside one.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/web/media"
)

const (
	// maxDepth keeps the recursion of whoever walks a tree shallow.
	maxDepth = 500
	// maxTag, in bytes, is above the shapes that Word embeds in attributes.
	maxTag = 4 << 20
)

// source ends early inside an endless tag, whose attributes the decoder would
// collect before we could count them.
type source struct {
	*bytes.Reader
	floor int // the bytes to leave unread
}

func (s *source) ReadByte() (byte, error) {
	if s.Len() < s.floor {
		return 0, io.ErrShortBuffer
	}
	return s.Reader.ReadByte()
}

// Node is an element or, when Name is empty, a run of text. Its methods accept
// a nil node, so that a path can be followed without a check at each step.
type Node struct {
	Prefix, Name string
	Attrs        []xml.Attr
	Children     []*Node
	Data         string
}

// Parse returns the root element. With an error in the syntax it returns what
// came before that too, which may be nil.
func Parse(body []byte, maxNodes int) (*Node, error) {
	text, err := media.Type{}.Text(body)
	if err != nil {
		return nil, err
	}
	text = withoutControls(text)
	in := &source{Reader: bytes.NewReader(text)}
	d := xml.NewDecoder(in)
	d.Strict, d.Entity = false, xml.HTMLEntity
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // decoded above
	open := []*Node{{}}
	for nodes := 0; err == nil; nodes++ {
		in.floor = 0
		if next := text[d.InputOffset():]; len(next) > maxTag && next[0] == '<' && next[1] != '!' {
			in.floor = len(next) - maxTag
		}
		var token xml.Token
		token, err = d.RawToken()
		parent := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			n := &Node{Prefix: t.Name.Space, Name: t.Name.Local, Attrs: t.Attr}
			parent.Children, open = append(parent.Children, n), append(open, n)
			nodes += len(t.Attr)
		case xml.EndElement:
			open = closeElement(open, t.Name)
		case xml.CharData:
			parent.Children = append(parent.Children, &Node{Data: string(t)})
		}
		if nodes > maxNodes || len(open) > maxDepth || errors.Is(err, io.ErrShortBuffer) {
			return nil, fault.New(fault.TooLarge, "The file's XML is too large or too deeply nested to read. Look for a smaller file.")
		}
	}
	var root *Node
	if i := slices.IndexFunc(open[0].Children, func(n *Node) bool { return n.Name != "" }); i >= 0 {
		root = open[0].Children[i]
	}
	switch {
	case !errors.Is(err, io.EOF):
		return root, err
	case root == nil || len(open) > 1:
		return root, io.ErrUnexpectedEOF
	}
	return root, nil
}

// closeElement also closes what was left open inside, and ignores a stray end tag.
func closeElement(open []*Node, name xml.Name) []*Node {
	for i := len(open) - 1; i > 0; i-- {
		if open[i].Name == name.Local && open[i].Prefix == name.Space {
			return open[:i]
		}
	}
	return open
}

// withoutControls drops the characters that XML forbids and feeds still have.
func withoutControls(text []byte) []byte {
	forbidden := func(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' }
	if !slices.ContainsFunc(text, forbidden) {
		return text
	}
	return slices.DeleteFunc(slices.Clone(text), forbidden)
}

// Is reports whether the element has a name: "title" with any prefix,
// "dc:title" with that one, or ":title" with none.
func (n *Node) Is(name string) bool { return n != nil && matches(n.Prefix, n.Name, name) }

func matches(prefix, local, name string) bool {
	rest, ok := strings.CutSuffix(name, local)
	return ok && local != "" && (rest == "" || rest[len(rest)-1] == ':' && rest[:len(rest)-1] == prefix)
}

// Child follows a path of names, taking the first match at each step.
func (n *Node) Child(path ...string) *Node {
	for _, name := range path {
		children := n.Nodes()
		i := slices.IndexFunc(children, func(c *Node) bool { return c.Is(name) })
		if i < 0 {
			return nil
		}
		n = children[i]
	}
	return n
}

// Nodes lists the children, text included.
func (n *Node) Nodes() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// All yields the descendants that have a name, without looking inside them.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(name, yield) }
}

func (n *Node) walk(name string, yield func(*Node) bool) bool {
	for _, c := range n.Nodes() {
		if c.Is(name) {
			if !yield(c) {
				return false
			}
		} else if !c.walk(name, yield) {
			return false
		}
	}
	return true
}

// First is the first descendant that has a name, or nil.
func (n *Node) First(name string) *Node {
	for found := range n.All(name) {
		return found
	}
	return nil
}

// Attr is the value of an attribute, named as for Is, or "".
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, a := range n.Attrs {
			if matches(a.Name.Space, a.Name.Local, name) {
				return a.Value
			}
		}
	}
	return ""
}

// Text joins all the text inside the node.
func (n *Node) Text() string {
	var out strings.Builder
	n.writeText(&out)
	return out.String()
}

func (n *Node) writeText(out *strings.Builder) {
	if n != nil {
		out.WriteString(n.Data)
		for _, c := range n.Children {
			c.writeText(out)
		}
	}
}
