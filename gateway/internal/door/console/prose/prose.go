// Package prose parses Markdown into a tree from which the console builds DOM
// nodes, so that no outside text ever meets the browser's HTML parser.
package prose

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"porthole/internal/door"
	"porthole/internal/text/markdown"
)

// Node is an element, or text when it has no Tag.
type Node struct {
	Tag        string            `json:"tag,omitempty"`
	Text       string            `json:"text,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Children   []Node            `json:"children,omitempty"`
}

// Cost is the memory that Parse and the JSON of its tree take.
var Cost = door.LayoutCost{PerByte: 64, PerNode: 1400}

// Parse reads Markdown with tables. HTML in it stays text, but for <br>.
// A text that would cost too much to lay out comes back whole, as one <pre>.
func Parse(md string) []Node {
	var page bytes.Buffer
	if !markdown.Affordable(md) {
		return Verbatim(md)
	}
	if err := converter().Convert([]byte(md), &page); err != nil {
		return Verbatim(md)
	}
	nodes, err := html.ParseFragment(&page, &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	if err != nil {
		return Verbatim(md)
	}
	tree := make([]Node, len(nodes))
	for i, n := range nodes {
		tree[i] = fromHTML(n)
	}
	return tree
}

// Verbatim is the text as it stands, in one <pre>.
func Verbatim(md string) []Node { return []Node{{Tag: "pre", Children: []Node{{Text: md}}}} }

func converter() goldmark.Markdown {
	var blocks []util.PrioritizedValue
	for _, block := range parser.DefaultBlockParsers() {
		if block.Value != parser.NewHTMLBlockParser() {
			blocks = append(blocks, block)
		}
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(parser.DefaultInlineParsers()...))),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(literalHTML{}, 0))),
	)
}

// literalHTML shows tags that goldmark would drop: the model reads them too.
type literalHTML struct{}

func (literalHTML) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindRawHTML, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		raw, ok := n.(*ast.RawHTML)
		if !ok || !entering {
			return ast.WalkContinue, nil
		}
		tag := string(raw.Segments.Value(source))
		if !strings.EqualFold(strings.Trim(tag, "</> "), "br") {
			tag = html.EscapeString(tag)
		}
		_, err := w.WriteString(tag)
		return ast.WalkContinue, err
	})
}

func fromHTML(n *html.Node) Node {
	if n.Type != html.ElementNode {
		return Node{Text: n.Data}
	}
	node := Node{Tag: n.Data}
	for _, a := range n.Attr {
		if node.Attributes == nil {
			node.Attributes = map[string]string{}
		}
		node.Attributes[a.Key] = a.Val
	}
	for child := range n.ChildNodes() {
		node.Children = append(node.Children, fromHTML(child))
	}
	return node
}
