package extract_test

import (
	"testing"

	"porthole/internal/reader/extract"
)

func TestHiddenTextIsDropped(t *testing.T) {
	pages := []string{
		`<p hidden>SECRET</p>`, `<span class="sr-only">SECRET</span>`, `<div class="a d-none">SECRET</div>`, `<!-- SECRET -->`, `<template>SECRET</template>`,
		`<dialog>SECRET</dialog>`, `<noscript>SECRET</noscript>`, `<svg><text>SECRET</text></svg>`, `<input value=SECRET><textarea>SECRET</textarea>`,
		`<script>document.write("<!-- <script>a</script> SECRET -->")</script>`, `<iframe>SECRET</iframe>`,
		`<style>/* a, b */ .x, #y { display : none }</style><p class="w x">SECRET</p><p id=y>SECRET</p>`,
		`<style>@media print{.a{color:red}} main>p.x{position:absolute;left:-9999px}</style><main><p class=x>SECRET</p></main>`,
		`<style>.x{font-size:0}</style><p class=x>SECRET</p>`, `<style>.x{opacity:0}</style><p class=x>SECRET</p>`,
		`<button data-target="#">Open</button><p>a</p><div hidden>SECRET</div>`,
		`<div role=tabpanel hidden>SECRET</div>`, `<div hidden><a href="#x">a</a></div><div id=x hidden>SECRET</div>`,
		`<a href="#x">Open</a><div id=x style="position:absolute;left:-5000px">SECRET</div>`,
		`<button aria-controls=x>Open</button><div id=x hidden>open<p hidden>SECRET</p></div>`,
		`<details><summary>Open</summary><p style="display:none">SECRET</p></details>`,
		`<div style="display:none"><h1>SECRET</h1>` + prose("planted", 9) + `</div><h1>Shown</h1>`,
		`<div style="font-size:0"><i style="color:red;font-weight:bold">SECRET</i></div>`, `<div style="color:transparent"><i style="font-size:14px">SECRET</i></div>`,
		`<div class=cookie-banner><h1>SECRET cookies</h1>` + prose("partners", 9) + `<button>Accept</button></div>`,
		`<div class="cookie-consent">SECRET cookies <a href="#">Accept</a></div>`,
	}
	for _, style := range []string{
		"display:none", "DISPLAY: None !important", "visibility:hidden", "opacity:0", "font-size:0", "font-size:1px", "font-size:.01em", "position:absolute;left:-9999px",
		"position:fixed;top:-100em", "text-indent:-9999px", "height:0;overflow:hidden", "width:1px;height:1px;overflow:hidden", "clip:rect(0,0,0,0)",
		"clip-path:inset(100%)", "transform:scale(0)", "color:transparent", "color:#FFF;background:white", "display&#58;none",
		"color:rgba(255, 255, 255, 0)", "color:#fff0", "color:hsl(0 0% 0% / 0%)", "transform:scale(0, 0)", "transform:scaleY(0)",
		"position:absolute;bottom:-9999px", "position:fixed;inset:-9999px auto auto", "display:/**/none", "/* for now */ display:none",
	} {
		pages = append(pages, `<div style="`+style+`">SECRET <b>SECRET</b></div>`)
	}
	for _, page := range pages {
		for _, opt := range []extract.Options{{}, {Mode: extract.Full}, {Selector: "body"}} {
			t.Run(page, func(t *testing.T) {
				expect(t, read(t, prose("weather", 2)+page+prose("valley", 1), opt).Markdown, []string{"The valley"}, []string{"SECRET"})
			})
		}
	}
}

func TestWhatCanBeSeenIsKept(t *testing.T) {
	for _, page := range []string{
		`<details><summary>More</summary>SHOWN</details>`, `<div hidden=until-found>SHOWN</div>`, `<p aria-hidden=true>SHOWN</p>`,
		`<button aria-controls=x>More</button><p>a</p><div id=x hidden>SHOWN</div>`,
		`<div id=x hidden>SHOWN</div><button aria-controls=x>More</button>`,
		`<h3><button aria-expanded=false>More</button></h3><div style="display:none">SHOWN</div>`,
		`<div class=faq><h3>Why?</h3><div class=faq-answer style="max-height:0;overflow:hidden">SHOWN</div></div>`,
		`<div><h3>Is it loud?</h3><div style="display:none">SHOWN</div></div>`,
		"<code id=x hidden>SHOWN\nhere</code><a href=#x>More</a>",
		`<ul role=tablist><li role=tab>A</ul><div role=tabpanel hidden>SHOWN</div>`,
		`<div class="hidden md:block">SHOWN</div>`, `<div style="opacity:0;transform:translateY(20px)">SHOWN</div>`,
		`<div style="font-size:0"><div style="font-size:14px">SHOWN</div></div>`, `<div style="flex:1;width:1px;overflow:hidden">SHOWN</div>`,
		`<style>@media (max-width:600px){.x{display:none}}</style><p class=x>SHOWN</p>`,
		`<style>.x{display:none}@media (min-width:600px){.x{display:block}}</style><p class=x>SHOWN</p>`,
		`<style>.y .x, .x:before{display:none}</style><p class=x>SHOWN</p>`, `<style>.x{opacity:0}.x.seen{opacity:1}</style><p class=x>SHOWN</p>`,
		`<body style="display:none">SHOWN`,
		`<style>.x{/* color:red; display:none; */}</style><p class=x>SHOWN</p>`,
		`<nav>Home</nav><div style="visibility:hidden"><h1>SHOWN</h1>` + prose("weather", 9) + `</div>`,
		`<p style="color:rgb(255,0,0);transform:scale(0.9)">SHOWN</p>`, `<p style="color:#ff0000">SHOWN</p>`,
		`<div class="page has-cookie-banner"><a href=/p>Privacy</a><button>Menu</button><h1>SHOWN</h1>` + prose("weather", 9) + `</div>`,
		`<div class=cookie-notice><h1>Cookies</h1><p>SHOWN</p>` + prose("cookie", 9) + `</div>`,
		`<section id="cookies"><h2>Cookies</h2><p>SHOWN: a session keeps cookies.</section>`,
	} {
		t.Run(page, func(t *testing.T) { expect(t, full(t, page), []string{"SHOWN"}, nil) })
	}
}

func TestTheBrowserKnowsBetterThanClassNames(t *testing.T) {
	got := read(t, `<p class=hidden>SHOWN</p><p hidden>SECRET</p>`, extract.Options{Mode: extract.Full, Rendered: true}).Markdown
	expect(t, got, []string{"SHOWN"}, []string{"SECRET"})
}
