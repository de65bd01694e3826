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
	// ownPattern is for what an asker brings along, which no manual has: a host, a file, my_list.
	ownPattern = regexp.MustCompile(`^(?:www\.|my[_A-Z]|foo)|\.(?:com|org|net|io|dev|edu|gov|txt|csv|json|py|js|md|log)$`)
)

func isCode(name string) bool { return codePattern.MatchString(name) }

// namesIn lists the words of a query for which no other word can stand.
func namesIn(query string) (names []string) {
	for _, w := range wordPattern.FindAllString(query, -1) {
		isName := (isCode(w) || hasInnerCapital(w)) && !ownPattern.MatchString(w)
		if isName && squeeze(w) != "" && len(w) <= maxWord && len(names) < maxNames && !slices.Contains(names, w) {
			names = append(names, w)
		}
	}
	return names
}

// absent lists the names of a query that neither the title nor the text has.
func (s *survey) absent(query string) []string {
	names := namesIn(query)
	strike := func(text string) {
		squeezed := squeeze(text)
		names = slices.DeleteFunc(names, func(name string) bool { return hasName(text, squeezed, name) })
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

// hasName reports whether a text has a name, whole, in any style.
func hasName(text, squeezed, name string) bool {
	if !isCode(name) {
		return strings.Contains(squeezed, squeeze(strings.TrimSuffix(name, "s")))
	}
	parts := partsOf(name)
	if !strings.Contains(squeezed, strings.TrimPrefix(parts[len(parts)-1], "no")) {
		return false
	}
	text = strings.NewReplacer(`\`, "", "*", "").Replace(text)
	if strings.Contains(text, "[no-]") {
		text = strings.ReplaceAll(text, "[no-]", "no-") + " " + strings.ReplaceAll(text, "[no-]", "")
	}
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		if spells(text[:at[0]], text[at[0]:at[1]], text[at[1]:], name) {
			return true
		}
	}
	return false
}

// spells reports whether a word, with the text before and after it, stands for a name of code.
// A manual leaves out a member's qualifier, and an asker may put a variable in its place.
func spells(before, word, after, name string) bool {
	wanted, has := partsOf(name), partsOf(word)
	at := slices.Index(has, wanted[len(wanted)-1])
	if at < 0 || len(wanted) == 1 {
		return at >= 0 && (name[0] != '-' || word[0] == '-')
	}
	written := strings.FieldsFunc(name, isQualifierMark)
	qualifier, member := written[len(written)-2], strings.TrimSuffix(written[len(written)-1], "()")
	if isCode(member) || hasInnerCapital(member) {
		return true
	}
	if at == 0 && strings.HasSuffix(before, ").") {
		return qualifier == strings.ToLower(qualifier)
	}
	if at > 0 {
		return has[at-1] == squeeze(qualifier) || qualifier == strings.ToLower(qualifier)
	}
	isCall := strings.HasSuffix(word, "()") || strings.HasPrefix(after, "(")
	isAlone := strings.HasPrefix(after, "\n") && strings.HasSuffix("\n"+strings.TrimRight(before, " -#"), "\n")
	return isCall || isAlone || strings.HasSuffix(before, "`")
}

func isQualifierMark(r rune) bool { return r == '.' || r == ':' }

// partsOf gives "os", "path" and "isdir" for os.path.is_dir().
func partsOf(name string) []string {
	parts := strings.FieldsFunc(strings.TrimSuffix(name, "()"), isQualifierMark)
	for i := range parts {
		parts[i] = squeeze(parts[i])
	}
	return parts
}

// asksAbout reports whether a query is about a name, and does not just carry one of the asker's own.
func asksAbout(query, name string) bool {
	const fewWords = 2
	return isCode(name) && (strings.ContainsAny(name, ".:(") || name[0] == '-' || len(subjectWords(query)) <= fewWords)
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
