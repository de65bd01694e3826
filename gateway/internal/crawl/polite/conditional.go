package polite

import (
	"net/http"

	"porthole/internal/download"
	"porthole/internal/reader"
)

// Conditional gives the headers that ask for a file only if it has changed.
func Conditional(v reader.Validators) http.Header {
	header := http.Header{}
	for name, value := range map[string]string{"If-None-Match": v.ETag, "If-Modified-Since": v.LastModified} {
		if value != "" {
			header.Set(name, value)
		}
	}
	return header
}

// ValidatorsOf is what Conditional needs next time.
func ValidatorsOf(resp *download.Response) reader.Validators {
	return reader.Validators{ETag: resp.Header.Get("ETag"), LastModified: resp.Header.Get("Last-Modified")}
}
