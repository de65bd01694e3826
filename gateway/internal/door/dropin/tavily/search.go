package tavily

import (
	"cmp"
	"context"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/door/dropin"
	"porthole/internal/job/fetch"
	"porthole/internal/job/search"
)

type searchRequest struct {
	extras
	Query          string   `json:"query" required:"true"`
	MaxResults     int      `json:"max_results" default:"5" min:"0" max:"20"`
	Depth          string   `json:"search_depth" enum:"basic,advanced,fast,ultra-fast"`
	Topic          string   `json:"topic" enum:"general,news"`
	TimeRange      string   `json:"time_range"`
	Days           int      `json:"days"`
	IncludeDomains []string `json:"include_domains"`
	ExcludeDomains []string `json:"exclude_domains"`
	Language       string   `json:"language"`
	SafeSearch     bool     `json:"safe_search"`
	RawContent     string   `json:"include_raw_content" enum:"markdown,text,false" synonyms:"true=markdown"`
	DescribeImages bool     `json:"include_image_descriptions"`
	FetchTimeout   float64  `json:"fetch_timeout" min:"0" max:"600"`
}

var searchContract = dropin.NewContract[searchRequest]("api_key", "auto_parameters", "cache_fallback", "include_domains_mode=filter|restrict")

type searchReply struct {
	Query   string         `json:"query"`
	Answer  *string        `json:"answer"`
	Images  []any          `json:"images"`
	Results []searchResult `json:"results"`
	trailer
}

type searchResult struct {
	Title      string  `json:"title"`
	URL        string  `json:"url"`
	Content    string  `json:"content"`
	Score      float64 `json:"score"`
	RawContent *string `json:"raw_content"`
	Published  string  `json:"published_date,omitempty"`
	Favicon    string  `json:"favicon,omitempty"`
}

// readingTime leaves room within the 15 s for which LibreChat waits.
const readingTime = 10 * time.Second

func (a api) search(ctx context.Context, options dropin.Options) (any, error) {
	began := time.Now()
	req, err := searchContract.Strict(options)
	if err != nil {
		return nil, err
	}
	query, err := req.translate()
	if err != nil {
		return nil, err
	}
	found, err := dropin.Search(ctx, a.tools, query)
	if err != nil {
		return nil, err
	}
	hits := found.Results[:min(len(found.Results), req.MaxResults)]
	reply := searchReply{Query: req.Query, Images: []any{}, Results: req.results(hits)}
	if err := a.addPages(ctx, req, dropin.Addresses(hits), reply.Results); err != nil {
		return nil, err
	}
	if req.IncludeImages {
		reply.Images, err = a.images(ctx, req, query)
		if err != nil {
			return nil, err
		}
	}
	reply.trailer = req.trailer(began)
	return reply, nil
}

func (r searchRequest) translate() (search.Request, error) {
	if r.Topic != "news" {
		r.Days = 0 // Tavily applies it to news alone, and many clients send it with every search
	}
	byDays, exact := map[int]string{0: "", 1: "day", 7: "week", 30: "month", 31: "month", 365: "year"}[r.Days]
	if !exact {
		return search.Request{}, fault.New(fault.InvalidArgument, "days must be 1, 7, 30 or 365 here; or use time_range.")
	}
	query := search.Request{
		Query: r.Query, MaxResults: r.MaxResults, TimeRange: cmp.Or(r.TimeRange, byDays), Language: r.Language,
		IncludeDomains: r.IncludeDomains, ExcludeDomains: r.ExcludeDomains,
	}
	if r.Topic == "news" {
		query.Categories = []string{"news"}
	}
	if r.SafeSearch {
		query.SafeSearch = "strict"
	}
	return query, nil
}

// results scales the scores so that the best is 1.
func (r searchRequest) results(hits []search.Result) []searchResult {
	best := 0.0
	for _, hit := range hits {
		best = max(best, hit.Score)
	}
	results := make([]searchResult, len(hits))
	for i, hit := range hits {
		results[i] = searchResult{Title: hit.Title, URL: hit.URL, Content: hit.Snippet, Score: hit.Score / cmp.Or(best, 1), Published: hit.Published, Favicon: r.favicon(hit.URL)}
	}
	return results
}

// addPages reads the results, if asked. One that cannot be read keeps its snippet and a null raw_content.
func (a api) addPages(ctx context.Context, req searchRequest, addresses []string, results []searchResult) error {
	timeout := cmp.Or(int(req.FetchTimeout*1000), int(readingTime.Milliseconds()))
	var reads []fetch.Request
	if req.RawContent != "" && req.RawContent != "false" {
		reads = append(reads, fetch.Request{TimeoutMS: timeout})
	}
	if req.Depth == "advanced" {
		reads = append(reads, fetch.Request{TimeoutMS: timeout, Query: req.Query, CharsEach: req.Chunks * chunkChars})
	}
	for _, read := range reads {
		pages, err := dropin.Read(ctx, a.tools, read, addresses)
		if err != nil {
			return err
		}
		for i, page := range pages {
			if read.Query != "" {
				results[i].Content = cmp.Or(page.Content, results[i].Content)
				continue
			}
			text := formatted(ctx, &page, req.RawContent)
			if page.Error == nil {
				results[i].RawContent = &text
			}
		}
	}
	return nil
}

func (a api) images(ctx context.Context, req searchRequest, query search.Request) ([]any, error) {
	query.Categories = []string{"images"}
	found, err := dropin.Search(ctx, a.tools, query)
	if err != nil {
		return nil, err
	}
	images := []any{}
	for _, hit := range found.Results {
		switch {
		case hit.ImageURL == "":
		case req.DescribeImages:
			images = append(images, map[string]string{"url": hit.ImageURL, "description": hit.Title})
		default:
			images = append(images, hit.ImageURL)
		}
	}
	return images, nil
}
