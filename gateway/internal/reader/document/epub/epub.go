// Package epub reads e-books.
package epub

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/xmltree"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

// Convert joins a book's chapters in the order of its spine.
func Convert(ctx context.Context, body []byte, l limits.Limits) (*content.Document, error) {
	file := bundle.Open(body, "EPUB", l)
	main := bundle.Resolve("", file.XML("META-INF/container.xml").First("rootfile").Attr("full-path"))
	book := file.XML(main)
	parts := map[string]string{} // by id
	navigation := ""
	for item := range book.Child("manifest").All("item") {
		parts[item.Attr("id")] = bundle.Resolve(main, item.Attr("href"))
		if strings.Contains(item.Attr("properties"), "nav") {
			navigation = parts[item.Attr("id")]
		}
	}
	titles := chapterTitles(file, navigation, parts[book.Child("spine").Attr("toc")])
	locked := map[string]bool{} // fonts are often scrambled in a book that is free to read
	for reference := range file.OptionalXML("META-INF/encryption.xml").All("CipherReference") {
		locked[bundle.Resolve("", reference.Attr("URI"))] = true
	}
	w := blocks.New(l)
	for reference := range book.Child("spine").All("itemref") {
		part := parts[reference.Attr("idref")]
		if locked[part] {
			return nil, limits.Locked("EPUB")
		}
		text, err := chapter(ctx, file.Read(part))
		if err != nil {
			file.Fail(fmt.Errorf("converting %s: %w", part, err))
		}
		if file.Failed() {
			break
		}
		if text != "" && !strings.HasPrefix(text, "#") && !strings.Contains(text, "\n#") {
			w.Heading(1, titles[part]) // many books only style their chapters' titles
		}
		w.Raw(text)
	}
	return file.Document(w, bundle.Metadata(book.Child("metadata")))
}

// chapterTitles reads the table of contents, of EPUB 3 or else of EPUB 2.
func chapterTitles(file *bundle.Bundle, navigation, ncx string) map[string]string {
	titles := map[string]string{}
	add := func(from, target, title string) {
		if part := bundle.Resolve(from, target); titles[part] == "" {
			titles[part] = title
		}
	}
	// A book reads well without its contents, so errors in them are passed over.
	parse := func(part string) (root *xmltree.Node) {
		const maxNodes = 1_000_000
		if file.Has(part) {
			root, _ = xmltree.Parse(file.Read(part), maxNodes)
		}
		return root
	}
	for a := range parse(navigation).First("nav").All("a") {
		add(navigation, a.Attr("href"), a.Text())
	}
	var walk func(*xmltree.Node)
	walk = func(parent *xmltree.Node) {
		for point := range parent.All("navPoint") {
			add(ncx, point.Child("content").Attr("src"), point.Child("navLabel").Text())
			walk(point)
		}
	}
	walk(parse(ncx))
	return titles
}

var (
	// An HTML parser takes XHTML's <title/> or <a/> for a start tag, which then holds what follows.
	selfClosed = regexp.MustCompile(`<(a|title|script|style|textarea|iframe|span|div|p|em|i|b|strong|pre|code|h[1-6])(\s[^<>]*)?/>`)
	// Nobody can follow a link to another file in the book.
	innerLink = regexp.MustCompile(`\shref=("[^":]*"|'[^':]*')`)
)

func chapter(ctx context.Context, page []byte) (string, error) {
	page, err := media.Type{}.Text(page)
	if err != nil || len(page) == 0 {
		return "", err
	}
	page = innerLink.ReplaceAll(selfClosed.ReplaceAll(page, []byte("<$1$2></$1>")), nil)
	res, err := extract.HTML(ctx, page, extract.Options{Mode: extract.Full})
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(res.Markdown), nil
}
