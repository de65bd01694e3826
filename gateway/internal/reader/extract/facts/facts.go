// Package facts reads what a page declares, in schema.org's terms, of the product,
// recipe, event or job that it is about, and gives the part that its text lacks.
package facts

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"porthole/internal/base/spell"
	"porthole/internal/base/untrusted"
)

// Fact is one line about the page's subject.
type Fact struct {
	Label, Value string
	// isIn reports whether a page's text says it already.
	isIn func(shown) bool
}

// shown is a page's text.
type shown struct {
	text    string
	letters func() string
}

// hasWords allows for another order, and for words between.
func (s shown) hasWords(phrase string) bool {
	return !slices.ContainsFunc(strings.Fields(phrase), func(word string) bool { return !strings.Contains(s.letters(), spell.Fold(word)) })
}

// No reader sees declared text, so it is kept short: in characters, and in facts.
const maxValue, maxFacts = 120, 60

// Missing lists the facts about a page's subject that its text does not have.
// Things are its schema.org objects.
func Missing(things []gjson.Result, title, text string) (missing []Fact) {
	page := shown{text, sync.OnceValue(func() string { return spell.Fold(text) })}
	source := map[string]int{} // the first object with a label decides it
	for i, subject := range subjects(things, title) {
		for _, f := range of(subject) {
			if first, seen := source[f.Label]; f.Value == "" || seen && first != i || len(missing) == maxFacts {
				continue
			}
			source[f.Label] = i
			if !f.isIn(page) {
				missing = append(missing, f)
			}
		}
	}
	return missing
}

// IsSubject reports whether a page can be about a thing of that schema.org type.
func IsSubject(kind string) bool {
	switch kind = lastName(kind); kind {
	case "Product", "ProductGroup", "IndividualProduct", "Book", "Vehicle", "Car", "Recipe", "JobPosting":
		return true
	}
	return strings.HasSuffix(kind, "Event") || kind == "Festival"
}

// maxSubjects bounds the objects that describe one subject, as a shop's plug-ins each write their own.
const maxSubjects = 3

// subjects are the things that the title names, or else the only thing that the page declares.
// A page that lists several is about none of them.
func subjects(things []gjson.Result, title string) []gjson.Result {
	var all, named []gjson.Result
	names := map[string]bool{}
	title = spell.Fold(title)
	for _, thing := range things {
		if !slices.ContainsFunc(list(thing.Get(`\@type`)), func(kind gjson.Result) bool { return IsSubject(kind.Str) }) {
			continue
		}
		written := cmp.Or(words(thing.Get("name")), words(thing.Get("title")))
		name := spell.Fold(written)
		if name != "" && !sharesWord(written, title) { // such as a newspaper's subscription
			continue
		}
		all, names[name] = append(all, thing), true
		if name != "" && name == title {
			named = append(named, thing)
		}
	}
	delete(names, "")
	if len(names) > 1 {
		all = named
	}
	return all[:min(len(all), maxSubjects)]
}

func sharesWord(name, foldedTitle string) bool {
	return slices.ContainsFunc(strings.Fields(name), func(word string) bool {
		word = spell.Fold(word)
		return len(word) >= minTelling && strings.Contains(foldedTitle, word)
	}) || strings.Contains(foldedTitle, spell.Fold(name))
}

func of(subject gjson.Result) []Fact {
	offers := offersOf(subject)
	return slices.Concat([]Fact{price(offers), availability(offers), rating(subject.Get("aggregateRating"))}, details(subject), ingredients(subject), specifications(subject))
}

// maxList bounds the entries of a list that are read.
const maxList = 500

// list takes a single value for a list of one.
func list(value gjson.Result) (entries []gjson.Result) {
	if !value.IsArray() {
		if value.Exists() {
			entries = append(entries, value)
		}
		return entries
	}
	value.ForEach(func(_, entry gjson.Result) bool {
		entries = append(entries, entry)
		return len(entries) < maxList
	})
	return entries
}

// words is a value as one short line: a text, a number, a quantity with its unit, or a thing's name.
func words(value gjson.Result) string {
	if value.IsArray() {
		value = value.Get("0")
	}
	if value.IsObject() {
		return cmp.Or(plain(value.Get("name")), quantity(value))
	}
	return plain(value)
}

// plain is a text or a number as one short line, and "" for anything else. Shops often escape a text twice.
func plain(value gjson.Result) string {
	if value.Type != gjson.String && value.Type != gjson.Number {
		return ""
	}
	return untrusted.Clip(untrusted.Line(html.UnescapeString(html.UnescapeString(untrusted.Clip(value.String(), 4*maxValue)))), maxValue)
}

// lastName drops the "https://schema.org/" before a name.
func lastName(term string) string { return term[strings.LastIndexAny(term, "/:")+1:] }

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
