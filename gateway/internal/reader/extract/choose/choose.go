package choose

import (
	"strings"

	"porthole/internal/reader/extract/dom"
)

// Outcome says what Main kept.
type Outcome struct {
	// Words and Size, in bytes, measure the text kept.
	Words, Size int
	// Left counts the words left out, and Notable those of them that are neither navigation nor repeated.
	Left, Notable int
	// TooLong says that the page is past MaxParts, so that all of it is kept.
	TooLong bool
}

// Main marks as omitted all of the page that is not its main content.
func (p *Page) Main(m *Model) Outcome {
	if len(p.Blocks) == 0 {
		return Outcome{Size: p.unsplit, TooLong: p.unsplit > 0}
	}
	chance := m.Score(p)
	p.discountDialogs(chance)
	keep := p.decide(chance)
	p.applyRules(keep, chance)
	return p.omit(keep)
}

// discountDialogs rules out what lies in a dialog, such as terms of service,
// unless the headline does: by its words alone it would pass for an article.
func (p *Page) discountDialogs(chance []float32) {
	inside := func(block int) bool { return p.Boxes[p.Blocks[block].Box].zone&inDialog != 0 }
	if p.headline < 0 || inside(p.headline) {
		return
	}
	for i := range chance {
		if inside(i) {
			chance[i] = 0
		}
	}
}

func (p *Page) omit(keep []bool) (out Outcome) {
	kept := sized(p.floats, len(p.Boxes))
	for i := range p.Blocks {
		b := &p.Blocks[i]
		if keep[i] {
			kept[b.Box] += float32(b.Length)
			out.Words += int(b.Length)
			out.Size += int(b.letters + b.Length)
			continue
		}
		out.Left += int(b.Length)
		if b.earlier == 0 && p.Boxes[b.Box].zone&(inNav|inHeader) == 0 && (b.linked < b.Length || b.Length > 3) {
			out.Notable += int(b.Length)
		}
		for _, n := range p.Leaves(i) {
			n.Is |= dom.Omitted
		}
	}
	p.SumUp(kept)
	for _, pic := range p.pictures {
		box, next := &p.Boxes[pic.box], int(pic.next)
		beside := box.holds(next) && keep[next] || box.holds(next-1) && keep[next-1]
		between := next > 0 && next < len(keep) && keep[next-1] && keep[next]
		if !between && (!beside || 2*kept[pic.box] < float32(box.Length) || isLogo(pic.node)) {
			pic.node.Is |= dom.Omitted
		}
	}
	return out
}

// isLogo reports whether a node's picture stands for the site rather than the page.
func isLogo(n *dom.Node) bool {
	return n.Find(func(c *dom.Node) bool {
		return zoneOfTag(c.Tag)&(inNav|inFooter|inAside) != 0 || strings.Contains(strings.ToLower(c.Class+c.Attr("alt")+c.Attr("src")), "logo")
	}) != nil
}
