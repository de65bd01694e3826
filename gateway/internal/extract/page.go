package extract

import (
	"fmt"
	"slices"

	"github.com/andybalholm/cascadia"

	"porthole/internal/content"
	"porthole/internal/extract/choose"
	"porthole/internal/extract/dom"
	"porthole/internal/extract/link"
	"porthole/internal/extract/visible"
	"porthole/internal/extract/write"
	"porthole/internal/fault"
)

// page is a parsed page, cut down to what is visible.
type page struct {
	opt        Options
	doc        *dom.Document
	head       *head
	base       link.Base
	removed    visible.Removed
	selected   []*dom.Node
	references []reference
}

const maxSelector = 1000

func open(source []byte, opt Options) (*page, error) {
	selector, err := parseSelector(opt.Selector)
	if err != nil {
		return nil, err
	}
	doc, err := dom.Parse(source)
	if err != nil {
		return nil, tooLarge(err)
	}
	p := &page{opt: opt, doc: doc, head: readHead(doc), base: link.NewBase(doc, opt.URL)}
	visible.Compose(doc)
	linking := []*dom.Node{doc.Root}
	if selector != nil {
		if p.selected = doc.Select(selector); p.selected == nil {
			doc.Release()
			return nil, fault.New(fault.NoMatch, "No element matches the selector %q. Read the page without it, or with outline=true to see its sections.", opt.Selector)
		}
		if opt.Mode == Links {
			linking = p.selected
		}
	}
	if opt.WithLinks || opt.Mode == Links {
		p.references = referencesIn(linking)
	}
	p.removed = visible.Prune(doc, opt.Rendered)
	return p, nil
}

func parseSelector(text string) (cascadia.SelectorGroup, error) {
	if text == "" {
		return nil, nil
	}
	if len(text) > maxSelector {
		return nil, fault.New(fault.InvalidArgument, "selector is longer than %d characters. Give a shorter one.", maxSelector)
	}
	selector, err := cascadia.ParseGroup(text)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "selector is not valid CSS (%v). Give one such as \"article\", \"#content\" or \"table.prices\".", err)
	}
	return selector, nil
}

func tooLarge(cause error) error {
	return fault.New(fault.TooLarge, "The page is past the limit of %d elements and texts, or has too many attributes. Look for a version split into several pages.", dom.MaxNodes).Because(cause)
}

func (p *page) write(nodes ...*dom.Node) (string, map[string]content.Anchor) {
	return write.Markdown(nodes, write.Options{Base: p.base, BareImages: p.opt.WithLinks})
}

func (p *page) writeSelected(res *Result) {
	if p.selected[0] == p.doc.Root {
		p.selected[0] = p.doc.Body
	}
	shown := slices.DeleteFunc(p.selected, func(n *dom.Node) bool { return !p.isShown(n) })
	if res.Markdown, res.Anchors = p.write(shown...); res.Markdown == "" {
		res.Notes = []string{"The selector matches only elements that are hidden or have no text."}
	}
}

// minLeftOut is how many words of running text must be left out for a note to say so.
const minLeftOut = 150

func (p *page) writeBody(res *Result) error {
	size := int(p.doc.Body.Size)
	if p.opt.Mode != Full {
		out := p.chooseMain(p.doc.Body, res.Title)
		if size = out.Size; out.LeftProse >= max(minLeftOut, out.Words/3) || out.Left >= max(minLeftOut, 5*out.Words) {
			res.Notes = []string{fmt.Sprintf("This is the main content; mode=full has about %d more words.", out.Left)}
		}
	}
	res.Markdown, res.Anchors = p.write(p.doc.Body)
	if size > maxThin || res.Wall != "" || p.opt.Rendered && size > 0 || !res.Scripted && p.doc.Body.Prose() > 0 {
		return nil
	}
	err := p.carried(res, size)
	if res.Markdown == "" && !res.Scripted && res.Refresh == "" { // all that a frameset has to show is where its frames are
		_, frames := p.links(slices.DeleteFunc(referencesIn([]*dom.Node{p.doc.Body}), func(r reference) bool { return !r.node.Has("src") }))
		res.Markdown = linkList(frames)
	}
	return err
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
