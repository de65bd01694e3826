package choose

import (
	"slices"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// selection is a choice of blocks that rules correct. The model weighs words, so
// it undervalues what is short but gives a text its sense: a heading, a term,
// one item of a list, the author of a post.
type selection struct {
	*Page
	keep   []bool
	chance []float32
}

// How low a block's chance may be for a rule to keep it.
const (
	slight   = 0.05
	possible = 0.1
	fair     = 0.15
	likely   = 0.3
)

func (p *Page) applyRules(keep []bool, chance []float32) {
	s := selection{p, keep, chance}
	if p.Boxes[0].Length <= maxSmall {
		s.keepAllButNavigation()
	}
	if p.Boxes[0].Length <= maxShort {
		s.keepPlainText()
	}
	s.keepOpening()
	s.completeBodies()
	s.completeGroups()
	if p.kinds[Documentation] > 0.5 {
		s.completeManual()
	}
	s.completeLists()
	s.keepListings()
	isThread := s.keepAuthors()
	if !isThread {
		s.keepCardTitles()
		s.dropCopies()
	}
	if !isThread || p.kinds[Forum] < 0.5 { // what lies between posts is no part of them
		s.keepTexts()
	}
	s.matchHeadingsToText()
}

// keptWords returns the words kept in each box.
func (s selection) keptWords() []float32 {
	s.floats = sized(s.floats, len(s.Boxes))
	for i, kept := range s.keep {
		if kept {
			s.floats[s.Blocks[i].Box] += float32(s.Blocks[i].Length)
		}
	}
	s.SumUp(s.floats)
	return s.floats
}

func (s selection) kept(i int) bool { return i >= 0 && i < len(s.keep) && s.keep[i] }

// maxSmall is the most words of a page that has too little around its content to judge by.
const maxSmall = 100

func (s selection) keepAllButNavigation() {
	for i := range s.Blocks {
		b := &s.Blocks[i]
		framing := s.Boxes[b.Box].zone&(inNav|inHeader|inFooter|inAside|inDialog) != 0
		s.keep[i] = s.keep[i] || !framing && (b.linked < b.Length || b.role == roleParagraph || s.chance[i] >= possible)
	}
}

// maxShort is the most words of a page on which a stray line costs less than a lost one.
const maxShort = 500

// keepPlainText keeps the plain markup that follows the headline in its own
// container, if most of that is kept: an address, a list of downloads, a last line.
func (s selection) keepPlainText() {
	if s.headline < 0 || s.Blocks[s.headline].Box == 0 {
		return
	}
	text := s.Boxes[s.Blocks[s.headline].Box].Parent
	kept := s.keptWords()
	if 2*kept[text] < float32(s.Boxes[text].Length) {
		return
	}
	for i := s.headline + 1; i < int(s.Boxes[text].End); i++ {
		part := s.Blocks[i].Box
		for part != text && (isPlain(s.Boxes[part].node) || isPlainLine(s.Boxes[part].node)) {
			part = s.Boxes[part].Parent
		}
		s.keep[i] = s.keep[i] || part == text && s.Blocks[i].Box != text
	}
}

func isPlainLine(n *dom.Node) bool {
	return n.Class == "" && (n.Is&dom.Heading != 0 || n.Tag == atom.Address)
}

// keepOpening keeps the paragraphs under the headline if the first kept text is
// far below them: a short post must not lose to its own comments.
func (s selection) keepOpening() {
	const reach, far = 8, 4 // blocks
	if s.headline < 0 {
		return
	}
	firstKept := s.headline + 1
	for firstKept < len(s.Blocks) && (!s.keep[firstKept] || s.Blocks[firstKept].prose == 0) {
		firstKept++
	}
	for i := s.headline + 1; i <= min(s.headline+reach, firstKept-far); i++ {
		if b := &s.Blocks[i]; b.role == roleParagraph && b.prose >= 3*minProse && b.earlier == 0 && s.Boxes[b.Box].zone&(inNav|inAside|inFigure|inDialog) == 0 {
			for ; i < firstKept && s.Blocks[i].Group == b.Group; i++ {
				s.keep[i] = true
			}
			return
		}
	}
}

// completeBodies keeps what an author wrote among kept paragraphs. That is plain
// markup, whereas what a site puts there has a class to be styled by.
func (s selection) completeBodies() {
	kept := s.keptWords()
	written := sized(s.entries, len(s.Boxes)) // the words of each box's own kept paragraphs
	for i := range s.Blocks {
		if b := &s.Blocks[i]; s.keep[i] && b.role == roleParagraph && b.Box > 0 {
			written[s.Boxes[b.Box].Parent] += b.Length
		}
	}
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if s.keep[i] || 2*b.linked > b.Length || b.role >= roleH6 {
			continue
		}
		part := b.Box
		for part > 0 && written[s.Boxes[part].Parent] == 0 && isPlain(s.Boxes[part].node) {
			part = s.Boxes[part].Parent
		}
		box := &s.Boxes[part]
		if part == 0 || !isPlain(box.node) && b.role != roleTable || kept[box.Parent] < 0.6*float32(s.Boxes[box.Parent].Length) {
			continue
		}
		before, after := s.kept(int(box.First)-1) || s.kept(int(box.First)-2), s.kept(int(box.End)) || s.kept(int(box.End)+1)
		s.keep[i] = before && (box.node.Tag != atom.P || after && s.chance[i] >= fair)
	}
}

func isPlain(n *dom.Node) bool {
	switch n.Tag {
	case atom.P, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote, atom.Table, atom.Details, atom.Summary:
		return n.Class == ""
	}
	return n.Is&dom.Panel != 0
}

// completeManual keeps the whole container of a documentation page, whose long
// reference sections the labelled pages often leave out.
func (s selection) completeManual() {
	kept := s.keptWords()
	core := 0
	for i := range s.Boxes {
		if kept[i] >= 0.9*kept[0] {
			core = i
		}
	}
	box := &s.Boxes[core]
	for i := box.First; i < box.End; i++ {
		b := &s.Blocks[i]
		aside := (s.Boxes[b.Box].zone&^box.zone)&(inNav|inFooter|inForm|inDialog) != 0
		if !aside && b.inControl == 0 && (s.chance[i] >= fair || s.chance[i] >= slight && 2*b.linked <= b.Length) {
			s.keep[i] = true
		}
	}
}

// completeLists keeps the rest of a list of which most is kept.
func (s selection) completeLists() {
	kept := s.keptWords()
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if (b.role == roleItem || b.role == roleTerm) && b.Box > 0 && s.chance[i] >= possible {
			list := s.Boxes[b.Box].Parent
			s.keep[i] = s.keep[i] || 2*kept[list] > float32(s.Boxes[list].Length)
		}
	}
}

// keepListings keeps the code, and a table with some chance, that kept text leads up to.
func (s selection) keepListings() {
	for i := range s.Blocks {
		role := s.Blocks[i].role
		isListing := role == roleListing || role == roleTable && s.chance[i] >= fair
		if isListing && (s.kept(i-1) || s.kept(i-2) || s.kept(i-3) || s.kept(i+1)) {
			s.keep[i] = true
		}
	}
}

// dropCopies drops running text that is already kept, as a page's layouts for
// several screens repeat it. A manual repeats itself on purpose.
func (s selection) dropCopies() {
	if s.kinds[Documentation] > 0.5 {
		return
	}
	seen := map[uint32]bool{}
	for i := range s.Blocks {
		if b := &s.Blocks[i]; s.keep[i] && b.copies > 1 && b.Length >= 2*minProse && b.role != roleListing {
			s.keep[i] = !seen[b.hash]
			seen[b.hash] = true
		}
	}
}

// matchHeadingsToText keeps the heading of what is kept, and drops one with nothing under it.
func (s selection) matchHeadingsToText() {
	// level is that of the highest heading since the last kept text, going backwards.
	level, closed := role(0), true
	for i := range slices.Backward(s.Blocks) {
		b := &s.Blocks[i]
		if b.role < roleH6 {
			if s.keep[i] {
				level, closed = 0, false
			}
			continue
		}
		headsNothing := (closed || b.role <= level) && s.Blocks[min(i+1, len(s.Blocks)-1)].role < roleH6
		isMinor := b.linked == 0 && b.Length < minProse && i != s.headline && !s.isSubtitle(i) && s.chance[i] < 0.8
		switch {
		case s.kept(i+1) && b.role > level && s.chance[i] >= possible:
			s.keep[i] = true
		case headsNothing && isMinor:
			s.keep[i] = false
		}
		level = max(level, b.role)
	}
}
