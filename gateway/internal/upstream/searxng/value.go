package searxng

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/base/untrusted"
	isodate "porthole/internal/text/date"
)

const (
	maxSeconds   = 1e7
	maxCodeLines = 20
)

// date reads Python's ISO form, and that of the HTML page.
func date(s string) string { return isodate.Moment(s) }

// length reads seconds or a clock's form, and writes the latter.
func length(v gjson.Result) string {
	given := text(v, maxName)
	seconds := 0.0
	for part := range strings.SplitSeq(given, ":") {
		n, err := strconv.ParseFloat(part, 64)
		if err != nil {
			return given
		}
		seconds = seconds*60 + n
	}
	switch s := int(seconds); {
	case s <= 0 || s > maxSeconds: // a live stream, or nonsense
		return ""
	case s < 3600:
		return fmt.Sprintf("%d:%02d", s/60, s%60)
	default:
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
}

func address(v gjson.Result) string {
	if !v.IsObject() {
		return text(v, maxTitle)
	}
	return text(v.Get("[house_number,road,locality,postcode,country]"), maxTitle)
}

func code(v gjson.Result) string {
	return strings.Join(each(v, maxCodeLines, func(pair gjson.Result) (string, bool) {
		source, _, _ := strings.Cut(untrusted.Clean(pair.Get("1").Str), "\n")
		return text(pair.Get("0"), maxName) + ": " + untrusted.Clip(source, maxTitle), pair.IsArray()
	}), "\n")
}

func parseAttribute(v gjson.Result) (Attribute, bool) {
	a := Attribute{text(v.Get("label"), maxName), text(v.Get("value"), maxTitle)}
	return a, a.Label != "" && a.Value != ""
}
