package pdf

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// vocabulary tells a compound that a line's end splits from a hyphenated word,
// by how the document writes them elsewhere. It has only the words in question.
type vocabulary struct {
	uses map[string]int
	// hyphenates says that the document breaks words, which word processors and browsers seldom do.
	hyphenates bool
}

// split gives the two parts of a word, in lower case, that a line end parts.
func split(text, next string) (head, tail string, ok bool) {
	text, ok = strings.CutSuffix(text, "-")
	if !ok {
		return "", "", false
	}
	head = text[len(strings.TrimRightFunc(text, inWord)):]
	tail = next[:len(next)-len(strings.TrimLeftFunc(next, unicode.IsLetter))]
	return strings.ToLower(head), strings.ToLower(tail), true
}

func inWord(r rune) bool { return r == '-' || unicode.IsLetter(r) }

func newVocabulary(pages []page, byTeX bool) vocabulary {
	v := vocabulary{uses: map[string]int{}}
	var lengths [64]bool // spares most words the lookup
	previous := ""
	var splits [][2]string
	for _, p := range pages {
		for _, l := range p.lines {
			if head, tail, ok := split(previous, l.text); ok {
				for _, word := range []string{head, head + tail, head + "-" + tail, tail} {
					v.uses[word] += 0 // enters it
					lengths[len(word)%len(lengths)] = true
				}
				v.uses[tail]-- // this use is no evidence that it is a word
				splits = append(splits, [2]string{head, tail})
			}
			previous = l.text
		}
	}
	if len(splits) == 0 {
		return v
	}
	for _, p := range pages {
		for _, l := range p.lines {
			for word := range strings.FieldsFuncSeq(l.text, func(r rune) bool { return !inWord(r) }) {
				if lengths[len(word)%len(lengths)] {
					v.count(strings.ToLower(word))
				}
			}
		}
	}
	v.hyphenates = byTeX || v.showsBrokenWords(splits)
	return v
}

// showsBrokenWords reports whether enough of the splits are surely within a word to take the doubtful ones for such.
func (v vocabulary) showsBrokenWords(splits [][2]string) bool {
	const othersForEach = 5
	broken, others := 0, 0
	for _, s := range splits {
		switch head, tail := s[0], s[1]; {
		case head == "" || tail == "":
		case !v.isBroken(head, tail):
			others++
		case !slices.Contains(prefixes, head) && !isCompound(head, tail) && !v.areWords(head, tail): // or it may be spelt both ways
			broken++
		}
	}
	return broken > 0 && others <= othersForEach*broken
}

// isBroken reports whether two parts are surely one word without a hyphen.
func (v vocabulary) isBroken(head, tail string) bool {
	whole, compound := v.uses[head+tail], v.uses[head+"-"+tail]
	return whole > compound || compound == 0 && slices.Contains(endings, tail)
}

func (v vocabulary) areWords(head, tail string) bool {
	return len(head) > 3 && len(tail) > 3 && v.uses[head] > 0 && v.uses[tail] > 0
}

// English writes these with a hyphen, after or before another word.
var (
	compoundEnds = strings.Fields("adjusted aware based binding centered centred conscious containing controlled defined dependent derived dimensional " +
		"driven effective efficient eligible enabled facing family focused free friendly funded generated income independent induced intensive known " +
		"level linked looking mediated operated oriented owned party purpose quality range readable related resistant response rich risk scale " +
		"sensitive shaped sized soluble specific sponsored term tolerant treated year")
	compoundStarts = strings.Fields("self well quasi tert cis twenty thirty forty fifty sixty seventy eighty ninety two three five third")
	// prefixes are no words of their own.
	prefixes = strings.Fields("anti auto bio co counter down fore hyper inter macro micro multi non over photo poly post pre re semi sub super trans ultra under")
	// endings start no word.
	endings = strings.Fields("ance ary ation ations ence ful ible ical ing ings ity ities ive ized ment ments ness ous sion sions tion tional tions tive ture tures")
	// homographs mean something else without their hyphen.
	homographs = regexp.MustCompile(`^(re-(sign|cover|creat|form|sent|sort|leas|count|collect|press|serv|solv|treat|mark|` +
		`lay|dress|pair|bound|fus|sid|strain|search|present|prov|plac|mov|tir|turn|cit|cord|fund|coil|buff|pos|lat|view|call|quest|claim))|^(un-ioni[sz]ed|co-ops?)$`)
)

// isCompound judges a word that the document has nowhere else.
func isCompound(head, tail string) bool {
	switch {
	case utf8.RuneCountInString(head) == 1 && head[0] < utf8.RuneSelf, len(tail) == 1: // nobody breaks off one letter
		return true
	case homographs.MatchString(head + "-" + tail):
		return true
	case slices.Contains(compoundEnds, tail):
		return len(head) > 3 && !slices.Contains(prefixes, head)
	}
	return slices.Contains(compoundStarts, head) && len(tail) > 3 && !slices.Contains([]string{"ness", "some", "fold", "ishly", "ishness"}, tail)
}

// isClosedPrefix reports whether English joins a prefix to what follows, homographs aside.
func isClosedPrefix(head, tail string) bool {
	return (head == "re" || head == "un") && strings.ContainsAny(tail[:1], "bcdfghjklmnpqrstvwz")
}

func (v vocabulary) count(word string) {
	if n, wanted := v.uses[word]; wanted {
		v.uses[word] = n + 1
	}
}

// join appends the next line of a paragraph to its text.
func (v vocabulary) join(text, next string) string {
	drop, between := v.lineJoin(text, next)
	return text[:len(text)-drop] + between + next
}

// lineJoin says how many bytes to drop from a line's end, and what to put before the next.
func (v vocabulary) lineJoin(text, next string) (drop int, between string) {
	last, size := utf8.DecodeLastRuneInString(text)
	first, _ := utf8.DecodeRuneInString(next)
	head, tail, hyphenated := split(text, next)
	switch {
	case last == softHyphen:
		return size, ""
	case isUnspaced(last) && isUnspaced(first):
		return 0, ""
	case (last == '/' || last == '_') && strings.Contains(text[strings.LastIndexByte(text, ' ')+1:], "://"):
		return 0, ""
	case (last == '–' || last == '‐' || last == '‑') && !strings.HasSuffix(text[:len(text)-size], " ") && len(text) > size:
		return 0, "" // a range, or a hyphen that is surely the word's
	case strings.HasSuffix(text, " -") && unicode.IsLetter(first) && option.MatchString(text):
		return 0, "" // it leads one more option of a command
	case !hyphenated, strings.HasSuffix(text, " -"):
		return 0, " "
	case head == "" || tail == "":
		return 0, ""
	}
	before, _ := utf8.DecodeLastRuneInString(text[:len(text)-1])
	hasMoreHyphens := strings.Contains(head, "-") || strings.HasPrefix(next[min(len(tail), len(next)):], "-")
	changesCase := unicode.IsUpper(first) != unicode.IsUpper(before)
	switch {
	case v.isBroken(head, tail):
		return 1, ""
	case tail == "and" || tail == "or" || tail == "und" || tail == "oder": // "pre- and post-"
		return 0, " "
	case !v.hyphenates && !isClosedPrefix(head, tail), v.uses[head+"-"+tail] > 0, hasMoreHyphens, changesCase, v.areWords(head, tail), isCompound(head, tail):
		return 0, ""
	}
	return 1, ""
}

var option = regexp.MustCompile(` --?[a-zA-Z]`)

// joinAcrossPages moves the end of a word up to the page that has its start.
func (v vocabulary) joinAcrossPages(pages []page) {
	for i := 1; i < len(pages); i++ {
		if len(pages[i-1].lines) == 0 || len(pages[i].lines) == 0 {
			continue
		}
		last, first := &pages[i-1].lines[len(pages[i-1].lines)-1], &pages[i].lines[0]
		start, _ := utf8.DecodeRuneInString(first.text)
		if head, _, ok := split(last.text, first.text); ok && head != "" && unicode.IsLower(start) && first.level == 0 && !first.mono {
			if tail, rest, found := strings.Cut(first.text, " "); found && len(first.cells) == 1 && len(last.cells) == 1 {
				last.text, first.text = v.join(last.text, tail), rest
			}
		}
	}
}
