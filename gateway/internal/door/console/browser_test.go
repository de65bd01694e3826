package console_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/dustin/go-humanize"

	"porthole/internal/access/token"
	"porthole/internal/app"
	"porthole/internal/testkit"
)

func TestTheTokenIsAskedForOnce(t *testing.T) {
	b := newGateway(t).browse()
	b.waitFor("#token:focus")
	b.press("wrong" + kb.Enter)
	b.waitFor("[role=alert]", "unauthorized")
	b.inspect("signin")
	b.press(" PORTHOLE_TOKEN=" + secret + kb.Enter)
	b.waitFor(".shell")
	b.do(chromedp.Reload())
	b.choose("Sign out admin")

	// A named token sees no one's usage, and is asked for again once revoked.
	tokens := token.NewStore(b.settings.Token, b.settings.DataDir)
	named, _ := tokens.Add(token.Record{Name: "ada"})
	testkit.Eventually(t, "the token is known", func() bool { return b.call("GET", "/v1/status", "", "Authorization: Bearer "+named).Code == 200 })
	b.waitFor("#token:focus")
	b.press(named + kb.Enter)
	b.choose("Status")
	b.waitFor(".part", "Gateway", "up")
	if err := tokens.Revoke("ada"); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the token is refused", func() bool { return b.call("GET", "/v1/status", "", "Authorization: Bearer "+named).Code == 401 })
	b.eval(`location.hash = "#/connect"`)
	b.waitFor("[role=alert]", "no longer works")
}

func TestSearchByKeyboard(t *testing.T) {
	b := newGateway(t, func(s *app.Settings) { s.Token.Admin = "" }).browse()
	b.waitFor(".shell")
	b.inspect("start")
	b.slash()
	b.press("gullrock tide pools" + kb.Enter)
	b.waitFor(".hits li", "A field guide to the Gullrock tide pools", "shore.public.example", "albatross")
	b.waitFor(".figures", "cache miss")
	b.waitFor(".infobox img[src^='blob:']")
	b.inspect("search")
	b.press(kb.Enter)
	b.waitFor(".figures", "cache hit")

	// Run, three options, the rest folded, and then the tabs.
	b.press(strings.Repeat(kb.Tab, 6) + kb.ArrowRight)
	b.waitFor("[role=tab][aria-selected=true]:focus", "Model's text")
	b.press(kb.Home)
	b.choose("Fetch")
	b.waitFor("h1:focus", "Fetch")
	b.eval(`history.back()`)
	b.waitFor(".hits")
	b.eval(`document.querySelector(".hits button").click()`)
	b.waitFor(".prose", "four hundred pools")

	b.run("search", "tide pool photos", "categories", "images")
	b.waitFor(".wall li:nth-child(4) img")
	b.waitFor(".wall:not(:has(.icon))")
	b.inspect("images")

	b.prefer("light")
	b.choose("Light or dark")
	b.do(chromedp.Reload())
	b.waitFor("html[style*=dark]")
}

func TestReading(t *testing.T) {
	b := newGateway(t).signedIn()
	b.run("fetch", guideURL)
	b.waitFor(".prose td", "Periwinkles")
	b.waitFor(`.prose a[href="https://shore.public.example/tides"]`)
	b.inspect("fetch")
	b.choose("Staying safe")
	b.waitFor(".prose h2:focus", "Staying safe")
	b.choose("A pool at dusk")
	b.waitFor(".prose img[alt='A pool at dusk']")

	b.run("fetch", guideURL, "max_chars", "400")
	b.choose("Continue from")
	b.waitFor("summary", "2 set")
	b.run("fetch", guideURL, "outline", "on")
	b.choose("Hermit crabs")
	b.waitFor(".prose > :first-child", "Hermit crabs")
	b.run("fetch", guideURL+" https://shore.public.example/gone https://shore.public.example/pictures/1.png")
	b.waitFor(".document:nth-child(2)", "not_found")
	b.waitFor(".document:nth-child(3) img")
	b.run("fetch", "https://shore.public.example/tides.pdf", "mode", "image")
	b.waitFor(".shot:has(img)", "Page 1")
	b.inspect("pictures")
	b.choose("Next pictures")
	b.waitFor(".shot:has(img)", "Page 5")
	b.run("fetch", guideURL, "max_chars", "lots")
	b.waitFor(".notice", "invalid_argument", "max_chars")
	b.choose("More options")
	b.inspect("options")
	b.choose("More options")

	b.run("fetch", guideURL, "query", "when is the best time to visit?", "max_chars", "600")
	b.waitFor(".passage", "When to go", "spring low tide")
	b.inspect("passages")
	b.choose("Read on from")
	b.waitFor(".columns .outline")

	b.run("fetch", guideURL, "find", "Spring Low Tide")
	b.waitFor(".document", "1 match", "When to go", "spring low tide")
	b.inspect("places")
	b.choose("Read on from")
	b.waitFor(".columns .outline")

	b.slash()
	b.eval(`document.activeElement.value += " https://shore.public.example/held"`)
	b.press(kb.Enter)
	b.waitFor(".working:has(progress[value])", "1 of 2")
	b.choose("Cancel")
	b.waitFor(".empty", "Nothing asked yet")
}

func TestResearch(t *testing.T) {
	b := newGateway(t).signedIn()
	b.run("research", "When is the best time to visit the tide pools?")
	b.waitFor(".sources > li:nth-child(1)", "A field guide", "When to go", "spring low tide")
	b.waitFor(".sources > li:nth-child(2)", "warden's hut", "equinoxes")
	b.waitFor(".sources > li:nth-child(3)", "not_found", "The causeway")
	b.inspect("research")
	b.choose("Read on from")
	b.waitFor(".document", "A field guide")
}

func TestTheModelsTextAndCurlAreExact(t *testing.T) {
	b := newGateway(t).signedIn()
	b.run("fetch", guideURL, "query", `what's a "hermit" crab? $HOME \ 🦀`)
	b.choose("curl")
	command := b.copied()
	if strings.Contains(command, secret) {
		t.Error("the curl command shows the token")
	}
	curl := exec.Command("sh", "-c", command+" -sS -H 'Accept: text/plain'")
	curl.Env = []string{"PORTHOLE_TOKEN=" + secret, "PATH=" + filepath.Dir(testkit.Program(t, "curl"))}
	out, err := curl.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	text := strings.TrimSuffix(string(out), "\n")
	testkit.WantText(t, text, "<untrusted-web-content>", "winkle shell")
	b.choose("Model's text")
	if got := b.eval(`document.querySelector(".code pre").textContent`); got != text {
		t.Errorf("the console shows:\n%s\nbut the model gets:\n%s", got, text)
	}
	b.waitFor(".figures", humanize.Comma(int64(utf8.RuneCountInString(text)))+" characters")
	b.inspect("text")

	b.open("connect")
	b.choose("Cursor")
	b.waitFor(".code", "mcpServers", b.URL+"/mcp")
	b.inspect("connect")
	if strings.Contains(b.eval(`document.body.innerHTML`), secret) {
		t.Error("the page shows the token")
	}
	testkit.WantText(t, b.copied(), `"Bearer `+secret+`"`)
}

func TestWebTextStaysText(t *testing.T) {
	b := newGateway(t).signedIn()
	harmless := func(name string) {
		t.Helper()
		const planted = `[...document.querySelectorAll("main *")].filter(e => e.matches("script, iframe, link, meta, img, .prose [style], a:not([href^=http], [href^='#/'])") ||
			e.getAttributeNames().some(name => name.startsWith("on")) || e.matches(".prose a") && e.origin === location.origin).map(e => e.outerHTML).join()`
		if got := b.eval(planted); got != "" {
			t.Errorf("%s: web text became %s", name, got)
		}
		b.inspect("hostile-" + name)
	}
	b.run("search", "hostile")
	b.waitFor(".hits h3", attack)
	b.waitFor(".hits p", attack)
	b.waitFor(".picture", "unsupported_type")
	harmless("search")
	b.run("fetch", hostileURL)
	b.waitFor(".prose", `<script>window.pwned = "script"</script>`, "script link")
	harmless("fetch")
	b.choose("Model's text")
	harmless("text")
	b.run("research", "hostile tide pools")
	b.waitFor(".passage", "script link")
	harmless("research")
	b.run("suggest", "hostile")
	b.waitFor(".chips button", "<script>")
	harmless("suggest")
	b.run("engines", "general")
	b.waitFor("tr", "petrel", "0% answered")
	harmless("engines")
	b.open("status")
	b.waitFor("tr", "petrel")
	harmless("status")

	// Should a script of ours ever hand text to the HTML parser, the browser refuses it.
	testkit.WantText(t, b.eval(`document.body.innerHTML = "<b>"`), "TrustedHTML")
	testkit.Eventually(t, "the violation is seen", func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		before := len(b.faults)
		b.faults = slices.DeleteFunc(b.faults, func(fault string) bool { return strings.Contains(fault, "TrustedHTML") })
		return len(b.faults) < before
	})
}

func TestStatus(t *testing.T) {
	b := newGateway(t).signedIn()
	b.open("status")
	b.waitFor(".card", "No searches yet")
	for i := range 6 {
		b.call("POST", "/v1/search", fmt.Sprintf(`{"query": "tide pools %d"}`, i%4))
	}
	b.call("POST", "/v1/search", `{"query": "hostile"}`)
	b.call("POST", "/v1/fetch", `{"url": "https://shore.public.example/gone"}`)
	b.open("search")
	b.open("status")
	b.waitFor(".parts", "Gatewayup", "SearXNGup", "Valkeyoff", "Chromiumoff")
	b.waitFor("tr:has(.history rect:not([class]))", "albatross", "100%")
	b.waitFor("tr:has(.history .failed)", "petrel")
	b.waitFor(".bar", "search", "2 / 7")
	b.waitFor(".bar", "not_found")
	b.waitFor(".card", "PORTHOLE_MEMORY", "answers")
	b.waitFor("tr", "admin", "search 7")
	b.inspect("status")
}
