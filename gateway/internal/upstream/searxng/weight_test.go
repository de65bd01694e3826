//go:build !race

// The race detector multiplies what code allocates, so memory is measured without it.

package searxng

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestTheDeclaredWeightCoversDecoding(t *testing.T) {
	page, err := os.ReadFile("../../job/search/testdata/searxng/html-images.html")
	if err != nil {
		t.Fatal(err)
	}
	for name, body := range map[string]string{
		"a results page": string(page),
		"many tags":      `<div id="results"><div id="urls">` + strings.Repeat(`<br class="a">x`, 100_000),
		"a long answer":  `{"results": [], "answers": ["` + strings.Repeat(`<b>a</b>\n`, 700_000) + `"]}`,
		"many forecasts": `{"results": [], "answers": [{"current": {}, "forecasts": [` + strings.Repeat("0,", 2_000_000) + `0]}]}`,
		"many results":   `{"results": [` + strings.Repeat(`{"url": "https://example.org/"},`, 200_000) + `0]}`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := response{body: body}.decode(t.Context())
		runtime.ReadMemStats(&after)
		if taken := int64(after.TotalAlloc - before.TotalAlloc); err != nil || taken > decodingWeight(body) {
			t.Errorf("%s: %v; took %d bytes and declared %d", name, err, taken, decodingWeight(body))
		}
	}
}
