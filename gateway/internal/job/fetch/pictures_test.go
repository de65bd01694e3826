package fetch

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/testkit"
	"porthole/internal/text/content"
)

func TestMain(m *testing.M) {
	document.ServeIfWorker()
	os.Exit(m.Run())
}

var noBrowser = render.Config{Renderer: render.Where{Off: true}}

func serveFiles(files map[string][]byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { w.Write(files[r.URL.Path]) }
}

func labels(p Page) (all []string) {
	for _, picture := range p.Pictures {
		all = append(all, picture.Label)
	}
	return all
}

func decoded(t *testing.T, p content.Picture) image.Image {
	t.Helper()
	pixels, _, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil || pixels.Bounds().Size() != image.Pt(p.Width, p.Height) {
		t.Fatalf("%s, %d by %d: %v", p.Label, p.Width, p.Height, err)
	}
	return pixels
}

func middle(t *testing.T, p content.Picture) color.Color {
	t.Helper()
	return color.RGBAModel.Convert(decoded(t, p).At(p.Width/2, p.Height/2))
}

var red, blue = color.RGBA{255, 0, 0, 255}, color.RGBA{0, 0, 255, 255}

func TestPicturesOfAPDF(t *testing.T) {
	pages := make([]string, 6)
	for i := range pages {
		pages[i] = testkit.PDFText("Plain", 10, 72, 200, fmt.Sprintf("The tide table goes on with sheet %c of the harbour's almanac.", 'A'+i))
	}
	pages[4] = testkit.PDFText("Bold", 18, 72, 150, "Soundings") + pages[4] + "1 0 0 rg 200 300 200 200 re f"
	book := testkit.PDF(pages, "")
	f := fixtureOf(t, serveFiles(map[string][]byte{
		"/book.pdf": book, "/note.txt": []byte("A note."), "/page": []byte("<!doctype html><p>A page."), "/viewer": []byte(`<!doctype html><embed src="/book.pdf" type="application/pdf">`),
		"/poster.pdf": bytes.ReplaceAll(testkit.PDF(pages[:1], ""), []byte("[0 0 612 792]"), []byte("[0 0 1999 99]")),
	}))
	for arguments, want := range map[string][]string{
		`book.pdf"`:                                      {"Page 1", "Page 2", "Page 3", "Page 4"},
		`book.pdf", "offset": 4`:                         {"Page 5", "Page 6"},
		`book.pdf", "section": "pp. 5 to 9"`:             {"Page 5", "Page 6"},
		`book.pdf", "section": "Pages 2-3", "offset": 1`: {"Page 3"},
		`book.pdf", "section": 2`:                        {"Page 2"},
		`book.pdf", "section": "soundings"`:              {"Page 5", "Page 6"},
		`book.pdf#page=3"`:                               {"Page 3"},
		`viewer", "section": "Page 2"`:                   {"Page 2"},
		`poster.pdf"`:                                    {"Page 1", "Page 1 enlarged, row 1 of 1, column 1 of 2", "Page 1 enlarged, row 1 of 1, column 2 of 2"},
	} {
		p := f.run(`{"mode": "image", "url": "SITE/` + arguments + `}`).Pages[0]
		if !slices.Equal(labels(p), want) {
			t.Errorf("%s: %q, %v", arguments, labels(p), p.Error)
		}
		for _, picture := range p.Pictures {
			if max(picture.Width, picture.Height) > 1568 {
				t.Errorf("%s: %s is %d by %d", arguments, picture.Label, picture.Width, picture.Height)
			}
		}
	}
	first := f.run(`{"mode": "screenshot", "url": "SITE/book.pdf"}`)
	if !strings.HasSuffix(first.Text(), `Pictures 1 to 4 of 6. Next: fetch {"url":"`+f.site+`/book.pdf","mode":"image","offset":4}`) || len(first.Images()) != 4 {
		t.Error(first.Text())
	}
	if got := f.run(`{"mode": "image", "url": "SITE/book.pdf", "section": "Page 5"}`).Pages[0].Pictures[0]; middle(t, got) != red || got.Height != 1568 {
		t.Errorf("page 5 is %v, and %d high", middle(t, got), got.Height)
	}
	for arguments, want := range map[string]fault.Code{
		`book.pdf", "section": "Page 7"`: fault.NoMatch, `book.pdf", "section": "Page 0"`: fault.InvalidArgument, `book.pdf", "offset": 6`: fault.InvalidArgument,
		`note.txt"`: fault.UnsupportedType, `page"`: fault.RendererUnavailable,
	} {
		if err := f.run(`{"mode": "image", "url": "SITE/` + arguments + `}`).Failure(); err == nil || err.Code != want {
			t.Errorf("%s: %v", arguments, err)
		}
	}
}

func TestScreenshots(t *testing.T) {
	testkit.Program(t, "chromium-headless-shell", "chromium")
	dot := image.NewRGBA(image.Rect(0, 0, 1, 1))
	dot.Set(0, 0, red)
	var file bytes.Buffer
	png.Encode(&file, dot)
	var loaded, trespassed atomic.Int64
	private := fixtureOf(t, func(http.ResponseWriter, *http.Request) { trespassed.Add(1) })
	files := serveFiles(map[string][]byte{
		"/red.png": file.Bytes(),
		"/long": []byte(`<!doctype html><body style="margin:0"><div style="height:4000px;background:blue">Deep water. <img src="` + private.site + `/secret.png"></div>` +
			`<img id=chart loading=lazy src=/red.png width=300 height=200 onerror="document.body.append('Broken')"><p hidden id=unseen>Unseen</p>`),
		"/pane": []byte(`<!doctype html><body style="margin:0;height:100vh;overflow:hidden"><main style="height:100%;overflow:auto"><div style="height:860px">Top</div><div style="height:600px;background:blue"></div></main>`),
	})
	f := fixtureWith(t, config.Defaults[document.Config](), config.Defaults[render.Config](), func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/red.png" {
			loaded.Add(1)
		}
		files(w, r)
	})
	if text := f.run(`{"url": "SITE/long", "render": "always"}`).Pages[0].Content; !strings.Contains(text, "Deep water.") || strings.Contains(text, "Broken") || loaded.Load() > 0 {
		t.Errorf("reading the text loaded %d pictures: %q", loaded.Load(), text)
	}
	shoot := func(arguments string, want ...string) Page {
		t.Helper()
		p := f.run(`{"mode": "image", "url": "SITE/` + arguments + `}`).Pages[0]
		if !slices.Equal(labels(p), want) {
			t.Fatalf("%s: %q, %v", arguments, labels(p), p.Error)
		}
		return p
	}
	if p := shoot(`long"`, "Screen 1", "Screen 2", "Screen 3", "Screen 4"); p.NextOffset != 4 || p.Pictures[0].Width != 1536 || middle(t, p.Pictures[3]) != blue {
		t.Errorf("next %d, width %d, colour %v", p.NextOffset, p.Pictures[0].Width, middle(t, p.Pictures[3]))
	}
	if shoot(`long", "offset": 4`, "Screen 5").Truncated {
		t.Error("the last screen is not the end")
	}
	if chart := shoot(`long", "selector": "#chart"`, "Screen 1").Pictures[0]; chart.Width != 360 || middle(t, chart) != red {
		t.Errorf("the chart is %d wide and %v", chart.Width, middle(t, chart))
	}
	if got := middle(t, shoot(`pane"`, "Screen 1", "Screen 2").Pictures[1]); got != blue {
		t.Errorf("the pane's end is %v", got)
	}
	for _, selector := range []string{"#unseen", "#absent"} {
		if p := shoot(`long", "selector": "` + selector + `"`); p.Error.Code != fault.NoMatch {
			t.Errorf("%s: %v", selector, p.Error)
		}
	}
	if trespassed.Load() > 0 {
		t.Error("a picture was loaded past the guard")
	}
}

func TestMarksOfFiguresNameTheCall(t *testing.T) {
	doc := &content.Document{Pages: 3, Markdown: "[Page 1]\n\nTides.\n\n[Page 2]\n\n[Figure]\n\n[Page 3]\n\n[Formula]"}
	for next, want := range map[int]string{18: "", 38: `on page 2. To see one, fetch with mode=image and section "Page 2".`, 0: "on pages 2-3."} {
		v := &view{page: &Page{Truncated: next > 0, NextOffset: next}, length: len(doc.Markdown), drawings: drawingsOf(doc)}
		v.noteDrawings()
		if got := strings.Join(v.page.Notes, ""); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("up to %d: %q", next, got)
		}
	}
}
