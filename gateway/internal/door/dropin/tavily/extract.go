package tavily

import (
	"context"
	"time"

	"porthole/internal/door/dropin"
	"porthole/internal/job/fetch"
)

type extractRequest struct {
	extras
	URLs    []string `json:"urls" required:"true" max:"20"`
	Format  string   `json:"format" enum:"markdown,text"`
	Query   string   `json:"query"`
	Timeout float64  `json:"timeout" min:"0" max:"600"`
}

// Every page gets our best effort, the browser included, so the depth changes nothing.
var extractContract = dropin.NewContract[extractRequest]("api_key", "extract_depth")

type extractReply struct {
	Results []extracted `json:"results"`
	Failed  []failed    `json:"failed_results"`
	trailer
}

type extracted struct {
	URL        string   `json:"url"`
	Title      string   `json:"title"`
	RawContent string   `json:"raw_content"`
	Images     []string `json:"images"`
	Favicon    string   `json:"favicon,omitempty"`
}

type failed struct {
	URL   string `json:"url"`
	Error string `json:"error"`
}

func (a api) extract(ctx context.Context, options dropin.Options) (any, error) {
	began := time.Now()
	req, err := extractContract.Strict(options)
	if err != nil {
		return nil, err
	}
	// The client hangs up at its own timeout, so ours ends a little sooner.
	read := fetch.Request{Query: req.Query, TimeoutMS: int(req.Timeout * 950)}
	if req.Query != "" {
		read.CharsEach = req.Chunks * chunkChars
	}
	if req.IncludeImages { // they are listed from the text
		read.Links = fetch.LinksInline
	}
	pages, err := dropin.Read(ctx, a.tools, read, req.URLs)
	if err != nil {
		return nil, err
	}
	reply := extractReply{Results: []extracted{}, Failed: []failed{}}
	for i, page := range pages {
		asked := req.URLs[i] // clients match on it
		result := extracted{URL: asked, Title: page.Title, RawContent: formatted(ctx, &page, req.Format), Images: []string{}, Favicon: req.favicon(page.FinalURL)}
		if req.IncludeImages {
			_, result.Images = dropin.Targets(ctx, &page)
		}
		if page.Error != nil {
			reply.Failed = append(reply.Failed, failed{asked, page.Error.Error()})
			continue
		}
		reply.Results = append(reply.Results, result)
	}
	reply.trailer = req.trailer(began)
	return reply, nil
}
