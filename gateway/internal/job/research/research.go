// Package research is the job that answers a question in one call: it searches,
// reads the best sources and returns their best passages.
package research

import (
	"context"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/text/passage"
)

// Config holds the fusion's constant and the job's patience.
type Config struct {
	FusionK int           `env:"PORTHOLE_RESEARCH_RRF_K" default:"60" min:"0" help:"The k of reciprocal rank fusion: a result scores 1/(k + rank) in each list that has it."`
	Grace   time.Duration `env:"PORTHOLE_RESEARCH_GRACE" default:"750ms" min:"1ms" help:"How much longer than the others a source may take before research answers without it."`
	Timeout time.Duration `env:"PORTHOLE_RESEARCH_READ_TIMEOUT" default:"20s" min:"10ms" help:"How long research spends reading, when every source is slow."`
}

// Request is the arguments of research.
type Request struct {
	Query          string   `json:"query" required:"true" max:"1000" alias:"q,question,search_query,topic,input" help:"The question"`
	Queries        []string `json:"queries" max:"5" alias:"search_queries" help:"Other wordings or sub-questions to search too"`
	MaxSources     int      `json:"max_sources" default:"5" min:"1" max:"20" alias:"max_results,num_results,sources,max_pages,limit"`
	MaxChars       int      `json:"max_chars" default:"8000" min:"1" max:"200000" alias:"max_length,max_characters"`
	Categories     []string `json:"categories" split:"true" max:"20" alias:"category" help:"As in search"`
	Language       string   `json:"language" alias:"lang,locale"`
	TimeRange      string   `json:"time_range" alias:"freshness,recency" enum:"day,week,month,year" synonyms:"d=day,pd=day,24h=day,1d=day,today=day,past day=day,last day=day,w=week,pw=week,7d=week,1w=week,past week=week,last week=week,m=month,pm=month,30d=month,1m=month,past month=month,last month=month,y=year,py=year,1y=year,past year=year,last year=year,all=,any=,none=,anytime=,all time="`
	IncludeDomains []string `json:"include_domains" split:"true" max:"300" alias:"domains,domain,site,sites,allowed_domains"`
	ExcludeDomains []string `json:"exclude_domains" split:"true" max:"300" alias:"blocked_domains,excluded_domains"`
	Fresh          bool     `json:"fresh" alias:"no_cache" help:"Skip the cache"`
}

// queries lists the different queries, the question first.
func (r Request) queries() []string {
	var queries []string
	for _, q := range append([]string{r.Query}, r.Queries...) {
		q = untrusted.Line(q)
		if q != "" && !slices.ContainsFunc(queries, func(seen string) bool { return strings.EqualFold(seen, q) }) {
			queries = append(queries, q)
		}
	}
	return queries
}

// Reader is what the job needs of reader.Reader.
type Reader interface {
	Read(ctx context.Context, src reader.Source) (reader.Reading, error)
	Mark(ctx context.Context, src reader.Source, v reader.Version, offsets []int)
}

// Service runs the job.
type Service struct {
	cfg    Config
	search *search.Service
	reader Reader
	ranker passage.Ranker
	hosted []search.Fallback
}

// New makes the service. Each hosted provider adds its own list to the fusion,
// so the search service should have no fallback, which would ask them twice.
func New(cfg Config, s *search.Service, r Reader, ranker passage.Ranker, hosted ...search.Fallback) *Service {
	return &Service{cfg: cfg, search: s, reader: r, ranker: ranker, hosted: hosted}
}

// Run answers a request that has its defaults. A source that fails is reported
// in its place; the error is for a bad request, or for no search having worked.
func (s *Service) Run(ctx context.Context, req Request) (*Response, error) {
	queries := req.queries()
	if len(queries) == 0 {
		return nil, fault.New(fault.InvalidArgument, `Give the question in query, as in {"query": "how deep is Lake Baikal"}.`)
	}
	resp := &Response{Query: queries[0], Sources: []Source{}}
	s.ranker.Prepare(ctx)
	job.ReportProgress(ctx, 0, 0, "searching")
	lists, err := s.searchAll(ctx, req, queries, resp)
	if err != nil {
		return nil, err
	}
	questions := withoutOperators(queries)
	ranked, err := s.byPromise(ctx, fuse(lists, s.cfg.FusionK), questions, req.MaxSources)
	if err != nil {
		return nil, err
	}
	if len(lists) > 1 {
		ranked = promoteTops(ranked, req.MaxSources)
	}
	ranked = spread(ranked, req.MaxSources)
	ctx, releasePages := context.WithCancel(ctx)
	defer releasePages()
	leads := s.readBest(ctx, ranked, req, questions)
	if err := context.Cause(ctx); fault.Is(err, fault.Cancelled) {
		return nil, err
	}

	if err := s.cite(ctx, leads, questions, req.MaxChars, resp); err != nil {
		return nil, err
	}
	return resp, nil
}

// withoutOperators drops what a query says to the engines rather than asks of a page.
func withoutOperators(queries []string) []string {
	questions := make([]string, len(queries))
	for i, q := range queries {
		questions[i] = strings.Join(slices.DeleteFunc(strings.Fields(q), func(word string) bool {
			name, _, isOperator := strings.Cut(strings.TrimPrefix(word, "-"), ":")
			return isOperator && slices.Contains([]string{"site", "filetype", "inurl", "before", "after"}, name) || word == "OR"
		}), " ")
	}
	return questions
}
