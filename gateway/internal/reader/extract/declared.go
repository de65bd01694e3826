package extract

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/facts"
)

// addFacts opens the text with what the page declares of its subject and the text lacks, such as a price that a script draws.
func (p *page) addFacts(res *Result) {
	missing := facts.Missing(slices.Concat(p.head.data.things, p.microdata, p.head.socialProduct()), res.Title, res.Markdown)
	if len(missing) == 0 || res.Markdown == "" {
		return
	}
	list := p.doc.Element(atom.Ul)
	for _, f := range missing {
		item := p.doc.Element(atom.Li)
		item.Insert(p.doc.Text(f.Label+": "+f.Value), nil)
		item.First.Measure()
		item.Measure()
		list.Insert(item, nil)
	}
	list.Measure()
	written, _ := p.write(list)
	written = "The page's data declares:\n\n" + written + "\n\n"
	res.Markdown = written + res.Markdown
	ShiftLines(res.Anchors, 0, strings.Count(written, "\n"))
}

// socialProduct is Open Graph's price as a schema.org product.
func (h *head) socialProduct() []gjson.Result {
	if h.price == "" {
		return nil
	}
	encoded, _ := json.Marshal(map[string]any{"@type": "Product", "offers": map[string]string{"price": h.price, "priceCurrency": h.currency}}) // it holds only texts
	return []gjson.Result{gjson.ParseBytes(encoded)}
}
