package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

// fetchAll starts a batch that the test does not wait for.
func (u user) fetchAll(address string, count int, more arguments) {
	all := arguments{"timeout_ms": 50_000}
	maps.Copy(all, more)
	var addresses []string
	for i := range count {
		addresses = append(addresses, fmt.Sprintf("%s&n=%d", address, i))
	}
	all["urls"] = addresses
	body, _ := json.Marshal(all)
	request, _ := http.NewRequestWithContext(u.t.Context(), http.MethodPost, u.URL+"/v1/fetch", bytes.NewReader(body))
	name, value, _ := strings.Cut(u.header, ": ")
	request.Header.Set(name, value)
	go func() {
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
		}
	}()
}

func TestOneTokensSlowDownloadsHoldUpNoOther(t *testing.T) {
	w := newWorld(t, "PORTHOLE_MEMORY=3GB")
	g := w.serve()
	ada, bo := w.user(g, "ada"), w.user(g, "bo")
	text := lines("Log", 130_000)
	w.site.HandleFunc("/slow.txt", func(out http.ResponseWriter, r *http.Request) {
		io.WriteString(out, text)
		w.site.held <- struct{}{}
		<-r.Context().Done()
	})
	w.site.page("/quick.txt", text)
	ada.fetchAll(w.site.URL+"/slow.txt?", 20, nil)
	for range 6 { // its share of the host's eight turns
		<-w.site.held
	}
	bo.wants(w.site.URL+"/quick.txt", nil, "harbour")
}

func TestOneTokensRendersLeaveRoomForAnother(t *testing.T) {
	testkit.Program(t, "chromium-headless-shell", "chromium")
	w := newWorld(t, "PORTHOLE_RENDERER=auto", "PORTHOLE_RENDER_MAX_WAIT=50s", "PORTHOLE_RENDER_TIMEOUT=50s", "PORTHOLE_RENDER_QUEUE=5")
	g := w.serve()
	ada, bo := w.user(g, "ada"), w.user(g, "bo")
	w.site.page("/stuck", `<!doctype html><title>Stuck</title><div id="root"></div><script src="/held"></script>`)
	ada.fetchAll(w.site.URL+"/stuck?", 20, nil)
	for range 3 {
		<-w.site.held
	}
	bo.wants(w.site.URL+"/app", nil, "6:42")
}

func TestAConversionThatOutlivesItsCallServesTheRetry(t *testing.T) {
	w := newWorld(t)
	ada := w.user(w.serve(), "ada")
	docx := testkit.Zip(map[string]string{"word/document.xml": "<document><body>" + strings.Repeat("<p><r><t>Tide.</t></r></p>", 100_000) + "</body></document>"})
	book := w.site.resource("/book.docx", string(docx))
	// Each try gives up long before a conversion could end.
	testkit.Eventually(t, "a retry succeeds", func() bool { return ada.fetch(book.URL, arguments{"timeout_ms": 50}).Content != "" })
}

func TestABatchOfLongTextsSharesItsWindows(t *testing.T) {
	w := newWorld(t)
	ada, text := w.user(w.serve(), "ada"), lines("Log", 20_000)
	long := w.site.resource("/long.txt", text)
	body := fmt.Sprintf(`{"urls": [%q, %q, %q], "max_chars": 3000}`, long.URL, w.site.URL+"/missing", long.URL+"?again")
	var answer struct{ Pages []fetched }
	if err := json.Unmarshal([]byte(ada.call(http.MethodPost, "/v1/fetch", body, ada.header).body), &answer); err != nil {
		t.Fatal(err)
	}
	for _, i := range []int{0, 2} {
		if page := answer.Pages[i]; page.NextOffset < 1400 || page.NextOffset > 1500 || page.Content != text[:page.NextOffset] {
			t.Errorf("page %d: %+v", i, page)
		}
	}
	if rest, changed := ada.readRest(long.URL, answer.Pages[0], 200_000); rest != text || changed {
		t.Errorf("reading on gave %d of %d bytes", len(rest), len(text))
	}
}

func TestADropInBatchOfWholePagesFits(t *testing.T) {
	w := newWorld(t, "PORTHOLE_MEMORY=3GiB")
	ada, long := w.user(w.serve(), "ada"), w.site.resource("/long.txt", lines("Log", 48_000))
	addresses, _ := json.Marshal(slices.Repeat([]string{long.URL}, 20))
	got := ada.call(http.MethodPost, "/tavily/extract", fmt.Sprintf(`{"urls": %s}`, addresses), ada.header)
	if whole := strings.Count(got.body, "line 047999"); whole != 20 {
		t.Errorf("%d pages are whole: %s", whole, got.body[max(0, len(got.body)-500):])
	}
}
