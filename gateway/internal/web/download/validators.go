package download

import "net/http"

// Validators let a site say that a file has not changed.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
}

// Validators are what a later request for the same file can offer.
func (r *Response) Validators() Validators {
	return Validators{r.Header.Get("ETag"), r.Header.Get("Last-Modified")}
}

// Conditional gives the headers that ask for the file only if it has changed.
func (v Validators) Conditional() http.Header {
	header := http.Header{}
	if v.ETag != "" {
		header.Set("If-None-Match", v.ETag)
	}
	if v.LastModified != "" {
		header.Set("If-Modified-Since", v.LastModified)
	}
	return header
}
