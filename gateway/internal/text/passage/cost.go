package passage

import (
	"strings"

	"porthole/internal/text/window"
)

const (
	// maxUnits bounds time and memory: in a document of many megabytes, short
	// neighbours are joined so that it has about this many units at most.
	maxUnits = 200_000
	// unitMemory is what ranking takes for each unit, and fixedMemory for the words that it has met, in bytes.
	// TestPlanCoversTheCostliestTexts holds them to that.
	unitMemory, fixedMemory = 650, 2_000_000
)

// plan gives the units into which each source may be divided, and the memory that ranking them takes, which is within room.
func plan(sources []Source, room int64) (units int, weight int64) {
	most := make([]int, len(sources))
	fixed := int64(fixedMemory)
	for i, s := range sources {
		fixed += window.ShowMemory(s.Markdown)
		most[i] = strings.Count(s.Markdown, "\n") + len(s.Markdown)/shortSentence + 1
	}
	cost := func(units int) int64 {
		total := fixed
		for _, n := range most {
			total += unitMemory * int64(min(n, units))
		}
		return total
	}
	units = maxUnits
	for cost(units) > room && units > 1 {
		units /= 2
	}
	return units, cost(units)
}
