// Package robots reads robots.txt as RFC 9309 defines it, with the common
// Crawl-delay and Sitemap lines. temoto/robotstxt predates the RFC: it weighs
// wildcard rules wrongly, lets Disallow win a tie, and gives up on one bad line.
package robots

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"porthole/internal/web/weburl"
)

const (
	// maxSize is how much of a file is read; the RFC asks for 500 KiB at least.
	maxSize = 512 << 10
	// maxDelay keeps an absurd Crawl-delay from overflowing.
	maxDelay = 24 * time.Hour
)

// Rules are what one file says to one crawler. The zero value allows everything.
type Rules struct {
	Delay    time.Duration
	Sitemaps []string
	rules    []rule // the one that wins comes first
	size     int
}

// Memory in bytes. A test measures it.
const (
	ruleSize, partSize = 64, 16
	// peakPerByte is for a file of wildcards or of the shortest rules.
	peakPerByte = 22
)

// Weight is the most memory that Parse takes.
func Weight(body []byte) int64 { return peakPerByte * int64(min(len(body), maxSize)) }

// Size is the memory that the rules hold.
func (r *Rules) Size() int64 { return int64(r.size) }

type rule struct {
	parts    []string // the literal text between the wildcards
	anchored bool
	allow    bool
	weight   int
}

var productToken = regexp.MustCompile(`^[A-Za-z_-]+`)

// Parse reads the groups that name one of the product tokens or, without any, those for "*".
func Parse(body []byte, tokens ...string) *Rules {
	text := strings.TrimPrefix(string(body[:min(len(body), maxSize)]), "\ufeff")
	if len(body) > maxSize { // half a rule would say something else
		text = text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	var (
		own, general Rules
		chosen       = &general
		group        []*Rules
		inRules      bool
		sitemaps     []string
	)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		name, value, _ := strings.Cut(line, ":")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch name {
		case "user-agent":
			if inRules {
				group, inRules = nil, false
			}
			named := productToken.FindString(value)
			if named != "" && slices.ContainsFunc(tokens, func(t string) bool { return strings.EqualFold(t, named) }) {
				chosen, group = &own, join(group, &own)
			} else if value == "*" {
				group = join(group, &general)
			}
		case "allow", "disallow", "crawl-delay":
			// The RFC lets no other line end a group's names; but a site that
			// gives one crawler only a delay does not mean the next one's rules.
			inRules = true
			for _, r := range group {
				r.add(name, value)
			}
		case "sitemap":
			sitemaps = append(sitemaps, value)
		}
	}
	slices.SortStableFunc(chosen.rules, func(a, b rule) int { return cmp.Compare(b.weight, a.weight) })
	chosen.Sitemaps = sitemaps
	chosen.size += len(text) + partSize*cap(sitemaps) // the rules are slices of the text
	return chosen
}

func join(group []*Rules, r *Rules) []*Rules {
	if slices.Contains(group, r) {
		return group
	}
	return append(group, r)
}

func (r *Rules) add(name, value string) {
	if name == "crawl-delay" {
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			r.Delay = max(r.Delay, time.Duration(min(seconds, maxDelay.Seconds())*float64(time.Second)))
		}
		return
	}
	if value == "" {
		return
	}
	value = weburl.Escaped(value)
	added := rule{allow: name == "allow", weight: 2 * len(value)}
	if added.allow {
		added.weight++ // Allow wins a tie
	}
	value, added.anchored = strings.CutSuffix(value, "$")
	added.parts = strings.Split(value, "*")
	for i, part := range added.parts {
		added.parts[i] = literal.Replace(part)
	}
	r.size += ruleSize + partSize*len(added.parts) + len(value)
	r.rules = append(r.rules, added)
}

// literal spells the two special characters as a rule must, to mean them plainly.
var literal = strings.NewReplacer("*", "%2A", "$", "%24")

// Allows reports whether the address may be crawled.
func (r *Rules) Allows(u *url.URL) bool {
	if len(r.rules) == 0 || u.Path == "/robots.txt" {
		return true
	}
	target := literal.Replace(weburl.Escaped(u.RequestURI()))
	for _, rule := range r.rules {
		if rule.matches(target) {
			return rule.allow
		}
	}
	return true
}

// matches takes each part at its first place, so it never backtracks.
func (r rule) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, r.parts[0])
	for i := 1; ok && i < len(r.parts); i++ {
		if r.anchored && i == len(r.parts)-1 {
			return strings.HasSuffix(rest, r.parts[i])
		}
		_, rest, ok = strings.Cut(rest, r.parts[i])
	}
	return ok && (!r.anchored || rest == "")
}
