package searxng

import (
	"cmp"
	"slices"
	"strings"

	"porthole/internal/upstream"

	"github.com/tidwall/gjson"
)

// Answer is a direct answer: a definition, a conversion, a translation, the weather.
type Answer struct {
	Text   string `json:"answer"`
	URL    string `json:"url,omitempty"`
	Engine string `json:"engine,omitempty"`
}

// Infobox is an encyclopaedia's summary of what the query names.
type Infobox struct {
	Title      string               `json:"title"`
	URL        string               `json:"url,omitempty"`
	Content    string               `json:"content,omitempty"`
	ImageURL   string               `json:"image_url,omitempty"`
	Attributes []upstream.Attribute `json:"attributes,omitempty"`
	Links      []Link               `json:"links,omitempty"`
}

// Link is a titled address.
type Link struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

const (
	maxTranslations  = 3
	maxForecasts     = 4
	maxForecastsRead = 1000
	maxLinks         = 4
)

func parseAnswer(v gjson.Result) (Answer, bool) {
	a := Answer{Text: text(v, maxSnippet)} // searx sends bare strings
	if v.IsObject() {
		a = Answer{URL: link(v.Get("url")), Engine: text(v.Get("engine"), maxName)}
		a.Text = line(cmp.Or(text(v.Get("answer"), maxAbstract), translations(v), weather(v)), maxAbstract)
	}
	return a, a.Text != ""
}

func translations(v gjson.Result) string {
	return strings.Join(each(v.Get("translations"), maxTranslations, func(t gjson.Result) (string, bool) {
		word := text(t.Get("text"), maxSnippet)
		return word + aside(
			text(t.Get("transliteration"), maxTitle),
			text(t.Get("definitions.0"), maxTitle),
			labelled("also ", text(t.Get("synonyms"), maxTitle), ""),
			labelled("example: ", text(t.Get("examples.0"), maxTitle), ""),
		), word != ""
	}), "; ")
}

func weather(v gjson.Result) string {
	now := v.Get("current")
	if !now.IsObject() {
		return ""
	}
	conditions := func(w gjson.Result) string {
		return joined(", ", measure(w.Get("temperature")), text(w.Get("condition"), maxName))
	}
	current := labelled("", text(now.Get("location.name"), maxName), ": ") + cmp.Or(conditions(now), text(now.Get("summary"), maxTitle)) + aside(
		labelled("feels like ", measure(now.Get("feels_like")), ""),
		labelled("humidity ", text(now.Get("humidity.val"), maxName), "%"),
		labelled("wind ", measure(now.Get("wind_speed")), ""),
	)
	report := []string{current}
	// Forecasts may be hourly for a week: a few, spread over all of them, say more than the first few.
	forecasts := items(v.Get("forecasts"), maxForecastsRead)
	for group := range slices.Chunk(forecasts, max((len(forecasts)+maxForecasts-1)/maxForecasts, 1)) {
		when := strings.Replace(strings.TrimSuffix(text(group[0].Get("datetime.datetime"), maxName), ":00"), "T", " ", 1)
		report = append(report, joined(": ", when, conditions(group[0])))
	}
	return joined("; ", report...)
}

func measure(v gjson.Result) string {
	return joined(" ", text(v.Get("val"), maxName), text(v.Get("unit"), maxName))
}

func labelled(before, value, after string) string {
	if value == "" {
		return ""
	}
	return before + value + after
}

func aside(parts ...string) string { return labelled(" (", joined("; ", parts...), ")") }

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func parseInfobox(v gjson.Result) (Infobox, bool) {
	box := Infobox{
		Title:      cmp.Or(text(v.Get("infobox"), maxTitle), text(v.Get("title"), maxTitle)),
		URL:        cmp.Or(link(v.Get("id")), link(v.Get("url"))),
		Content:    text(v.Get("content"), maxSnippet),
		ImageURL:   link(v.Get("img_src")),
		Attributes: attributes(v.Get("attributes")),
	}
	box.Links = each(v.Get("urls"), maxLinks, func(u gjson.Result) (Link, bool) {
		l := Link{text(u.Get("title"), maxName), link(u.Get("url"))}
		return l, l.URL != "" && l.URL != box.URL
	})
	return box, box.Title != ""
}
