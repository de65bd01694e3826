package searxng

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

type object = map[string]any

// htmlToJSON restates a results page of the simple theme as the JSON that the
// instance withholds, so that one decoder reads both. Any other page gives "".
func htmlToJSON(page string) string {
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return ""
	}
	f := finder{}
	root := f.one(doc, "#results:has(#urls)")
	if root == nil {
		return ""
	}
	reply := map[string][]any{"results": {}}
	add := func(key, selector string, read func(*html.Node) any) {
		for _, n := range f.all(root, selector) {
			reply[key] = append(reply[key], read(n))
		}
	}
	value := func(n *html.Node) any { return strings.TrimPrefix(dom.GetAttribute(n, "value"), "• ") }
	add("results", "article.result", func(n *html.Node) any { return f.result(n, len(reply["results"])+1) })
	add("corrections", "#corrections input[type=submit]", value)
	add("suggestions", "#suggestions input[type=submit]", value)
	add("infoboxes", "aside.infobox", f.infobox)
	add("answers", "#answers .answer", func(n *html.Node) any {
		return object{"answer": cmp.Or(f.text(n, "span"), dom.TextContent(n)), "url": f.attr(n, "a.answer-url", "href")}
	})
	add("unresponsive_engines", "td.response-error", func(n *html.Node) any {
		return []string{f.text(n.Parent, ".engine-name"), dom.TextContent(n)}
	})
	encoded, _ := json.Marshal(reply) // strings and numbers always encode
	return string(encoded)
}

// labelledFields are the parts of a result that the theme shows after a label.
var labelledFields = map[string]string{
	"resolution": ".result-resolution", "img_format": ".result-format", "filesize": ".result-filesize",
	"source": ".result-source", "author": ".result-author, .result_author", "length": ".thumbnail_length, .result_length",
	"views": ".result_views", "engine": ".result-engines",
}

// result reads one result. The page has no scores, so its order stands in for them.
func (f finder) result(n *html.Node, position int) object {
	var engines []string
	for _, span := range f.all(n, ".engines > span") {
		engines = append(engines, dom.TextContent(span))
	}
	r := object{
		"url":           cmp.Or(f.attr(n, "h3 a", "href"), f.attr(n, ".result-url a", "href")),
		"title":         f.text(n, "h3, .title"),
		"content":       f.text(n, "p.content:not(.empty_element), p.result-content"),
		"publishedDate": f.attr(n, "time", "datetime"),
		"metadata":      f.text(n, "div.highlight"),
		"thumbnail":     f.attr(n, "img.image_thumbnail, img.thumbnail", "src"),
		"img_src":       f.attr(n, "a.result-images-source", "href"),
		"iframe_src":    f.attr(n, "iframe", "data-src"),
		"audio_src":     f.attr(n, "audio", "src"),
		"magnetlink":    f.attr(n, "a.magnetlink", "href"),
		"engines":       engines,
		"score":         1 / float64(position),
	}
	for key, selector := range labelledFields {
		value := f.text(n, selector)
		if label, rest, ok := strings.Cut(value, ":"); ok && !strings.ContainsAny(label, "0123456789") {
			value = rest
		}
		r[key] = strings.TrimSpace(value)
	}
	format := f.text(n, labelledFields["img_format"])
	if strings.Contains(format, "original format") { // the theme's filler
		delete(r, "img_format")
	}
	for class := range strings.FieldsSeq(dom.ClassName(n)) {
		if kind, ok := strings.CutPrefix(class, "result-"); ok {
			r["template"] = kind + ".html"
		} else if category, ok := strings.CutPrefix(class, "category-"); ok {
			r["category"] = category
		}
	}
	return r
}

func (f finder) infobox(n *html.Node) any {
	var attributes, links []object
	for _, dl := range f.all(n, ".attributes dl") {
		attributes = append(attributes, object{"label": strings.TrimRight(f.text(dl, "dt"), " :"), "value": f.text(dl, "dd")})
	}
	for _, a := range f.all(n, ".urls a") {
		links = append(links, object{"title": dom.TextContent(a), "url": dom.GetAttribute(a, "href")})
	}
	return object{
		"infobox": f.text(n, "h2"), "id": f.attr(n, ".urls a", "href"), "content": f.text(n, "p"),
		"img_src": f.attr(n, "img", "src"), "attributes": attributes, "urls": links,
	}
}

// finder compiles each selector once for a page.
type finder map[string]cascadia.Selector

func (f finder) all(n *html.Node, selector string) []*html.Node {
	if f[selector] == nil {
		f[selector] = cascadia.MustCompile(selector)
	}
	found := cascadia.QueryAll(n, f[selector])
	return found[:min(len(found), maxHits)]
}

func (f finder) one(n *html.Node, selector string) *html.Node {
	found := f.all(n, selector)
	if len(found) > 0 {
		return found[0]
	}
	return nil
}

func (f finder) text(n *html.Node, selector string) string {
	found := f.one(n, selector)
	if found != nil {
		return strings.TrimSpace(dom.TextContent(found))
	}
	return ""
}

func (f finder) attr(n *html.Node, selector, name string) string {
	found := f.one(n, selector)
	if found != nil {
		return dom.GetAttribute(found, name)
	}
	return ""
}
