package extract

import (
	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Elsewhere is what a page says of its parts that its own markup does not show.
type Elsewhere struct {
	// Frames are the embedded pages and PDFs whose addresses are in the Markdown.
	Frames []Frame
	// OnlyFrames says that the page has next to no text beside them.
	OnlyFrames bool
	// Unrevealed says that the page's headline and content are hidden until a script runs.
	Unrevealed bool
}

// parts are noted before the page is pruned.
type parts struct {
	// blocks that have no parent afterwards were hidden.
	blocks []*dom.Node
}

// placeParts runs before the page is pruned.
func (p *page) placeParts() {
	placeSegments(p.doc)
	for n := range p.doc.Body.All() {
		switch {
		case isFrame(n):
			n.Tag = atom.Iframe // which pruning keeps if it is visible
		case n.Is&dom.Block != 0, n.Tag == 0 && !n.IsText():
			p.parts.blocks = append(p.parts.blocks, n)
		}
	}
}

// noteParts runs once the Markdown is written.
func (p *page) noteParts(res *Result) {
	if res.Wall != "" || p.opt.Mode == Links {
		return
	}
	text := surveyOf(p.doc.Body)
	if p.opt.Selector == "" {
		res.Notes = append(res.Notes, p.continuations(res, text)...)
		res.Unrevealed = res.Scripted && holdsHeadline(p.hiddenContent())
	}
	if res.Extractor == "html" {
		p.showFrames(res, text)
	}
}

// continuations says where the text goes on, if the page does not have all of it.
func (p *page) continuations(res *Result, text *survey) (notes []string) {
	if res.Extractor == "html" && p.isTeaser(text) {
		notes = append(notes, "This is only the opening of an article: the site keeps the rest for subscribers. Look for another source.")
	}
	if next := p.nextPage(text, res.Canonical); next != "" {
		return append(notes, "This is one of several pages. The next page is "+next)
	}
	if text.loadsMore() {
		notes = append(notes, `The page has a "load more" control, which was not pressed, so what it would add is missing here.`)
	}
	return notes
}
