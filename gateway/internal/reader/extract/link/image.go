package link

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Image returns the address of the picture that an <img> shows once it has
// loaded, or "". A lazy-loading attribute wins over src, which is then a
// placeholder.
func (b Base) Image(img *dom.Node) string {
	for _, key := range []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset", "src", "srcset"} {
		if address := b.source(img, key); address != "" {
			return address
		}
	}
	if img.Parent.Tag == atom.Picture {
		for source := range img.Parent.Children() {
			for _, key := range []string{"data-srcset", "srcset"} {
				if address := b.source(source, key); address != "" {
					return address
				}
			}
		}
	}
	return ""
}

func (b Base) source(n *dom.Node, key string) string {
	value := n.Attr(key)
	if strings.HasSuffix(key, "srcset") {
		value = largest(value)
	}
	file := value[strings.LastIndexByte(value, '/')+1:]
	standIn := key == "src" && dom.ContainsAny(file, "placeholder", "blank.", "spacer.", "transparent.", "1x1.", "pixel.gif", "loading.gif")
	if standIn || !strings.ContainsAny(value, "./") || strings.Contains(file, "{") { // braces are a template's
		return ""
	}
	return b.Resolve(value)
}

// largest picks from a srcset, whose addresses may themselves contain commas.
func largest(srcset string) (best string) {
	address, bestSize := "", 0.0
	offer := func(size float64) {
		if size > bestSize && address != "" && !strings.HasPrefix(address, "data:") {
			best, bestSize = address, size
		}
		address = ""
	}
	for word := range dom.Words(srcset) {
		if address != "" {
			descriptor, next, _ := strings.Cut(word, ",")
			size, _ := strconv.ParseFloat(strings.TrimRight(descriptor, "wx"), 64)
			offer(max(size, 1))
			word = next
		}
		address = strings.TrimSuffix(word, ",")
		if address != word {
			offer(1)
		}
	}
	offer(1)
	return best
}
