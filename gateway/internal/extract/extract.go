// Package extract turns a web page into Markdown and says what kind of page it is.
package extract

import (
	"bytes"
	"context"
	"net/url"
	"strings"

	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"porthole/internal/content"
	"porthole/internal/fault"
)

// Mode says how much of a page is wanted. The zero value is Main.
type Mode string

// The modes.
const (
	Main  Mode = "main"  // the main content
	Full  Mode = "full"  // all that is visible
	Links Mode = "links" // a list of the links with their text
)

// Options say what to take from a page.
type Options struct {
	// URL is the page's final address. Without it, relative links stay relative.
	URL  *url.URL
	Mode Mode
	// Selector, in CSS, restricts the result to the elements that it matches.
	Selector string
	// WithLinks fills Result.Links and keeps images that have no alt text.
	WithLinks bool
	// Rendered says that the HTML came from the browser.
	Rendered bool
}

// Result is a page as Markdown, with the verdicts on it.
type Result struct {
	content.Document
	// Links are those of the whole page, navigation included.
	Links []content.Link
	// Scripted says that the page looks drawn by scripts.
	Scripted bool
	// Wall is empty, or what stands in the way, such as "a bot check".
	Wall string
	// Refresh is the absolute target of a meta refresh on a page with no text of its own.
	Refresh string
}

// HTML converts a page in UTF-8. A page without text is not an error.
func HTML(ctx context.Context, page []byte, opt Options) (*Result, error) {
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return nil, fault.New(fault.TooLarge, "The page is nested too deeply to read. Try another source.").Because(err)
	}
	base := opt.URL
	if base == nil {
		base = &url.URL{}
	}
	res := &Result{}
	res.Extractor = "html"
	for n := range root.Descendants() {
		if n.Data == "title" && n.FirstChild != nil && res.Title == "" {
			res.Title = n.FirstChild.Data
		}
		for _, a := range n.Attr {
			if n.Data != "a" || a.Key != "href" || !opt.WithLinks {
				continue
			}
			if target, err := base.Parse(a.Val); err == nil {
				link := content.Link{URL: target.String()}
				if n.FirstChild != nil && n.FirstChild.Type == html.TextNode {
					link.Text = n.FirstChild.Data
				}
				res.Links = append(res.Links, link)
			}
		}
	}
	parts := []*html.Node{root}
	if opt.Selector != "" {
		selector, err := cascadia.ParseGroup(opt.Selector)
		if err != nil {
			return nil, fault.New(fault.InvalidArgument, "selector is not valid CSS: %v.", err)
		}
		if parts = cascadia.QueryAll(root, selector); len(parts) == 0 {
			return nil, fault.New(fault.NoMatch, "No element matches the selector. Read the page without it.")
		}
	}
	var blocks []string
	for _, part := range parts {
		text, err := htmltomarkdown.ConvertNode(part, converter.WithContext(ctx), converter.WithDomain(base.String()))
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, string(text))
	}
	res.Markdown = strings.Join(blocks, "\n\n")
	res.Scripted = res.Markdown == "" && bytes.Contains(page, []byte("<script"))
	return res, nil
}
