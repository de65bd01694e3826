package searxng

import (
	"html"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/base/untrusted"
	"porthole/internal/web/weburl"
)

// Lengths are in code points.
const (
	maxName     = 80
	maxTitle    = 200
	maxSnippet  = 500
	maxAbstract = 1500
	// maxRead bounds the cleaning of a field, which takes many times its length in memory.
	maxRead = 20 * maxAbstract

	maxHits        = 1000
	maxListed      = 200 // engines in one reply
	maxCategories  = 10  // of one engine
	maxAnswers     = 3
	maxInfoboxes   = 2
	maxSuggestions = 8
)

func line(s string, limit int) string { return untrusted.Clip(untrusted.Line(s), limit) }

// text reads a field as one clean line, whatever its type.
func text(v gjson.Result, limit int) string {
	switch {
	case v.Type == gjson.String && v.Str != "":
		return line(withoutMarkup(untrusted.Clip(v.Str, maxRead)), limit)
	case v.Type == gjson.Number:
		return line(v.String(), limit)
	case v.IsArray():
		return line(strings.Join(texts(v, maxSuggestions, limit), ", "), limit)
	}
	return ""
}

// texts reads a list, or a lone value as a list of one.
func texts(v gjson.Result, most, limit int) []string {
	return each(v, most, func(item gjson.Result) (string, bool) {
		if item.Type == gjson.JSON {
			return "", false
		}
		s := text(item, limit)
		return s, s != ""
	})
}

// each collects up to most of the items that parse accepts.
func each[T any](v gjson.Result, most int, parse func(gjson.Result) (T, bool)) (list []T) {
	v.ForEach(func(_, item gjson.Result) bool {
		if value, ok := parse(item); ok {
			list = append(list, value)
		}
		return len(list) < most
	})
	return list
}

// items gives up to most items of a list. gjson's Array would take 80 bytes for each, however many.
func items(v gjson.Result, most int) []gjson.Result {
	return each(v, most, func(item gjson.Result) (gjson.Result, bool) { return item, true })
}

// link reads an address. One that is overlong, or that a browser would run, is dropped.
func link(v gjson.Result) string {
	if v.Str == "" || len(v.Str) > weburl.MaxLength {
		return ""
	}
	address := strings.ReplaceAll(untrusted.Line(v.Str), " ", "%20")
	if strings.HasPrefix(address, "//") {
		return "https:" + address
	}
	switch scheme, _, _ := strings.Cut(address, ":"); strings.ToLower(scheme) {
	case "http", "https", "ftp", "magnet":
		return address
	}
	return ""
}

// tag matches the tags with which engines decorate text.
var tag = regexp.MustCompile(`</?(a|b|i|u|p|em|strong|span|mark|sub|sup|small|br|jats:[a-z-]+)(?: [^<>]*)?/?>`)

// withoutMarkup removes tags that are closed, so that "vector<int>" and "the <b> element" stay.
func withoutMarkup(s string) string {
	if !strings.Contains(s, "</") {
		return s
	}
	opened, closed := map[string]bool{}, map[string]bool{"br": true}
	for _, m := range tag.FindAllStringSubmatch(s, -1) {
		if name := m[1]; m[0][1] != '/' {
			opened[name] = true
		} else if opened[name] {
			closed[name] = true
		}
	}
	plain := tag.ReplaceAllStringFunc(s, func(found string) string {
		switch name := tag.FindStringSubmatch(found)[1]; {
		case !closed[name]:
			return found
		case name == "br" || name == "p" || name == "jats:p" || name == "jats:title":
			return " "
		}
		return ""
	})
	if plain == s {
		return s
	}
	return html.UnescapeString(plain)
}
