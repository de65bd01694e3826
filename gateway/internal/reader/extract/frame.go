package extract

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/write"
)

// FrameKind says what a frame shows. It is the text of the link that the frame leaves.
type FrameKind string

// The kinds.
const (
	FramedPage  FrameKind = "Embedded page"
	FramedPDF   FrameKind = "Embedded PDF"
	FramedMedia FrameKind = "Embedded media" // a player or a map, which has no text to read
)

// Frame is something that a page shows from another address.
type Frame struct {
	URL  string
	Kind FrameKind
}

// Link is what stands for the frame in the Markdown.
func (f Frame) Link() string { return write.Link(string(f.Kind), f.URL) }

const (
	// maxFrames is how many of a page's frames are shown, and maxInlineFrames how many of them from srcdoc.
	maxFrames       = 200
	maxInlineFrames = 10
	// MaxFrameDepth is how deep frames within frames are read.
	MaxFrameDepth = 3
)

func isFrame(n *dom.Node) bool {
	switch n.Tag {
	case atom.Iframe, atom.Frame:
		return true
	case atom.Embed, atom.Object:
		return isPDF(n) || strings.EqualFold(n.Attr("type"), "text/html")
	}
	return false
}

// frameSource is a frame's address as written, which a script may set only when the frame comes into view.
func frameSource(n *dom.Node) string {
	for _, key := range []string{"src", "data", "data-src", "data-lazy-src"} {
		if source := strings.TrimSpace(n.Attr(key)); source != "" && !strings.HasPrefix(source, "about:") && !strings.HasPrefix(source, "data:") {
			return source
		}
	}
	return ""
}

func isPDF(n *dom.Node) bool {
	u, err := url.Parse(frameSource(n))
	return strings.EqualFold(n.Attr("type"), "application/pdf") || err == nil && strings.HasSuffix(strings.ToLower(u.Path), ".pdf")
}

// frameOf gives a frame without a URL if the element shows nothing from the web.
func (p *page) frameOf(n *dom.Node) Frame {
	address := p.base.Resolve(frameSource(n))
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return Frame{}
	}
	// PDF.js and the viewers of office suites take the file's address as a parameter.
	for _, key := range []string{"file", "url"} {
		file, err := u.Parse(u.Query().Get(key))
		if err == nil && strings.HasPrefix(file.Scheme, "http") && strings.HasSuffix(strings.ToLower(file.Path), ".pdf") && file.Path != u.Path {
			return Frame{p.base.Resolve(file.String()), FramedPDF}
		}
	}
	switch {
	case isPDF(n):
		return Frame{address, FramedPDF}
	case dom.ContainsAny(n.Attr("allow"), "autoplay", "encrypted-media"), hasWord(u.Host+u.Path, mediaWords):
		return Frame{address, FramedMedia}
	}
	return Frame{address, FramedPage}
}

var (
	mediaWords = strings.Fields("youtube vimeo dailymotion spotify bandcamp wistia jwplayer giphy player video videos maps openstreetmap")
	// serviceWords mark advertisements, trackers, consent dialogs and buttons of social sites.
	serviceWords = strings.Fields("ad ads adv advert adverts advertisement advertising adserver adsystem adsbygoogle adslot adunit doubleclick googlesyndication " +
		"googletagmanager sponsor sponsored taboola outbrain criteo mgid tracker pixel analytics beacon usersync recaptcha hcaptcha turnstile consent cmp likes sharer newsletter jetpack")
)

func hasWord(text string, words []string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

// The least size of a frame with content, in pixels. Buttons and counters are smaller.
const (
	minFrameWidth  = 150
	minFrameHeight = 60
)

// showsContent reports whether a visible frame is there to be read or watched.
func showsContent(n *dom.Node) bool {
	width, height := pixels(n, "width"), pixels(n, "height")
	if width < minFrameWidth || height < minFrameHeight || n.Attr("aria-hidden") == "true" {
		return false
	}
	switch [2]int{width, height} {
	case [2]int{300, 250}, [2]int{336, 280}, [2]int{728, 90}, [2]int{970, 90}, [2]int{970, 250}, [2]int{468, 60}, [2]int{160, 600}, [2]int{300, 600}:
		return false // the standard sizes of advertisements
	}
	return !isService(n)
}

// isService reports whether a frame's address or names, or those of its wrappers, are a service's.
func isService(n *dom.Node) bool {
	const maxWrappers = 4
	for at, steps := n, 0; steps <= maxWrappers && at.Size < maxLabel && at.Tag != atom.Body; at, steps = at.Parent, steps+1 {
		if hasWord(field(at.Attr("id")+" "+at.Attr("name")+" "+at.Class, maxName), serviceWords) {
			return true
		}
	}
	address, _, _ := strings.Cut(frameSource(n), "?")
	folder := address[:strings.LastIndexByte(address, '/')+1] // the rest may be a title or a random key
	return hasWord(folder, serviceWords) && !isPDF(n) || strings.Contains(address, "/plugins/like") || strings.EqualFold(n.Attr("title"), "advertisement")
}

// pixels reads a frame's width or height. One that is not given in pixels counts as large.
func pixels(n *dom.Node, dimension string) int {
	const large = 10_000
	value := n.Attr(dimension)
	for declaration := range strings.SplitSeq(n.Attr("style"), ";") {
		if name, styled, _ := strings.Cut(declaration, ":"); strings.TrimSpace(name) == dimension {
			value = styled
		}
	}
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "px")))
	if err != nil {
		return large
	}
	return size
}
