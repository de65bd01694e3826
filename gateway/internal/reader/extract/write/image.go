package write

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

const (
	maxAlt  = 500
	maxIcon = 32 // pixels
)

func (w *writer) image(img *dom.Node) {
	alt := strings.TrimSpace(img.Attr("alt"))
	captioned, inSentence := isCaptioned(img), isInSentence(img)
	if alt == "" && !w.BareImages && !captioned && !inSentence {
		return
	}
	address, size := w.Base.Image(img), smallerSide(img)
	isEmoji := dom.ContainsAny(img.Class, "emoji", "smilie")
	isOrnament := size <= maxIcon || strings.Contains(img.Class, "avatar") || w.oneLine && img.Closest(isHeading).Size > 0
	switch {
	case size <= 2: // a tracking pixel, whose alt nobody sees
	case isEmoji, w.cell && (address == "" || size <= maxIcon):
		w.text(alt) // a tick or a smiley means its alt text
	case inSentence && address == "":
		w.text("(" + cmp.Or(alt, "picture") + ")")
	case inSentence, captioned && address != "" && address != w.lastImage && !isOrnament:
		w.picture(alt, address)
	case address == "" || address == w.lastImage || isOrnament:
	case !w.BareImages && (alt == w.lastAlt && w.gap < line || repeatsTitle(img, alt)):
	default:
		w.picture(alt, address)
	}
}

// isCaptioned reports whether an image is in a figure that has a caption.
func isCaptioned(img *dom.Node) bool {
	const maxWrappers = 6
	for at, hops := img, 0; at.Parent != nil && hops < maxWrappers; at, hops = at.Parent, hops+1 {
		if figure := at.Parent; figure.Tag == atom.Figure || figure.HasClass("figure") || figure.HasClass("wp-caption") {
			return figure.FindNear(isCaption) != nil || figure.Last.FindNear(isCaption) != nil
		}
	}
	return false
}

func isCaption(n *dom.Node) bool {
	return n.Size > 0 && (n.Tag == atom.Figcaption || n.Named("caption"))
}

// isInSentence reports whether an image stands for a part of a sentence, as a formula or a key does.
func isInSentence(img *dom.Node) bool {
	at := img
	for at.Prev == nil && at.Next == nil && at.Parent != nil && at.Parent.Is&(dom.Block|dom.Link) == 0 {
		at = at.Parent
	}
	if at.Prev == nil || !at.Prev.IsText() || at.Prev.Size == 0 {
		return false
	}
	const minClause = 12 // bytes
	last, size := utf8.DecodeLastRuneInString(strings.TrimSpace(at.Prev.Data))
	continues := at.Next != nil && at.Next.IsText() && at.Next.Size > 0
	return size > 0 && !strings.ContainsRune(".!?。", last) && (continues || at.Prev.Size >= minClause && at.Parent.Tag == atom.P)
}

// repeatsTitle reports whether an image says no more than the link or heading that follows it.
func repeatsTitle(img *dom.Node, alt string) bool {
	for n, steps := img, 0; n != nil && steps < cardReach; n, steps = n.Following(nil), steps+1 {
		if n.Is&(dom.Link|dom.Heading) != 0 && n.Size > 0 && 2*int(n.Size) > len(alt) && int(n.Size) <= len(alt) {
			return strings.Contains(alt, n.Line(maxAlt)) && (n.Is&dom.Link != 0 || img.Parent.Size == 0 || img.Parent.Tag == atom.A)
		}
	}
	return false
}

func isHeading(n *dom.Node) bool { return n.Is&dom.Heading != 0 }

// picture leaves a link that has text to that text.
func (w *writer) picture(alt, address string) {
	w.lastImage, w.lastAlt = address, alt
	alt = strings.ToValidUTF8(alt[:min(len(alt), maxAlt)], "")
	spans := w.spans
	for i, s := range spans {
		if s.forText && !s.written || s.close == "]("+address+")" {
			w.spans = spans[:i]
			break
		}
	}
	if len(w.out) > 0 && w.out[len(w.out)-1] == ')' {
		w.part(space)
	}
	w.begin()
	w.spans = spans
	w.out = append(w.out, "!["...)
	w.out = append(w.out, labelEscaper.Replace(strings.Join(strings.Fields(alt), " "))...)
	w.out = append(append(append(w.out, "]("...), destination(address)...), ')')
	w.part(adjacent)
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "`", "\\`", "<", `\<`)

// smallerSide is an image's declared width or height in pixels, or a large number.
func smallerSide(img *dom.Node) int {
	side := 1 << 20
	for _, key := range []string{"width", "height"} {
		if value := strings.TrimSuffix(img.Attr(key), "px"); value != "" {
			if pixels, err := strconv.Atoi(value); err == nil && (pixels > 0 || !img.Has("srcset")) {
				side = min(side, pixels)
			}
		}
	}
	return side
}
