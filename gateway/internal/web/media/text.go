package media

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/consts"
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

// Text is Decode for a caller that has no use for the notes.
func (t Type) Text(body []byte) ([]byte, error) {
	text, _, err := t.Decode(body)
	return text, err
}

// Decode gives body in UTF-8, without a byte-order mark. If its encoding was guessed, a note says so.
func (t Type) Decode(body []byte) (text []byte, notes []string, err error) {
	if t.IsUTF8(body) {
		return bytes.TrimPrefix(body, byteOrderMark), nil, nil
	}
	label := t.Charset
	if known, _ := charset.Lookup(label); known == nil {
		if m := declaration.FindSubmatch(body[:min(len(body), declarationReach)]); m != nil {
			label = string(m[1])
		}
	}
	encoding, name, labelled := charset.DetermineEncoding(body, "text/plain; charset="+label)
	if !labelled {
		if name != "utf-8" { // which is UTF-8 with a damaged byte further on
			encoding, name, _ = charset.DetermineEncoding(nil, "text/plain; charset="+guess(body))
		}
		notes = []string{"The text does not name its encoding, which was guessed to be " + name + ". If letters look wrong, look for a copy in UTF-8."}
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), body)
	if err != nil {
		return text, nil, fmt.Errorf("decoding from %s: %w", name, err)
	}
	return text, notes, nil
}

// sampleSize bounds the detector's time. The sample starts near the first byte that is not ASCII.
const sampleSize = 64 << 10

// webLabels respells the detector's names that the web knows by others.
var webLabels = strings.NewReplacer("CP932", "Shift_JIS", "CP949", "EUC-KR")

func guess(body []byte) (label string) {
	sample := body[max(0, bytes.IndexFunc(body, func(r rune) bool { return r >= utf8.RuneSelf })-sampleSize/64):]
	detector := chardet.NewUniversalDetector(consts.AllLangFilter)
	detector.MinimumThreshold = 0 // a short table gives little confidence, and we need an answer
	detector.Feed(sample[:min(len(sample), sampleSize)])
	return webLabels.Replace(detector.GetResult().Charset)
}

// isWide reports whether body is UTF-16.
func (t Type) isWide(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff")) ||
		strings.HasPrefix(t.Charset, "utf-16") && bytes.IndexByte(body, 0) >= 0
}
