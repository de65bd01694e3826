package extract

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/web/weburl"
)

const (
	// maxLabel is the most text, in bytes, of a control.
	maxLabel = 48
	// maxNotedAddress is the longest address that a note gives.
	maxNotedAddress = 1000
	// maxBareNumber is the highest number in an address that is taken for a page's without a word to say so.
	maxBareNumber = 20
)

// The labels of controls, in lower case and without their arrows.
var (
	nextPageLabels = []string{
		"next page", "go to next page", "continue on next page", "nächste seite", "page suivante", "página siguiente", "siguiente página", "próxima página", "pagina successiva",
		"volgende pagina", "następna strona", "следующая страница", "下一页", "下一頁", "次のページ", "次のページへ", "다음 페이지",
	}
	nextLabels = []string{
		"next", "more", "older", "older posts", "older entries", "weiter", "nächste", "suivant", "suivante", "siguiente", "próxima", "próximo", "successiva", "avanti",
		"volgende", "następna", "далее", "次へ", "다음",
	}
	loadMoreLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(load (\d+ )?(more|older|earlier|previous|next)\b|(show|view|see) (\d+ )?(more|older|earlier|previous) (results|posts|comments|replies|answers|reviews|items|products|articles|stories|entries)$|` +
			`(mehr|weitere)( \S+)? laden$|charger plus|cargar más|carregar mais|carica altr|meer laden|загрузить ещ|加载更多|さらに読み込む)`)
	})
)

// labelOf gives a control's words, or its number.
func labelOf(control *dom.Node) string {
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	label := strings.TrimFunc(control.Line(maxLabel), isSign)
	if label == "" {
		label = cmp.Or(control.Attr("aria-label"), control.Attr("title"), control.Attr("value"))
	}
	return strings.ToLower(strings.TrimSpace(label))
}

// loadsMore reports whether the main content has a control that fetches more of it. A mere "Show more" is none: it opens what is there.
func (s *survey) loadsMore() bool {
	return slices.ContainsFunc(s.controls, func(at spot) bool {
		if !s.isInMain(at) || at.Has("disabled") {
			return false
		}
		names := at.Class + at.Attr("id")
		if at.Tag == atom.A && leadsAway(at.Node) && !dom.ContainsAny(names, "more", "More") {
			return false
		}
		label := labelOf(at.Node)
		isNamedSo := dom.ContainsAny(names, "load-more", "loadmore", "loadMore", "load_more") && !strings.Contains(label, "read")
		return label != "" && (isNamedSo || loadMoreLabel().MatchString(label))
	})
}

func leadsAway(a *dom.Node) bool {
	href := a.Attr("href")
	return href != "" && href[0] != '#' && !strings.HasPrefix(href, "javascript:")
}

// nextPage gives the address of the page on which this one's text goes on, fit for a note, or "".
// A link to the next post or chapter looks much the same, so the address must count pages, unless the label does.
func (p *page) nextPage(text *survey, canonical string) string {
	if p.opt.URL == nil {
		return ""
	}
	series := []paging{pagingOf(p.opt.URL)}
	if u, err := url.Parse(canonical); err == nil && canonical != "" {
		series = append(series, pagingOf(u))
	}
	for _, n := range p.doc.Meta {
		if n.Tag == atom.Link && hasRel(n, "next") {
			if next := p.following(n, series); next != "" {
				return next
			}
		}
	}
	for _, at := range text.controls {
		if at.Tag == atom.A && text.mayTurnPage(at) {
			if next := p.following(at.Node, series); next != "" {
				return next
			}
		}
	}
	return ""
}

// mayTurnPage reports whether a link looks like a pager's, and that not the pager of comments which were left out.
func (s *survey) mayTurnPage(a spot) bool {
	if !s.isAtEnd(a) && !mayCount(a.Attr("href")) {
		return false
	}
	label := labelOf(a.Node)
	saysNext := hasRel(a.Node, "next") || strings.Contains(a.Class, "next") || slices.Contains(nextLabels, label) || slices.Contains(nextPageLabels, label)
	return (saysNext || numberIn(label) > 1) && (s.isNearMain(a) || !isNamedNear(a.Node, "comment", "review"))
}

// mayCount spares the links of menus a closer look.
func mayCount(address string) bool {
	const longestEnding = len("2.html")
	return strings.Contains(address, "=") || strings.ContainsAny(address[max(0, len(address)-longestEnding):], "0123456789")
}

// numberIn reads a label such as "2" or "page 2", and is zero for any other.
func numberIn(label string) int {
	digits := strings.TrimPrefix(label, "page ")
	if digits == "" || digits[0] > '9' {
		return 0
	}
	number, _ := strconv.Atoi(digits)
	return number
}

// following gives a link's address if it leads to the next page. Series has this page's place, by its address and its canonical one.
func (p *page) following(link *dom.Node, series []paging) string {
	u, err := url.Parse(p.base.Resolve(link.Attr("href")))
	if err != nil || !weburl.IsWeb(u) || !leadsAway(link) || link.Attr("aria-disabled") == "true" {
		return ""
	}
	next, label := pagingOf(u), labelOf(link)
	if !slices.ContainsFunc(series, func(here paging) bool { return here.host == next.host }) || next.whole == series[0].whole {
		return ""
	}
	if !slices.Contains(nextPageLabels, label) && !next.follows(series, link, label) {
		return ""
	}
	address := weburl.Escaped(weburl.Public(weburl.WithoutAnchor(u)))
	if len(address) > maxNotedAddress || next.ofComments && !series[0].ofComments {
		return ""
	}
	return address
}

// counting is the way in which an address counts pages.
type counting uint8

const (
	uncounted counting = iota
	byNumber           // a bare number, which may as well be that of a post
	byPage             // a number that is called a page's
	byOffset           // the number of the first item
	byCursor           // a key of the last item
)

// paging is an address's place in a series of pages.
type paging struct {
	// whole is the address without what is mere spelling, and stem that without its count.
	host, whole, stem string
	counting          counting
	number            int
	ofComments        bool
}

var (
	countingParameters = map[string]counting{
		"page": byPage, "paged": byPage, "pg": byPage, "pagenum": byPage, "pageno": byPage, "pagenumber": byPage, "seite": byPage, "pagina": byPage,
		"p": byNumber, "start": byOffset, "offset": byOffset, "skip": byOffset, "cursor": byCursor, "after": byCursor, "next": byCursor, "pagetoken": byCursor,
	}
	countInPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[/_,-](?:(page|pagina|seite)[/_-]?|p)?(\d{1,6})$`)
	})
)

func pagingOf(u *url.URL) paging {
	id := weburl.IdentityOf(u)
	path := id.Path
	for _, ending := range []string{"/", ".html", ".htm", ".php"} {
		path = strings.TrimSuffix(path, ending)
	}
	at := paging{host: id.Host, whole: path + "?" + id.Query, ofComments: strings.Contains(path, "/comment-page-")}
	parameters := strings.Split(id.Query, "&")
	for i, parameter := range parameters {
		key, value, _ := strings.Cut(parameter, "=")
		counting := countingParameters[strings.ToLower(strings.ReplaceAll(key, "_", ""))]
		if number, err := strconv.Atoi(value); counting > at.counting && (err == nil || counting == byCursor) {
			at.counting, at.number = counting, number
			at.stem = path + "?" + strings.Join(slices.Concat(parameters[:i], parameters[i+1:]), "&")
			if counting > byNumber {
				return at
			}
		}
	}
	if count := countInPath().FindStringSubmatch(path); count != nil {
		at.counting, at.number, at.stem = byNumber, numberIn(count[2]), strings.TrimSuffix(path, count[0])+"?"+id.Query
		if count[1] != "" {
			at.counting = byPage
		}
	}
	return at
}

// placeIn gives the number that this page has in next's series, zero for the first, and whether its address shows it to be of that series.
func (next paging) placeIn(series []paging) (number int, related bool) {
	for _, here := range series {
		switch next.stem {
		case here.whole:
			return 0, true
		case here.stem:
			return here.number, true
		}
	}
	if series[0].counting > byNumber {
		return series[0].number, false
	}
	return 0, false
}

// follows reports whether the address, which a link with that label has, counts on from this page.
func (next paging) follows(series []paging, link *dom.Node, label string) bool {
	here, related := next.placeIn(series)
	shown, successor := numberIn(label), max(here, 1)+1
	isDeclared := hasRel(link, "next") || isInPager(link)
	if !related && !isDeclared {
		return false
	}
	switch next.counting {
	case byCursor:
		return shown == 0
	case byOffset:
		return next.number > here && (shown == 0 || shown == 2 && here == 0)
	case byPage:
		isFromZero := here == 0 && next.number == 1 && related
		return next.number == successor && (shown == 0 || shown >= successor) || isFromZero
	case byNumber:
		if shown > 0 {
			return next.number == successor && shown == successor
		}
		namesNoPost := label == "" || slices.Contains(nextLabels, label)
		return next.number == successor && successor <= maxBareNumber && isDeclared && namesNoPost
	}
	return false
}

func isInPager(link *dom.Node) bool {
	return isNamedNear(link, "pagina", "pager", "paging", "page-link", "page-number", "pagenav", "page-nav")
}

// isNamedNear reports whether a link or one of the few elements around it has one of the names.
func isNamedNear(link *dom.Node, names ...string) bool {
	for n, steps := link, 0; n != nil && steps < 4; n, steps = n.Parent, steps+1 {
		if n.Named(names...) {
			return true
		}
	}
	return false
}
