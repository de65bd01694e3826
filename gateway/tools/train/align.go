package main

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// alignment pairs the words of a page with those of its main text, each at most once.
type alignment struct {
	page, truth []string
	block       []int // of each word of the page
	paired      []bool
	partner     []int // for each word of the truth, its place in the page, or -1
}

// align returns the share of each block's words that are in the main text, and
// how many of that text's words were found.
func align(texts []string, truth string) (shares []float32, found, wanted int) {
	a := alignment{truth: wordsOf(truth)}
	starts := make([]int, len(texts)+1)
	for i, text := range texts {
		for _, word := range wordsOf(text) {
			a.page, a.block = append(a.page, word), append(a.block, i)
		}
		starts[i+1] = len(a.page)
	}
	a.paired, a.partner = make([]bool, len(a.page)), slices.Repeat([]int{-1}, len(a.truth))
	a.pairRuns()
	a.pairShortBlocks(starts)
	shares = make([]float32, len(texts))
	for at, paired := range a.paired {
		if i := a.block[at]; paired {
			shares[i] += 1 / float32(starts[i+1]-starts[i])
			found++
		}
	}
	for i, share := range shares { // a few words may differ by how either side split them
		shares[i] = max(0, min(1, (share-0.1)/0.7))
		if starts[i] == starts[i+1] && i > 0 {
			shares[i] = shares[i-1]
		}
	}
	return shares, found, len(a.truth)
}

const (
	minRun = 4
	// maxPlaces bounds the places tried for words that a page repeats.
	maxPlaces = 30
)

// pairRuns pairs common runs of words, the longest first.
func (a *alignment) pairRuns() {
	places := map[[minRun]string][]int{}
	for t := 0; t+minRun <= len(a.truth); t++ {
		if key := [minRun]string(a.truth[t:]); len(places[key]) < maxPlaces {
			places[key] = append(places[key], t)
		}
	}
	type run struct{ p, t, length int }
	var runs []run
	for p := 0; p+minRun <= len(a.page); p++ {
		for _, t := range places[[minRun]string(a.page[p:])] {
			if p > 0 && t > 0 && a.page[p-1] == a.truth[t-1] {
				continue
			}
			r := run{p, t, minRun}
			for p+r.length < len(a.page) && t+r.length < len(a.truth) && a.page[p+r.length] == a.truth[t+r.length] {
				r.length++
			}
			runs = append(runs, r)
		}
	}
	slices.SortStableFunc(runs, func(x, y run) int { return cmp.Compare(y.length, x.length) })
	for _, r := range runs {
		for i := 0; i < r.length; i++ {
			free := a.free(r.p+i, r.t+i, r.length-i)
			if free >= minRun {
				a.pair(r.p+i, r.t+i, free)
			}
			i += free
		}
	}
}

// pairShortBlocks gives each stretch of the truth that is left the whole block
// with its words that is nearest to where the text before it was found.
func (a *alignment) pairShortBlocks(starts []int) {
	short := map[string][]int{}
	for i := range len(starts) - 1 {
		if n := starts[i+1] - starts[i]; n > 0 && n < 2*minRun {
			short[a.page[starts[i]]] = append(short[a.page[starts[i]]], i)
		}
	}
	near := 0
	if first := slices.IndexFunc(a.partner, func(p int) bool { return p >= 0 }); first >= 0 {
		near = a.partner[first]
	}
	for t, word := range a.truth {
		best, bestCost := -1, 400 // words
		for _, i := range short[word] {
			n := starts[i+1] - starts[i]
			if cost := max(starts[i]-near, near-starts[i]) / n; cost < bestCost && t+n <= len(a.truth) && a.free(starts[i], t, n) == n {
				best, bestCost = i, cost
			}
		}
		if best >= 0 {
			a.pair(starts[best], t, starts[best+1]-starts[best])
		}
		if a.partner[t] >= 0 {
			near = a.partner[t]
		}
	}
}

// free counts the equal, unpaired words from p and t on, up to limit.
func (a *alignment) free(p, t, limit int) (n int) {
	for n < limit && !a.paired[p+n] && a.partner[t+n] < 0 && a.page[p+n] == a.truth[t+n] {
		n++
	}
	return n
}

func (a *alignment) pair(p, t, length int) {
	for i := range length {
		a.paired[p+i], a.partner[t+i] = true, p+i
	}
}
