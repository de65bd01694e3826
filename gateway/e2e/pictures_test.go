package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

func TestPicturesGoThroughEveryDoor(t *testing.T) {
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, "PORTHOLE_PDF_CACHE_DIR="+filepath.Join(cache, "porthole", "pdf")) // spares compiling the engine
	page := testkit.PDFText("Plain", 9, 72, 200, fact)
	w.site.page("/two.pdf", string(testkit.PDF([]string{page, page}, "")))
	g, address := w.serve(), w.site.URL+"/two.pdf"
	const png = "iVBORw0KGgo"
	arguments := fmt.Sprintf(`{"url": %q, "mode": "image"}`, address)

	g.call(http.MethodPost, "/v1/fetch", arguments).want(t, http.StatusOK, `"pictures":[{"mime_type":"image/png","data":"`+png, `"label":"Page 2"`)
	g.call(http.MethodPost, "/firecrawl/v2/scrape", fmt.Sprintf(`{"url": %q, "formats": ["markdown", {"type": "screenshot"}]}`, address)).
		want(t, http.StatusOK, `"screenshot":"data:image/png;base64,`+png, "the first of 2", "[Page 2]")
	called := g.call(http.MethodPost, "/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "fetch", "arguments": `+arguments+`}}`,
		"Accept: application/json, text/event-stream")
	if got := strings.Count(called.body, `"type":"image"`); got != 2 {
		t.Errorf("MCP gave %d images: %.500s", got, called.body)
	}
	folder := filepath.Join(t.TempDir(), "pages")
	w.expect(0, "Page 2: 1212 × 1568 pixels", "fetch", address, "--mode", "image", "--save", folder, "--gateway", g.URL)
	if saved, _ := filepath.Glob(filepath.Join(folder, "*.png")); len(saved) != 2 {
		t.Errorf("saved %q", saved)
	}
}
