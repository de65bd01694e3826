package frontier

import (
	"regexp"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/web/weburl"
)

// Lead is a mention of an address: a link, or an entry of a sitemap, a feed or llms.txt.
type Lead struct {
	Address, Title string
	Trust          Trust
	// Date is a feed's, and Modified a sitemap's.
	Date, Modified string
	// IsSource is for what is known to be a sitemap or feed, and IsPost for a feed's entry.
	IsSource, IsPost bool
	// InLLMsText is for an entry of llms.txt, which may be the Markdown form of a page.
	InLLMsText bool
	// InSitemap is for a sitemap's page, and ContinuesList for a link to more of a list or feed.
	InSitemap, ContinuesList bool
}

// Trust orders the origins of a title.
type Trust int

// The origins, from the least trusted.
const (
	OfPart Trust = iota // a link to a place in the page
	OfLink
	OfList // a feed, a sitemap or llms.txt
	OfPage
)

var (
	moreOfList  = regexp.MustCompile(`(?i)^\PL*((next|older|earlier|previous|prev|newer|more|all|load more)( (page|posts?|entries|articles|stories))?|archives?)?\PL*$`)
	stockPhrase = regexp.MustCompile(`(?i)^\PL*(read more|continue reading|learn more|(click )?here|link|permalink|up|back|skip to .*|\d* ?comments?|https?://\S+)\PL*$`)
)

const (
	// maxStockPhrase is the length past which a link's text is surely not one.
	maxStockPhrase = 24
	maxTitle       = 160
)

// OffersMore reports whether a link's text is that of a link to more of a list.
func OffersMore(text string) bool {
	return len(text) <= maxStockPhrase && text != "" && moreOfList.MatchString(text)
}

// AsTitle shortens a text to a title, without the logins of its addresses. It copies, or the title would keep its whole file in memory.
func AsTitle(text string) string {
	return strings.Clone(untrusted.Clip(weburl.StripLogins(text), maxTitle))
}

// AsName is AsTitle for a link's text. It is "" for one that says nothing of its target.
func AsName(text string) string {
	name := AsTitle(untrusted.Line(text))
	mayBeStock := len(name) <= maxStockPhrase || strings.HasPrefix(name, "http")
	if OffersMore(name) || mayBeStock && stockPhrase.MatchString(name) {
		return ""
	}
	return name
}
