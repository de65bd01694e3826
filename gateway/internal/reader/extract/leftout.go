package extract

import (
	"strings"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/content"
)

// leftOut gives the text that was not chosen as main content, a paragraph for each block.
func leftOut(body *dom.Node) string {
	var text strings.Builder
	var walk func(n *dom.Node, omitted bool)
	walk = func(n *dom.Node, omitted bool) {
		omitted = omitted || n.Is&dom.Omitted != 0
		if omitted && n.IsText() {
			for word := range dom.Words(n.Data) {
				text.WriteString(word)
				text.WriteByte(' ')
			}
		}
		before := text.Len()
		for c := n.First; c != nil && text.Len() < content.MaxLeftOut; c = c.Next {
			walk(c, omitted)
		}
		if n.Is&dom.Block != 0 && text.Len() > before && !strings.HasSuffix(text.String(), "\n") {
			text.WriteString("\n\n")
		}
	}
	walk(body, false)
	return strings.Clone(text.String()[:min(text.Len(), content.MaxLeftOut)])
}
