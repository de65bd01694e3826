package search

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/upstream"
	"porthole/internal/upstream/searxng"
)

// Text is the answer for a model.
func (r *Response) Text() string {
	var w writer
	size := 0
	for i := range r.Searches {
		size += 256 + 448*len(r.Searches[i].Results)
	}
	w.Grow(size)
	for i := range r.Searches {
		s := &r.Searches[i]
		if len(r.Searches) > 1 {
			if i > 0 {
				w.line()
			}
			w.line("## ", s.Query)
		}
		w.search(s)
	}
	return strings.TrimSuffix(w.String(), "\n")
}

type writer struct {
	strings.Builder
	inFacts bool
}

func (w *writer) line(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
	w.WriteByte('\n')
}

// field writes a line if it has a value.
func (w *writer) field(label, value string) {
	if value != "" {
		w.line(label, value)
	}
}

// fact adds a value, if there is one, to a line of short ones.
func (w *writer) fact(label, value string) {
	if value == "" {
		return
	}
	if w.inFacts {
		w.WriteString(" | ")
	}
	w.inFacts = true
	w.WriteString(label)
	w.WriteString(value)
}

func (w *writer) endFacts() {
	if w.inFacts {
		w.line()
	}
	w.inFacts = false
}

func (w *writer) search(s *Search) {
	if s.Error != nil {
		w.line(job.ErrorLine(s.Error))
		return
	}
	if len(s.Results)+len(s.Answers)+len(s.Infoboxes)+len(s.Corrections)+len(s.Suggestions) > 0 {
		w.line(untrusted.Open)
		w.findings(s)
		w.line(untrusted.Close)
	}
	switch {
	case len(s.Results)+len(s.Answers) > 0:
	case len(s.Unresponsive) > 0:
		w.line("No results from the engines that answered. Try other words, or again in a minute.")
	default:
		w.line("No results. Try fewer or other words, or fewer filters.")
	}
	if len(s.Unresponsive) > 0 {
		w.line("Missing engines: ", searxng.Failures(s.Unresponsive), ".")
	}
	for _, note := range s.Notes {
		w.line(note)
	}
	if s.More > 0 {
		w.line(strconv.Itoa(s.More), " more with a higher max_results.")
	} else if s.NextPage > 2 {
		w.line("The next page is ", strconv.Itoa(s.NextPage), ".")
	}
}

func (w *writer) findings(s *Search) {
	start := w.Len()
	w.field("Did you mean: ", strings.Join(s.Corrections, "; "))
	for _, a := range s.Answers {
		w.fact("Answer: ", a.Text)
		w.fact("", a.URL)
		w.endFacts()
	}
	for _, box := range s.Infoboxes {
		w.fact("Infobox: ", box.Title)
		w.fact("", box.URL)
		w.endFacts()
		w.field("", box.Content)
		w.attributes(box.Attributes)
		for _, l := range box.Links {
			w.fact(l.Title+": ", l.URL)
		}
		w.endFacts()
	}
	for i := range s.Results {
		if w.Len() > start {
			w.line()
		}
		w.result(i+1, &s.Results[i], s.compact)
	}
	if len(s.Suggestions) > 0 {
		w.line("\nRelated searches: ", strings.Join(s.Suggestions, "; "))
	}
}

func (w *writer) attributes(list []upstream.Attribute) {
	for _, a := range list {
		w.fact(a.Label+": ", a.Value)
	}
}

func (w *writer) result(n int, r *Result, compact bool) {
	w.line(strconv.Itoa(n), ". ", r.Title)
	w.field("", r.URL)
	w.field("", r.Snippet)
	w.field("", r.Code)
	w.facts(r)
	if !compact {
		if r.Score > 0 {
			w.fact("score ", strconv.FormatFloat(r.Score, 'f', -1, 64))
		}
		w.fact("", strings.Join(r.Engines, ", "))
	}
	w.endFacts()
	w.links(r)
}

func (w *writer) facts(r *Result) {
	// The hour matters for news alone.
	if day := len(time.DateOnly); len(r.Published) > day && r.Category != "news" {
		w.fact("", r.Published[:day])
	} else {
		w.fact("", r.Published)
	}
	w.fact("by ", r.Author)
	w.fact("by ", strings.Join(r.Authors, ", "))
	if !strings.Contains(r.URL, r.Source) {
		w.fact("", r.Source)
	}
	w.fact("", r.Metadata)
	w.fact("", r.Resolution)
	w.fact("", r.Format)
	w.fact("", r.Size)
	w.fact("length ", r.Length)
	w.fact("views ", r.Views)
	w.fact("", cmp.Or(r.Journal, r.Publisher))
	w.fact("vol. ", r.Volume)
	w.fact("pp. ", r.Pages)
	w.fact("DOI ", r.DOI)
	w.fact("", r.Comments)
	if !strings.Contains(r.Title, r.Filename) {
		w.fact("file ", r.Filename)
	}
	w.fact("seeders ", r.Seeders)
	w.fact("leechers ", r.Leechers)
	w.fact("", r.Address)
	if r.Latitude != nil && r.Longitude != nil {
		w.fact("lat, lon ", strconv.FormatFloat(*r.Latitude, 'f', -1, 64)+", "+strconv.FormatFloat(*r.Longitude, 'f', -1, 64))
	}
	w.fact("package ", r.Package)
	w.fact("version ", r.Version)
	w.fact("license ", r.License)
	w.fact("popularity ", r.Popularity)
	w.fact("tags ", strings.Join(r.Tags, ", "))
	w.attributes(r.Attributes)
}

func (w *writer) links(r *Result) {
	link := func(label, address string) {
		if address != r.URL {
			w.field(label, address)
		}
	}
	link("Image: ", r.ImageURL)
	if r.Template == "images.html" && r.Thumbnail != r.ImageURL {
		link("Thumbnail: ", r.Thumbnail)
	}
	link("Embed: ", r.EmbedURL)
	link("Audio: ", r.AudioURL)
	link("PDF: ", r.PDFURL)
	link("File: ", r.FileURL)
	link("Magnet: ", r.Magnet)
	link("Homepage: ", r.Homepage)
	link("Repository: ", r.Repository)
}
