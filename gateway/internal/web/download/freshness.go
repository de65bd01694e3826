package download

import (
	"errors"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Freshness is what a site allows a shared cache to do with its answer, by RFC 9111.
// The zero value has it ask again each time.
type Freshness struct {
	// Lifetime is how long the answer may be given again without asking.
	Lifetime time.Duration
	// Personal answers are marked no-store or private. Their Lifetime is zero.
	Personal bool
}

// Unrestricted is an answer that says nothing of caching.
var Unrestricted = Freshness{Lifetime: math.MaxInt64}

// And allows what both allow.
func (f Freshness) And(other Freshness) Freshness {
	return Freshness{min(f.Lifetime, other.Lifetime), f.Personal || other.Personal}
}

// FreshnessOf reads the headers of an answer that arrived at now. Where they conflict, the strictest holds.
func FreshnessOf(header http.Header, now time.Time) Freshness {
	directives := directivesOf(header, "Cache-Control")
	switch {
	case directives.has("no-store"), directives.has("private"):
		return Freshness{Personal: true}
	case directives.has("no-cache"), directivesOf(header, "Vary").has("*"):
		return Freshness{}
	case len(directives) == 0 && directivesOf(header, "Pragma").has("no-cache"):
		return Freshness{}
	}
	date, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		date = now
	}
	var lifetime time.Duration
	// An s-maxage above max-age is meant for a cache that the site can purge, which ours is not.
	ages := slices.Concat(directives["max-age"], directives["s-maxage"])
	switch {
	case len(ages) > 0:
		lifetime = Unrestricted.Lifetime
		for _, age := range ages {
			lifetime = min(lifetime, seconds(age))
		}
	case len(header.Values("Expires")) > 0:
		if expires, err := http.ParseTime(header.Get("Expires")); err == nil { // any other value, such as 0, is in the past
			lifetime = max(expires.Sub(date), 0)
		}
	default:
		return Unrestricted
	}
	age, _, _ := strings.Cut(header.Get("Age"), ",")
	return Freshness{Lifetime: max(lifetime-seconds(age), 0)}
}

// directives are the members of a header's list: the values given to each name, which is in lower case.
type directives map[string][]string

func (d directives) has(name string) bool { return len(d[name]) > 0 }

// directivesOf also parts at a comma within quotes, where only names of headers stand, and at the semicolon that some sites write.
func directivesOf(header http.Header, name string) directives {
	found := directives{}
	list := strings.ToLower(strings.Join(header.Values(name), ","))
	for member := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' }) {
		key, value, _ := strings.Cut(member, "=")
		key = strings.TrimSpace(key)
		found[key] = append(found[key], value)
	}
	return found
}

// seconds is zero for anything but a whole number.
func seconds(text string) time.Duration {
	n, err := strconv.ParseUint(strings.Trim(text, "\" \t"), 10, 31)
	if err != nil && !errors.Is(err, strconv.ErrRange) { // one too large is read as the largest
		return 0
	}
	return time.Duration(n) * time.Second
}
