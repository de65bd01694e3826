package reader

import (
	"net/url"
	"testing"
)

func TestGitHubFile(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/golang/go/blob/master/src/fmt/doc.go?plain=1#L5": "https://raw.githubusercontent.com/golang/go/master/src/fmt/doc.go",
		"https://www.github.com/o/r/blob/feature/x/a%20b.md":                 "https://raw.githubusercontent.com/o/r/feature/x/a%20b.md",
		"https://github.com/golang/go/tree/master/src":                       "",
		"https://github.com/golang/go/blob/master":                           "",
		"https://github.com.example/o/r/blob/main/a.go":                      "",
	} {
		u, _ := url.Parse(address)
		if raw := gitHubFile(u); (raw != nil) != (want != "") || raw != nil && raw.String() != want {
			t.Errorf("%s: got %v", address, raw)
		}
	}
}
