package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"porthole/internal/text/markdown"
)

// priceTally counts the product pages that declare a price. It finds that by a pattern, to share no code with what it measures.
type priceTally struct{ declared, given int }

var (
	declaredPrice = regexp.MustCompile(`(?:"(?:price|lowPrice)"\s*:\s*"?|(?:itemprop="price"|price:amount")\s+content=")([1-9]\d*(?:\.\d+)?)`)
	linkedData    = regexp.MustCompile(`(?s)ld\+json[^>]*>.*?</script>|<[^>]*(?:itemprop="price"|price:amount)[^>]*>`)
	writtenPrice  = regexp.MustCompile(`[$€£]\s?([\d,]+(?:\.\d+)?)|([\d,]+(?:\.\d+)?)(?: to [\d.,]+)? ?(?:€|[A-Z]{3}\b)`)
)

func (t *priceTally) add(j job, text string) {
	declared := declaredPrice.FindAllStringSubmatch(strings.Join(linkedData.FindAllString(string(j.source), -1), ""), -1)
	if j.Type != "product" || declared == nil {
		return
	}
	t.declared++
	written := map[float64]bool{}
	for _, found := range writtenPrice.FindAllStringSubmatch(markdown.Plain(text), -1) {
		value, _ := strconv.ParseFloat(strings.ReplaceAll(found[1]+found[2], ",", ""), 64) // zero is no price
		written[value] = true
	}
	for _, found := range declared { // variants differ, and a range names only its ends
		if value, _ := strconv.ParseFloat(found[1], 64); written[value] {
			t.given++
			return
		}
	}
	if *verbose {
		fmt.Printf("lost %s/%s price %s\n", j.Set, j.ID, declared[0][1])
	}
}

func (t priceTally) String() string {
	return fmt.Sprintf("%d of the %d product pages that declare a price give it", t.given, t.declared)
}
