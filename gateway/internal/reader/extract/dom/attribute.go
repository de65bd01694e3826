package dom

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
)

// attribute is an entry of an element's list. A list costs each node one
// pointer where a slice would cost three, and most nodes have no attributes.
type attribute struct {
	key, raw string
	next     *attribute
}

// Lookup returns an attribute's value and whether the element has it.
func (n *Node) Lookup(key string) (string, bool) {
	for a := n.attrs; a != nil; a = a.next {
		if a.key == key {
			return unescapeAttribute(a.raw), true
		}
	}
	return "", false
}

// Attr returns an attribute's value, or "".
func (n *Node) Attr(key string) string {
	value, _ := n.Lookup(key)
	return value
}

// Has reports whether the element has the attribute.
func (n *Node) Has(key string) bool {
	_, ok := n.Lookup(key)
	return ok
}

// RawAttrs yields the attributes with their character references undecoded.
func (n *Node) RawAttrs() iter.Seq2[string, string] {
	return func(yield func(key, raw string) bool) {
		for a := n.attrs; a != nil; a = a.next {
			if !yield(a.key, a.raw) {
				return
			}
		}
	}
}

// unescapeAttribute leaves a name that is followed by "=" or by more letters,
// so that "?a=1&copy=2" stays an address.
func unescapeAttribute(s string) string {
	if strings.IndexByte(s, '&') < 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for {
		before, after, found := strings.Cut(s, "&")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		end := 0
		for end < len(after) && (isLetter(after[end]) || after[end] == '#' && end == 0 || after[end]-'0' < 10) {
			end++
		}
		isKey := strings.HasPrefix(after[end:], "=")
		if strings.HasPrefix(after[end:], ";") {
			end++
		}
		out.WriteString(unescapeReference(s[len(before):len(before)+1+end], isKey))
		s = after[end:]
	}
}

func unescapeReference(reference string, isKey bool) string {
	isNumber := strings.HasPrefix(reference, "&#")
	if isKey && !isNumber {
		return reference
	}
	decoded := html.UnescapeString(reference)
	hasRest := len(decoded) > 1 && decoded[len(decoded)-1] == reference[len(reference)-1]
	if hasRest && !isNumber {
		return reference
	}
	return decoded
}

// Words yields the parts of s between ASCII white space.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s != "" {
			end := 0
			for end < len(s) && s[end] > ' ' {
				end++
			}
			if end > 0 && !yield(s[:end]) {
				return
			}
			s = s[min(end+1, len(s)):]
		}
	}
}

// HasClass reports whether one of the element's classes is exactly name.
func (n *Node) HasClass(name string) bool {
	if !strings.Contains(n.Class, name) {
		return false
	}
	for class := range Words(n.Class) {
		if class == name {
			return true
		}
	}
	return false
}

// Named reports whether the class or id contains one of the lower-case parts.
func (n *Node) Named(parts ...string) bool {
	return ContainsAny(strings.ToLower(n.Class), parts...) || ContainsAny(strings.ToLower(n.Attr("id")), parts...)
}

// ContainsAny reports whether s contains one of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if len(s) >= len(part) && strings.Contains(s, part) {
			return true
		}
	}
	return false
}
