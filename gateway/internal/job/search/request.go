package search

import (
	"cmp"
	"fmt"
	"slices"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/upstream/searxng"
)

// Request is the arguments of search. A zero field means the default.
type Request struct {
	Query          string   `json:"query" alias:"q,search_query,search_term,keywords,text" max:"1000"`
	Queries        []string `json:"queries" alias:"search_queries" max:"5" help:"Several at once"`
	Categories     []string `json:"categories" alias:"category,topic,type,search_type" split:"true" max:"20" help:"general (default), news, images, videos, music, science, it, files, map"`
	Engines        []string `json:"engines" alias:"engine" split:"true" max:"50" help:"Names from the engines tool"`
	Language       string   `json:"language" alias:"lang,locale,hl,search_lang" help:"Such as en or pt-BR"`
	TimeRange      string   `json:"time_range" alias:"freshness,recency,timelimit,date_range" enum:"day,week,month,year" synonyms:"d=day,pd=day,24h=day,1d=day,today=day,past day=day,last day=day,w=week,pw=week,7d=week,1w=week,past week=week,last week=week,m=month,pm=month,30d=month,1m=month,past month=month,last month=month,y=year,py=year,1y=year,past year=year,last year=year,all=,any=,none=,anytime=,all time="`
	Page           int      `json:"page" alias:"pageno,page_number" min:"1" max:"50"`
	SafeSearch     string   `json:"safesearch" alias:"safe" enum:"off,moderate,strict" synonyms:"0=off,none=off,false=off,1=moderate,medium=moderate,true=moderate,on=moderate,2=strict,high=strict"`
	MaxResults     int      `json:"max_results" alias:"num_results,count,limit,num,n,top_k,k" min:"1" max:"50" help:"10 unless set"`
	MinScore       float64  `json:"min_score" min:"0" help:"One engine's nth result scores 1/n; agreement scores more"`
	IncludeDomains []string `json:"include_domains" alias:"domains,domain,site,sites,allowed_domains" split:"true" max:"300"`
	ExcludeDomains []string `json:"exclude_domains" alias:"blocked_domains,excluded_domains" split:"true" max:"300"`
	Detail         string   `json:"detail" alias:"result_detail" enum:"full,compact" synonyms:"brief=compact,short=compact,minimal=compact,detailed=full"`
	Fresh          bool     `json:"fresh" alias:"no_cache" help:"Skip the cache"`
	// OnePage is for a caller that pages as SearXNG does. It gets one page, and
	// no note when the operator's ceiling cuts that short.
	OnePage bool `json:"-"`
}

// These repeat the tags' limits for callers that build a Request in Go.
const (
	maxQueries     = 5
	maxQueryLength = 1000
	defaultResults = 10
)

var safeSearchLevels = map[string]string{"": "", "off": "0", "moderate": "1", "strict": "2"}

// plan is a request checked and completed with the operator's defaults.
type plan struct {
	Request
	queries  []string
	upstream searxng.Query // lacks the text
	notes    []string
}

func (s *Service) plan(req Request) (p *plan, err error) {
	p = &plan{Request: req}
	for _, text := range append([]string{req.Query}, req.Queries...) {
		text, err = cleanQuery(text)
		if err != nil {
			return nil, err
		}
		if text != "" && !slices.Contains(p.queries, text) {
			p.queries = append(p.queries, text)
		}
	}
	switch n := len(p.queries); {
	case n == 0:
		return nil, fault.New(fault.InvalidArgument, `Give the words to search for in query, as in {"query": "tide pools"}.`)
	case n > maxQueries:
		return nil, fault.New(fault.InvalidArgument, "A call takes up to %d queries, not %d. Send the rest in another.", maxQueries, n)
	}

	p.Page = max(req.Page, 1)
	p.MaxResults = min(cmp.Or(max(req.MaxResults, 0), defaultResults), s.cfg.MaxResults)
	if req.MaxResults > p.MaxResults && !req.OnePage {
		p.notes = append(p.notes, fmt.Sprintf("max_results was lowered to %d, this server's limit.", p.MaxResults))
	}
	p.IncludeDomains, err = p.domains("include_domains", req.IncludeDomains)
	if err != nil {
		return nil, err
	}
	p.ExcludeDomains, err = p.domains("exclude_domains", req.ExcludeDomains)
	if err != nil {
		return nil, err
	}
	p.Language, err = searxng.Language(cmp.Or(req.Language, s.cfg.Language))
	if err != nil {
		return nil, err
	}
	p.SafeSearch = cmp.Or(req.SafeSearch, s.cfg.SafeSearch)
	level, ok := safeSearchLevels[p.SafeSearch]
	if !ok {
		return nil, fault.New(fault.InvalidArgument, "safesearch must be off, moderate or strict.")
	}
	if len(req.Categories)+len(req.Engines) == 0 {
		p.Categories, p.Engines = s.cfg.Categories, s.cfg.Engines
	}
	p.upstream = searxng.Query{
		Categories: p.Categories, Engines: p.Engines, NoReserve: len(req.Engines) > 0,
		Language: p.Language, TimeRange: req.TimeRange, SafeSearch: level, Page: p.Page,
	}
	return p, nil
}

func cleanQuery(text string) (string, error) {
	text = untrusted.Line(text)
	if untrusted.Clip(text, maxQueryLength) != text {
		return "", fault.New(fault.InvalidArgument, "A query may have up to %d characters. Search for its key words.", maxQueryLength)
	}
	return text, nil
}
