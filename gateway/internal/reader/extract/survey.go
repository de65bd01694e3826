package extract

import (
	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Sizes of text, in bytes.
const (
	// maxGap is the most that is left out between the main content and what belongs to it.
	maxGap = 200
	// maxEnding is the most that lies between the main content's last word and what is at its end.
	maxEnding = 600
)

// survey says how a page's frames, controls and short texts lie to the text that was kept.
// The choice of the main content goes by words, of which these have few or none.
type survey struct {
	// kept counts the bytes of text that were kept.
	kept                    int32
	frames, controls, lines []spot
	// gaps are the runs of omitted text; the last is still open while the page is walked.
	gaps []int32
}

// spot is where a node lies.
type spot struct {
	*dom.Node
	// keptBefore counts the kept text ahead of the node.
	keptBefore int32
	// The node lies in a gap, offset bytes after its start.
	gap, offset int32
	// aside is set in navigation, sidebars, footers and dialogs.
	aside bool
}

func surveyOf(body *dom.Node) *survey {
	s := &survey{gaps: []int32{0}}
	s.walk(body, false, false)
	return s
}

func (s *survey) walk(n *dom.Node, omitted, aside bool) {
	omitted = omitted || n.Is&dom.Omitted != 0
	switch n.Tag {
	case atom.Nav, atom.Aside, atom.Footer, atom.Dialog:
		aside = true
	case atom.Iframe:
		s.frames = append(s.frames, s.here(n, aside))
	case atom.A, atom.Button, atom.Input:
		if n.Size <= maxLabel || hasRel(n, "next") {
			s.controls = append(s.controls, s.here(n, aside))
		}
	}
	if n.Size >= minGateLine && n.Size <= maxGateLine && isLine(n) {
		s.lines = append(s.lines, s.here(n, aside))
	}
	if n.IsText() && n.Size > 0 {
		s.pass(n.Size, omitted)
	}
	for c := n.First; c != nil; c = c.Next {
		s.walk(c, omitted, aside)
	}
}

// isLine reports whether n is a block with no other in it.
func isLine(n *dom.Node) bool { return n.Is&dom.Block != 0 && n.Holds&dom.Block == 0 }

func (s *survey) here(n *dom.Node, aside bool) spot {
	last := len(s.gaps) - 1
	return spot{n, s.kept, int32(last), s.gaps[last], aside}
}

func (s *survey) pass(size int32, omitted bool) {
	if omitted {
		s.gaps[len(s.gaps)-1] += size
		return
	}
	s.kept, s.gaps = s.kept+size, append(s.gaps, 0)
}

func (s *survey) isAtEnd(at spot) bool {
	return s.kept-at.keptBefore <= maxEnding && at.offset <= maxEnding
}

func (s *survey) isInMain(at spot) bool { return !at.aside && s.isNearMain(at) }

// isNearMain reports whether a node lies among the kept text or at its edge.
func (s *survey) isNearMain(at spot) bool {
	followsKept := at.keptBefore > 0 && at.offset <= maxGap
	precedesKept := at.keptBefore < s.kept && s.gaps[at.gap]-at.offset <= maxGap
	return followsKept || precedesKept || s.kept <= maxGap
}
