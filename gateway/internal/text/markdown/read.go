package markdown

import (
	"bytes"
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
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
