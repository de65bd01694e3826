package markdown

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Link is a link or an image.
type Link struct {
	URL, Text string
	IsImage   bool
	// start and end are where the address is written.
	start, end int
}

// Links lists the links and images in the order of their addresses, and leaves
// out whatever only looks like one, as in code. Text that is not Affordable has none.
func Links(markdown string) []Link {
	if !strings.Contains(markdown, "](") && !strings.Contains(markdown, "]:") || !Affordable(markdown) {
		return nil
	}
	source := []byte(markdown)
	var links []Link
	add := func(n ast.Node, destination []byte, isImage bool) {
		// goldmark gives no place, but an address is a slice of its source.
		start := cap(source) - cap(destination)
		if len(destination) > 0 && start >= 0 && start < len(source) && &source[start] == &destination[0] {
			links = append(links, Link{string(util.UnescapePunctuations(destination)), label(n, source), isImage, start, start + len(destination)})
		}
	}
	root := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200)),
	).Parse(text.NewReader(source))
	for n := range descendants(root) {
		switch link := n.(type) {
		case *ast.Link:
			add(n, link.Destination, false)
		case *ast.Image:
			add(n, link.Destination, true)
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.start, b.start) })
	return slices.CompactFunc(links, func(a, b Link) bool { return a.start == b.start }) // references share a definition
}

func descendants(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
			if entering && !yield(n) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

func label(link ast.Node, source []byte) string {
	var words []byte
	for n := range descendants(link) {
		if t, ok := n.(*ast.Text); ok {
			words = append(words, t.Value(source)...)
		}
	}
	return string(util.UnescapePunctuations(words))
}

var destination = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C")

// Relink swaps each address for what change returns, unless that is "".
func Relink(markdown string, change func(Link) string) string {
	var out strings.Builder
	copied := 0
	for _, link := range Links(markdown) {
		if address := change(link); address != "" {
			out.WriteString(markdown[copied:link.start])
			out.WriteString(destination.Replace(address))
			copied = link.end
		}
	}
	return out.String() + markdown[copied:]
}
