package render

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"porthole/internal/web/guard"
)

func TestWaitsForContent(t *testing.T) {
	w := newWeb(t)
	r := start(t, settings(t), w.guard(t))
	w.HandleFunc("/module.js", func(rw http.ResponseWriter, _ *http.Request) {
		time.Sleep(100 * time.Millisecond)
		rw.Header().Set("Content-Type", "text/javascript")
		io.WriteString(rw, `export default "FOUND"`)
	})
	w.Handle("/feed", websocket.Handler(func(conn *websocket.Conn) {
		time.Sleep(200 * time.Millisecond)
		io.WriteString(conn, "FOUND "+prose)
		io.Copy(io.Discard, conn)
	}))
	w.page("/framed/page", `<a href="next">link</a><script>get("say=FOUND&after=100ms").then(draw)</script>`)
	for name, body := range map[string]string{
		"fetch":            `<script>get("say=FOUND&after=100ms").then(draw)</script>`,
		"slow-fetch":       `<nav>` + prose + `</nav><script>get("say=FOUND&after=1300ms").then(draw)</script>`,
		"second-fetch":     `<script>get("").then(draw).then(() => get("say=FOUND&after=300ms")).then(draw)</script>`,
		"timer":            `<script>setTimeout(() => draw("FOUND" + prose), 6000)</script>`,
		"timer-after-text": `<script>draw(prose); setTimeout(() => get("say=FOUND").then(draw), 1500)</script>`,
		"timer-order":      `<script>let s = ""; [..."DNUOF"].forEach((c, i) => setTimeout(() => s += c, 500 - i * 100)); clearTimeout(setTimeout(() => s = "", 250)); setTimeout(() => draw(s + prose), 600)</script>`,
		"time-limit":       `<script>const c = new AbortController(); setTimeout(() => c.abort(), 60000); fetch("/text?say=FOUND&after=200ms", {signal: c.signal}).then((r) => r.text()).then(draw)</script>`,
		"debounce":         `<script>const t = Date.now(), look = () => new Date() - t >= 900 ? draw("FOUND") : setTimeout(look, 300); draw(prose); look()</script>`,
		"typewriter":       `<script>draw(prose); let n = 0; const id = setInterval(() => { draw(++n < 40 ? "more" : "FOUND"); if (n == 40) clearInterval(id) }, 100)</script>`,
		"clock":            `<p id=c></p><script>setInterval(() => c.textContent = Date.now(), 5); draw("FOUND" + prose)</script>`,
		"spinner":          `<div class="x-spinner">.</div><script>draw(prose); get("say=FOUND&after=1300ms").then(draw)</script>`,
		"tracker":          `<script>draw("FOUND" + prose); (function track() { get("after=5ms").then(track) })()</script>`,
		"long-poll":        `<script>fetch("/hang"); get("say=FOUND").then(draw)</script>`,
		"module":           `<script>draw(prose); import("/module.js").then((m) => draw(m.default))</script>`,
		"socket":           `<script>new WebSocket("ws://site.example/feed").onmessage = (e) => draw(e.data)</script>`,
		"worker":           `<script>new Worker(URL.createObjectURL(new Blob(["setTimeout(() => postMessage('FOUND'), 100)"]))).onmessage = (e) => draw(e.data + prose)</script>`,
		"in-view":          `<div id=d style="margin-top:1500px">.</div><script>draw(prose); new IntersectionObserver((e) => e[0].isIntersecting && get("say=FOUND").then(draw)).observe(d)</script>`,
		"next-frames":      `<script>draw(prose); get("").then(() => requestAnimationFrame(() => requestAnimationFrame(() => get("say=FOUND").then(draw))))</script>`,
		"closed-shadow":    `<div id=d></div><script>const root = d.attachShadow({mode: "closed"}); get("say=FOUND").then((text) => root.append(text))</script>`,
		"frame":            `<iframe src="/framed/page"></iframe>`,
		"dialog":           `<script>alert("hello"); confirm("sure?"); draw("FOUND" + prose)</script>`,
		"navigation":       `<script>setTimeout(() => location = "/framed/page", 200)</script>`,
		"old-library":      `<script>draw("FOUND" + prose); Array.prototype.forEach = JSON.stringify = Element.prototype.getHTML = Element.prototype.matches = null</script>`,
	} {
		w.page("/"+name, body)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			page := mustRender(t, r, "http://site.example/"+name, guard.Public)
			mustShow(t, page, "FOUND")
			for kind, markup := range map[string]string{"closed-shadow": `<template shadowrootmode="open">`, "frame": `href="http://site.example/framed/next"`} {
				if kind == name && !strings.Contains(string(page.HTML), markup) {
					t.Errorf("no %s in %s", markup, page.HTML)
				}
			}
		})
	}
}

func TestWhatComesBack(t *testing.T) {
	w := newWeb(t)
	r := start(t, settings(t), w.guard(t))

	t.Run("status, header, address and encoding", func(t *testing.T) {
		w.HandleFunc("/latin", func(rw http.ResponseWriter, req *http.Request) {
			rw.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
			rw.Header().Set("X-Seen", req.UserAgent()+" "+req.URL.RawQuery+req.Header.Get("Proxy-Authorization"))
			rw.WriteHeader(http.StatusForbidden)
			io.WriteString(rw, "<html lang=fr><p>caf\xe9 "+prose+`<script>history.pushState(0, "", "/moved#part"); document.body.append("\ud800")</script>`)
		})
		page := mustRender(t, r, "http://site.example/redirect?to=/latin%3Fa=1%3Bb", guard.Public)
		mustShow(t, page, "café")
		got := fmt.Sprint(page.URL, page.Status, page.Header["X-Seen"], page.Header["Content-Type"], page.Origin == guard.Public)
		if want := "http://site.example/moved#part 403 [Tester/1 a=1;b] [text/html; charset=utf-8] true"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if !strings.HasPrefix(string(page.HTML), `<!DOCTYPE html><html lang="fr"><head>`) {
			t.Errorf("begins %.60s", page.HTML)
		}
	})

	t.Run("images, fonts and media are not downloaded", func(t *testing.T) {
		w.HandleFunc("/heavy/", func(_ http.ResponseWriter, req *http.Request) { t.Errorf("asked for %s", req.URL) })
		w.page("/rich", `<style>@font-face {font-family: f; src: url(/heavy/font)} p {font-family: f; background: url(/heavy/back)}</style>
			<img src="/heavy/image" alt="A boat"><video src="/heavy/video" autoplay muted></video><iframe src="http://ads.example/heavy/frame"></iframe><script>get("after=100ms").then(draw)</script>`)
		if page := mustRender(t, r, "http://site.example/rich", guard.Public); !strings.Contains(string(page.HTML), `<img src="/heavy/image" alt="A boat">`) {
			t.Errorf("the image's element is gone: %s", page.HTML)
		}
	})

	t.Run("nothing is remembered", func(t *testing.T) {
		w.page("/remember", `<script>draw("seen:" + document.cookie + (localStorage.a ?? "") + ";" + prose); document.cookie = "a=1; max-age=99"; localStorage.a = 1</script>`)
		for range 2 {
			mustShow(t, mustRender(t, r, "http://site.example/remember", guard.Public), "seen:;")
		}
	})

	t.Run("credentials go to their origin alone", func(t *testing.T) {
		w.HandleFunc("/locked", func(rw http.ResponseWriter, req *http.Request) {
			if user, password, given := req.BasicAuth(); given && req.Host != "site.example" || user == "porthole" {
				t.Errorf("%s was given %s's password", req.Host, user)
			} else if password != "secret" {
				rw.Header().Set("WWW-Authenticate", "Basic")
				rw.WriteHeader(http.StatusUnauthorized)
			}
			io.WriteString(rw, "<p>"+prose)
		})
		for address, status := range map[string]int{
			"http://ann:secret@site.example/locked": 200, "http://ann:wrong@site.example/locked": 401,
			"http://ann:secret@site.example/redirect?to=http://other.example/locked": 401,
		} {
			if page := mustRender(t, r, address, guard.Public); page.Status != status || page.URL.User != nil {
				t.Errorf("%s gave %d at %s, want %d", address, page.Status, page.URL, status)
			}
		}
	})

	t.Run("what a reader cannot see is marked", func(t *testing.T) {
		var body strings.Builder
		for i, style := range []string{
			"display:none", "visibility:hidden", "opacity:0", "font-size:0", "color:transparent", "text-indent:-9999px", "transform:scale(0)",
			"height:0;overflow:hidden", "width:1px;height:1px;overflow:hidden", "position:absolute;clip:rect(0 0 0 0)", "clip-path:inset(50%)",
			"position:absolute;left:-9999px", "position:fixed;top:-999px", "position:absolute;left:9999px", "margin-left:-9999px;width:99px",
		} {
			fmt.Fprintf(&body, `<style>.h%d {%s}</style><div class=h%[1]d>PLANTED%[1]d <b>PLANTED%[1]d</b></div>`, i, style)
		}
		body.WriteString(`<div style="visibility:hidden">PLANTED-around <p style="visibility:visible">KEPT1</p></div>
			<ul style="font-size:0"><li style="font-size:16px">KEPT2</ul> <div style="height:0">KEPT3</div> <div style="display:contents">KEPT4</div>
			<div style="opacity:0;transition:opacity 1s">KEPT5</div> <details><summary>More</summary><div style="overflow:hidden">KEPT6</div></details>
			<div style="overflow:auto"><table><tr><td><div style="width:6000px"></div><td style="position:relative">KEPT7</table></div>
			<div id=log style="height:50px;overflow:auto"><p style="position:relative">KEPT8<div style="height:9000px"></div></div>
			<h2 style="color:transparent;background:linear-gradient(red,blue);background-clip:text"><i>KEPT9</i></h2> <p hidden style="display:block">KEPT10</p>
			<span class=katex><span style="position:absolute;clip:rect(1px,1px,1px,1px)"><math><annotation>KEPT11</annotation></math></span></span>
			<div style="height:0;overflow:hidden"><p style="position:fixed;top:0">KEPT12</div> <select><option>a<option>KEPT13</select>
			<div style="margin-top:9000px;content-visibility:auto"><div style="overflow:hidden">KEPT14</div></div>
			<div role=tabpanel style="visibility:hidden"><p>panel</p><p style="display:none">PLANTED-panel</p></div> <div id=host></div> <p id=odd style="display:none"></p>
			<iframe srcdoc="KEPT15<p style='display:none'>PLANTED-frame"></iframe> <iframe width=0 height=0 srcdoc="PLANTED-tiny"></iframe> <noscript>PLANTED-noscript</noscript>
			<script>draw(prose); log.scrollTop = 9000; odd.innerHTML = "<div>PLANTED-odd</div>";
			host.attachShadow({mode: "open"}).innerHTML = "<style>i {display:none}</style>KEPT16<i>PLANTED-shadow</i>"</script>`)
		w.page("/hidden", body.String())
		page := mustRender(t, r, "http://site.example/hidden", guard.Public)
		for i := range 16 {
			mustShow(t, page, fmt.Sprintf("KEPT%d ", i+1))
		}
		if planted := regexp.MustCompile(`PLANTED\S*`).FindAllString(shown(t, page), -1); planted != nil {
			t.Errorf("not marked: %v", planted)
		}
		if want := `hidden=""><p>panel</p><p style="display:none" hidden="">`; !strings.Contains(string(page.HTML), want) {
			t.Errorf("a closed panel's own text is marked: %s", page.HTML)
		}
	})
}
