package passage

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mentions is how a page writes the words of a question, and the name that it uses most beside them.
// It tells a page about one product from a page about another that answers the same question differently.
type Mentions struct {
	// heading has the page's title and address, and owner its host and first folder, in lower case.
	heading, host, owner string
	words                map[string]usage
	// Rival is a product, or the site's own name, that the question does not have, and RivalCount how often the page has it.
	Rival      string
	RivalCount int
}

// usage counts a word in all, and where its letter case shows whether it is a name.
type usage struct {
	all, asName, asWord int
	isProduct           bool
}

const (
	minSubject = 3
	// minPrefix is the length from which a word stands for those that it begins, as "postgres" does.
	minPrefix = 6
	// maxRivals bounds the names that are counted in one page.
	maxRivals = 5000
	// dominance is how many times as often a rival must occur for the page to be about that instead.
	dominance = 3
)

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isNotInWord(r rune) bool { return !isInWord(r) }

// subjectWords are those of a question that could name what it is about. Code is left to Verdict.Absent.
func subjectWords(question string) (words []string) {
	for _, w := range wordPattern.FindAllString(question, maxTerms) {
		lower := strings.ToLower(w)
		isCommon := functionWords()[lower] != 0 || strings.Contains(lightWords, " "+lower+" ")
		if len(w) >= minSubject && !isCommon && !isCode(w) && !strings.ContainsFunc(w, isNotInWord) {
			words = append(words, w)
		}
	}
	return words
}

// CountMentions reads a page at an address for the words of a question.
func CountMentions(question string, address *url.URL, source Source) Mentions {
	m := Mentions{heading: strings.ToLower(source.Title + " " + address.Host + address.Path), host: strings.ToLower(address.Hostname()), words: map[string]usage{}}
	folder, _, _ := strings.Cut(strings.TrimPrefix(address.Path, "/"), "/")
	m.owner = m.host + " " + strings.ToLower(folder)
	asked := subjectWords(strings.ToLower(question))
	// In German every noun looks like a name.
	trustsCapitals := isEnglish(question, source.Markdown[:min(len(source.Markdown), sampleSize)])
	rivals, previous := map[string]int{}, ""
	for field := range strings.FieldsSeq(source.Markdown) {
		field, _, _ = strings.Cut(field, "](")
		w, _, _ := strings.Cut(strings.TrimFunc(field, isNotInWord), "’")
		w, _, _ = strings.Cut(w, "'")
		first, _ := utf8.DecodeRuneInString(w)
		last, _ := utf8.DecodeLastRuneInString(previous)
		isName := hasInnerCapital(w) || trustsCapitals && unicode.IsUpper(first) && unicode.IsLower(last) && w != strings.ToUpper(w)
		isName, previous = isName && !strings.Contains(field, "`"), field
		if i := slices.IndexFunc(asked, func(a string) bool { return standsFor(a, w) }); i >= 0 {
			u := m.words[asked[i]]
			m.words[asked[i]] = usage{u.all + 1, u.asName + int(flag(isName)), u.asWord + int(flag(!isName && unicode.IsLower(first))), u.isProduct || isName && hasInnerCapital(w)}
		} else if isName && len(rivals) < maxRivals && m.mayBeProduct(w) {
			if rivals[w]++; rivals[w] > m.RivalCount {
				m.Rival, m.RivalCount = w, rivals[w]
			}
		}
	}
	m.Rival = strings.Clone(m.Rival)
	return m
}

func (m Mentions) mayBeProduct(name string) bool {
	isWord := len(name) >= minSubject && len(name) <= maxWord && !strings.ContainsFunc(name, isNotInWord)
	return isWord && (hasInnerCapital(name) || m.isOwner(name))
}

func (m Mentions) isOwner(name string) bool { return strings.Contains(m.owner, strings.ToLower(name)) }

// hasInnerCapital is true of PostgreSQL, SQLite and macOS, and not of JSON or URLs.
func hasInnerCapital(w string) bool {
	for i := 1; i < len(w); i++ {
		if w[i]-'A' < 26 && (w[i-1]-'a' < 26 || w[i-1]-'A' < 26 && startsWithTwoLower(w[i+1:])) {
			return true
		}
	}
	return false
}

func standsFor(asked, w string) bool {
	if len(asked) >= minPrefix {
		w = w[:min(len(w), len(asked))]
	}
	return strings.EqualFold(asked, w)
}

// Subjects are the words of a question that are names: by how it writes them, by how the pages do, or as the name of a page's site.
func Subjects(question string, pages []Mentions) (subjects []string) {
	words := subjectWords(question)
	isTitleCase := !slices.ContainsFunc(words, func(w string) bool { return w == strings.ToLower(w) })
	for _, w := range words {
		lower := strings.ToLower(w)
		var total usage
		namesSite := false
		for _, p := range pages {
			total.asName, total.asWord = total.asName+p.words[lower].asName, total.asWord+p.words[lower].asWord
			namesSite = namesSite || slices.ContainsFunc(strings.Split(p.host, "."), func(label string) bool { return standsFor(lower, label) })
		}
		isCapitalised := w != lower && w != strings.ToUpper(w) && !isTitleCase && !strings.HasPrefix(question, w) && detect(question, "") == 0
		if hasInnerCapital(w) || total.asName > total.asWord || (isCapitalised || namesSite) && total.asName >= total.asWord {
			subjects = append(subjects, w)
		}
	}
	return subjects
}

// IsAbout reports whether the page is about one of the subjects, or there are none. To name one is enough, unless that is a product and the page's own is another.
func (m Mentions) IsAbout(subjects []string, pages []Mentions) bool {
	count, isProduct := 0, false
	for _, s := range subjects {
		lower := strings.ToLower(s)
		if strings.Contains(m.heading, lower) {
			return true
		}
		count = max(count, m.words[lower].all)
		isProduct = isProduct || hasInnerCapital(s) || slices.ContainsFunc(pages, func(p Mentions) bool { return p.words[lower].isProduct || p.isOwner(s) })
	}
	switch {
	case len(subjects) == 0 || count > 0 && (!isProduct || m.Rival == ""):
		return true
	case m.isOwner(m.Rival):
		return count > m.RivalCount
	}
	return dominance*count > m.RivalCount
}
