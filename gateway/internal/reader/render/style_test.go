package render

import (
	"io"
	"net/http"
	"testing"

	"porthole/internal/reader/extract"
	"porthole/internal/web/guard"
)

func TestALinkedSheetGivesTextItsMeaning(t *testing.T) {
	w := newWeb(t)
	w.HandleFunc("/look.css", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "text/css")
		io.WriteString(rw, `.a{vertical-align:super} .b{position:relative;bottom:-.3em} .c{text-decoration:line-through} .d{vertical-align:top;font-size:60%}
ol{list-style:lower-latin} .t{display:table} .t>*{display:table-row} .t>*>*{display:table-cell}`)
	})
	w.page("/", `<link rel=stylesheet href=/look.css><p>10<span class=a>6</span> H<span class=b>2</span>O <span class=c>$20</span> $14<span class=d>60</span> <span class=old-price>$3</span>
<ol><li>x<li>y</ol><div class=t><div><i>k</i><i>v</i></div><div><i>1</i><i>2</i></div></div>`)
	page := mustRender(t, start(t, settings(t), w.guard(t)), "http://site.example/", guard.Public)
	res, err := extract.HTML(t.Context(), page.HTML, extract.Options{Mode: extract.Full, Rendered: true})
	if err != nil {
		t.Fatal(err)
	}
	if want := "10<sup>6</sup> H<sub>2</sub>O ~~$20~~ $14.60 $3\n\n- a. x\n- b. y\n\n| k | v |\n|---|---|\n| 1 | 2 |"; res.Markdown != want {
		t.Errorf("got %q, want %q", res.Markdown, want)
	}
}
