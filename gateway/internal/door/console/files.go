package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"porthole/internal/door"
)

//go:embed web
var files embed.FS

// policy lets the page load only from the gateway. With no Trusted Types policy
// allowed, the browser refuses innerHTML and the like, whatever our scripts do.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func fileRoutes() (routes []door.Route) {
	_ = fs.WalkDir(files, "web", func(name string, entry fs.DirEntry, _ error) error { // embedded files always read
		pattern := "GET /console/" + strings.TrimPrefix(name, "web/")
		if name == "web/index.html" {
			pattern = "GET /{$}"
		}
		if !entry.IsDir() {
			routes = append(routes, door.Route{Pattern: pattern, Access: door.Open, Handler: file(name)})
		}
		return nil
	})
	return routes
}

func file(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := files.ReadFile(name) // the name came from the walk
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		// Under no-referrer, a browser may send "Origin: null" with our own POSTs.
		header.Set("Referrer-Policy", "same-origin")
		// Or the browser looks up the host of every link in a result.
		header.Set("X-DNS-Prefetch-Control", "off")
		// The names have no version, so an upgrade must be noticed on the next load.
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(body)))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
	}
}
