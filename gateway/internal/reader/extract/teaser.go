package extract

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"porthole/internal/reader/extract/dom"
)

// Sizes of text, in bytes.
const (
	// The line with which a site cuts off an article is between these.
	minGateLine = 10
	maxGateLine = 250
	// maxTeaser is the most that a paid article shows if no such line says that it is cut off.
	maxTeaser = 2000
)

// gateLine matches what a site says where the free part of an article ends.
var gateLine = sync.OnceValue(func() *regexp.Regexp {
	const (
		pay    = `(subscri|become a (\w+ )?member|upgrade|free trial)`
		readOn = `((continue|keep|finish) reading|(read|unlock|access) (on\b|this (\w+ )?(article|story|post)|the (rest|full|whole|entire)))`
		piece  = `(this|the rest of (this|the)|the full) (\w+ )?(article|story|post|content|report|piece|interview)`
	)
	return regexp.MustCompile(pay + `[^.]* to (continue\.?$|` + readOn + `)|` + readOn + `[^.?]*` + pay + `|` +
		piece + ` is ((only|exclusive|exclusively|available|reserved) )*(for|to) (\S+ ){0,3}(subscribers|members)|` + piece + ` (requires|needs) a [^.]*subscription|^(subscriber|member)s?.only (story|article|content)|` +
		`réservée? aux abonnés|abonnez-vous pour (lire|continuer)|(exclusiv[oa]|solo|sólo) para (suscriptores|assinantes)|suscríbete para (seguir|continuar) leyendo|` +
		`assine para continuar|riservato agli abbonati|abbonati per (leggere|continu)|(nur|exklusiv) für abonnent|weiterlesen mit|abo[^.]* weiter(zu)?lesen|有料会員限定|会員限定記事`)
})

// isTeaser reports whether the page shows only the start of a paid article. Many that declare
// themselves paid are sent whole, so the text must also be seen to break off.
func (p *page) isTeaser(text *survey) bool {
	paid := slices.IndexFunc(p.head.data.things, func(thing gjson.Result) bool {
		return strings.EqualFold(thing.Get("isAccessibleForFree").String(), "false")
	})
	if text.endsAtGate(paid >= 0) {
		return true
	}
	return paid >= 0 && text.kept > 0 && p.lacksPaidPart(p.head.data.things[paid], text)
}

// endsAtGate reports whether the main content ends with the demand to subscribe.
func (s *survey) endsAtGate(isPaid bool) bool {
	return slices.ContainsFunc(s.lines, func(at spot) bool {
		if !s.isAtEnd(at) && (!isPaid || s.kept > maxTeaser) {
			return false
		}
		line := strings.ToLower(at.Line(maxGateLine))
		isQuoted := strings.ContainsAny(line, `"“«`) || at.Is&dom.Code != 0
		namesPayment := dom.ContainsAny(line, "subscri", "member", "upgrade", "trial", "abonn", "abo ", "abbona", "suscr", "assin", "weiterlesen", "会員") // spares most lines the pattern
		return namesPayment && !isQuoted && gateLine().MatchString(line)
	})
}

// lacksPaidPart compares the text with what JSON-LD says of a paid article: its length, or else the element of its paid part.
func (p *page) lacksPaidPart(article gjson.Result, text *survey) bool {
	const leastBytesPerWord = 2 // a third of the usual, as a word count may take in captions
	if words := article.Get("wordCount").Int(); words > 0 {
		return int64(text.kept)/leastBytesPerWord < words
	}
	if text.kept > maxTeaser {
		return false
	}
	selector := first(article.Get("hasPart")).Get("cssSelector").Str
	name := selector[strings.LastIndexAny(selector, ".#")+1:]
	if name == selector {
		return text.kept < maxEnding
	}
	var shown int32
	for n := range p.doc.Body.All() {
		if n.HasClass(name) || n.Attr("id") == name {
			shown += n.Size
		}
	}
	return shown <= maxGateLine
}
