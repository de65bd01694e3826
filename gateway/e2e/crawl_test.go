package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"porthole/internal/testkit"
)

type crawled struct {
	Found            int
	Complete, Cached bool
	Code, Message    string
}

func (u user) crawl(address, mode string) (answer crawled) {
	u.t.Helper()
	got := u.call(http.MethodPost, "/v1/crawl", fmt.Sprintf(`{"url": %q, "mode": %q}`, address, mode), u.header)
	if err := json.Unmarshal([]byte(got.body), &answer); err != nil {
		u.t.Errorf("%v: %.300s", err, got.body)
	}
	return answer
}

// book makes a folder of so many pages, each of which alone links to the next.
func (s *site) book(folder string, pages int) (address string) {
	path := folder + "{$}"
	for i := 1; i < pages; i++ {
		next := fmt.Sprint(folder, "part-", i)
		s.page(path, fmt.Sprintf(`<!doctype html><title>Before %d</title><main><p>%s<p><a href=%q>On to part %[1]d</a>`, i, lines(folder, 20), next))
		path = next
	}
	s.page(path, "<!doctype html><title>End</title><main><p>"+lines(folder, 20))
	return s.URL + folder
}

func TestCrawlsAtOnceAreWholeAndLeaveAReaderItsText(t *testing.T) {
	withEachCache(t, func(t *testing.T, w *world, ada, bo user) {
		book, first := w.site.book("/book/", 20), lines("Old", 100)
		log := w.site.resource("/book/log.md", first)
		w.site.resource("/book/llms.txt", "# Book\n\n- [The log](log.md)\n")
		window := ada.fetch(log.URL, arguments{"max_chars": 500})
		log.set(http.StatusOK, lines("New", 100))
		var group sync.WaitGroup
		for _, u := range []user{ada, ada, bo} {
			for _, mode := range []string{"map", "archive"} {
				group.Go(func() {
					if got := u.crawl(book, mode); got.Found != 21 || !got.Complete {
						t.Errorf("%s: %+v", mode, got)
					}
				})
			}
		}
		group.Wait()
		if text, changed := ada.readRest(log.URL, window, 500); text != first || changed {
			t.Errorf("changed is %v, after:\n%s", changed, text)
		}
	})
}

func TestAMapWithASecretOrOfAPrivateSiteStaysOutOfValkey(t *testing.T) {
	w := newWorld(t)
	_, port, _ := net.SplitHostPort(w.withValkey())
	ada, bo := w.user(w.serve(), "ada"), w.user(w.serve(), "bo")
	page := func(title, link string) string {
		return fmt.Sprintf(`<!doctype html><title>%s</title><main><p>%s<p><a href=%q>Onward</a>`, title, lines("Log", 20), link)
	}
	open := w.site.resource("/open/", page("Harbour", "next"))
	signed := w.site.resource("/signed/", page("Signed", "next?access_token=sesame"))
	private := w.site.resource("/private/", page("sesame", "next"), "Cache-Control: private")
	for _, r := range []*resource{signed, private, open} {
		if got := ada.crawl(r.URL, "map"); !got.Complete {
			t.Fatalf("%s: %+v", r.URL, got)
		}
	}
	var stored string
	testkit.Eventually(t, "the open site's map is in Valkey", func() bool {
		all, _ := exec.Command(testkit.Program(t, "valkey-cli"), "-p", port, "eval", `return redis.call('MGET', unpack(redis.call('KEYS', '*map*')))`, "0").Output()
		stored = string(all)
		return strings.Contains(stored, "Harbour")
	})
	if strings.Contains(stored, "sesame") {
		t.Error(stored)
	}
	if !bo.crawl(open.URL, "map").Cached || bo.crawl(private.URL, "map").Cached || !ada.crawl(signed.URL, "map").Cached {
		t.Error("the open map should serve all, the private one nobody, and the signed one its own gateway")
	}
}

func TestOneTokensArchivesLeaveRoomForAnother(t *testing.T) {
	w := newWorld(t, "PORTHOLE_ARCHIVE_QUOTA=200KB")
	g := w.serve()
	ada, bo := w.user(g, "ada"), w.user(g, "bo")
	for _, folder := range []string{"/long/", "/longer/"} {
		got := ada.crawl(w.site.book(folder, 100), "archive")
		testkit.WantText(t, got.Code+got.Message, "storage_full", "its share")
	}
	if got := bo.crawl(w.site.book("/short/", 5), "archive"); got.Found != 5 || !got.Complete {
		t.Errorf("got %+v", got)
	}
}
