package visible

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"porthole/internal/reader/extract/dom"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const currency = `(\p{Sc}|\b(USD|EUR|GBP|CHF|CAD|AUD|kr|Kč|zł|Rs\.?))`

var (
	// wholeAmount matches text that ends in a number without decimals, and captures its last separator of thousands.
	wholeAmount    = pattern(`(?:^|[^\d.,])\d+(?:([.,])\d{3})*[.,]?$`)
	currencyBefore = pattern(currency + `[\s\x{a0}]*[\d.,]+$`)
	currencyAfter  = pattern(`^[\s\x{a0}]*` + currency)
	centsClass     = pattern(`(?i)(^|[^a-z])(cents?|pence|fraction|decimals?)($|[^a-z])|price(cents|fraction|decimal)`)
	formerClass    = pattern(`(?i)(^|[^a-z])((old|was|compare(.?at)?)[-_]*price|strike|crossed)|price[-_]*(old|was|strike|compare.?at)|(line|strike).?through`)
	conditionClass = pattern(`(^|[-_])(has|no|not|with|without)[-_]|:`)
	oneNumber      = pattern(`^\D*\d[\d.,]*\D*$`)
)

// maxPrice is the most text of a price with its label.
const maxPrice = 40

// isFormerPrice reports whether an element is named as a struck price. It must
// hold one number, since a wrapper of both prices may have such a name too.
func isFormerPrice(n *dom.Node) bool {
	if n.Size > maxPrice || n.Class == "" || n.Is&dom.Link != 0 || !dom.ContainsAny(n.Class, "rice", "trike", "hrough", "rossed") {
		return false
	}
	for class := range dom.Words(n.Class) {
		if dom.ContainsAny(class, "old", "Old", "was", "Was", "ompare", "trike", "hrough", "rossed") && formerClass().MatchString(class) && !conditionClass().MatchString(class) {
			return oneNumber().MatchString(n.Line(maxPrice))
		}
	}
	return n.Attr("data-a-strike") == "true"
}

// joinCents moves two digits that are raised, or named as cents, to the end of
// the amount before them, and reports whether it did.
func (p *pruner) joinCents(n *dom.Node, raised bool) bool {
	const maxCents = len(".99")
	if int(n.Size) > maxCents || (n.Is|n.Holds)&dom.Link != 0 {
		return false
	}
	named := dom.ContainsAny(n.Class, "ent", "ence", "raction", "ecimal") && centsClass().MatchString(n.Class)
	if !raised && !named {
		return false
	}
	text := n.Line(maxCents)
	digits := strings.TrimLeft(text, ".,")
	number, err := strconv.ParseUint(digits, 10, 8)
	if err != nil {
		return false
	}
	// Marks of notes count up through a page, and one may follow a price.
	mayBeMark := !named && text == digits && number > 0 && number <= p.marks+1
	if mayBeMark {
		p.marks = max(p.marks, number)
	}
	if mayBeMark && digits[0] != '0' || len(digits) != 2 {
		return false
	}
	parting := dom.Block
	if named {
		parting = 0
	}
	last := textBefore(n, parting)
	if last == nil {
		return false
	}
	amount := amountEndingIn(last)
	whole := wholeAmount().FindStringSubmatch(amount)
	if whole == nil || !named && !isMoney(amount, n) {
		return false
	}
	switch {
	case strings.HasSuffix(amount, "."), strings.HasSuffix(amount, ","):
		if !named && len(amount) > maxPrice/2 { // the end of a clause, and its note
			return false
		}
		text = digits
	case text != digits:
	case whole[1] == ".":
		text = "," + digits
	default:
		text = "." + digits
	}
	last.Data = strings.TrimRight(last.Data, " \t\r\n\u00a0") + text
	grow(last, int32(len(text)))
	n.First, n.Last, n.Size = nil, nil, 0
	return true
}

// amountEndingIn returns the end of a text with the two before it, which may hold the currency and the number.
func amountEndingIn(last *dom.Node) (amount string) {
	for at, count := last, 0; at != nil && count < 3 && len(amount) < maxPrice; at, count = textBefore(at, dom.Block), count+1 {
		amount = at.Data[max(0, len(at.Data)-maxPrice):] + amount
	}
	return strings.TrimSpace(amount)
}

// isMoney reports whether the amount before the raised digits has a currency or stands in a price.
func isMoney(amount string, raised *dom.Node) bool {
	after := raised.Next
	if after != nil && after.IsText() && after.Next != nil && strings.TrimSpace(after.Data) == "" {
		after = after.Next
	}
	isPriced := raised.Named("price") || raised.Parent.Named("price")
	if !isPriced && strings.HasSuffix(amount, "10") && raised.Line(1) == "1" { // $10¹² is a trillion
		return false
	}
	return isPriced || currencyBefore().MatchString(amount) || after != nil && currencyAfter().MatchString(after.Line(maxPrice))
}
