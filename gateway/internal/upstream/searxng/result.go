package searxng

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/base/untrusted"
)

// Result is a search result of any kind, with all of its text cleaned.
type Result struct {
	Title   string   `json:"title"`
	URL     string   `json:"url"`
	Snippet string   `json:"snippet"` // a paper's abstract
	Score   float64  `json:"score"`
	Engines []string `json:"engines"`
	// Category is the first category of the engine. Template is SearXNG's name
	// for the kind of result, such as "images.html".
	Category string `json:"category,omitempty"`
	Template string `json:"template,omitempty"`
	// Published is 2006-01-02, or RFC 3339 when the time of day is known.
	Published string `json:"published,omitempty"`
	Author    string `json:"author,omitempty"`
	Source    string `json:"source,omitempty"`
	Metadata  string `json:"metadata,omitempty"` // the engine's own prose, often with a relative date
	Thumbnail string `json:"thumbnail,omitempty"`

	ImageURL   string `json:"image_url,omitempty"`
	Resolution string `json:"resolution,omitempty"` // 1920x1080
	Format     string `json:"format,omitempty"`
	Size       string `json:"size,omitempty"`

	Length   string `json:"length,omitempty"` // 1:02:03
	Views    string `json:"views,omitempty"`
	EmbedURL string `json:"embed_url,omitempty"`
	AudioURL string `json:"audio_url,omitempty"`

	Authors   []string `json:"authors,omitempty"`
	Journal   string   `json:"journal,omitempty"`
	Publisher string   `json:"publisher,omitempty"`
	Volume    string   `json:"volume,omitempty"`
	Pages     string   `json:"pages,omitempty"`
	DOI       string   `json:"doi,omitempty"`
	PDFURL    string   `json:"pdf_url,omitempty"`
	Comments  string   `json:"comments,omitempty"`
	Tags      []string `json:"tags,omitempty"`

	Filename string `json:"filename,omitempty"`
	FileURL  string `json:"file_url,omitempty"`
	Magnet   string `json:"magnet,omitempty"`
	Seeders  string `json:"seeders,omitempty"`
	Leechers string `json:"leechers,omitempty"`

	Latitude  *float64 `json:"latitude,omitempty"`
	Longitude *float64 `json:"longitude,omitempty"`
	Address   string   `json:"address,omitempty"`

	Package    string `json:"package,omitempty"`
	Version    string `json:"version,omitempty"`
	License    string `json:"license,omitempty"`
	Popularity string `json:"popularity,omitempty"`
	Homepage   string `json:"homepage,omitempty"`
	Repository string `json:"repository,omitempty"`
	Code       string `json:"code,omitempty"` // numbered lines

	// Attributes are a place's details or a database's row.
	Attributes []Attribute `json:"attributes,omitempty"`
}

// Attribute is a labelled fact.
type Attribute struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

const (
	maxAuthors    = 20
	maxAttributes = 12
)

// set takes one field of SearXNG's result.
func (r *Result) set(key string, v gjson.Result) {
	if field := r.textField(key); field != nil {
		*field = cmp.Or(text(v, maxTitle), *field)
		return
	}
	if field := r.linkField(key); field != nil {
		*field = cmp.Or(link(v), *field)
		return
	}
	switch key {
	case "content":
		if snippet := text(v, maxAbstract); len(snippet) >= len(r.Snippet) {
			r.Snippet = snippet
		}
	case "publishedDate":
		r.Published = cmp.Or(date(v.Str), r.Published)
	case "date_of_publication":
		r.Published = cmp.Or(r.Published, date(v.Get("datetime").Str))
	case "length":
		r.Length = length(v)
	case "authors":
		if r.Authors = texts(v, maxAuthors+1, maxName); len(r.Authors) > maxAuthors {
			r.Authors[maxAuthors] = "et al."
		}
	case "tags":
		r.Tags = texts(v, maxSuggestions, maxName)
	case "latitude":
		r.Latitude = new(number(v))
	case "longitude":
		r.Longitude = new(number(v))
	case "address":
		r.Address = address(v)
	case "codelines":
		r.Code = code(v)
	case "data":
		r.Attributes = each(v, maxAttributes, parseAttribute)
	case "kvmap":
		v.ForEach(func(label, value gjson.Result) bool {
			if a := (Attribute{text(label, maxName), text(value, maxTitle)}); a.Value != "" {
				r.Attributes = append(r.Attributes, a)
			}
			return len(r.Attributes) < maxAttributes
		})
	}
}

func (r *Result) textField(key string) *string {
	switch key {
	case "title":
		return &r.Title
	case "category":
		return &r.Category
	case "template":
		return &r.Template
	case "author", "maintainer":
		return &r.Author
	case "source":
		return &r.Source
	case "metadata":
		return &r.Metadata
	case "resolution":
		return &r.Resolution
	case "img_format", "mimetype":
		return &r.Format
	case "filesize", "size":
		return &r.Size
	case "views":
		return &r.Views
	case "journal":
		return &r.Journal
	case "publisher":
		return &r.Publisher
	case "volume":
		return &r.Volume
	case "pages":
		return &r.Pages
	case "doi":
		return &r.DOI
	case "comments":
		return &r.Comments
	case "filename":
		return &r.Filename
	case "seed":
		return &r.Seeders
	case "leech":
		return &r.Leechers
	case "package_name":
		return &r.Package
	case "version":
		return &r.Version
	case "license_name":
		return &r.License
	case "popularity":
		return &r.Popularity
	}
	return nil
}

func (r *Result) linkField(key string) *string {
	switch key {
	case "thumbnail", "thumbnail_src":
		return &r.Thumbnail
	case "img_src":
		return &r.ImageURL
	case "iframe_src":
		return &r.EmbedURL
	case "audio_src":
		return &r.AudioURL
	case "pdf_url":
		return &r.PDFURL
	case "embedded", "torrentfile":
		return &r.FileURL
	case "magnetlink":
		return &r.Magnet
	case "homepage":
		return &r.Homepage
	case "repository", "source_code_url":
		return &r.Repository
	}
	return nil
}

var resolutionSigns = strings.NewReplacer("×", "x", " ", "")

// finish gives each field one spelling, whichever engine filled it.
func (r *Result) finish() {
	r.Template = cmp.Or(r.Template, "default.html")
	if r.Template != "paper.html" && r.Category != "science" {
		r.Snippet = untrusted.Clip(r.Snippet, maxSnippet)
	}
	if r.Template == "images.html" {
		r.URL = cmp.Or(r.URL, r.ImageURL)
		r.Resolution = resolutionSigns.Replace(r.Resolution)
		r.Format = strings.TrimPrefix(strings.ToLower(r.Format), "image/")
	} else {
		r.Thumbnail, r.ImageURL = cmp.Or(r.Thumbnail, r.ImageURL), ""
	}
	for _, count := range []*string{&r.Seeders, &r.Leechers} {
		if *count == "N/A" {
			*count = ""
		}
	}
	if r.Title == "" && len(r.Attributes) > 0 {
		r.Title = r.Attributes[0].Value
	}
	if r.Engines == nil {
		r.Engines = []string{}
	}
}
