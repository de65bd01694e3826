package config

import (
	"errors"
	"net/url"
	"strings"
)

// Base is a service's address, with no slash at its end.
type Base string

// UnmarshalText reads an address.
func (b *Base) UnmarshalText(text []byte) error {
	u, err := url.Parse(string(text))
	isAddress := err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	if !isAddress || u.RawQuery != "" || u.Fragment != "" {
		return errors.New("an address that begins with http:// or https:// and has no query")
	}
	*b = Base(strings.TrimRight(u.String(), "/"))
	return nil
}

// At is the address of a path. People paste a base with part of the path, or all of it, already there.
func (b Base) At(path string) string {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if u, err := url.Parse(string(b)); err == nil && strings.HasSuffix(u.Path, path[:end]) {
			return string(b) + path[end:]
		}
	}
	return string(b) + path
}

// OpenAI is At for a path of OpenAI's API. A base with a path of its own, such as /v1 or /api, is the whole prefix.
func (b Base) OpenAI(path string) string {
	if u, err := url.Parse(string(b)); err == nil && u.Path == "" {
		path = "/v1" + path
	}
	return b.At(path)
}
