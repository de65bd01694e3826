package facts

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// offersOf lists those of a thing, or else those of its variants.
func offersOf(thing gjson.Result) []gjson.Result {
	offers := list(thing.Get("offers"))
	if len(offers) > 0 {
		return offers
	}
	for _, variant := range list(thing.Get("hasVariant")) {
		offers = append(offers, list(variant.Get("offers"))...)
	}
	return offers
}

// amount is a price as it was written.
type amount struct{ number, currency string }

var (
	number   = regexp.MustCompile(`\d(?:[\d.,]{0,16}\d)?`)
	currency = regexp.MustCompile(`^[A-Za-z]{3}$`)
)

// amountsOf leaves out a former or a list price, and zero, which shops write for "on request".
func amountsOf(offer gjson.Result) (amounts []amount) {
	for _, source := range slices.Concat([]gjson.Result{offer}, list(offer.Get("priceSpecification")), list(offer.Get("offers"))) {
		kind := lastName(source.Get("priceType").Str)
		if len(amounts) > 0 && !source.Get("availability").Exists() || kind != "" && kind != "SalePrice" {
			continue
		}
		code := currency.FindString(cmp.Or(source.Get("priceCurrency").Str, offer.Get("priceCurrency").Str))
		for _, key := range []string{"price", "lowPrice", "highPrice", "minPrice", "maxPrice"} {
			if written := number.FindString(words(source.Get(key))); valueOf(written) > 0 {
				amounts = append(amounts, amount{written, strings.ToUpper(code)})
			}
		}
	}
	return amounts
}

// valueOf takes the last point or comma for the decimal one, unless three digits follow it.
func valueOf(written string) float64 {
	whole, fraction := written, ""
	if at := strings.LastIndexAny(written, ".,"); at >= 0 && len(written)-at != 4 {
		whole, fraction = written[:at], written[at+1:]
	}
	value, _ := strconv.ParseFloat(withoutSeparators.Replace(whole)+"."+fraction, 64) // zero for no number
	return value
}

var withoutSeparators = strings.NewReplacer(".", "", ",", "")

// price is a range if the offers in the first one's currency differ.
func price(offers []gjson.Result) Fact {
	var amounts []amount
	for _, offer := range offers {
		amounts = append(amounts, amountsOf(offer)...)
	}
	if len(amounts) == 0 {
		return Fact{}
	}
	code := amounts[0].currency
	amounts = slices.DeleteFunc(amounts, func(a amount) bool { return a.currency != code })
	byValue := func(a, b amount) int { return cmp.Compare(valueOf(a.number), valueOf(b.number)) }
	low, high := slices.MinFunc(amounts, byValue).number, slices.MaxFunc(amounts, byValue).number
	isIn := func(page shown) bool { return hasPrice(page.text, valueOf(low)) && hasPrice(page.text, valueOf(high)) }
	if valueOf(low) == valueOf(high) {
		return Fact{Label: "Price", Value: joined(" ", low, code), isIn: isIn}
	}
	return Fact{Label: "Price", Value: joined(" ", low, "to", high, code), isIn: isIn}
}

var shownPrice = regexp.MustCompile(`(~~)?\p{Sc} ?(` + number.String() + `)`)

// hasPrice reports whether a text shows that amount after a currency's sign, and not struck out.
func hasPrice(text string, value float64) bool {
	return slices.ContainsFunc(shownPrice.FindAllStringSubmatch(text, maxList), func(found []string) bool {
		return found[1] == "" && math.Abs(valueOf(found[2])-value) < 0.001
	})
}

var availabilities = map[string]string{
	"instock": "in stock", "outofstock": "out of stock", "soldout": "sold out", "discontinued": "discontinued", "preorder": "pre-order", "presale": "pre-sale",
	"backorder": "on back order", "limitedavailability": "limited", "instoreonly": "in stores only", "onlineonly": "online only", "madetoorder": "made to order", "reserved": "reserved",
}

// availability counts the offers of each state if they differ. It is always given,
// since shops often have every state in the page and show one by script.
func availability(offers []gjson.Result) Fact {
	var states []string
	counts := map[string]int{}
	for _, offer := range offers {
		state := availabilities[strings.ToLower(lastName(words(offer.Get("availability"))))]
		counts[state]++
		if state != "" && counts[state] == 1 {
			states = append(states, state)
		}
	}
	for i, state := range states {
		if len(states) > 1 {
			states[i] = fmt.Sprintf("%s (%d of %d offers)", state, counts[state], len(offers))
		}
	}
	return Fact{Label: "Availability", Value: strings.Join(states, ", "), isIn: func(shown) bool { return false }}
}

func rating(r gjson.Result) Fact {
	value := number.FindString(words(r.Get("ratingValue")))
	if valueOf(value) == 0 {
		return Fact{}
	}
	if exact, err := strconv.ParseFloat(value, 64); err == nil {
		value = strconv.FormatFloat(math.Round(exact*100)/100, 'f', -1, 64)
	}
	best := cmp.Or(number.FindString(words(r.Get("bestRating"))), "5") // schema.org's default
	text := value + " of " + best
	count := number.FindString(cmp.Or(words(r.Get("ratingCount")), words(r.Get("reviewCount"))))
	if count != "" {
		text += " (ratings: " + count + ")"
	}
	return Fact{Label: "Rating", Value: text, isIn: func(page shown) bool { return strings.Contains(page.text, value+" out of "+best) }}
}
