package searx

import (
	"cmp"
	"time"

	"porthole/internal/job/search"
	"porthole/internal/upstream"
	"porthole/internal/upstream/searxng"
)

// reply has SearXNG's seven keys, each always present.
type reply struct {
	Query        string          `json:"query"`
	Results      []result        `json:"results"`
	Answers      []search.Answer `json:"answers"`
	Corrections  []string        `json:"corrections"`
	Infoboxes    []infobox       `json:"infoboxes"`
	Suggestions  []string        `json:"suggestions"`
	Unresponsive [][2]string     `json:"unresponsive_engines"`
}

// result adds SearXNG's names for the fields that we call otherwise.
type result struct {
	search.Result
	Content       string  `json:"content"`
	Engine        string  `json:"engine"`
	PublishedDate *string `json:"publishedDate"`
	ImageSource   string  `json:"img_src,omitempty"`
	ThumbSource   string  `json:"thumbnail_src,omitempty"`
	ImageFormat   string  `json:"img_format,omitempty"`
	FileSize      string  `json:"filesize,omitempty"`
	FrameSource   string  `json:"iframe_src,omitempty"`
	AudioSource   string  `json:"audio_src,omitempty"`
	MagnetLink    string  `json:"magnetlink,omitempty"`
	PackageName   string  `json:"package_name,omitempty"`
}

type infobox struct {
	Title      string               `json:"infobox"`
	ID         string               `json:"id"`
	Content    string               `json:"content"`
	Image      string               `json:"img_src"`
	Links      []searxng.Link       `json:"urls"`
	Attributes []upstream.Attribute `json:"attributes"`
}

func newReply(found *search.Search) reply {
	out := reply{
		Query: found.Query, Results: []result{}, Infoboxes: []infobox{}, Unresponsive: [][2]string{},
		Answers: orEmpty(found.Answers), Corrections: orEmpty(found.Corrections), Suggestions: orEmpty(found.Suggestions),
	}
	for _, r := range found.Results {
		out.Results = append(out.Results, result{
			Result: r, Content: r.Snippet, Engine: cmp.Or(r.Engines...), PublishedDate: published(r.Published),
			ImageSource: r.ImageURL, ThumbSource: r.Thumbnail, ImageFormat: r.Format, FileSize: r.Size,
			FrameSource: r.EmbedURL, AudioSource: r.AudioURL, MagnetLink: r.Magnet, PackageName: r.Package,
		})
	}
	for _, box := range found.Infoboxes {
		out.Infoboxes = append(out.Infoboxes, infobox{box.Title, box.URL, box.Content, box.ImageURL, orEmpty(box.Links), orEmpty(box.Attributes)})
	}
	for _, f := range found.Unresponsive {
		out.Unresponsive = append(out.Unresponsive, [2]string{f.Engine, f.Reason})
	}
	return out
}

func published(date string) *string {
	switch len(date) {
	case 0:
		return nil
	case len(time.DateOnly):
		date += "T00:00:00"
	}
	return &date
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
