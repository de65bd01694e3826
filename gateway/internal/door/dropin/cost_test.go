//go:build !race

// The race detector multiplies what code allocates, so memory is measured without it.

package dropin

import (
	"runtime"
	"strings"
	"testing"

	"porthole/internal/door"
	"porthole/internal/door/console/prose"
	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
)

// All that is allocated counts here, garbage too, so the peak is lower still.
func TestTheDeclaredCostCoversEveryLayout(t *testing.T) {
	conversions := map[string]struct {
		cost door.LayoutCost
		run  func(string)
	}{
		"HTML":    {conversionCost, func(md string) { markdown.HTML(md) }},
		"plain":   {conversionCost, func(md string) { markdown.Plain(md) }},
		"targets": {conversionCost, func(md string) { markdown.Targets(md) }},
		"console": {prose.Cost, func(md string) { _, _ = content.JSON(prose.Parse(md)) }},
	}
	for _, unit := range []string{
		"The keeper lit the lamp at dusk, and wrote it in the log.\n\n", "a\n", "a\n\n", "- a\n", "1. a\n", "#\n", "> a\n\n", ">>>>>>>>a\n\n", "- - - - - - a\n\n",
		"*a**a**a**a*\n\n", "[a](b)\n\n", "[[[[[[\n\n", "`a` ", "<b>\n\n", `"`, "\x01", "|a|b|\n|-|-|\n" + strings.Repeat("|1|2|\n", 50) + "\n",
		strings.Repeat("|a", 20) + "\n" + strings.Repeat("|-", 20) + "\n" + strings.Repeat("a short row of one cell\n", 200) + "\n",
	} {
		md := strings.Repeat(unit, 30_000/len(unit)) + "[a](b)"
		for name, c := range conversions {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			c.run(md)
			runtime.ReadMemStats(&after)
			if taken := int64(after.TotalAlloc - before.TotalAlloc); taken > c.cost.Of(md) {
				t.Errorf("%s of %.20q took %d bytes and declared %d", name, unit, taken, c.cost.Of(md))
			}
		}
	}
}
