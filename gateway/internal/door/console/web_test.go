package console_test

import (
	"encoding/json"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"

	"porthole/internal/testkit"
)

type object = map[string]any

// attack is markup that would run, or ask another host, if it were ever parsed.
const attack = `"><img src=https://evil.public.example/x onerror="window.pwned=1"><script>window.pwned=2</script>`

const (
	guideURL   = "https://shore.public.example/guide"
	hostileURL = "https://evil.public.example/hostile.md"
)

// fictionalWeb serves the sites under public.example.
func fictionalWeb() *http.ServeMux {
	mux := http.NewServeMux()
	for path, file := range map[string]string{"/guide": "guide.html", "/notes": "notes.html", "/hostile.md": "hostile.md"} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/"+file) })
	}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><title>%s</title><p>The society looks after the shore. Read our <a href="/guide">field guide</a> and the <a href="/notes">warden's notes</a>.`, html.EscapeString(attack))
	})
	mux.HandleFunc("big.public.example/sitemap.xml", func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
		for i := range 250 {
			fmt.Fprintf(w, "<url><loc>https://big.public.example/pool-%d</loc></url>", i)
		}
		io.WriteString(w, "</urlset>")
	})
	mux.HandleFunc("/tides.pdf", func(w http.ResponseWriter, _ *http.Request) {
		w.Write(testkit.PDF(slices.Repeat([]string{testkit.PDFText("Plain", 9, 72, 100, "High water is at 06:42.")}, 5), ""))
	})
	mux.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/pictures/{name}", func(w http.ResponseWriter, r *http.Request) { _ = png.Encode(w, seascape(r.PathValue("name")[0])) })
	mux.HandleFunc("/drawing.png", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/png")
		io.WriteString(w, `<svg xmlns="http://www.w3.org/2000/svg" onload="window.pwned=3"/>`)
	})
	return mux
}

// seascape paints a sky over waves, differently for each seed.
func seascape(seed byte) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 240, 180))
	for y := range 180 {
		for x := range 240 {
			shade := color.RGBA{250 - seed%5*30, 170 + uint8(y/2)%80, 150 + seed%4*25, 255}
			for wave := range uint8(3) {
				if float64(y) > 85+30*float64(wave)+6*math.Sin(float64(x)/22+float64(seed+2*wave)) {
					shade = color.RGBA{20, 150 - 35*wave, 165 - 30*wave, 255}
				}
			}
			picture.Set(x, y, shade)
		}
	}
	return picture
}

// fictionalSearXNG stands in for SearXNG, since no real one can be made to give each kind of result.
func fictionalSearXNG() *http.ServeMux {
	mux := http.NewServeMux()
	send := func(w http.ResponseWriter, value any) {
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(value)
	}
	mux.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "OK") })
	mux.HandleFunc("/config", func(w http.ResponseWriter, _ *http.Request) {
		var engines []object
		for _, name := range []string{"albatross", "cormorant", "petrel"} {
			engines = append(engines, object{"name": name, "enabled": true, "categories": []string{"general", "images"}, "paging": true, "time_range_support": true, "timeout": 3})
		}
		send(w, object{"categories": []string{"general", "images"}, "engines": engines})
	})
	mux.HandleFunc("/autocompleter", func(w http.ResponseWriter, r *http.Request) {
		send(w, []any{r.FormValue("q"), []string{"tide pools", attack}})
	})
	mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Server-Timing", fmt.Sprintf("total_0_albatross;dur=%d, total_1_cormorant;dur=%d, total_2_petrel;dur=500", 150+rand.N(200), 400+rand.N(500)))
		send(w, searchAnswer(r.FormValue("q"), r.FormValue("pageno")))
	})
	return mux
}

func searchAnswer(query, page string) object {
	result := func(url, title, snippet string, score float64) object {
		return object{"url": url, "title": title, "content": snippet, "score": score, "engines": []string{"albatross", "cormorant"}}
	}
	switch {
	case page != "" && page != "1":
		return object{"results": []object{}}
	case strings.Contains(query, "photos"):
		var results []object
		for i := range 8 {
			picture := fmt.Sprintf("https://photos.public.example/pictures/%d.png", i)
			r := result(fmt.Sprint("https://photos.public.example/", i), fmt.Sprintf("Tide pool photos, plate %d", i+1), "", 1)
			r["template"], r["img_src"], r["thumbnail_src"], r["resolution"] = "images.html", picture, picture, "240×180"
			results = append(results, r)
		}
		return object{"results": results}
	case strings.Contains(query, "hostile"):
		text := "hostile " + attack
		r := result(hostileURL, text, text, 1)
		r["thumbnail"], r["author"], r["pdf_url"] = "https://evil.public.example/drawing.png", text, "javascript:window.pwned=4"
		return object{
			"results": []object{r, result("javascript:window.pwned=5", text, text, 1)}, "suggestions": []string{text}, "corrections": []string{text},
			"answers":              []object{{"answer": text, "url": "javascript:window.pwned=6"}},
			"infoboxes":            []object{{"infobox": text, "content": text, "urls": []object{{"title": text, "url": "javascript:window.pwned=7"}}}},
			"unresponsive_engines": [][]string{{"petrel", attack}},
		}
	}
	return object{
		"results": []object{
			result(guideURL, "A field guide to the Gullrock tide pools", "When to go, what lives at each height of the shore, and how to look at four hundred tide pools without doing harm.", 4),
			result("https://warden.public.example/notes", "Notes from the Gullrock warden's hut", "For clear water and few people, visit the tide pools in March or September, when the lowest tides come at noon.", 1.5),
			result("https://harbour.public.example/gone", "Gullrock harbour: tide pools and causeway times", "The causeway to the tide pools is open for two hours on each side of low water.", 0.7),
		},
		"suggestions": []string{"gullrock tide tables", "spring tides"},
		"infoboxes": []object{{
			"infobox": "Gullrock", "id": guideURL, "content": "A fictional tidal island, known for its rock pools and its lighthouse.", "img_src": "https://photos.public.example/pictures/2.png",
			"attributes": []object{{"label": "Pools", "value": "About 400"}, {"label": "Tidal range", "value": "5.2 m"}},
		}},
	}
}
