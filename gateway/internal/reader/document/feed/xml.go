package feed

import (
	"cmp"
	"html"
	"net/url"
	"slices"
	"strings"

	nethtml "golang.org/x/net/html"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/xmltree"
	"porthole/internal/web/weburl"
)

// maxNodes bounds the tree, which is built in the gateway's own process.
const maxNodes = 2_000_000

func parseXML(text []byte, base *url.URL) (*Feed, error) {
	root, err := xmltree.Parse(text, maxNodes)
	if fault.Is(err, fault.TooLarge) {
		return nil, err
	}
	channel, entryName := root.Child("channel"), "item"
	if root.Is("feed") {
		channel, entryName = root, "entry"
	}
	items := slices.Collect(root.All(entryName))
	if channel == nil || err != nil && len(items) == 0 {
		return nil, limits.Damaged("feed", err)
	}
	if len(channel.Attr("xml:base")) > weburl.MaxLength { // it would be read again for each entry
		return nil, errLongAddresses()
	}
	base = rebase(base, channel)
	f := &Feed{
		Title:       title(own(channel, "title")),
		Description: title(cmp.Or(own(channel, "description"), own(channel, "subtitle"))),
		Language:    line(cmp.Or(channel.Child("language").Text(), root.Attr("lang"))),
		Next:        cmp.Or(atomLink(channel, base, "next"), atomLink(channel, base, "prev-archive")),
		Cut:         err != nil,
	}
	f.Entries, err = collect(slices.Values(items), len(items), len(text), func(item *xmltree.Node) Entry { return entry(item, rebase(base, item)) })
	if err != nil {
		return nil, err
	}
	return f, nil
}

func entry(item *xmltree.Node, base *url.URL) Entry {
	text := func(path ...string) string { return strings.TrimSpace(item.Child(path...).Text()) }
	e := Entry{
		Title:  title(cmp.Or(own(item, "title"), item.Child("title"))),
		URL:    cmp.Or(resolve(base, own(item, "link").Text()), atomLink(item, base, "alternate")),
		Author: line(cmp.Or(text("author", "name"), text("creator"), text("author"))),
		Date:   day(cmp.Or(text("pubDate"), text("pubdate"), text("published"), text("date"), text("updated"))),
		Summary: cmp.Or(markup(own(item, "description")), markup(item.Child("summary")), markup(own(item, "content")),
			markup(item.Child("encoded")), markup(item.First("description"))),
		Attachment: cmp.Or(resolve(base, item.Child("enclosure").Attr("url")), atomLink(item, base, "enclosure")),
	}
	if e.URL == "" && item.Child("guid").Attr("isPermaLink") != "false" {
		e.URL = resolve(&url.URL{}, text("guid")) // only if it is a whole address
	}
	return e
}

// own is the child in the parent's vocabulary: "title", not "itunes:title".
func own(parent *xmltree.Node, name string) *xmltree.Node {
	return parent.Child(parent.Prefix + ":" + name)
}

func rebase(base *url.URL, n *xmltree.Node) *url.URL {
	if reference := n.Attr("xml:base"); reference != "" {
		if u, err := base.Parse(reference); err == nil {
			return u
		}
	}
	return base
}

// atomLink finds an Atom link, which RSS borrows too.
func atomLink(parent *xmltree.Node, base *url.URL, relation string) string {
	for _, n := range parent.Nodes() {
		if n.Is("link") && n.Attr("href") != "" && cmp.Or(n.Attr("rel"), "alternate") == relation {
			return resolve(rebase(base, n), n.Attr("href"))
		}
	}
	return ""
}

func title(n *xmltree.Node) string {
	if n.Attr("type") != "html" {
		return line(n.Text())
	}
	var out strings.Builder
	for z := nethtml.NewTokenizer(strings.NewReader(n.Text())); ; {
		switch z.Next() {
		case nethtml.ErrorToken:
			return untrusted.Line(out.String())
		case nethtml.TextToken:
			out.Write(z.Text())
		}
	}
}

// markup gives an element's content as HTML, whether it is text, escaped HTML
// or HTML written in place.
func markup(n *xmltree.Node) string {
	isAtom := n.Is(":summary") || n.Is(":content") || n.Is("atom:summary") || n.Is("atom:content")
	switch {
	case slices.ContainsFunc(n.Nodes(), func(c *xmltree.Node) bool { return c.Name != "" }):
		var out strings.Builder
		writeElements(&out, n)
		return out.String()
	case isAtom && !strings.Contains(n.Attr("type"), "html"):
		return html.EscapeString(strings.TrimSpace(n.Text()))
	}
	return strings.TrimSpace(n.Text())
}

func writeElements(out *strings.Builder, parent *xmltree.Node) {
	for _, n := range parent.Nodes() {
		if n.Name == "" {
			out.WriteString(html.EscapeString(n.Data))
			continue
		}
		out.WriteString("<" + n.Name)
		for _, a := range n.Attrs {
			out.WriteString(" " + a.Name.Local + `="` + html.EscapeString(a.Value) + `"`)
		}
		out.WriteString(">")
		writeElements(out, n)
		if n.Name != "br" { // HTML reads </br> as a second break
			out.WriteString("</" + n.Name + ">")
		}
	}
}
