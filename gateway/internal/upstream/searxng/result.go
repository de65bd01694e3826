package searxng

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/base/untrusted"
	"porthole/internal/upstream"
)

// Attribute is what parseAttribute reads.
type Attribute upstream.Attribute

func attributes(list gjson.Result) []upstream.Attribute {
	return each(list, maxAttributes, func(v gjson.Result) (upstream.Attribute, bool) {
		a, ok := parseAttribute(v)
		return upstream.Attribute(a), ok
	})
}

const (
	maxAuthors    = 20
	maxAttributes = 12
)

// setField takes one field of SearXNG's result.
func setField(r *upstream.Result, key string, v gjson.Result) {
	if field := textField(r, key); field != nil {
		*field = cmp.Or(text(v, maxTitle), *field)
		return
	}
	if field := linkField(r, key); field != nil {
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
		r.Authors = texts(v, maxAuthors+1, maxName)
		if len(r.Authors) > maxAuthors {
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
		r.Attributes = attributes(v)
	case "kvmap":
		v.ForEach(func(label, value gjson.Result) bool {
			if a := (upstream.Attribute{Label: text(label, maxName), Value: text(value, maxTitle)}); a.Value != "" {
				r.Attributes = append(r.Attributes, a)
			}
			return len(r.Attributes) < maxAttributes
		})
	}
}

func textField(r *upstream.Result, key string) *string {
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

func linkField(r *upstream.Result, key string) *string {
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

// normalise gives each field one spelling, whichever engine filled it.
func normalise(r *upstream.Result) {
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
