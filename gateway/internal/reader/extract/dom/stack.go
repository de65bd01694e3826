package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// mode says which rules apply inside an element: HTML's "insertion mode".
type mode uint8

const (
	inBody mode = iota
	inCell
	inCaption
	inTable
	inRows
	inRow
	inColumns
	inTemplate // until its first element shows what it holds
	inFrames
)

// modeOf returns the mode that an element starts, if it starts one.
func modeOf(tag atom.Atom) (m mode, starts bool) {
	switch tag {
	case atom.Td, atom.Th:
		return inCell, true
	case atom.Caption:
		return inCaption, true
	case atom.Table:
		return inTable, true
	case atom.Tbody, atom.Thead, atom.Tfoot:
		return inRows, true
	case atom.Tr:
		return inRow, true
	case atom.Colgroup:
		return inColumns, true
	case atom.Template:
		return inTemplate, true
	case atom.Frameset:
		return inFrames, true
	}
	return inBody, false
}

// level is an open element.
type level struct {
	node *Node
	// tag is zero in SVG and MathML, whose names mean nothing to HTML's rules.
	tag      atom.Atom
	is       syntax
	mode     mode
	verbatim bool // white space counts
	drawn    bool // it is, or lies in, a drawing
}

// stack holds the open elements. The body is at index 0, which also stands for "none".
type stack struct {
	open                  []level
	paragraphs, templates int // how many are open
	steps                 int // spent on searching and rearranging
}

func (s *stack) top() *level { return &s.open[len(s.open)-1] }

func (s *stack) push(n *Node, is syntax) {
	l := *s.top()
	l.node, l.tag, l.is = n, n.Tag, is
	if is&foreign != 0 {
		l.tag = 0
	}
	if m, starts := modeOf(l.tag); starts {
		l.mode = m
	}
	isCode := n.Is&Code != 0 || l.tag == atom.Code || l.tag == atom.Td && strings.Contains(n.Class, "code")
	l.verbatim = l.verbatim || isCode
	l.drawn = l.drawn || is&drawing != 0
	s.open = append(s.open, l)
	n.Is |= unclosed
	s.count(l.tag, 1)
}

func (s *stack) count(tag atom.Atom, step int) {
	switch tag {
	case atom.P:
		s.paragraphs += step
	case atom.Template:
		s.templates += step
	}
}

// remove closes the element at an index, and leaves those inside it open.
func (s *stack) remove(at int) {
	s.steps += len(s.open) - at
	s.open[at].node.Is &^= unclosed
	s.count(s.open[at].tag, -1)
	s.open = slices.Delete(s.open, at, at+1)
}

func (s *stack) pop() { s.closeTo(len(s.open) - 1) }

// closeTo closes the element at an index and all inside it. Zero closes nothing.
func (s *stack) closeTo(at int) {
	if at == 0 {
		return
	}
	for _, l := range s.open[at:] {
		l.node.Is &^= unclosed
		s.count(l.tag, -1)
	}
	s.open = s.open[:at]
}

// search returns the index of the innermost element that matches, or 0 if one
// of the classes in stop comes first.
func (s *stack) search(stop syntax, match func(*level) bool) int {
	for at := len(s.open) - 1; at > 0; at-- {
		s.steps++
		if match(&s.open[at]) {
			return at
		}
		if s.open[at].is&stop != 0 {
			break
		}
	}
	return 0
}

func (s *stack) find(tag atom.Atom, stop syntax) int {
	return s.search(stop, func(l *level) bool { return l.tag == tag })
}

func (s *stack) findClass(class, stop syntax) int {
	return s.search(stop, func(l *level) bool { return l.is&class != 0 })
}

func (s *stack) findNode(n *Node, stop syntax) int {
	return s.search(stop, func(l *level) bool { return l.node == n })
}

// paragraph returns the index of the p that a block would end.
func (s *stack) paragraph() int {
	if s.paragraphs == 0 {
		return 0
	}
	return s.find(atom.P, scope|buttonScope)
}

// closeOptional closes the innermost elements that need no end tag, up to one that is spared.
func (s *stack) closeOptional(spared atom.Atom) {
	for s.top().is&optionalEnd != 0 && s.top().tag != spared {
		s.pop()
	}
}

// place says where content meant for the element at an index goes. What strays
// between a table's cells is put before the table ("foster parenting").
func (s *stack) place(at int) (parent, before *Node) {
	if s.open[at].is&tableGrid == 0 {
		return s.open[at].node, nil
	}
	for s.open[at].is&tableScope == 0 {
		at--
	}
	if s.open[at].tag == atom.Template {
		return s.open[at].node, nil
	}
	return s.open[at].node.Parent, s.open[at].node
}
