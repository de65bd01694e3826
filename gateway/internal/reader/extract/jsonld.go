package extract

import (
	"html"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// linkedData is what a page's JSON-LD says of its subject.
type linkedData struct {
	types                         []string
	headline, author, date, brand string
	// description is that of the product or service that the page is about.
	description string
	// things are the objects that may carry the page's text.
	things []gjson.Result
	// names are those of the objects that others refer to by @id.
	names    map[string]string
	authorID string
}

const (
	maxThings  = 200
	maxNesting = 4
)

// read takes in a script's JSON, which need not be valid.
func (d *linkedData) read(value gjson.Result, depth int) {
	if depth > maxNesting || len(d.things) >= maxThings {
		return
	}
	if value.IsArray() {
		value.ForEach(func(_, item gjson.Result) bool {
			d.read(item, depth+1)
			return len(d.things) < maxThings
		})
		return
	}
	if !value.IsObject() {
		return
	}
	d.things = append(d.things, value)
	var kind, id, name string
	var author, headline, date, publisher, description gjson.Result
	value.ForEach(func(key, field gjson.Result) bool {
		switch key.Str {
		case "@graph", "mainEntity":
			d.read(field, depth+1)
		case "@type":
			kind = first(field).Str
		case "@id":
			id = field.Str
		case "name":
			name = field.Str
		case "headline":
			headline = field
		case "description":
			description = field
		case "author":
			author = field
		case "datePublished":
			date = field
		case "publisher":
			publisher = field
		}
		return true
	})
	d.types = append(d.types, kind)
	if id != "" && name != "" {
		if d.names == nil {
			d.names = map[string]string{}
		}
		d.names[id] = name
	}
	if kind == "Review" || kind == "Comment" || kind == "VideoObject" || kind == "ImageObject" {
		return
	}
	if kind == "Product" || kind == "ProductGroup" || kind == "Service" {
		fill(&d.description, description.Str)
	}
	if kind == "WebSite" {
		fill(&d.brand, name)
	}
	fill(&d.brand, publisher.Get("name").Str)
	fill(&d.headline, html.UnescapeString(headline.Str))
	fill(&d.date, date.Str)
	fill(&d.author, namesOf(author))
	fill(&d.authorID, first(author).Get(`\@id`).Str)
}

func (d *linkedData) authorName() string {
	if d.author == "" {
		return d.names[d.authorID]
	}
	return d.author
}

func first(value gjson.Result) gjson.Result {
	if value.IsArray() {
		return value.Get("0")
	}
	return value
}

// items yields a list's values, or a single value, without holding them all.
func items(value gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if value.IsArray() {
			value.ForEach(func(_, item gjson.Result) bool { return yield(item) })
		} else if value.Exists() {
			yield(value)
		}
	}
}

func namesOf(people gjson.Result) string {
	var names []string
	for person := range items(people) {
		if person.IsObject() {
			person = person.Get("name")
		}
		if person.Str != "" && len(names) < maxAuthors {
			names = append(names, person.Str)
		}
	}
	return html.UnescapeString(strings.Join(names, ", "))
}

// body returns, as HTML, the text that the JSON-LD carries.
func (d *linkedData) body() string {
	var out strings.Builder
	for _, thing := range d.things {
		text := thing.Get("articleBody").Str
		fill(&text, thing.Get("text").Str)
		if kind := first(thing.Get(`\@type`)).Str; kind == "Question" {
			appendAs(&out, "h2", thing.Get("name").Str)
		} else if kind == "Product" || kind == "Recipe" || kind == "JobPosting" || kind == "Event" || kind == "HowTo" {
			fill(&text, thing.Get("description").Str)
		}
		appendAs(&out, "p", text)
		for _, key := range []string{"recipeIngredient", "recipeInstructions", "step"} {
			out.WriteString("<ul>")
			for item := range items(thing.Get(key)) {
				appendAs(&out, "li", textOf(item))
			}
			out.WriteString("</ul>")
		}
		for _, key := range []string{"acceptedAnswer", "suggestedAnswer", "comment"} {
			for post := range items(thing.Get(key)) {
				appendAs(&out, "p", namesOf(post.Get("author")))
				appendAs(&out, "p", textOf(post))
			}
		}
	}
	return out.String()
}

func textOf(item gjson.Result) string {
	if item.IsObject() {
		return item.Get("text").Str
	}
	return item.Str
}

// appendAs adds a field, which sites write as plain text or as HTML.
func appendAs(out *strings.Builder, tag, text string) {
	if strings.Contains(text, "&lt;/") {
		text = html.UnescapeString(text)
	}
	if strings.Contains(text, "</") || strings.Contains(text, "<br") {
		out.WriteString("<div>" + text + "</div>")
		return
	}
	for line := range strings.Lines(text) {
		out.WriteString("<" + tag + ">" + strings.ReplaceAll(line, "<", "&lt;") + "</" + tag + ">")
	}
}
