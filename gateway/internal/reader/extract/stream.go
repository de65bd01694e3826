package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// React sends a late part of a page as a hidden segment with an id such as "S:1". Its script $RC puts that in place
// of the template "B:1" and the fallback after it, and $RS in place of the template "P:1". An id may have a prefix.

// maxSegmentDepth bounds a tree that segments have deepened.
const maxSegmentDepth = 256

// placeSegments does what those scripts do.
func placeSegments(doc *dom.Document) {
	if !slices.ContainsFunc(doc.Meta, func(n *dom.Node) bool { return segmentFor(n) != "" }) {
		return
	}
	s := stream{segments: map[string]*dom.Node{}, fallbacks: fallbacksIn(doc.Source)}
	for n := range doc.Body.All() {
		if id := n.Attr("id"); strings.Contains(id, "S:") && isSentHidden(n) {
			s.segments[id] = n
		}
	}
	for _, segment := range s.segments {
		segment.Remove()
	}
	s.fill(doc.Body, 0)
}

// isSentHidden allows for rows and cells, which come in a hidden table.
func isSentHidden(n *dom.Node) bool {
	return n.Closest(func(a *dom.Node) bool { return a.Has("hidden") }) != nil
}

// segmentFor gives the id of the segment that a template waits for, or "".
func segmentFor(n *dom.Node) string {
	if n.Tag != atom.Template {
		return ""
	}
	id := n.Attr("id")
	colon := strings.LastIndexByte(id, ':')
	if colon < 1 || id[colon-1] != 'B' && id[colon-1] != 'P' {
		return ""
	}
	return id[:colon-1] + "S" + id[colon:]
}

type stream struct {
	segments map[string]*dom.Node
	// fallbacks are by the id of their template.
	fallbacks map[string][]sibling
}

// sibling is an element of a fallback, or else a run of its text.
type sibling struct {
	isElement bool
	text      string
}

func (s *stream) fill(parent *dom.Node, depth int) {
	for n := parent.First; n != nil && depth < maxSegmentDepth; n = n.Next {
		id := segmentFor(n)
		segment := s.segments[id]
		if segment == nil {
			s.fill(n, depth+1)
			continue
		}
		delete(s.segments, id)
		removeAfter(n, s.fallbacks[n.Attr("id")])
		after := n.Next
		for c := range segment.Children() {
			parent.Insert(c, after)
		}
	}
}

// removeAfter removes the fallback that follows a template, as far as the tree agrees with it.
func removeAfter(template *dom.Node, fallback []sibling) {
	for _, part := range fallback {
		n := template.Next
		for n != nil && n.IsText() && strings.TrimSpace(n.Data) == "" {
			n.Remove()
			n = template.Next
		}
		switch {
		case n == nil || n.IsText() == part.isElement:
			return
		case part.isElement:
			n.Remove()
		default:
			n.Data = strings.Replace(n.Data, part.text, "", 1)
		}
	}
}

// fallbacksIn reads the markup, since only comments say where a fallback ends, and the tree has none.
func fallbacksIn(source string) map[string][]sibling {
	const opening = `<!--$?--><template id="`
	fallbacks := map[string][]sibling{}
	for {
		_, rest, found := strings.Cut(source, opening)
		if !found {
			return fallbacks
		}
		id, rest, _ := strings.Cut(rest, `"`)
		_, rest, _ = strings.Cut(rest, "</template>")
		fallbacks[id], source = readFallback(rest)
	}
}

// readFallback reads up to the comment that closes a boundary. React closes every element that it opens.
func readFallback(markup string) (fallback []sibling, rest string) {
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for depth, boundaries := 0, 1; boundaries > 0; {
		kind := tokens.Next()
		raw := markup[:len(tokens.Raw())]
		markup = markup[len(raw):]
		isElement := kind == html.StartTagToken || kind == html.SelfClosingTagToken
		if depth == 0 && isElement {
			fallback = append(fallback, sibling{isElement: true})
		}
		switch {
		case kind == html.ErrorToken:
			return nil, ""
		case kind == html.StartTagToken:
			depth++
		case kind == html.EndTagToken:
			depth--
		case kind == html.TextToken && depth == 0 && strings.TrimSpace(raw) != "":
			fallback = append(fallback, sibling{text: html.UnescapeString(raw)})
		case raw == "<!--/$-->":
			boundaries--
		case strings.HasPrefix(raw, "<!--$"):
			boundaries++
		}
	}
	return fallback, markup
}
