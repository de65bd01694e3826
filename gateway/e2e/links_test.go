package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

func TestEachDoorLeavesAddressesOutOfPassages(t *testing.T) {
	w := newWorld(t)
	w.site.page("/lamp", article("The lamp", `The <a href="/lens">lens</a> weighs two tons. <img src="/lens.png" alt="The lens at night">`))
	lamp, g := w.site.URL+"/lamp", w.serve()
	post := func(path, more string) reply {
		return g.call(http.MethodPost, path, fmt.Sprintf(`{"urls": [%q], "query": "lens"%s}`, lamp, more))
	}
	post("/v1/fetch", "").want(t, http.StatusOK, "The lens weighs two tons.")
	post("/v1/fetch", `, "links": "inline"`).want(t, http.StatusOK, "[lens]("+w.site.URL)
	post("/tavily/extract", "").want(t, http.StatusOK, "The lens weighs two tons.")
	post("/tavily/extract", `, "include_images": true`).want(t, http.StatusOK, `"images":["`+w.site.URL+`/lens.png"]`)

	window, _, _ := w.run("fetch", lamp, "--links", "none", "--max-chars", "200")
	if testkit.WantText(t, window, "The lens weighs two tons. The lens at night", `"links":"none"`); strings.Contains(window, "](") {
		t.Errorf("got\n%s", window)
	}
}

func TestTheFullPageOfADrawnPageIsDrawnToo(t *testing.T) {
	testkit.Program(t, "chromium-headless-shell", "chromium")
	w := newWorld(t, "PORTHOLE_RENDERER=auto")
	drawn := article("Tides", fact) + "<footer><p>Wheelchair access is by the north door.</footer>"
	w.site.page("/drawn", "<!doctype html><title>Tides</title><div id=root></div><script>root.innerHTML = `"+drawn+"`</script>")
	stdout, _, _ := w.run("fetch", w.site.URL+"/drawn", "--query", "wheelchair")
	testkit.WantText(t, stdout, "north door", `"mode":"full","render":"always"`)
}
