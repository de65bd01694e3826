package thread

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/date"
)

// Byline is what a post says of itself. What is unsure is empty.
type Byline struct {
	Author string
	// Day is YYYY-MM-DD.
	Day string
	// when is Day, or else the page's own words, such as "2 years ago".
	when string
	// stamp is the date as its attribute has it.
	stamp    string
	score    string
	accepted bool
	// indent is the depth of a reply that says it rather than being nested.
	indent int
	// sources are the nodes that all this was read from.
	sources []*dom.Node
}

func (b Byline) isSigned() bool { return b.Author != "" || b.when != "" || b.score != "" }

// How sure a reading is. Among equals, one before the body beats one after it.
const (
	fromWords = 2 * (iota + 1)
	fromText
	fromMarkup
	fromMicrodata
)

// fact keeps the surest reading of one part of a byline.
type fact struct {
	value, raw string
	node       *dom.Node
	rank       int
	// disputed is set if a reading as sure says otherwise.
	disputed bool
}

func (f fact) undisputed() fact {
	if f.disputed {
		return fact{}
	}
	return f
}

type bylineReader struct {
	author, when, score fact
	indent, texts       int
	pastBody            bool
}

func (r *bylineReader) offer(f *fact, reading fact) {
	if !r.pastBody {
		reading.rank++
	}
	switch {
	case reading.value == "":
	case reading.rank > f.rank:
		*f = reading
	case reading.rank == f.rank && reading.value != f.value:
		f.disputed = true
	}
}

const (
	// maxLabel is the most bytes of a name, a date or a score.
	maxLabel = 60
	// maxBylineNodes bounds the search around one body.
	maxBylineNodes = 2000
)

// readByline reads what lies in a post around its body, as far as the next post.
func (t *Thread) readByline(root, body *dom.Node) Byline {
	var r bylineReader
	r.readRoot(root)
	for n, steps := root.First, 0; n != nil && t.byRoot[n] == nil && steps < maxBylineNodes; steps++ {
		r.pastBody = r.pastBody || n == body
		_, holdsBody := t.held[n]
		if t.isBody(n) || !holdsBody && !r.read(n) {
			n = after(n, root)
		} else {
			n = n.Following(root)
		}
	}
	// The first of several names above a text is its author's; of several below it, any may be.
	author, when, score := r.author, r.when.undisputed(), r.score.undisputed()
	if author.rank%2 == 0 {
		author = author.undisputed()
	}
	// Points that no markup explains are the member's own, unless they stand beside the date.
	if score.node != nil && score.rank < fromText && !contains(score.node.Parent.Parent, when.node) {
		score = fact{}
	}
	return Byline{
		Author: author.value, Day: date.Day(when.value), when: when.value, stamp: when.raw, score: score.value, indent: r.indent,
		accepted: isAccepted(root),
		sources:  []*dom.Node{author.node, when.node, score.node},
	}
}

func contains(outer, n *dom.Node) bool {
	return n.Closest(func(c *dom.Node) bool { return c == outer }) != nil
}

func (r *bylineReader) readRoot(root *dom.Node) {
	r.offer(&r.author, fact{value: asName(authorAttribute(root)), rank: fromMicrodata})
	r.offer(&r.score, fact{value: counted(firstAttribute(root, "score", "data-score", "data-comment-score"), "point"), rank: fromMicrodata})
	r.offerStamp(nil, firstAttribute(root, "created", "created-timestamp"), fromMicrodata)
	r.readIndent(root)
}

// read takes in a node, and reports whether what it holds is still to be read.
func (r *bylineReader) read(n *dom.Node) bool {
	if n.IsText() {
		r.readText(n)
		return false
	}
	isRead := r.readMicrodata(n)
	if isRead || n.Is&(dom.Raw|dom.Field) != 0 || n.Tag == atom.Svg || isAboutOthers(n) {
		return false
	}
	r.readIndent(n)
	r.offerStamp(n, firstAttribute(n, "datetime", "ts", "title"), fromMarkup)
	if n.HasClass("score") || isCalled(n, "vote-count", "upvoter") {
		r.offer(&r.score, fact{value: counted(strings.TrimRight(n.Line(maxLabel), "points "), "point"), node: n, rank: fromMarkup})
	}
	opensProfile := n.Tag == atom.Strong && n.Parent.Tag == atom.Dt
	isName := n.Has("data-username") || IsMember(n)
	if opensProfile || isName && (n.Tag == atom.A || hasOneText(n)) {
		r.offer(&r.author, fact{value: shownName(n), node: n, rank: fromMarkup})
	}
	return true
}

// readMicrodata reports whether the element is a property that leaves nothing more to read.
func (r *bylineReader) readMicrodata(n *dom.Node) bool {
	switch n.Attr("itemprop") {
	case "author":
		name := property(n, "name")
		if name == "" && hasOneText(n) {
			name = n.Line(maxLabel + 1)
		}
		r.offer(&r.author, fact{value: asName(name), node: n, rank: fromMicrodata})
	case "datePublished", "dateCreated", "commentTime":
		r.offerStamp(n, valueOf(n), fromMicrodata)
	case "upvoteCount":
		r.offer(&r.score, fact{value: counted(valueOf(n), "point"), node: n, rank: fromMicrodata})
	case "interactionStatistic":
		if count := property(n, "userInteractionCount"); count != "0" && strings.HasSuffix(property(n, "interactionType"), "/LikeAction") {
			r.offer(&r.score, fact{value: counted(count, "like"), node: n, rank: fromMarkup})
		}
		return true
	case "dateModified":
		return true
	}
	return false
}

func property(item *dom.Node, name string) string {
	if n := item.FindNear(func(c *dom.Node) bool { return c.Attr("itemprop") == name }); n != nil {
		return valueOf(n)
	}
	return ""
}

func valueOf(n *dom.Node) string {
	if value := firstAttribute(n, "content", "datetime"); value != "" {
		return value
	}
	return n.Line(maxLabel + 1)
}

func (r *bylineReader) offerStamp(n *dom.Node, stamp string, rank int) {
	if stamp != "" {
		r.offer(&r.when, fact{value: dateIn(stamp), raw: stamp, node: n, rank: rank})
	}
}

// maxIndent is the deepest reply that an attribute may claim.
const maxIndent = 1000

func (r *bylineReader) readIndent(n *dom.Node) {
	if value := firstAttribute(n, "depth", "data-depth", "indent"); value != "" && r.indent == 0 {
		r.indent = asIndent(value)
	}
}

func asIndent(text string) int {
	indent, _ := strconv.Atoi(text) // 0 if it is no number
	return min(indent, maxIndent)
}

var (
	dateLead = regexp.MustCompile(`^(?i)[^\pL\d]*((posted|asked|answered|commented|opened|on|mon|tue|wed|thu|fri|sat|sun):? )*`)
	// looseDate is a date that can only be repeated: a relative one, or one whose order of day and month is unknown.
	looseDate = regexp.MustCompile(`^(?i)((\d+|an?) ?[a-z]+\.? ago|(today|yesterday)\b|\d\d?[/-]\d\d?[/-]\d\d(\d\d)?\b)`)
	number    = regexp.MustCompile(`^[-−]?\d[\d,.]{0,9}k?$`)
	// role is a badge that is marked up like a name.
	role = regexp.MustCompile(`^(?i)((topic|thread|original|post) )?(author|poster|starter|creator)$`)
)

func (r *bylineReader) readText(n *dom.Node) {
	text := strings.TrimSpace(n.Data)
	if text == "" {
		return
	}
	r.texts++
	if len(text) > maxLabel || isOtherLabel(text) {
		return
	}
	if level, isLevel := strings.CutPrefix(text, "level "); isLevel && r.texts == 1 {
		r.indent = asIndent(level) - 1
	}
	if count, unit, _ := strings.Cut(text, " "); unit == "point" || unit == "points" {
		r.offer(&r.score, fact{value: counted(count, "point"), node: n, rank: fromWords})
	}
	r.offer(&r.when, fact{value: dateIn(text), node: n, rank: fromText})
}

// dateIn reads the date that a text starts with, as a day or else in its own words.
func dateIn(text string) string {
	if !strings.ContainsAny(text, "0123456789") && !dom.ContainsAny(text, " ago", "day") { // spares most texts the patterns
		return ""
	}
	text = text[len(dateLead.FindString(text)):]
	if day := date.Day(text); day != "" {
		return day
	}
	return looseDate.FindString(text)
}

// isAboutOthers reports whether an element tells of an edit, a member's joining or those who reacted.
func isAboutOthers(n *dom.Node) bool {
	if n.Class != "" && dom.ContainsAny(strings.ToLower(n.Class), "edited", "editor", "updated", "joined", "join-date", "likes", "liked", "reaction", "thanks", "quote") {
		return true
	}
	if label := n.PrevElement(); label != nil && label.Tag != atom.A && hasOneText(label) && opensWithOtherLabel(label) {
		return n.Tag == atom.Dd || label.Is&dom.Block == 0
	}
	if n.Prev != nil && n.Prev.IsText() && opensWithOtherLabel(n.Prev) {
		return true
	}
	return opensWithOtherLabel(n) && !endsInTwins(n)
}

// endsInTwins reports whether an element holds like boxes, such as the editor's and the author's.
func endsInTwins(n *dom.Node) bool {
	last := n.Last
	if last.IsText() {
		last = last.PrevElement()
	}
	if last == nil || last.Class == "" || last.PrevElement() == nil {
		return false
	}
	return kindOf(last) == kindOf(last.PrevElement())
}

// otherLabels open a date or a name that is not the post's own.
var otherLabels = []string{"last ", "edited", "modified", "updated", "joined", "join date", "registered", "member since", "in reply to", "reply to", "replying to", "replied to"}

func isOtherLabel(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n\u00a0(.,·•|")
	return slices.ContainsFunc(otherLabels, func(label string) bool {
		return len(text) >= len(label) && strings.EqualFold(text[:len(label)], label)
	})
}

func opensWithOtherLabel(n *dom.Node) bool {
	text := n.FindNear(isWords)
	return text != nil && isOtherLabel(text.Data)
}

func isWords(n *dom.Node) bool {
	return n.IsText() && n.Is&dom.Raw == 0 && strings.TrimSpace(n.Data) != ""
}

func hasOneText(n *dom.Node) bool {
	texts := 0
	n.FindNear(func(c *dom.Node) bool {
		if isWords(c) {
			texts++
		}
		return texts > 1
	})
	return texts == 1
}

// shownName is the name in an element, unless that is an avatar's initials, a count, a badge or a date.
func shownName(n *dom.Node) string {
	text := n.FindNear(isWords)
	if text == nil || text.Parent.Named("avatar") {
		return ""
	}
	name := asName(strings.TrimPrefix(n.Line(maxLabel+1), "by "))
	if dateIn(name) != "" || number.MatchString(name) || role.MatchString(name) || utf8.RuneCountInString(name) < 2 {
		return ""
	}
	return name
}

func asName(text string) string {
	if len(text) > maxLabel {
		return ""
	}
	return strings.Join(strings.Fields(text), " ")
}

// counted writes a number with its unit, or "" if it is none.
func counted(count, unit string) string {
	switch {
	case !number.MatchString(count):
		return ""
	case count == "1":
		return "1 " + unit
	}
	return count + " " + unit + "s"
}
