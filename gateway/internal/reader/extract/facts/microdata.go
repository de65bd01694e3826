package facts

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"porthole/internal/reader/extract/dom"
)

// maxItems and maxProperties bound what is read of a page's microdata, and of one item with those in it.
const maxItems, maxProperties = 200, 1000

// Microdata gives the subjects that an unpruned page marks up, as JSON-LD would declare them.
func Microdata(doc *dom.Document) (things []gjson.Result) {
	var visit func(n *dom.Node)
	visit = func(n *dom.Node) {
		if kind := n.Attr("itemtype"); kind != "" && IsSubject(kind) {
			left := maxProperties
			encoded, _ := json.Marshal(item(n, &left)) // it holds only texts
			things = append(things, gjson.ParseBytes(encoded))
			return
		}
		for c := n.First; c != nil && len(things) < maxItems; c = c.Next {
			visit(c)
		}
	}
	visit(doc.Root)
	return things
}

// item reads the properties under an element. One that is given several times becomes a list.
func item(scope *dom.Node, left *int) map[string]any {
	values := map[string][]any{"@type": {scope.Attr("itemtype")}}
	var read func(n *dom.Node)
	read = func(n *dom.Node) {
		for c := n.First; c != nil && *left > 0; c = c.Next {
			name, isScope := c.Attr("itemprop"), c.Has("itemscope")
			if name != "" {
				*left--
				values[name] = append(values[name], property(c, left))
			}
			if !isScope {
				read(c)
			}
		}
	}
	read(scope)
	thing := map[string]any{}
	for name, all := range values {
		thing[name] = all
		if len(all) == 1 {
			thing[name] = all[0]
		}
	}
	return thing
}

func property(n *dom.Node, left *int) any {
	if n.Has("itemscope") {
		return item(n, left)
	}
	if n.Data == "link" {
		return n.Attr("href")
	}
	value := cmp.Or(n.Attr("content"), n.Attr("datetime"))
	if value == "" && n.FindNear(func(c *dom.Node) bool { return c.IsText() }) != nil {
		return n.Line(maxValue)
	}
	return value[:min(len(value), 4*maxValue)]
}
