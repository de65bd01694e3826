package extract

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract/choose"
	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/facts"
	"porthole/internal/reader/extract/link"
	"porthole/internal/reader/extract/visible"
	"porthole/internal/reader/extract/write"
	"porthole/internal/text/content"
)

// page is a parsed page, cut down to what is visible.
type page struct {
	opt        Options
	doc        *dom.Document
	head       *head
	base       link.Base
	found      visible.Found
	selected   []*dom.Node
	references []reference
	microdata  []gjson.Result
	parts      parts
	posts      posts
}

func open(ctx context.Context, source []byte, opt Options) (*page, error) {
	doc, err := dom.Parse(source)
	if err != nil {
		return nil, tooLarge(err)
	}
	p := &page{opt: opt, doc: doc, head: readHead(doc), base: link.NewBase(doc, opt.URL)}
	visible.Compose(doc)
	p.placeParts()
	linking := []*dom.Node{doc.Root}
	if opt.Selector != "" {
		p.selected, err = selectIn(ctx, doc, opt.Selector)
		if err != nil {
			doc.Release()
			return nil, err
		}
		if opt.Mode == Links {
			linking = p.selected
		}
	}
	if opt.WithLinks || opt.Mode == Links {
		p.references = referencesIn(linking)
	}
	p.microdata = facts.Microdata(doc)
	p.findPosts()
	p.found = visible.Prune(doc, opt.Rendered)
	return p, nil
}

func tooLarge(cause error) error {
	return fault.New(fault.TooLarge, "The page is past the limit of %d elements and texts, or has too many attributes, levels or misnested tags. Look for a version split into several pages.", dom.MaxNodes).Because(cause)
}

func (p *page) write(nodes ...*dom.Node) (string, map[string]content.Anchor) {
	return write.Markdown(nodes, write.Options{Base: p.base, BareImages: p.opt.WithLinks})
}

// minLeftOut is how many words must be left out for a note to say so.
const minLeftOut = 150

func (p *page) writeBody(res *Result) error {
	size := int(p.doc.Body.Size)
	if p.opt.Mode != Full {
		out := p.chooseMain(p.doc.Body, res.Title)
		size = out.Size
		switch {
		case out.TooLong:
			res.Notes = []string{"The page has too many parts to pick out its main content, so this is all of its visible text."}
		case out.Notable >= max(minLeftOut, out.Words/2), out.Left >= max(minLeftOut, 3*out.Words):
			res.Notes = []string{fmt.Sprintf("This is the main content; mode=full has about %d more words.", out.Left)}
		}
	}
	p.layOutPosts(res)
	if p.opt.Mode != Full && !p.opt.WithLinks {
		res.LeftOut = leftOut(p.doc.Body)
	}
	p.found.Tabs.Label()
	res.Markdown, res.Anchors = p.write(p.doc.Body)
	hasOwnContent := size > maxThin || p.opt.Rendered && size > 0 || !res.Scripted && p.doc.Body.Prose() > 0
	if hasOwnContent || res.Wall != "" {
		return nil
	}
	return p.useCrawlerText(res, size)
}

func (p *page) chooseMain(body *dom.Node, title string) choose.Outcome {
	model := p.opt.Model
	if model == nil {
		model = choose.Trained()
	}
	blocks := choose.Split(body, p.hints(title))
	defer blocks.Release()
	out := blocks.Main(model)
	if out.Size > 2*len(title) {
		omitTitle(body, title)
	}
	return out
}

func (p *page) hints(title string) choose.Hints {
	hints := choose.Hints{Title: title, Description: field(p.head.summary, maxDescription) + " " + field(p.head.data.description, 3*maxDescription), Types: p.head.data.types}
	if p.opt.URL != nil {
		hints.Path = p.opt.URL.Path
	}
	return hints
}
