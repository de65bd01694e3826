package extract

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/net/publicsuffix"

	"porthole/internal/base/spell"
	"porthole/internal/reader/extract/dom"
)

var titleSeparators = []string{" | ", " – ", " — ", " - ", " · ", " • ", " :: ", " / ", " » ", "｜"}

// chooseTitle prefers the headline that the head confirms, since it lacks the
// site's name. It also returns what follows it in <title>, which is that name.
func (h *head) chooseTitle(headlines []*dom.Node, site, host string) (title, rest string) {
	declared := []string{field(h.socialTitle, maxTitle), field(h.data.headline, maxTitle), field(h.title, maxTitle)}
	fill(&site, siteIn(declared[2], headlines, host))
	for _, n := range headlines {
		text := n.Title(maxTitle)
		if len(text) <= len(title) || sameWords(text, site) {
			continue
		}
		for _, candidate := range declared {
			if confirms(candidate, text) {
				title = text
			}
		}
	}
	if len(headlines) == 1 && headlines[0].Tag == atom.H1 && opensWithSite(declared[2], site) { // the rest may be a slogan
		fill(&title, withoutSite(headlines[0].Title(maxTitle), site))
	}
	if sameWords(title, site) {
		title = ""
	}
	for _, candidate := range declared {
		if !sameWords(candidate, site) {
			fill(&title, withoutSite(candidate, site))
		}
	}
	fill(&title, h.title)
	if title == "" && headlines != nil {
		title = headlines[0].Title(maxTitle)
	}
	if after, ok := strings.CutPrefix(declared[2], title); ok {
		for _, separator := range titleSeparators {
			if at := strings.LastIndex(after, separator); at >= 0 {
				return title, after[at+len(separator):]
			}
		}
	}
	return title, ""
}

// siteIn finds the site's name among the parts of a title: the host's, that of a heading
// which links home, or that of a heading which follows another heading's words.
func siteIn(title string, headlines []*dom.Node, host string) string {
	for _, n := range headlines {
		name := n.Title(maxTitle)
		rest := withoutSite(title, name)
		followsPage := strings.HasPrefix(title, rest) && slices.ContainsFunc(headlines, func(other *dom.Node) bool { return sameWords(other.Title(maxTitle), rest) })
		if rest != title && (linksHome(n) || followsPage) {
			return name
		}
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host) // an address has none
	label, _, _ := strings.Cut(domain, ".")
	for _, name := range []string{domain, label} {
		if withoutSite(title, name) != title {
			return name
		}
	}
	return ""
}

// linksHome reports whether a heading is all one link to a site's or a manual's first page.
func linksHome(heading *dom.Node) bool {
	a := heading.FindTag(atom.A)
	if a == nil {
		a = heading.Closest(func(n *dom.Node) bool { return n.Tag == atom.A })
	}
	return a != nil && a.Size >= heading.Size && homeAddress.MatchString(a.Attr("href"))
}

var homeAddress = regexp.MustCompile(`^(?:(?:https?:)?//[^/]+/?|/|(?:\.\.?/)+)?(?:index\.\w+)?#?$`)

// confirms reports whether a declared title starts with a headline, or is mostly that headline.
func confirms(declared, headline string) bool {
	letters := spell.Fold(headline)
	at := strings.Index(spell.Fold(declared), letters)
	return letters != "" && (at == 0 || at > 0 && 2*len(headline) > len(declared))
}

func opensWithSite(title, site string) bool {
	rest := withoutSite(title, site)
	return rest != title && strings.HasSuffix(title, rest)
}

func withoutSite(title, site string) string {
	for _, separator := range titleSeparators {
		if at := strings.LastIndex(title, separator); at > 0 && sameWords(title[at+len(separator):], site) {
			return title[:at]
		}
		if before, after, found := strings.Cut(title, separator); found && sameWords(before, site) {
			return after
		}
	}
	return title
}

func sameWords(a, b string) bool { return b != "" && spell.Fold(a) == spell.Fold(b) }

// omitTitle leaves out the heading that opens the main content if it repeats the title.
func omitTitle(body *dom.Node, title string) {
	const reach = 300 // bytes of kept text before it
	before := int32(0)
	for n := range body.All() {
		if n.IsText() && n.Is&dom.Omitted == 0 {
			before += n.Size
			if before > reach {
				return
			}
		}
		if n.Is&dom.Heading != 0 && int(n.Size) <= 2*len(title)+8 && sameWords(n.Line(maxTitle), title) {
			n.Is |= dom.Omitted
		}
	}
}
