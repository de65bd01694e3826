package searxng

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Query asks for one page of results. A zero field leaves the choice to the instance.
type Query struct {
	Text       string
	Categories []string // as a model wrote them
	Engines    []string
	// NoReserve is for a caller who wants the named engines or none.
	NoReserve  bool
	Language   string // as Language returns it
	TimeRange  string // day, week, month or year
	SafeSearch string // 0, 1 or 2
	Page       int
}

// params encodes all but the format. It never holds timeout_limit: an engine
// that misses a shortened deadline is suspended for every caller.
func (q *Query) params(catalog *Catalog, categories, engines []string) string {
	var out strings.Builder
	out.Grow(128 + 3*len(q.Text))
	out.WriteString("q=" + url.QueryEscape(quoteCommands(q.Text, true)))
	add := func(name, value string) {
		if value != "" {
			out.WriteString("&" + name + "=" + url.QueryEscape(value))
		}
	}
	add("categories", strings.Join(categories, ","))
	add("engines", strings.Join(engines, ","))
	if q.Language != "auto" || !catalog.isSearx() {
		add("language", q.Language)
	}
	add("time_range", q.TimeRange)
	add("safesearch", q.SafeSearch)
	if q.Page > 1 {
		add("pageno", strconv.Itoa(q.Page))
	}
	add("locale", "en") // of the engines' errors, which we read
	return out.String()
}

// quoteCommands quotes the words that SearXNG would take for commands. Only a
// search, and not a completion, can be taken over by an answerer.
func quoteCommands(text string, search bool) string {
	// Python, which splits the query, also counts the four ASCII separators as space.
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f })
	inPhrase := false
	for i, word := range words {
		isAnswerer := i == 0 && search && callsAnswerer(words)
		switch {
		case strings.Contains(word, `"`): // no command has a quote
			inPhrase = inPhrase != (strings.Count(word, `"`)%2 == 1)
		case !isCommand(word) && !isAnswerer:
		case inPhrase: // where quotes would end the phrase
			words[i] = "(" + word + ")"
		default:
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " ")
}

func isCommand(word string) bool {
	rest := word[1:]
	switch word[0] {
	case '!':
		return rest != "" && rest != "="
	case ':', '?': // a language; in searx, an engine to add
		return strings.IndexFunc(rest, unicode.IsLetter) == 0 || word[0] == '?' && strings.IndexFunc(rest, unicode.IsDigit) == 0
	case '<':
		return rest != "" && strings.TrimFunc(rest, unicode.IsNumber) == ""
	}
	return false
}

// callsAnswerer reports whether SearXNG would compute an answer and ask no
// engine, as it does for the band "sum 41".
func callsAnswerer(words []string) bool {
	switch words[0] {
	case "random":
		return len(words) == 2 && slices.Contains([]string{"string", "int", "float", "port", "sha256", "uuid", "color"}, words[1])
	case "min", "max", "avg", "sum", "prod", "range":
		return len(words) > 1 && !slices.ContainsFunc(words[1:], func(word string) bool {
			_, err := strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64)
			return err != nil
		})
	}
	return false
}
