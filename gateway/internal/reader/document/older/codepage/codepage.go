// Package codepage decodes text by the numbers that Windows gives to encodings.
package codepage

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"porthole/internal/base/fault"
)

// Page is a code page's number.
type Page int

// The pages that formats fall back on.
const (
	Western Page = 1252
	Latin1  Page = 28591
	UTF16   Page = 1200
)

var names = map[Page]string{
	367: "windows-1252", 708: "ISO-8859-6", 858: "IBM00858", 932: "Shift_JIS", 936: "GBK", 949: "EUC-KR", 950: "Big5",
	UTF16: "UTF-16LE", 10000: "macintosh", 10001: "Shift_JIS", 10002: "Big5", 10003: "EUC-KR", 10008: "GBK",
	20866: "KOI8-R", Latin1: "ISO-8859-1", 32768: "macintosh", 32769: "windows-1252", 54936: "GB18030", 65001: "UTF-8",
}

func (p Page) encoding() encoding.Encoding {
	for _, name := range []string{names[p], "windows-" + strconv.Itoa(int(p)), "IBM" + strconv.Itoa(int(p))} {
		if e, err := ianaindex.IANA.Encoding(name); err == nil && e != nil {
			return e
		}
	}
	return nil
}

// Decode refuses a page that it does not know, unless the text is ASCII.
func (p Page) Decode(text []byte) (string, error) {
	if plain := string(text); p != UTF16 && !strings.ContainsFunc(plain, func(r rune) bool { return r > '~' }) {
		return plain, nil
	}
	e := p.encoding()
	if e == nil {
		return "", fault.New(fault.UnsupportedType, "The file's text is in code page %d, which Porthole cannot decode. Look for a PDF, DOCX or XLSX version.", p)
	}
	decoded, err := e.NewDecoder().Bytes(text)
	return string(decoded), err
}

// Wide decodes UTF-16.
func Wide(units []uint16) string { return string(utf16.Decode(units)) }
