// Package find lists the places where an exact text occurs in a document, as a browser's find does.
// Offsets count Unicode code points.
package find

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"porthole/internal/base/spell"
	"porthole/internal/text/window"
)

// Source is a document to search.
type Source struct {
	Markdown string
	Dialect  window.Dialect
	// Drop says which addresses the places leave out. It has no bearing on what matches.
	Drop window.Drop
}

// Scope is the part of a document in which matches are counted, and the offset from which they are listed.
type Scope struct{ Start, End, From int }

// Result is what a search found.
type Result struct {
	// Matches counts the occurrences in the scope, and Outside those in the rest of the document.
	Matches, Outside int
	Places           []Place
	// Next is the offset of the first place that is not listed, or zero.
	Next int
	// WithoutQuotes is Matches for a text in quotation marks if those are left out. Unquoted says that they were, as nothing matched with them.
	WithoutQuotes int
	Unquoted      bool
	// InAddress says that nothing matched but a link's address.
	InAddress bool
}

// Memory is the most bytes that Find takes, whatever it finds.
func (s Source) Memory() int64 {
	const placesAndLabels = 8_000_000
	return window.SeeMemory(s.Markdown) + 2*window.ShowMemory(s.Markdown) + placesAndLabels
}

// Find counts a text, and lists those of its places that Format writes in maxChars, but at least one.
func (s Source) Find(text string, scope Scope, maxChars int) (r Result) {
	d := document{Source: s, seen: window.See(s.Markdown, s.Dialect)}
	start, end := window.ByteAt(s.Markdown, scope.Start), window.ByteAt(s.Markdown, scope.End)
	count := func(text string) (inside, outside int) {
		for at := range d.hits(text) {
			if at >= start && at < end {
				inside++
			} else {
				outside++
			}
		}
		return inside, outside
	}
	text = unwrap(text, "``")
	r.Matches, r.Outside = count(text)
	if bare := unwrap(text, quotes...); bare != text {
		inside, outside := count(bare)
		r.WithoutQuotes = inside
		if r.Matches == 0 && inside+outside > 0 {
			text, r.Matches, r.Outside, r.Unquoted = bare, inside, outside, true
		}
	}
	if r.Matches == 0 {
		r.InAddress = r.Outside == 0 && d.hasAddressWith(text)
		return r
	}
	r.Places, r.Next = d.places(d.hits(text), window.ByteAt(s.Markdown, scope.From), end, maxChars)
	return r
}

// Occurs reports whether a text occurs in plain text.
func Occurs(plain, text string) bool {
	return Source{Markdown: plain}.Find(text, Scope{End: len(plain)}, 1).Matches > 0
}

// MayOccur is Occurs for plain text whose spacing and punctuation may be off. It errs only towards true.
func MayOccur(plain, text string) bool {
	letters := func(s string) string { return spell.Fold(norm.NFKD.String(string(folded(s)))) }
	if wanted := letters(text); wanted != "" {
		return strings.Contains(letters(plain), wanted)
	}
	return Occurs(strings.Join(strings.Fields(plain), ""), strings.Join(strings.Fields(text), ""))
}

// IsBlank reports whether a text has nothing to look for.
func IsBlank(text string) bool { return len(folded(text)) == 0 }

var quotes = []string{`""`, "''", "“”", "‘’", "„“", "«»", "「」"}

// unwrap takes off the pair of marks that encloses all of a text.
func unwrap(text string, pairs ...string) string {
	for _, pair := range pairs {
		_, size := utf8.DecodeRuneInString(pair)
		inner, opens := strings.CutPrefix(text, pair[:size])
		inner, closes := strings.CutSuffix(inner, pair[size:])
		if opens && closes && !IsBlank(inner) && !strings.Contains(inner, pair[size:]) {
			return inner
		}
	}
	return text
}

type document struct {
	Source
	seen window.Seen
}

// hits yields the bounds in bytes of each occurrence, in order. A text with syntax of its own, such as
// "__init__" or one copied from an answer, also matches where the Markdown is written so.
func (d document) hits(text string) iter.Seq2[int, int] {
	seen := matches(d.seen, text)
	if !hasSyntax(text) || d.Dialect == window.Plain {
		return seen
	}
	written := window.Seen{Shown: window.Show(d.Markdown, d.addresses())}
	return union(seen, matches(written, window.Show(text, d.addresses()).Span(0, len(text))))
}

// addresses says which are no part of the text.
func (d document) addresses() window.Drop {
	switch d.Dialect {
	case window.Plain, window.AddressList:
		return window.DropNone
	case window.Authored:
		return window.DropAll
	default:
		return window.DropAbsolute
	}
}

func (d document) hasAddressWith(text string) bool {
	for run := range window.Show(d.Markdown, d.addresses()).Addresses() {
		if strings.Contains(run, text) {
			return true
		}
	}
	return false
}

func hasSyntax(text string) bool {
	seen := window.See(text, window.Authored)
	hasWord := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return hasWord && seen.SpanBytes(0, len(text)) < len(text)
}

// union merges two runs of hits. Of those that overlap, the first stands.
func union(a, b iter.Seq2[int, int]) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		next, stop := iter.Pull2(b)
		defer stop()
		last := 0
		give := func(start, end int) bool {
			if start < last {
				return true
			}
			last = end
			return yield(start, end)
		}
		otherStart, otherEnd, more := next()
		for start, end := range a {
			for ; more && otherStart < start; otherStart, otherEnd, more = next() {
				if !give(otherStart, otherEnd) {
					return
				}
			}
			if !give(start, end) {
				return
			}
		}
		for more && give(otherStart, otherEnd) {
			otherStart, otherEnd, more = next()
		}
	}
}
