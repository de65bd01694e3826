package write

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

const (
	maxAlt  = 500
	maxIcon = 32 // pixels
)

func (w *writer) image(img *dom.Node) {
	alt := strings.TrimSpace(img.Attr("alt"))
	if alt == "" && !w.BareImages {
		return
	}
	address, size := w.Base.Image(img), smallerSide(img)
	isEmoji := dom.ContainsAny(img.Class, "emoji", "smilie")
	isOrnament := size <= maxIcon || strings.Contains(img.Class, "avatar") || w.oneLine && img.Closest(isHeading).Size > 0
	switch {
	case size <= 2: // a tracking pixel, whose alt nobody sees
	case isEmoji, w.cell && (address == "" || size <= maxIcon):
		w.text(alt) // a tick or a smiley means its alt text
	case address == "" || address == w.lastImage || isOrnament:
	case !w.BareImages && (alt == w.lastAlt && w.gap < line || repeatsTitle(img, alt)):
	default:
		w.lastImage, w.lastAlt = address, alt
		w.picture(strings.ToValidUTF8(alt[:min(len(alt), maxAlt)], ""), address)
	}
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
