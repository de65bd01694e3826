package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// lastWords end each page's text, and are in no page's source.
const lastWords = "The ferry leaves at nine."

// A scenario's script draws the text. The text takes 100 ms to fetch.
type scenario struct {
	name, script string
	// open is how many requests the usual wait must tolerate, or it would never end.
	open int
}

var scenarios = []scenario{
	{name: "fetch", script: `text().then(draw)`},
	{name: "timer", script: `setTimeout(() => draw(atob(packed)), 300)`},
	{name: "timer, then fetch", script: `setTimeout(() => text().then(draw), 300)`},
	{name: "shadow DOM", script: `text().then((html) => (main.attachShadow({mode: "open"}).innerHTML = html))`},
	{name: "long poll (Socket.IO's address)", script: `fetch("/socket.io/?EIO=4&transport=polling"); text().then(draw)`, open: 2},
	{name: "long poll (a plain address)", script: `fetch("/open"); text().then(draw)`, open: 2},
}

func pages() http.Handler {
	article := strings.Repeat("<p>The keepers wrote down the wind, the tide and every ship that passed.</p>", 40) + "<p>" + lastWords + "</p>"
	mux := http.NewServeMux()
	mux.HandleFunc("/text", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(100 * time.Millisecond)
		_, _ = io.WriteString(w, article) // the browser may have left
	})
	hold := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	mux.HandleFunc("/open", hold)
	mux.HandleFunc("/socket.io/", hold)
	page := func(path, script string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!doctype html><title>Harbour</title><nav><a href="/">Home</a></nav><main id="main"></main><script>
const packed = %q, text = () => fetch("/text").then((r) => r.text()), draw = (html) => (main.innerHTML = html);
%s</script>`, base64.StdEncoding.EncodeToString([]byte(article)), script)
		})
	}
	for i, s := range scenarios {
		page(fmt.Sprint("/", i), s.script)
	}
	page("/loop", `for (;;);`)
	page("/stuck", `fetch("/open"); setTimeout(() => { for (;;); }, 50)`)
	return mux
}
