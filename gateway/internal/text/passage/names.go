package passage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxNames is how many of a query's names are looked for.
const maxNames = 8

var (
	wordPattern = regexp.MustCompile(`-{0,2}[A-Za-z_][\w]*(?:(?:\.|::|-)\w+)*(?:\(\))?`)
	// codePattern tells max_retries, --force, Path.copy, std::move, sorted() and maxRetries from "e.g", "built-in" and "notes.txt".
	codePattern = regexp.MustCompile(`_|^--\w|::|\(\)$|^[A-Z]\w+\.\w\w\w\w|\w\w\.\w\w+\.\w\w|^[a-z][a-z]+[A-Z][a-z]`)
)

func isCode(name string) bool { return codePattern.MatchString(name) }

// namesIn lists the words of a query for which no other word can stand.
func namesIn(query string) (names []string) {
	for _, w := range wordPattern.FindAllString(query, -1) {
		isName := isCode(w) || hasInnerCapital(w)
		if isName && squeeze(w) != "" && len(w) <= maxWord && len(names) < maxNames && !slices.Contains(names, w) {
			names = append(names, w)
		}
	}
	return names
}

// absent lists the names of a query that neither the title nor the text has.
func (s *survey) absent(query string) []string {
	names := namesIn(query)
	spellings := map[string][]string{}
	for _, name := range names {
		spellings[name] = spellingsOf(name)
	}
	strike := func(text string) {
		text = squeeze(text)
		names = slices.DeleteFunc(names, func(name string) bool {
			return slices.ContainsFunc(spellings[name], func(spelling string) bool { return strings.Contains(text, spelling) })
		})
	}
	strike(s.title)
	// A name may lie across two units, where a long line was divided.
	for i := 0; i < len(s.blocks) && len(names) > 0; i++ {
		end := len(s.md)
		if i+1 < len(s.blocks) {
			end = s.blocks[i+1].Start
		}
		strike(s.shown.Span(s.blocks[i].Start, end))
	}
	return names
}

// spellingsOf gives the ways in which a text may have a name. A manual leaves out a member's qualifiers, and writes --[no-]verify.
func spellingsOf(name string) []string {
	name = strings.TrimSuffix(name, "()")
	spellings := []string{squeeze(name)}
	if option, isNegated := strings.CutPrefix(name, "--no-"); isNegated {
		return append(spellings, "[no]"+squeeze(option))
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
	if len(parts) < 2 {
		return spellings
	}
	member := parts[len(parts)-1]
	spellings = append(spellings, squeeze(parts[len(parts)-2]+member), squeeze(member)+"(", "`"+squeeze(member)+"`")
	if isCode(member) || hasInnerCapital(member) {
		spellings = append(spellings, squeeze(member))
	}
	return spellings
}

// squeeze makes max_retries, maxRetries and MAX-RETRIES equal, but not "max retries". Emphasis may part a name too.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && isJoiner(byte(r)) || r == '*' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
