package document

import (
	"bytes"
	"math"
	"strings"

	"porthole/internal/web/media"
)

const (
	// maxInProcess is the most weight that is converted in the gateway's own process, where nothing could stop it growing.
	maxInProcess = 100_000_000
	// resultsInWeight is how many times its result's size a conversion takes at least.
	resultsInWeight = 4
)

// The memory that a conversion takes at its peak, for each byte and each tag of the
// costliest input of its kind. TestWeightsCoverTheCostliestInputs holds them to that.
const (
	baseWeight     = 200_000
	pageByteWeight = 30
	tagWeight      = 900
	tableWeight    = 80
	feedWeight     = 60
	textWeight     = 30
	imageWeight    = 2 * resultsInWeight
)

// weigh bounds the memory that converting a file takes. The size of a compressed one says nothing of that.
func weigh(f File) int64 {
	size := int64(len(f.Body))
	switch name := f.Type.Name; {
	case formatName(name) != "":
		return math.MaxInt64
	case f.Type.IsHTML():
		return baseWeight + pageByteWeight*size + tagWeight*int64(bytes.Count(f.Body, []byte("<")))
	case name == media.CSV, name == media.TSV:
		return baseWeight + tableWeight*size
	case f.Type.IsFeed():
		return baseWeight + feedWeight*size
	case f.Type.IsText():
		return baseWeight + textWeight*size
	case strings.HasPrefix(name, "image/"):
		return baseWeight + imageWeight*size
	}
	return baseWeight // it is only refused
}
