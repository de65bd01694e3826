package dom

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// isForeign reports whether a start tag falls under the rules of SVG and MathML.
func (p *parser) isForeign(t tag) bool {
	switch top := p.top(); {
	case top.is&foreign == 0, top.is&holdsHTML != 0:
		return false
	case top.is&holdsText != 0:
		return t.atom == atom.Mglyph || t.atom == atom.Malignmark
	default:
		return t.atom != atom.Svg || top.node.Tag != atom.AnnotationXml
	}
}

// endsForeign reports whether the tag can only be HTML, which shows that an end tag was forgotten.
func (t tag) endsForeign() bool {
	if t.atom == atom.Font {
		return t.has("color") || t.has("face") || t.has("size")
	}
	return t.is&endsForeign != 0
}

// closeForeign closes elements up to one that may hold HTML.
func (p *parser) closeForeign() {
	for p.top().is&(foreign|holdsHTML|holdsText) == foreign {
		p.pop()
	}
}

func (p *parser) startForeign(t tag, isDrawing bool) {
	t.is = foreign | mathSyntax(t)
	if isDrawing {
		t.is = foreign | drawing | drawingSyntax(t)
	}
	isOutermost := isDrawing && !p.top().drawn
	n := p.insert(t)
	if isOutermost {
		p.drawings = append(p.drawings, n)
	}
	if t.selfClosing {
		p.pop()
	}
}

// boundary is the syntax of a foreign element that keeps the HTML in it apart from that around it.
const boundary = special | scope | itemScope

func drawingSyntax(t tag) syntax {
	if t.atom == atom.Foreignobject || t.atom == atom.Desc || t.atom == atom.Title {
		return boundary | holdsHTML
	}
	return 0
}

func mathSyntax(t tag) syntax {
	switch t.atom {
	case atom.Mi, atom.Mo, atom.Mn, atom.Ms, atom.Mtext:
		return boundary | holdsText
	case atom.AnnotationXml:
		encoding, _ := t.lookup("encoding")
		if strings.EqualFold(encoding, "text/html") || strings.EqualFold(encoding, "application/xhtml+xml") {
			return boundary | holdsHTML
		}
		return boundary
	}
	return 0
}

// findForeign returns the index of the named element among the foreign ones that are innermost.
func (p *parser) findForeign(name string) int {
	at := p.search(0, func(l *level) bool { return l.is&foreign == 0 || l.node.Data == name })
	if p.open[at].is&foreign == 0 {
		return 0
	}
	return at
}
