package tool

import (
	"strings"

	"porthole/internal/job/crawl"
	"porthole/internal/job/fetch"
	"porthole/internal/job/rerank"
	"porthole/internal/job/research"
	"porthole/internal/job/search"
)

// Jobs are the services behind the tools.
type Jobs struct {
	Search   *search.Service
	Fetch    *fetch.Service
	Research *research.Service
	Crawl    *crawl.Service
	Rerank   *rerank.Service
	// HasModel says that the operator named a language model.
	HasModel bool
}

// Box holds the six tools. Every model that connects pays for their
// descriptions and schemas, which together stay under 6,000 bytes.
type Box struct {
	Search   *Tool[search.Request, *search.Response]
	Fetch    *Tool[fetch.Request, *fetch.Response]
	Research *Tool[research.Request, *research.Response]
	Crawl    *Tool[crawl.Request, *crawl.Response]
	Suggest  *Tool[search.SuggestRequest, *search.SuggestResponse]
	Engines  *Tool[search.EnginesRequest, *search.EnginesResponse]
	// Rerank passes the same gate, but is for programs: it is not among All, and only REST serves it.
	Rerank *Tool[rerank.Request, *rerank.Response]
}

// NewBox puts the jobs behind the gate.
func NewBox(gate *Gate, jobs Jobs) *Box {
	box := &Box{
		Search: newTool(gate, Spec{
			Name: "search", Title: "Search", Subject: "query", Example: `{"query": "go context cancellation", "max_results": 5}`,
			Description: "Search the web for ranked links with snippets. Use it to find pages, news, papers, images, videos or packages; then fetch a result to read it.",
			Icon:        "M3 10a7 7 0 1 0 14 0 7 7 0 1 0-14 0m12 5 6 6",
		}, jobs.Search.Search),
		Fetch: newTool(gate, Spec{
			Name: "fetch", Title: "Fetch", Subject: "urls", Example: `{"url": "https://go.dev/doc/effective_go", "query": "when to use defer"}`,
			Description: "Read a web page, PDF, Office file, feed or image as Markdown. Give url or urls. To spend few tokens on a long one, add query or find, or get its outline and then a section.",
			Icon:        "M6 2h8l5 5v15H6zm3 10h7m-7 4h7",
		}, jobs.Fetch.Run),
		Research: newTool(gate, Spec{
			Name: "research", Title: "Research", Subject: "query", Example: `{"query": "how deep is Lake Baikal"}`,
			Description: "Answer a question in one call. Searches, reads the best pages and returns their relevant passages, verbatim, by source. Prefer it to search then fetch.",
			Icon:        "M4 4h16v12H9l-5 5zm4 4h8m-8 4h5",
		}, jobs.Research.Run),
		Crawl: newTool(gate, Spec{
			Name: "crawl", Title: "Crawl", Subject: "url", Writes: true, Resumes: true, Example: `{"url": "https://go.dev/doc/", "query": "modules"}`,
			Description: "List a site's pages, or save them as Markdown files. Add query to find the right page of a large manual or blog, then fetch it.",
			Icon:        "M9 3h6v5H9zM3 16h6v5H3zm12 0h6v5h-6zM12 8v4m-6 4v-4h12v4",
		}, jobs.Crawl.Run),
		Suggest: newTool(gate, Spec{
			Name: "suggest", Title: "Suggest", Subject: "query", Example: `{"query": "how to inst"}`,
			Description: "Complete a partial search query. Use it when unsure of a term or its spelling.",
			Icon:        "M3 6h18M3 12h12M3 18h7",
		}, jobs.Search.Suggest),
		Engines: newTool(gate, Spec{
			Name: "engines", Title: "Engines", Subject: "category", Example: `{"category": "science"}`,
			Description: "List search categories and engines, and how each has fared lately. Use it to pick engines, or when searches fail.",
			Icon:        "M5 21V11m7 10V3m7 18v-7",
		}, jobs.Search.Engines),
		Rerank: newTool(gate, Spec{
			Name: "rerank", Title: "Rerank", Example: `{"query": "how deep is the lake", "documents": ["The lake freezes in May.", "The lake is 90 m deep."], "top_n": 1}`,
			Description: "Order your own texts by how well they answer a query, as Jina's and Cohere's rerank APIs do. /v2/rerank is the same.",
		}, jobs.Rerank.Run),
	}
	if !jobs.HasModel {
		box.Fetch.spec.Args.Withhold("mode", fetch.ModeLLM)
	}
	return box
}

// All lists the tools.
func (b *Box) All() []Any { return []Any{b.Search, b.Fetch, b.Research, b.Crawl, b.Suggest, b.Engines} }

// Specs describes the tools without running anything.
func Specs() []*Spec {
	var specs []*Spec
	for _, t := range NewBox(nil, Jobs{}).All() {
		specs = append(specs, t.Describe())
	}
	return specs
}

// Summary is the description's first sentence.
func (s *Spec) Summary() string {
	first, _, _ := strings.Cut(s.Description, ". ")
	return first
}
