package media

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var byteOrderMark = []byte("\uFEFF")

// declaration is the charset that a page or an XML file gives for itself. The
// libraries look for it in 1,024 bytes only; browsers honour a later one.
var declaration = regexp.MustCompile(`(?i)<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)`)

// declarationReach is how far into a file its own declaration is sought.
const declarationReach = 64 << 10

// IsUTF8 reports whether body needs no decoding. Valid UTF-8 is taken for that whatever
// was declared: no other encoding looks like it by chance, and wrong labels are common.
func (t Type) IsUTF8(body []byte) bool {
	shifted := bytes.Contains(body, []byte("\x1b$B")) // ISO-2022-JP is ASCII throughout
	return !shifted && !t.isWide(body) && utf8.Valid(body)
}

// Text decodes body to UTF-8, without a byte-order mark.
func (t Type) Text(body []byte) ([]byte, error) {
	if t.IsUTF8(body) {
		return bytes.TrimPrefix(body, byteOrderMark), nil
	}
	label := t.Charset
	if label == "" {
		if m := declaration.FindSubmatch(body[:min(len(body), declarationReach)]); m != nil {
			label = string(m[1])
		}
	}
	encoding, name, _ := charset.DetermineEncoding(body, "text/plain; charset="+label)
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), body)
	if err != nil {
		return text, fmt.Errorf("decoding from %s: %w", name, err)
	}
	return text, nil
}

// isWide reports whether body is UTF-16.
func (t Type) isWide(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff")) ||
		strings.HasPrefix(t.Charset, "utf-16") && bytes.IndexByte(body, 0) >= 0
}
