package reader

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"time"

	"porthole/internal/web/download"
)

// record is what the cache knows of one address. It holds none of the address, whose
// query may be a secret. When the site is seen to have changed, every copy expires at once.
type record struct {
	// Since is when the present version was asked for.
	Since time.Time
	Seen  digests
	// Copies are by way of reading: mode, selector, browser and, for a personal answer, token.
	Copies map[string]savedCopy
}

// digests tell versions apart: that of the download, that of the source text which some
// sites give instead if asked, and that of what the browser drew. Any may be unknown.
type digests struct{ Download, Source, Drawn string }

// downloaded is the digest of the one download that a read makes.
func (d digests) downloaded() string { return cmp.Or(d.Source, d.Download) }

// savedCopy is one conversion of an address.
type savedCopy struct {
	Text text
	// Asked is when the site last gave or confirmed it, and Until when it must be asked again.
	Asked, Until time.Time
	// Stored is when Text was put in the cache.
	Stored time.Time
	// Final names the record of the address at which the redirects ended.
	Final string
	// Via names the records of all the addresses that were redirected to.
	Via []string
	// MadeOf is the digest of the answer that Text was made of, unless the browser or a scraper had a part in it.
	MadeOf    digests
	Freshness download.Freshness
	download.Validators
}

// text finds a page in the cache, and tells its text from another's even when it has left.
type text struct {
	// Key is empty for a page that was not stored.
	Key  string
	Size int
	Sum  string
	// PartOf is the Sum of the whole, for a scan as a caller got it, with pages missing.
	PartOf string
}

// sighting is what one read learnt of an address.
type sighting struct {
	asked time.Time
	seen  digests
	// renew ends the copies even if nothing looks different, and gone drops them.
	renew, gone bool
}

func (d digests) contradict(other digests) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(d.Download, other.Download) || differ(d.Source, other.Source) || differ(d.Drawn, other.Drawn)
}

// with returns the record as it is after a sighting, and whether that was of the present version.
// A slow read may end after one that began later, and must not bring an old text back.
func (r record) with(s sighting) (_ record, present bool) {
	late := s.asked.Before(r.Since)
	sameDownload := s.seen.downloaded() != "" && (s.seen == digests{Download: r.Seen.Download} || s.seen == digests{Source: r.Seen.Source})
	switch {
	case late && sameDownload && !s.renew:
		return r, true
	case late && s.renew: // or another gateway's clock is ahead
		return r.expired(), false
	case late:
		return r, false
	case s.gone:
		return record{Since: s.asked}, true
	case s.renew, r.Since.IsZero(), r.Seen.contradict(s.seen):
		r = r.expired()
		r.Since, r.Seen = s.asked, s.seen
	default:
		r.Seen = digests{cmp.Or(r.Seen.Download, s.seen.Download), cmp.Or(r.Seen.Source, s.seen.Source), cmp.Or(r.Seen.Drawn, s.seen.Drawn)}
	}
	return r, true
}

// expired keeps the copies, since a site may yet say that one has not changed.
func (r record) expired() record {
	r.Copies = maps.Clone(r.Copies)
	for way, c := range r.Copies {
		c.Until = time.Time{}
		r.Copies[way] = c
	}
	return r
}

// maxCopies bounds the ways of reading one address that are remembered.
const maxCopies = 16

// withCopy replaces the copy under way, and drops that under otherWay.
func (r record) withCopy(way, otherWay string, c savedCopy) record {
	copies := map[string]savedCopy{}
	maps.Copy(copies, r.Copies)
	delete(copies, way)
	delete(copies, otherWay)
	if len(copies) >= maxCopies {
		delete(copies, slices.MinFunc(slices.Collect(maps.Keys(copies)), func(a, b string) int { return copies[a].Asked.Compare(copies[b].Asked) }))
	}
	copies[way] = c
	r.Copies = copies
	return r
}

func (r record) size() int {
	const each = 600
	return each * (1 + len(r.Copies))
}

// digest stands for a body with its labels.
func digest[P string | []byte](body P, labels ...string) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", labels)
	// A large string is hashed through a small buffer, not copied whole.
	const step = 64 << 10
	for ; len(body) > 0; body = body[min(step, len(body)):] {
		sum.Write([]byte(body[:min(step, len(body))]))
	}
	return base64.RawURLEncoding.EncodeToString(sum.Sum(nil)[:15])
}
