package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"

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

// Parse returns the root element. With an error in the syntax it returns what
// came before that too, which may be nil.
func Parse(body []byte, maxNodes int) (root *Node, err error) {
	err = Stream(body, maxNodes, func(n *Node) {
		root = n
		root.load()
	})
	if fault.Is(err, fault.TooLarge) {
		return nil, err
	}
	return root, err
}

// Stream calls read with the root element, if there is one, before its content
// is parsed. A node is parsed when it is first asked about, and what read takes
// through Consume is not kept, so the whole tree need never be in memory.
func Stream(body []byte, maxNodes int, read func(root *Node)) error {
	text, err := media.Type{}.Text(body)
	if err != nil {
		return fmt.Errorf("decoding XML: %w", err)
	}
	p := newParser(withoutControls(text), maxNodes)
	hasRoot := false
	for n := range p.open[0].Consume() {
		if n.Name != "" && !hasRoot {
			hasRoot = true
			read(n)
		}
	}
	if p.err == nil && !hasRoot {
		return io.ErrUnexpectedEOF
	}
	return p.err
}

type parser struct {
	text    []byte
	in      *source
	decoder *xml.Decoder
	// open are the elements that have not ended, after one that stands for the file.
	open      []*Node
	nodesLeft int
	err       error
}

func newParser(text []byte, maxNodes int) *parser {
	p := &parser{text: text, in: &source{Reader: bytes.NewReader(text)}, nodesLeft: maxNodes}
	p.open = []*Node{{parser: p}}
	p.decoder = xml.NewDecoder(p.in)
	p.decoder.Strict, p.decoder.Entity = false, xml.HTMLEntity
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // the text is already UTF-8
	return p
}

// next reads one token, and returns the node that it starts, if any.
func (p *parser) next() (n *Node) {
	p.in.floor = 0
	if rest := p.text[p.decoder.InputOffset():]; len(rest) > maxTag && rest[0] == '<' && rest[1] != '!' {
		p.in.floor = len(rest) - maxTag
	}
	token, err := p.decoder.RawToken()
	switch t := token.(type) {
	case xml.StartElement:
		n = &Node{Prefix: t.Name.Space, Name: t.Name.Local, Attrs: t.Attr, parser: p}
		p.open = append(p.open, n)
		p.nodesLeft -= len(t.Attr)
	case xml.EndElement:
		p.closeElement(t.Name)
	case xml.CharData:
		n = &Node{Data: string(t)}
	}
	switch {
	case p.nodesLeft < 0 || len(p.open) > maxDepth || errors.Is(err, io.ErrShortBuffer):
		p.stop(fault.New(fault.TooLarge, "The file's XML is too large or too deeply nested to read. Look for a smaller file."))
	case errors.Is(err, io.EOF) && len(p.open) == 1:
		p.stop(nil)
	case errors.Is(err, io.EOF):
		p.stop(io.ErrUnexpectedEOF)
	case err != nil:
		p.stop(err)
	}
	p.nodesLeft--
	return n
}

// closeElement also closes what was left open inside, and ignores a stray end tag.
func (p *parser) closeElement(name xml.Name) {
	for i := len(p.open) - 1; i > 0; i-- {
		if p.open[i].Name == name.Local && p.open[i].Prefix == name.Space {
			p.closeFrom(i)
			return
		}
	}
}

func (p *parser) closeFrom(depth int) {
	for _, n := range p.open[depth:] {
		n.parser = nil
	}
	p.open = p.open[:depth]
}

func (p *parser) stop(err error) {
	p.err = err
	p.closeFrom(0)
}

// withoutControls drops the characters that XML forbids and feeds still have.
func withoutControls(text []byte) []byte {
	forbidden := func(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' }
	if !slices.ContainsFunc(text, forbidden) {
		return text
	}
	return slices.DeleteFunc(slices.Clone(text), forbidden)
}
