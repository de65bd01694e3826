package document

import (
	"bytes"
	"math"
	"strings"

	"porthole/internal/reader/extract/link"
	"porthole/internal/web/media"
)

const (
	// maxInProcess is the most weight that is converted in the gateway's own process, where nothing could stop it growing.
	maxInProcess = 100_000_000
	// resultsInWeight is how many times its result's size a conversion takes at least.
	resultsInWeight = 4
)

// The memory that a conversion takes at its peak, on the costliest input of its
// kind. TestWeightsCoverTheCostliestInputs holds them to that.
const (
	baseWeight = 2_000_000 // for any file

	// For each byte of text.
	pageWeight     = 30
	selectorWeight = 45 // more, for the copy of a page that a selector is matched on
	feedWeight     = 30 // more than a page, as each entry is one
	tableWeight    = 110
	textWeight     = 20
	imageWeight    = 2 * resultsInWeight

	tagWeight     = 800 // for each tag
	addressWeight = 7   // for each byte of the addresses that are written out in full
)

// weigh bounds the memory that converting a file takes. The size of a compressed one says nothing of that.
func weigh(f File) int64 {
	switch name := f.Type.Name; {
	case formatName(name) != "", wrapperNames[name] != "":
		return math.MaxInt64
	case f.Type.IsText():
		return baseWeight + weighText(f)
	case strings.HasPrefix(name, "image/"):
		return baseWeight + imageWeight*int64(len(f.Body))
	}
	return baseWeight // it is only refused
}

func weighText(f File) int64 {
	size, isUTF8 := int64(len(f.Body)), f.Type.IsUTF8(f.Body)
	if !isUTF8 {
		size *= 3 // one byte can decode to three
	}
	switch {
	case f.Type.Name == media.CSV, f.Type.Name == media.TSV:
		return tableWeight * size
	case !f.Type.IsHTML() && !f.Type.IsFeed():
		return textWeight * size
	}
	tags, hasBase := countTags(f.Body)
	perByte, addresses := int64(pageWeight), int64(link.Allowance(int(size)))
	if f.Page.Selector != "" {
		perByte += selectorWeight
	}
	if f.Type.IsFeed() {
		perByte += feedWeight
	} else if isUTF8 && !hasBase && f.URL != nil { // a tag's addresses grow only by the page's own
		addresses = min(addresses, tags*int64(len(f.URL.String())))
	}
	return perByte*size + tagWeight*tags + addressWeight*addresses
}

// countTags counts what may be tags, and reports whether one may be a <base>. In a frame's srcdoc, a character reference may open one.
func countTags(page []byte) (tags int64, hasBase bool) {
	hasFrame := false
	for rest := range bytes.SplitSeq(page, []byte("<")) {
		tags++
		hasBase = hasBase || opens(rest, "base")
		hasFrame = hasFrame || opens(rest, "iframe")
	}
	if hasFrame {
		tags += int64(bytes.Count(page, []byte("&")))
	}
	return tags, hasBase
}

func opens(tag []byte, name string) bool {
	return bytes.EqualFold(tag[:min(len(tag), len(name))], []byte(name))
}
