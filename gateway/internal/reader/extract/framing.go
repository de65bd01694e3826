package extract

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/visible"
	"porthole/internal/text/content"
)

// framing fills the frames of one page.
type framing struct {
	*page
	// docs own the nodes that were put in.
	docs []*dom.Document
	// linked are the frames that leave an address, and holders their elements.
	linked   []Frame
	holders  []*dom.Node
	fillings []filling
	leftOut  int
}

// filling is what is to go into a frame.
type filling struct{ frame, content *dom.Node }

// showFrames puts into each frame of the main content its srcdoc or a link to its address, and writes the page again.
func (p *page) showFrames(res *Result, text *survey) {
	f := framing{page: p}
	defer f.release()
	for _, at := range text.frames {
		if p.opt.Mode == Full || p.opt.Selector != "" || text.isInMain(at) {
			f.add(at.Node, 1)
		}
	}
	res.OnlyFrames = text.kept <= maxGap && f.fillings == nil && p.opt.Selector == ""
	f.writeLinks()
	if f.fillings == nil {
		return
	}
	f.rewrite(res)
	res.Frames = slices.DeleteFunc(f.linked, func(frame Frame) bool { return !strings.Contains(res.Markdown, frame.Link()) })
	if f.leftOut > 0 {
		res.Notes = append(res.Notes, fmt.Sprintf("The page has too many frames, so %d of them are left out.", f.leftOut))
	}
}

// rewrite writes the page with its frames filled, after whatever was put ahead of its text.
func (f *framing) rewrite(res *Result) {
	if f.opt.Selector != "" {
		f.fill()
		res.Notes = nil
		f.writeSelected(res)
		return
	}
	text, _ := f.write(f.doc.Body)
	ahead := res.Markdown[:max(0, strings.LastIndex(res.Markdown, text))]
	if text == "" {
		ahead = ""
	}
	f.fill()
	text, res.Anchors = f.write(f.doc.Body)
	res.Markdown = ahead + text
	ShiftLines(res.Anchors, 0, strings.Count(ahead, "\n"))
}

// ShiftLines moves the anchors that follow a line, for lines that were added there.
func ShiftLines(anchors map[string]content.Anchor, line, added int) {
	for fragment, anchor := range anchors {
		if anchor.Line > line {
			anchor.Line += added
			anchors[fragment] = anchor
		}
	}
}

func (f *framing) fill() {
	for _, filling := range f.fillings {
		graft(filling.frame, filling.content)
	}
}

func (f *framing) release() {
	for _, doc := range f.docs {
		doc.Release()
	}
}

func (f *framing) add(n *dom.Node, depth int) {
	if len(f.linked) >= maxFrames {
		f.leftOut++
		return
	}
	if !showsContent(n) {
		return
	}
	frame := f.frameOf(n)
	// A player's srcdoc is only the picture that stands for it until it is clicked.
	if markup := n.Attr("srcdoc"); markup != "" && n.Data == "iframe" && frame.Kind != FramedMedia {
		f.addInline(n, markup, depth)
	} else if frame.URL != "" && !slices.Contains(f.linked, frame) {
		f.linked, f.holders = append(f.linked, frame), append(f.holders, n)
	}
}

func (f *framing) addInline(n *dom.Node, markup string, depth int) {
	if depth > MaxFrameDepth || len(f.docs) >= maxInlineFrames {
		f.leftOut++
		return
	}
	doc := f.parse(markup)
	if doc == nil {
		return
	}
	for _, inner := range surveyOf(doc.Body).frames {
		f.add(inner.Node, depth+1)
	}
	f.fillings = append(f.fillings, filling{n, doc.Body})
}

// parse gives what is visible of some markup, or nil if that is past the limits.
func (f *framing) parse(markup string) *dom.Document {
	doc, err := dom.Parse([]byte(markup))
	if err != nil {
		f.leftOut++
		return nil
	}
	f.docs = append(f.docs, doc)
	visible.Compose(doc)
	(&page{doc: doc}).placeParts()
	visible.Prune(doc, false)
	return doc
}

func (f *framing) writeLinks() {
	if f.linked == nil {
		return
	}
	var markup strings.Builder
	for i, frame := range f.linked {
		fmt.Fprintf(&markup, `<p><a href="%s">%s</a>`, html.EscapeString(frame.URL), frame.Kind)
		if title := field(f.holders[i].Attr("title"), maxName); title != "" {
			markup.WriteString(": " + html.EscapeString(title))
		}
	}
	doc := f.parse(markup.String())
	if doc == nil {
		return
	}
	for i, line := range slices.Collect(doc.Body.Children()) {
		f.fillings = append(f.fillings, filling{f.holders[i], line})
	}
}

// graft makes a frame a block that holds the measured content.
func graft(frame, inner *dom.Node) {
	frame.Tag, frame.Is, inner.Tag = atom.Div, dom.Block, atom.Div
	frame.Insert(inner, nil)
	for outer := frame; outer != nil; outer = outer.Parent {
		if outer.Size == 0 { // left out as a picture
			outer.Is &^= dom.Omitted
		}
		outer.Size += inner.Size
		outer.Holds |= inner.Is | inner.Holds
	}
}
