package window

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// term is what an entry of a list or a table explains: an option, a setting, a signature or a word.
type term struct {
	// source is its Markdown, and text what is seen of that.
	source, text string
}

// maxTerm is the most bytes of a term's Markdown.
const maxTerm = 2000

func termOf(source string, dialect Dialect) term {
	source = trim(source)
	if len(source) > maxTerm {
		return term{}
	}
	return term{source, strings.TrimRight(seenLine(source, dialect), "¶:; ")}
}

// shape tells the terms of one list from those of a list inside it, where the Markdown does not indent that.
type shape uint8

const (
	shapeWord shape = iota // such as "strip" or "Note"
	shapeBold
	shapeItalic
	shapeCode
	// The rest are seldom anything but the terms of a list.
	shapeOption
	shapeSetting
	shapeCall
	shapeCommand // such as `\copy`
)

type termPatterns struct{ option, setting, call, name, prose, aside, leader, separator, spans, optionRun *regexp.Regexp }

var patterns = sync.OnceValue(func() termPatterns {
	const (
		option = `(?:--?|\+)(?:\[[\w-]+\]|\(no-\))?[\pL\d?#@<][\pL\d_.+#-]*`
		span   = "\\[?(?:\\*{0,2}`[^`]+`\\*{0,2}|\\*\\*[^*]+\\*\\*|__[^_]+__|\\*[^*]+\\*)(?:\\]\\([^)]*\\))?"
	)
	return termPatterns{
		option:    regexp.MustCompile(`(?:^|[\s,|/(\[])(` + option + `)`),
		setting:   regexp.MustCompile(`^[\pL_][\w-]*(?:\.(?:[\w*-]+|<[^>]+>))+(?:$|[ ,=])`),
		call:      regexp.MustCompile(`^(?:[^(),=]*?[\s*&@])?([\pL_$][\pL\d_$.:]*)\(|^([\pL_$][\pL\d_$.:]*) \(|^[^(),=]*?[\s*](\w+_\w+) \(`),
		name:      regexp.MustCompile(`^[^\s(\[{=;,]+`),
		prose:     regexp.MustCompile(`(?:^|\s)\pL[\pL'’-]*[,.;]?(?:\s|$)`),
		aside:     regexp.MustCompile("`[^`]*`|\\*+[^*]+\\*+|\\([^()]*\\)|\\[[^\\[\\]]*\\]|<[^<>]*>"),
		leader:    regexp.MustCompile(`(?:…|\. ?\. ?\.) ?\d+$`), // to a page, in an index
		separator: regexp.MustCompile(`[:：](?:\*\*)?\s|：|\s(?:--?|[–—])\s|—`),
		spans:     regexp.MustCompile(`^` + span + `(?:(?:,? or |[,/|= ]+)` + span + `)*`),
		optionRun: regexp.MustCompile(`^` + option + `\S*(?:,? (?:` + option + `\S*|[A-Z_]{2,},?|\\?<\S+))* `),
	}
})

func (t term) isOption() bool {
	at := patterns().option.FindStringSubmatchIndex(t.text)
	return at != nil && at[2] <= len("(") && (at[2] == 0 || t.text[0] == '[' || t.text[0] == '(')
}

func (t term) shape() shape {
	switch {
	case t.isOption():
		return shapeOption
	case strings.HasPrefix(t.text, `\`):
		return shapeCommand
	case patterns().setting.MatchString(t.text):
		return shapeSetting
	case t.callee() != "" && !strings.HasPrefix(t.text, t.callee()+" ("), strings.Contains(t.text, "→"):
		return shapeCall
	}
	switch source := strings.TrimLeft(t.source, "["); {
	case strings.HasPrefix(strings.TrimLeft(source, "*"), "`"):
		return shapeCode
	case strings.HasPrefix(source, "**"):
		return shapeBold
	case strings.HasPrefix(source, "*"):
		return shapeItalic
	}
	return shapeWord
}

// callee is "json.Decoder" for "class json.Decoder(strict=True)", and "" for what is no signature.
func (t term) callee() string {
	if parts := patterns().call.FindStringSubmatch(t.text); parts != nil {
		return parts[1] + parts[2] + parts[3]
	}
	return ""
}

// maxTermWords is how many plain words a term may have, beside its code and what it has in brackets.
const maxTermWords = 4

// standsAlone reports whether a line that no mark shows to be a term reads as one, and not as a sentence or an example.
func (t term) standsAlone() bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(t.source, "*"))
	if t.text == "" || patterns().leader.MatchString(t.text) || strings.ContainsRune(".:!?。：", last) && !strings.HasSuffix(t.text, "...") {
		return false
	}
	if call, _, yields := strings.Cut(t.source, " →"); yields && strings.Count(call, "`") == 2 && strings.HasSuffix(call, "`") {
		return !strings.ContainsAny(call, " ('") // "`abs(-1)` → `1`" is an example
	}
	words := 0
	for word := range strings.FieldsSeq(patterns().aside.ReplaceAllString(t.source, "_")) {
		if patterns().prose.MatchString(word) && word != "or" {
			words++
		}
	}
	if t.shape() == shapeWord || t.callee() != "" {
		return words <= maxTermWords
	}
	return words <= maxTermWords/2
}

// IsTerm reports whether a line of Markdown is an option, a setting, a signature or a name in code or bold, and nothing more.
func IsTerm(line string) bool {
	// Most lines are ruled out at a glance: they end a sentence, or have no mark of a name.
	if strings.HasSuffix(line, ".") && !strings.HasSuffix(line, "...") || !strings.ContainsAny(line, "`*-+_.(\\") {
		return false
	}
	t := termOf(line, Converted)
	shape := t.shape()
	isIdentifier := strings.Contains(t.text, "_") && !strings.Contains(t.text, " ")
	isField := strings.Contains(line, ":** ") || strings.Contains(line, "**: ") // "**Source:** main.go"
	return !isField && (isIdentifier || shape != shapeWord && shape != shapeItalic) && t.standsAlone()
}

// runIn gives the term that a line opens with, if its description follows: "`--all`: Shows all" or "size - In bytes".
// An item of a list needs no mark between the two.
func runIn(line string, dialect Dialect, isItem bool) term {
	line = line[:min(len(line), maxTerm)]
	marked := patterns().spans.FindString(line)
	if marked == "" {
		marked = patterns().optionRun.FindString(line)
	}
	if at := patterns().separator.FindStringIndex(line[len(marked):]); at != nil {
		head := line[:len(marked)+at[0]]
		if t := termOf(head+strings.Repeat("**", strings.Count(head, "**")%2), dialect); t.standsAlone() && (isItem || t.shape() != shapeWord) {
			return t
		}
	}
	t := termOf(marked, dialect)
	first, _ := utf8.DecodeRuneInString(trim(line[len(marked):]))
	if isItem || unicode.IsUpper(first) || strings.HasSuffix(strings.TrimRight(marked, "*"), ":") {
		return t
	}
	return term{}
}

// names lists what a term is called: "-f" and "--force" for "-f, --force[=<when>]".
func (t term) names() (names []string) {
	if t.isOption() {
		for _, match := range patterns().option.FindAllStringSubmatch(t.text, -1) {
			names = append(names, spellings(match[1])...)
		}
		return names
	}
	if callee := t.callee(); callee != "" {
		names = append(names, callee)
	}
	if operands, _, yields := strings.Cut(t.text, "→"); yields && names == nil { // "json ->> text → text"
		names = slices.DeleteFunc(strings.Fields(operands), func(word string) bool { return strings.ContainsFunc(word, isAlphanumeric) })
		if len(names) > 0 {
			return names
		}
	}
	for _, part := range alternatives(t.text) {
		names = append(names, part)
		if name := patterns().name.FindString(part); name != "" && name != part && t.isNamedBy(name, part[len(name):]) {
			names = append(names, name)
		}
	}
	return names
}

// isNamedBy reports whether the rest of a term is the arguments or type of its first word, as it is not in "ON COMMIT".
func (t term) isNamedBy(first, rest string) bool {
	next, _ := utf8.DecodeRuneInString(trim(rest))
	return !unicode.IsLetter(next) || strings.ContainsAny(first, `_.\`) || strings.Contains(t.source, "`"+first+"`") || strings.Contains(t.source, "*"+first+"*")
}

// spellings gives "--color" and "--no-color" for "--[no-]color".
func spellings(option string) []string {
	if name, _, _ := strings.Cut(option, "<"); strings.Trim(name, "-+") != "" {
		option = strings.TrimRight(name, ".")
	}
	open, end := strings.IndexAny(option, "[("), strings.IndexAny(option, "])")
	if open < 0 {
		return []string{option}
	}
	return []string{option[:open] + option[end+1:], option[:open] + option[open+1:end] + option[end+1:]}
}

// alternatives parts a term at the commas, bars, slashes and "or"s that are outside brackets.
func alternatives(text string) (parts []string) {
	start, depth := 0, 0
	for at := range len(text) {
		switch text[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		for _, mark := range []string{", ", " | ", " / ", " or ", "; "} {
			if depth == 0 && at >= start && strings.HasPrefix(text[at:], mark) {
				parts, start = append(parts, text[start:at]), at+len(mark)
			}
		}
	}
	return append(parts, text[start:])
}

// likeness says how well a term answers to a name. More is better, and zero is not at all.
type likeness uint8

const (
	// byWord is a name that opens or ends a term of a few words.
	byWord likeness = iota + 1
	// byEnd lacks a qualifier or an option's dashes.
	byEnd
	byLetters // in another case
	byName
)

// minCaseless is the shortest name whose case may differ: "-c" is not "-C", nor "%y" "%Y".
const minCaseless = 4

func (t term) likeness(name string) (best likeness) {
	same := func(a string) bool { return a == name || len(name) >= minCaseless && strings.EqualFold(a, name) }
	for _, own := range append(t.names(), t.text) {
		switch {
		case own == name:
			return byName
		case same(own), strings.EqualFold(own, name) && len(name) > 1 && !strings.ContainsAny(name, `-+%\`):
			best = byLetters
		case len(own) > len(name) && same(own[len(own)-len(name):]):
			switch before := own[:len(own)-len(name)]; {
			case strings.Trim(before, `-\@$.:`) == "", !strings.Contains(before, " ") && strings.ContainsAny(before[len(before)-1:], ".:"):
				best = max(best, byEnd)
			case strings.Count(before, " ") <= 2 && strings.ContainsAny(before[len(before)-1:], " .*"):
				best = max(best, byWord)
			}
		case len(own) > len(name) && same(own[:len(name)]) && strings.IndexByte(" [(", own[len(name)]) >= 0:
			best = max(best, byWord)
		}
	}
	return best
}
