package markdown

import (
	"bytes"
	"html"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func dialect() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
}

// HTML renders md. Raw HTML and script addresses in it are left out.
func HTML(md string) string {
	if !Affordable(md) {
		return "<pre>" + html.EscapeString(md) + "</pre>"
	}
	var out bytes.Buffer
	_ = dialect().Convert([]byte(md), &out) // a buffer takes every write
	return out.String()
}

// Plain is the text of md without its syntax or its links' addresses.
func Plain(md string) string {
	if !Affordable(md) {
		return md
	}
	source := []byte(md)
	var out strings.Builder
	_ = ast.Walk(dialect().Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			out.Write(ownText(node, source))
		} else if node.Type() == ast.TypeBlock && node.NextSibling() != nil {
			out.WriteString(separator(node))
		}
		return ast.WalkContinue, nil
	})
	return out.String()
}

// inlineParser takes any text for a paragraph, so that "1. Start" is no list.
var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...))
})

// maxLineMarks bounds the pairing of brackets and emphasis, which is quadratic.
const maxLineMarks = 64

// PlainLine is what a reader sees of a heading or other short inline Markdown.
// Unlike Plain, it drops HTML tags and decodes character references. What
// follows maxLineMarks marks keeps its syntax.
func PlainLine(inline string) string {
	if !strings.ContainsAny(inline, "\\`*_[<&") {
		return inline
	}
	end := 0
	for marks := 0; end < len(inline) && marks < maxLineMarks; end++ {
		if strings.IndexByte("[*_", inline[end]) >= 0 {
			marks++
		}
	}
	source := []byte(inline[:end])
	var out []byte
	for node := range descendants(inlineParser().Parse(text.NewReader(source))) {
		if node.Kind() == ast.KindRawHTML {
			continue
		}
		value := bytes.ReplaceAll(ownText(node, source), []byte("\n"), []byte(" "))
		if node.Kind() == ast.KindText && !node.IsRaw() {
			value = util.ResolveEntityNames(util.ResolveNumericReferences(value))
		}
		out = append(out, value...)
	}
	return string(out) + inline[end:]
}

func ownText(node ast.Node, source []byte) []byte {
	switch n := node.(type) {
	case *ast.Text:
		value := n.Value(source)
		if !n.IsRaw() {
			value = util.UnescapePunctuations(value)
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			return append(bytes.Clone(value), '\n')
		}
		return value
	case *ast.AutoLink:
		return n.Label(source)
	case *ast.RawHTML:
		return bytes.ReplaceAll(n.Segments.Value(source), []byte("<br>"), []byte(" "))
	case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
		return bytes.TrimRight(n.Lines().Value(source), "\n")
	}
	return nil
}

func separator(block ast.Node) string {
	switch block.Kind() {
	case east.KindTableCell:
		return "\t"
	case east.KindTableRow, east.KindTableHeader, ast.KindListItem, ast.KindTextBlock:
		return "\n"
	}
	return "\n\n"
}

// Targets lists the addresses of the links and of the images in md, each once.
func Targets(md string) (links, images []string) {
	links, images = []string{}, []string{}
	seen := map[Link]bool{}
	for _, link := range Links(md) {
		key, list := Link{URL: link.URL, IsImage: link.IsImage}, &links
		if link.IsImage {
			list = &images
		}
		if !seen[key] {
			seen[key], *list = true, append(*list, link.URL)
		}
	}
	return links, images
}
