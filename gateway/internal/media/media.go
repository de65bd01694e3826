// Package media settles what a downloaded file is, and turns its bytes into text.
package media

import (
	"mime"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
)

func init() { mimetype.SetLimit(0) } // an Office file shows its kind anywhere in the archive

// Type is a media type, such as "text/html", with the charset of its text.
type Type struct{ Name, Charset string }

// Detect weighs the Content-Type header against the bytes.
func Detect(body []byte, header string) Type {
	declared, found := parse(header), parse(mimetype.Detect(body).String())
	if declared.Charset == "" {
		declared.Charset = found.Charset
	}
	if !strings.HasPrefix(declared.Name, "text/") || !strings.HasPrefix(found.Name, "text/") {
		declared.Name = found.Name
	}
	return declared
}

func parse(contentType string) Type {
	name, params, _ := mime.ParseMediaType(contentType) // a bad header counts as none
	return Type{name, params["charset"]}
}

// IsHTML reports whether the type is a web page.
func (t Type) IsHTML() bool { return t.Name == "text/html" || t.Name == "application/xhtml+xml" }

// Text decodes body to UTF-8.
func (t Type) Text(body []byte) ([]byte, error) {
	encoding, _, _ := charset.DetermineEncoding(body, "text/plain; charset="+t.Charset)
	return encoding.NewDecoder().Bytes(body)
}
