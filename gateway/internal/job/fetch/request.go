package fetch

import (
	"net/url"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader"
	"porthole/internal/reader/extract"
	"porthole/internal/text/find"
	"porthole/internal/web/guard"
)

// ModeLLM has the operator's language model answer the query from the page.
const ModeLLM = "llm"

// ModeImage gives pictures of a PDF's pages or of a web page.
const ModeImage = "image"

// The values of Request.Links. Without one, passages and places have no addresses and a window has them.
const (
	LinksInline = "inline"
	LinksNone   = "none"
)

// MaxURLs and MaxChars are the max tags of Request.URLs and Request.MaxChars.
const (
	MaxURLs  = 20
	MaxChars = 200_000
)

// Request is the arguments of fetch.
type Request struct {
	URL       string   `json:"url" alias:"uri,link,address"`
	URLs      []string `json:"urls" max:"20" help:"Read in parallel, sharing max_chars"`
	Query     string   `json:"query" max:"2000" alias:"question,prompt,q" help:"A question or keywords: get only the passages that answer it"`
	Find      string   `json:"find" max:"1000" alias:"find_text,pattern" help:"Exact text, in any case: count it and list each place"`
	Mode      string   `json:"mode" default:"main" enum:"main,full,links,image,llm" synonyms:"markdown=main,text=main,article=main,all=full,screenshot=image,picture=image,images=image" help:"main content, full visible page, its links, or an image of it or of PDF pages"`
	Links     string   `json:"links" enum:"inline,none" synonyms:"true=inline,false=none" help:"none drops link addresses (default with query, find)"`
	Selector  string   `json:"selector" max:"1000" alias:"css_selector" help:"CSS selector: only the parts that match"`
	MaxChars  int      `json:"max_chars" default:"20000" min:"1" max:"200000" alias:"max_length,max_characters"`
	Offset    int      `json:"offset" min:"0" alias:"start_index,start_char" help:"Character to start at, as an earlier answer gives"`
	Outline   bool     `json:"outline" help:"Only the headings, with offsets and sizes"`
	Section   string   `json:"section" max:"1000" alias:"heading" help:"Only this heading, option, function, table row or \"Pages 7-9\" of a PDF"`
	Render    string   `json:"render" default:"auto" enum:"auto,always,never" synonyms:"true=always,false=never" help:"Run the page's JavaScript"`
	Fresh     bool     `json:"fresh" help:"Skip the cache"`
	TimeoutMS int      `json:"timeout_ms" min:"1"`

	// CharsEach replaces MaxChars for a door whose clients are programs that want whole pages,
	// from the top whatever the #fragment.
	CharsEach int `json:"-"`
}

// Addresses lists what was asked for, in order.
func (r Request) Addresses() []string {
	given := r.URLs
	if r.URL != "" && !slices.Contains(r.URLs, r.URL) {
		given = append([]string{r.URL}, r.URLs...)
	}
	var addresses []string
	for _, entry := range given {
		addresses = append(addresses, splitAddresses(entry)...)
	}
	return addresses
}

// splitAddresses parts a list that a model wrote as one string. It leaves
// alone an address that merely holds a comma, a space or another address.
func splitAddresses(text string) []string {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && strings.Contains(text, "://") {
		text = strings.NewReplacer(`", "`, " ", `","`, " ", "', '", " ", "','", " ").Replace(strings.Trim(text, `[]"' `))
	}
	if !strings.Contains(text, "?") && strings.Count(text, "://") == strings.Count(text, ",http")+1 {
		text = strings.ReplaceAll(text, ",http", " http")
	}
	words := strings.Fields(text)
	for i, word := range words {
		if !strings.HasPrefix(strings.ToLower(word), "http") || !strings.Contains(word, "://") {
			return []string{text}
		}
		if i < len(words)-1 {
			words[i] = strings.TrimRight(word, ",;")
		}
	}
	return words
}

func (r Request) validate(addresses []string) error {
	switch {
	case len(addresses) == 0:
		return fault.New(fault.InvalidArgument, `Give url or urls, as in {"url": "https://example.org/page"}. To find pages, use search.`)
	case len(addresses) > MaxURLs:
		return fault.New(fault.InvalidArgument, "There are %d addresses; the limit is %d. Split them over several calls.", len(addresses), MaxURLs)
	case r.Mode == ModeLLM && r.Query == "":
		return fault.New(fault.InvalidArgument, "mode=llm needs a query: the question to answer from the page.")
	case r.Find != "" && find.IsBlank(r.Find):
		return fault.New(fault.InvalidArgument, "find has only invisible characters. Give the text as a reader would see it.")
	}
	return nil
}

func (r Request) extractMode() extract.Mode {
	if r.Mode == ModeLLM || r.Mode == ModeImage {
		return extract.Main
	}
	return extract.Mode(r.Mode)
}

func (r Request) source(u *url.URL) reader.Source {
	src := reader.Source{URL: u, From: guard.Direct, Mode: r.extractMode(), Selector: r.Selector, Render: reader.Render(r.Render), Fresh: r.Fresh}
	if r.Query == "" { // which ignores offset
		src.Offset = r.Offset
	}
	return src
}

// dropsLinks reports whether the answer leaves out the addresses of links and images.
func (r Request) dropsLinks() bool {
	if r.extractMode() == extract.Links {
		return false
	}
	return r.Links == LinksNone || r.Links == "" && (r.Query != "" || r.Find != "")
}

// wantsWindow is false when the request is for passages, an outline or the places of a text.
func (r Request) wantsWindow() bool { return r.Query == "" && r.Find == "" && !r.Outline }
