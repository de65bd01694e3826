package e2e

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"porthole/internal/testkit"
)

type arguments = map[string]any

type fetched struct {
	Content    string
	NextOffset int `json:"next_offset"`
	Cached     bool
	Changed    bool
	Notes      []string
	Error      struct{ Code, Message string }
}

// user is a named token at a gateway.
type user struct {
	*gateway
	header string
}

func (w *world) user(g *gateway, name string) user {
	secret, complaint, status := w.run("token", "add", name)
	if status != 0 {
		w.t.Fatal(complaint)
	}
	return user{g, "Authorization: Bearer " + strings.TrimSpace(secret)}
}

func (u user) fetch(address string, more arguments) fetched {
	u.t.Helper()
	all := arguments{"url": address}
	maps.Copy(all, more)
	body, _ := json.Marshal(all)
	var answer struct{ Pages []fetched }
	got := u.call(http.MethodPost, "/v1/fetch", string(body), u.header)
	if err := json.Unmarshal([]byte(got.body), &answer); err != nil || len(answer.Pages) != 1 {
		u.t.Fatalf("%s: %.300s", body, got.body)
	}
	return answer.Pages[0]
}

// wants fails the test unless the page has the phrase, in its content or its error's code.
func (u user) wants(address string, more arguments, phrase string) fetched {
	u.t.Helper()
	page := u.fetch(address, more)
	if !strings.Contains(page.Content+page.Error.Code, phrase) {
		u.t.Errorf("%s with %v: %q is missing from %.300v", address, more, phrase, page)
	}
	return page
}

// resource is an address whose answer a test changes.
type resource struct {
	URL string

	mu     sync.Mutex
	status int
	body   string
	header http.Header
	// answers are the statuses that it has given.
	answers []int
}

// resource takes headers written "Name: value". With an ETag, which follows the body, it answers 304.
func (s *site) resource(path, body string, headers ...string) *resource {
	r := &resource{URL: s.URL + path, status: http.StatusOK, body: body, header: http.Header{}}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.header.Add(name, value)
	}
	s.HandleFunc(path, func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		status, body := r.status, r.body
		maps.Copy(w.Header(), r.header)
		if r.header.Get("ETag") != "" {
			w.Header().Set("ETag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(body))))
			if req.Header.Get("If-None-Match") == w.Header().Get("ETag") {
				status = http.StatusNotModified
				w.Header().Del("Cache-Control")
			}
		}
		r.answers = append(r.answers, status)
		r.mu.Unlock()
		w.WriteHeader(status)
		io.WriteString(w, body)
	})
	return r
}

func (r *resource) set(status int, body string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status, r.body = status, body
}

func (r *resource) wantAnswers(t *testing.T, want ...int) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.answers, want) {
		t.Errorf("%s answered %v, want %v", r.URL, r.answers, want)
	}
}

// withEachCache runs a test on one gateway alone, and on two that share a Valkey.
func withEachCache(t *testing.T, test func(t *testing.T, w *world, ada, bo user)) {
	t.Parallel()
	t.Run("memory", func(t *testing.T) {
		w := newWorld(t)
		g := w.serve()
		test(t, w, w.user(g, "ada"), w.user(g, "bo"))
	})
	t.Run("valkey", func(t *testing.T) {
		w := newWorld(t)
		w.withValkey()
		test(t, w, w.user(w.serve(), "ada"), w.user(w.serve(), "bo"))
	})
}

// withValkey gives it a timeout that a busy machine does not take for an outage.
func (w *world) withValkey() (address string) {
	address = testkit.Valkey(w.t, testkit.FreeAddress(w.t)).Address
	w.env = append(w.env, "VALKEY_URL=valkey://"+address, "PORTHOLE_VALKEY_TIMEOUT=2s")
	return address
}

func TestTheCacheObeysTheSite(t *testing.T) {
	withEachCache(t, func(t *testing.T, w *world, ada, bo user) {
		for i, header := range []string{"Cache-Control: no-store", "Cache-Control: private, max-age=600", "Cache-Control: no-cache", "Cache-Control: max-age=0", "Expires: 0"} {
			job := w.site.resource(fmt.Sprint("/job", i), "running", header)
			ada.wants(job.URL, nil, "running")
			job.set(http.StatusOK, "done")
			bo.wants(job.URL, nil, "done")
			ada.wants(job.URL, nil, "done")
		}

		pending := w.site.resource("/pending", "")
		pending.set(http.StatusAccepted, "pending")
		testkit.WantText(t, strings.Join(ada.wants(pending.URL, nil, "pending").Notes, " "), "202")
		extracted := ada.call(http.MethodPost, "/tavily/extract", fmt.Sprintf(`{"urls": %q}`, pending.URL), ada.header)
		testkit.WantText(t, extracted.body, "still working")
		pending.set(http.StatusAccepted, "")
		testkit.WantText(t, ada.fetch(pending.URL, nil).Error.Message, "again later")
		pending.set(http.StatusOK, "ready")
		ada.wants(pending.URL, nil, "ready")
		bo.wants(pending.URL, nil, "ready")
		pending.wantAnswers(t, 202, 202, 202, 200)

		checked := w.site.resource("/checked", "first", "Cache-Control: no-cache", "ETag: yes")
		for _, u := range []user{ada, bo, ada} {
			u.wants(checked.URL, nil, "first")
		}
		checked.set(http.StatusOK, "second")
		bo.wants(checked.URL, nil, "second")
		checked.wantAnswers(t, 200, 304, 304, 200)

		own := w.site.resource("/own", "for one", "Cache-Control: private", "ETag: yes")
		for _, u := range []user{ada, bo, ada} {
			u.wants(own.URL, nil, "for one")
		}
		own.wantAnswers(t, 200, 200, 304)

		brief := w.site.resource("/brief", "early", "Cache-Control: max-age=1")
		ada.wants(brief.URL, nil, "early")
		brief.set(http.StatusOK, "late")
		testkit.Eventually(t, "max-age ends", func() bool { return bo.fetch(brief.URL, nil).Content == "late" })

		latest := w.site.resource("/latest", "", "Cache-Control: no-store", "Location: /article")
		latest.set(http.StatusFound, "")
		ada.wants(latest.URL, nil, fact)
		ada.wants(latest.URL, nil, fact)
		latest.wantAnswers(t, 302, 302)
	})
}

func TestAnAddressHasOneVersion(t *testing.T) {
	withEachCache(t, func(t *testing.T, w *world, ada, bo user) {
		page := w.site.resource("/tides", article("Tides", "Version one."))
		w.site.Handle("/moved", http.RedirectHandler("/tides", http.StatusMovedPermanently))
		everyWay := func(phrase string) {
			t.Helper()
			for _, way := range []arguments{nil, {"mode": "full"}, {"selector": "p"}, {"render": "never"}} {
				ada.wants(page.URL, way, phrase)
			}
			ada.wants(w.site.URL+"/moved", nil, phrase)
		}
		everyWay("Version one")
		everyWay("Version one")
		page.wantAnswers(t, 200, 200, 200, 200, 200)

		page.set(http.StatusOK, article("Tides", "Version two."))
		bo.wants(page.URL+"#history", arguments{"fresh": true, "selector": "video"}, "no_match")
		everyWay("Version two")

		page.set(http.StatusOK, article("Tides", "Version three."))
		bo.wants(page.URL, arguments{"mode": "links"}, "Lighthouse")
		everyWay("Version three")

		page.set(http.StatusInternalServerError, "")
		bo.wants(page.URL, arguments{"fresh": true}, "http_error")
		everyWay("Version three")

		page.set(http.StatusNotFound, "")
		bo.wants(page.URL, arguments{"fresh": true}, "not_found")
		everyWay("not_found")
	})
}

func TestARedirectEndsWithAnyOfItsSteps(t *testing.T) {
	withEachCache(t, func(_ *testing.T, w *world, ada, bo user) {
		middle := w.site.resource("/middle", "", "Location: /article")
		middle.set(http.StatusMovedPermanently, "")
		w.site.Handle("/first", http.RedirectHandler(middle.URL, http.StatusMovedPermanently))
		ada.wants(w.site.URL+"/first", nil, fact)
		middle.set(http.StatusNotFound, "")
		bo.wants(middle.URL, nil, "not_found")
		ada.wants(w.site.URL+"/first", nil, "not_found")
	})
}

func TestASitesMarkdownIsNoChangeOfItsHTML(t *testing.T) {
	withEachCache(t, func(t *testing.T, w *world, ada, _ user) {
		w.site.HandleFunc("/either", func(out http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.Header.Get("Accept"), "markdown") {
				io.WriteString(out, article("Tides", "High at noon."))
				return
			}
			out.Header().Set("Content-Type", "text/markdown")
			io.WriteString(out, "High at noon.")
		})
		for i, mode := range []string{"main", "full", "main", "full"} {
			if page := ada.wants(w.site.URL+"/either", arguments{"mode": mode}, "noon"); page.Cached != (i > 1) {
				t.Errorf("read %d: cached is %v", i, page.Cached)
			}
		}
	})
}

func TestASlowReadDoesNotBringAnOldVersionBack(t *testing.T) {
	withEachCache(t, func(_ *testing.T, w *world, ada, bo user) {
		var asked atomic.Int64
		w.site.HandleFunc("/racing", func(out http.ResponseWriter, _ *http.Request) {
			if asked.Add(1) > 1 {
				io.WriteString(out, "new")
				return
			}
			w.site.held <- struct{}{}
			<-w.site.release
			io.WriteString(out, "old")
		})
		address := w.site.URL + "/racing"
		var slow sync.WaitGroup
		slow.Go(func() { ada.wants(address, nil, "old") })
		<-w.site.held
		bo.wants(address, nil, "new") // without waiting for the other token's download
		close(w.site.release)
		slow.Wait()
		ada.wants(address, nil, "new")
	})
}

func lines(label string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s, line %06d of the harbour's log.\n\n", label, i)
	}
	return text.String()
}

// readRest follows next_offset to the end.
func (u user) readRest(address string, page fetched, maxChars int) (text string, changed bool) {
	for text = page.Content; page.NextOffset > 0; text += page.Content {
		page = u.fetch(address, arguments{"offset": page.NextOffset, "max_chars": maxChars})
		changed = changed || page.Changed
	}
	return text, changed
}

func TestAPagingReaderKeepsItsVersionOrIsTold(t *testing.T) {
	withEachCache(t, func(t *testing.T, w *world, ada, bo user) {
		first, second, window := lines("Old", 100), lines("New", 100), arguments{"max_chars": 500}
		for i, headers := range [][]string{nil, {"Cache-Control: no-store"}} {
			log := w.site.resource(fmt.Sprintf("/log%d.txt", i), first, headers...)
			start := ada.fetch(log.URL, window)
			log.set(http.StatusOK, second)
			bo.wants(log.URL, arguments{"fresh": true, "max_chars": 500}, "New")
			bo.call(http.MethodPost, "/v1/crawl", fmt.Sprintf(`{"url": %q}`, log.URL), bo.header)
			if text, changed := ada.readRest(log.URL, start, 500); text != first || changed {
				t.Errorf("%v: changed is %v, after:\n%s", headers, changed, text)
			}
			if text, changed := ada.readRest(log.URL, ada.fetch(log.URL, window), 500); text != second || changed {
				t.Errorf("%v: from the top again, changed is %v, after:\n%s", headers, changed, text)
			}
		}

		// Two agents with one token hold the same offset in two versions.
		shared := w.site.resource("/shared.txt", first)
		start := ada.fetch(shared.URL, window)
		shared.set(http.StatusOK, second)
		ada.wants(shared.URL, arguments{"fresh": true, "max_chars": 500}, "New")
		if page := ada.fetch(shared.URL, arguments{"offset": start.NextOffset}); !page.Changed || !strings.Contains(page.Notes[0], "has changed") {
			t.Errorf("got %+v", page)
		}
		ada.fetch(shared.URL, window) // one of them starts again, and the other then follows its offset
		testkit.WantText(t, strings.Join(ada.fetch(shared.URL, arguments{"offset": start.NextOffset}).Notes, " "), "given in both texts")
		testkit.WantText(t, strings.Join(bo.fetch(shared.URL, arguments{"offset": start.NextOffset}).Notes, " "), "No earlier window")

		final := w.site.resource("/final.txt", first)
		w.site.Handle("/short", http.RedirectHandler(final.URL, http.StatusMovedPermanently))
		start = ada.fetch(w.site.URL+"/short", window)
		final.set(http.StatusOK, second)
		bo.wants(final.URL, arguments{"fresh": true}, "New")
		if text, _ := ada.readRest(final.URL, start, 500); text != first {
			t.Errorf("going on at the final address:\n%s", text)
		}

		shared.set(http.StatusOK, "Short.")
		testkit.WantText(t, ada.fetch(shared.URL, arguments{"offset": start.NextOffset, "fresh": true}).Error.Message, "has changed")
	})
}

func TestWithNothingCachedAPagingReaderIsTold(t *testing.T) {
	w := newWorld(t, "PORTHOLE_CACHE_PAGE_TTL=0s")
	ada, log := w.user(w.serve(), "ada"), w.site.resource("/log.txt", lines("Old", 100))
	second := ada.fetch(log.URL, arguments{"max_chars": 500, "offset": ada.fetch(log.URL, arguments{"max_chars": 500}).NextOffset})
	log.set(http.StatusOK, lines("New", 100))
	if third := ada.fetch(log.URL, arguments{"offset": second.NextOffset}); second.Changed || !third.Changed {
		t.Errorf("changed is %v, then %v", second.Changed, third.Changed)
	}
	told, _, _ := w.run("fetch", log.URL, "--offset", "500")
	testkit.WantText(t, told, "No earlier window")
}

func TestTwoLargeFilesPagedInTurnAreDownloadedOnce(t *testing.T) {
	for _, cache := range []string{"memory", "a far valkey"} {
		t.Run(cache, func(t *testing.T) {
			w := newWorld(t)
			if cache != "memory" {
				valkey := testkit.Valkey(t, testkit.FreeAddress(t))
				w.env = append(w.env, "VALKEY_URL=valkey://"+testkit.SlowLink(t, valkey.Address, 20*time.Millisecond, 100_000_000))
			}
			ada := w.user(w.serve(), "ada")
			files := []*resource{w.site.resource("/one.txt", lines("One", 385_000)), w.site.resource("/two.txt", lines("Two", 385_000))}
			var offsets [2]int
			for i := range 6 {
				offsets[i%2] = ada.wants(files[i%2].URL, arguments{"offset": offsets[i%2]}, "harbour").NextOffset
			}
			for _, file := range files {
				file.wantAnswers(t, 200)
			}
			if strings.Contains(ada.log.String(), "valkey does not answer") {
				t.Error(ada.log)
			}
		})
	}
}

func TestSecretsStayOutOfLinksValkeyAndTheAuditLog(t *testing.T) {
	data := t.TempDir()
	w := newWorld(t, "PORTHOLE_AUDIT_LOG=true", "PORTHOLE_DATA_DIR="+data)
	_, port, _ := net.SplitHostPort(w.withValkey())
	ada := w.user(w.serve(), "ada")
	w.site.page("/feed", `<rss><channel><title>Log</title><item><title>Fog</title><link>/fog</link><description>&lt;a href="more">More&lt;/a></description></item></channel></rss>`)
	w.site.Handle("/signed", http.RedirectHandler("/echo?X-Amz-Signature=sesame", http.StatusFound))
	w.site.HandleFunc("/echo", func(out http.ResponseWriter, r *http.Request) {
		io.WriteString(out, r.URL.String()+"\n\n"+lines("Echo", 50))
	})

	locked := strings.Replace(w.site.URL, "://", "://ada:sesame@", 1)
	for path, link := range map[string]string{"/feed": "/fog", "/": "/article"} {
		if page := ada.wants(locked+path, nil, w.site.URL+link); strings.Contains(page.Content, "sesame") {
			t.Error(page.Content)
		}
	}
	for _, path := range []string{"/echo?access_token=sesame", "/signed"} {
		ada.wants(w.site.URL+path, arguments{"max_chars": 200}, "sesame")
		if !ada.fetch(w.site.URL+path, nil).Cached {
			t.Errorf("%s is not kept in memory", path)
		}
	}
	ada.wants(w.site.URL+"/article", nil, fact)
	ada.call(http.MethodPost, "/v1/crawl", w.fetching("/?access_token=sesame"), ada.header).want(t, http.StatusOK)

	stored, err := exec.Command(testkit.Program(t, "valkey-cli"), "-p", port, "eval", `
		local all = {}
		for _, key in ipairs(redis.call('KEYS', '*')) do table.insert(all, key .. tostring(redis.pcall('GET', key))) end
		return all`, "0").Output()
	files, _ := filepath.Glob(filepath.Join(data, "audit", "*"))
	audit, _ := os.ReadFile(files[0])
	testkit.WantText(t, string(stored)+string(audit), fact, "/echo?access_token=REDACTED")
	if all := string(stored) + string(audit) + ada.log.String(); err != nil || strings.Contains(all, "sesame") {
		t.Errorf("%v in:\n%s", err, all)
	}
}

func TestWhatScriptsFetchCountsAsThePage(t *testing.T) {
	testkit.Program(t, "chromium-headless-shell", "chromium")
	w := newWorld(t, "PORTHOLE_RENDERER=auto")
	ada := w.user(w.serve(), "ada")
	for i, kind := range []string{"application/json", "text/html"} {
		state := w.site.resource(fmt.Sprint("/state", i), "running", "Cache-Control: no-store", "Content-Type: "+kind)
		status := fmt.Sprint("/status", i)
		w.site.page(status, `<!doctype html><title>Job</title><div id="root"></div>
			<script>fetch("`+state.URL+`").then((r) => r.text()).then((s) => { root.innerHTML = "<p>The job is " + s + ".</p>" })</script>`)
		ada.wants(w.site.URL+status, nil, "is running")
		state.set(http.StatusOK, "done")
		ada.wants(w.site.URL+status, nil, "is done")
	}
	ada.wants(w.site.URL+"/app", nil, "6:42")
	if !ada.fetch(w.site.URL+"/app", nil).Cached {
		t.Error("a drawn page that forbids nothing is not cached")
	}
}
