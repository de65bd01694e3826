package searxng

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"porthole/internal/upstream"

	"github.com/tidwall/gjson"
)

// Hit is a result of which only what ranking needs has been read. Most hits are
// never shown, so the rest is decoded and cleaned by Result.
type Hit struct {
	URL     string
	Image   string // what an image result shows; a page can hold several
	Score   float64
	Engines []string
	// Raw is the JSON of the result and of each duplicate merged into it.
	Raw []string

	result atomic.Pointer[upstream.Result]
}

func parseHits(results gjson.Result) []*Hit {
	engineLists := map[string][]string{} // a page has few different ones
	return each(results, maxHits, func(v gjson.Result) (*Hit, bool) {
		if !v.IsObject() {
			return nil, false
		}
		h := &Hit{Raw: []string{v.Raw}}
		var template string
		var engine, engines, image gjson.Result
		v.ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "url":
				h.URL = link(value)
			case "score":
				h.Score = number(value)
			case "engine":
				engine = value
			case "engines":
				engines = value
			case "template":
				template = value.Str
			case "img_src":
				image = value
			}
			return true
		})
		if len(engines.Raw) <= len("null") {
			engines = engine
		}
		if engineLists[engines.Raw] == nil {
			engineLists[engines.Raw] = slices.Clip(texts(engines, maxListed, maxName))
		}
		h.Engines = engineLists[engines.Raw]
		if template == "images.html" {
			h.Image = link(image)
		}
		return h, h.URL != "" || h.Image != "" || template == "keyvalue.html"
	})
}

// number reads a quantity that JSON can carry again, or else gives zero.
func number(v gjson.Result) float64 {
	if n := v.Float(); math.Abs(n) < 1e15 {
		return n
	}
	return 0
}

// Merge takes a duplicate into the hit. The score is what SearXNG gives to
// duplicates that it sees: the number of finds times the sum of 1/position.
func (h *Hit) Merge(other *Hit) {
	mine, theirs := float64(max(len(h.Engines), 1)), float64(max(len(other.Engines), 1))
	if len(h.Engines) < maxListed {
		h.Engines = appendNew(h.Engines, other.Engines...)
	}
	h.Score = float64(max(len(h.Engines), 1)) * (h.Score/mine + other.Score/theirs)
	h.Raw = append(h.Raw, other.Raw...)
	secure, otherSecure := strings.HasPrefix(h.URL, "https:"), strings.HasPrefix(other.URL, "https:")
	safer := otherSecure && !secure
	shorterQuery := strings.Contains(h.URL, "?") && len(other.URL) < len(h.URL)
	if safer || otherSecure == secure && shorterQuery {
		h.URL = other.URL
	}
}

// Words is the title and snippet as the engine sent them, to be judged and not shown.
func (h *Hit) Words() string {
	return gjson.Get(h.Raw[0], "title").Str + " " + gjson.Get(h.Raw[0], "content").Str
}

// Result decodes the hit, once. What it returns is shared and must not be changed.
func (h *Hit) Result() *upstream.Result {
	if r := h.result.Load(); r != nil {
		return r
	}
	r := &upstream.Result{URL: h.URL, Score: math.Round(h.Score*1000) / 1000, Engines: h.Engines}
	// The best-ranked copy is read last, so that its fields win.
	for _, raw := range slices.Backward(h.Raw) {
		gjson.Parse(raw).ForEach(func(key, value gjson.Result) bool {
			if value.Type != gjson.Null && value.Raw != `""` {
				setField(r, key.Str, value)
			}
			return true
		})
	}
	normalise(r)
	h.result.Store(r)
	return r
}
