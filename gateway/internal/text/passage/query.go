package passage

import (
	_ "embed"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"porthole/internal/base/untrusted"
)

// set holds terms of a query, one bit each.
type set uint64

// Bounds on a query: its code points, and its distinct terms. Function words
// and single Han characters are the first terms to be left out.
const (
	maxQuery = 2000
	maxTerms = 64
)

// maxWord, in bytes, keeps encoded data away from the stemmers.
const maxWord = 100

func (s set) len() int { return bits.OnesCount64(uint64(s)) }

// first is the index of the lowest term; s&(s-1) is the rest.
func (s set) first() int { return bits.TrailingZeros64(uint64(s)) }

type term struct {
	kind       tokenKind
	form, stem string
	after      set // the terms that come just before it in the query
}

// query is a question, ready to be matched. It remembers the words that it has
// seen, so it serves one goroutine.
type query struct {
	typed    string
	language languageID
	asks     answerKind
	terms    []term
	subject  set // the terms that are not function words
	grams    set
	names    set // identifiers, such as max_retries
	minor    set // light words and single Han characters, which count for less

	sieve     sieve
	gramSieve gramSieve
	known     map[string]match // by a token as it is written
	related   map[string]match // by stem
}

// match is what one token of a text has to do with the query.
type match struct {
	exact set  // terms that it spells
	same  set  // terms whose stem it has
	alike set  // terms that it nearly spells
	kin   set  // terms that it is a synonym or irregular form of
	cue   bool // it signals the kind of answer that is asked for
}

func newQuery(text, sample string) *query {
	text = untrusted.Clip(text, maxQuery)
	q := &query{typed: text, language: detect(text, sample), asks: kindAsked(text), known: map[string]match{}, related: map[string]match{}}
	var tokens []term
	scan(text, func(token string, kind tokenKind) {
		t := term{kind: kind, form: token, stem: token}
		if kind == word || kind == identifier {
			t.form = fold(token)
			t.stem = q.language.stem(t.form)
		}
		if kind != address && len(token) <= maxWord {
			tokens = append(tokens, t)
		}
	})
	for _, t := range tokens {
		if t.kind != ideograph && !q.language.isFunctionWord(t.form) {
			q.subject |= q.add(t)
		}
	}
	var previous set
	for _, t := range tokens {
		bit := q.add(t)
		switch {
		case bit == 0:
		case t.kind == word || t.kind == gram:
			q.terms[bit.first()].after |= previous
			previous = bit
			if strings.Contains(lightWords, " "+t.form+" ") {
				q.minor |= bit & q.subject
			}
		case t.kind == ideograph && !q.language.isFunctionWord(t.form):
			q.minor |= bit &^ q.subject
		}
	}
	q.subject |= q.minor
	if q.subject == 0 {
		q.subject = 1<<len(q.terms) - 1
	}
	q.relate()
	return q
}

// add returns the term's bit, or none when the query is full.
func (q *query) add(t term) set {
	i := slices.IndexFunc(q.terms, func(known term) bool { return known.stem == t.stem })
	if i < 0 {
		i = len(q.terms)
		if i == maxTerms {
			return 0
		}
		q.terms = append(q.terms, t)
	}
	bit := set(1) << i
	if t.kind == identifier {
		q.names |= bit
	}
	if t.kind == gram || t.kind == ideograph {
		q.grams |= bit
		q.known[t.form] = match{exact: bit, same: bit}
		*q.gramSieve.slot(t.form) = true
		return bit
	}
	q.sieve.admit(unaccented(t.form))
	if !q.language.isFunctionWord(t.form) {
		q.sieve.admitStem(t.stem)
	}
	return bit
}

//go:embed kin.txt
var kinText string

// kinGroups maps the stem of an English word to the words that can stand for it.
var kinGroups = sync.OnceValue(func() map[string][]string {
	groups := map[string][]string{}
	for line := range strings.Lines(kinText) {
		stems := strings.Fields(line)
		for i, w := range stems {
			stems[i] = languageID(0).stem(w)
		}
		for _, stem := range stems {
			groups[stem] = append(groups[stem], stems...)
		}
	}
	return groups
})

func (q *query) relate() {
	for cue := range strings.FieldsSeq(answerKinds[q.asks].cues) {
		q.related[q.language.stem(cue)] = match{cue: true}
		q.sieve.admit(unaccented(cue))
	}
	for s := q.subject; s != 0 && q.language == 0; s &= s - 1 {
		for _, stem := range kinGroups()[q.terms[s.first()].stem] {
			m := q.related[stem]
			m.kin |= s & -s
			q.related[stem] = m
			q.sieve.admitStem(stem)
		}
	}
}

// mayMatch is the quick test that nearly all of a text fails.
func (q *query) mayMatch(token string, kind tokenKind) bool {
	if kind == gram || kind == ideograph {
		return *q.gramSieve.slot(token)
	}
	return len(token) <= maxWord && (kind == identifier || q.sieve.passes(token) || !opensPlainly(token))
}

func (q *query) match(token string, kind tokenKind) match {
	if kind == gram || kind == ideograph {
		return q.known[token]
	}
	m, ok := q.known[token]
	if !ok {
		m = q.compare(fold(token))
		if len(q.known) < maxKnown {
			q.known[token] = m
		}
	}
	return m
}

// maxKnown bounds the memory that a text of ever new words can take.
const maxKnown = 1 << 16

func (q *query) compare(folded string) match {
	form := unaccented(folded)
	// Arabic alone is also stemmed from the front.
	if isArabic := folded != "" && folded[0]&^3 == 0xd8; !isArabic && !q.sieve.passes(form) {
		return match{}
	}
	stem := q.language.stem(folded)
	m := q.related[stem]
	for i, t := range q.terms {
		switch bit := set(1) << i; {
		case folded == t.form || form == t.form:
			m.exact |= bit
			m.same |= bit
		case stem == t.stem:
			m.same |= bit
		case bit&q.subject != 0 && t.kind == word && alike(stem, t.stem):
			m.alike |= bit
		}
	}
	return m
}

// alike reports whether two stems differ only by an ending or a slip of the hand.
func alike(a, b string) bool {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	if n < 2 || strings.ContainsAny(a, "0123456789") || strings.ContainsAny(b, "0123456789") {
		return false
	}
	common, la, lb := utf8.RuneCountInString(strings.ToValidUTF8(a[:n], "")), utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	short, long := min(la, lb), max(la, lb)
	mostlyShared := 10*common >= 7*long
	onlyAnEndingDiffers := common == short && (long-short <= 2 || common >= 6)
	if common >= 4 && (mostlyShared || onlyAnEndingDiffers) {
		return true
	}
	return short >= 5 && long-short <= 1 && levenshtein.ComputeDistance(a, b) <= 1+short/8
}

// answered reports whether a text with these terms has anything to do with the query.
func (q *query) answered(found set) bool {
	// Any two texts in one script share a few pairs of characters.
	pairs := q.subject & q.grams &^ q.minor
	return found&q.subject&^q.grams != 0 || found&pairs != 0 && 5*(found&pairs).len() >= pairs.len()
}
