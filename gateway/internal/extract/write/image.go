package write

import (
	"strconv"
	"strings"

	"porthole/internal/extract/dom"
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
	switch {
	case size <= 2: // a tracking pixel, whose alt nobody sees
	case strings.Contains(img.Class, "emoji") || strings.Contains(img.Class, "smilie"), w.cell && (address == "" || size <= maxIcon):
		w.text(alt) // a tick or a smiley means its alt text
	case address == "" || address == w.lastImage || size <= maxIcon || w.flat && img.Closest(isHeading).Size > 0 || strings.Contains(img.Class, "avatar"):
	default:
		w.lastImage = address
		w.picture(strings.ToValidUTF8(alt[:min(len(alt), maxAlt)], ""), address)
	}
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
	w.part(seam)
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
