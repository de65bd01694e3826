package extract_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html/charset"

	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

func TestMetadata(t *testing.T) {
	for page, want := range map[string]content.Metadata{
		`<html lang=de_AT><title>A &amp; B - Post</title><meta property="og:site_name" content="Post"><meta name=Author content=" Ann  Example ">
<meta property="article:published_time" content="2026-03-04T23:00:00-05:00"><link rel=canonical href=/c><meta name=description content=D>`: {
			Title: "A & B", Author: "Ann Example", Date: "2026-03-04", SiteName: "Post", Language: "de-AT", Canonical: "https://example.org/c", Description: "D",
		},
		`<script type="application/ld+json">{"@graph":[{"@type":"Article","headline":"H","author":{"@id":"#p"},"datePublished":"March 4, 2026","publisher":{"name":"P"}},
{"@type":"Person","@id":"#p","name":"Ann"}]}</script>`: {Title: "H", Author: "Ann", Date: "2026-03-04", SiteName: "P"},
		`<title>Post: The flood of May</title><h1>The flood of May</h1><p>By <a rel=author href=/a>Ann</a>, <time>4 March 2026</time>`: {Title: "The flood of May", Author: "Ann", Date: "2026-03-04"},
		`<title>Rivers - a guide</title><svg><title>Icon</title></svg><meta name=date content="03/04/2026">`:                           {Title: "Rivers - a guide"},
		`<h1>Tea</h1><p class=byline>By Ann Example, <time>4 March 2026</time>`:                                                        {Title: "Tea", Author: "Ann Example", Date: "2026-03-04"},
		`<h2>Only a heading</h2><script type="application/ld+json">{"broken</script>`:                                                  {Title: "Only a heading"},
	} {
		for _, mode := range []extract.Mode{extract.Main, extract.Full, extract.Links} {
			if diff := cmp.Diff(want, read(t, page, extract.Options{Mode: mode}).Metadata); diff != "" {
				t.Errorf("%s, %s\n%s", page, mode, diff)
			}
		}
	}
}

func TestCharsets(t *testing.T) {
	padding := "<style>" + strings.Repeat("p{color:red}", 500) + "</style>"
	for label, text := range map[string]string{
		"Shift_JIS": "川の水位が上がった。", "GBK": "河水一夜之间上涨了。", "EUC-KR": "강물이 밤새 불었다.", "windows-1251": "Река поднялась за ночь.",
		"windows-1252": "Crue d’été à 5 €.", "ISO-8859-2": "Rzeka wezbrała nocą.", "ISO-8859-7": "Το ποτάμι ανέβηκε.", "UTF-8": "Größe 河 🙂.",
	} {
		encoding, _ := charset.Lookup(label)
		encoded, err := encoding.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		ways := map[string][2]string{
			"header":     {"text/html; charset=" + label, ""},
			"meta":       {"text/html", `<meta charset="` + label + `">`},
			"http-equiv": {"", `<meta http-equiv="Content-Type" content="text/html; charset=` + label + `">`},
			"late meta":  {"text/html", padding + `<meta charset="` + label + `">`},
		}
		if label == "UTF-8" {
			ways["nowhere"] = [2]string{"text/html", padding}
		}
		for way, declared := range ways {
			body := []byte("<!doctype html><html><head>" + declared[1] + "</head><p>" + encoded)
			page, err := media.Detect(body, declared[0], "").Text(body)
			if got := full(t, string(page)); err != nil || got != text {
				t.Errorf("%s in %s: got %q, %v", label, way, got, err)
			}
		}
	}
}

func TestABylineGivesTheNameAlone(t *testing.T) {
	for line, want := range map[string]string{
		"by otter » 11. Sep 2024, 18:36": "otter", "Ilse Varn 111 silver badges": "Ilse Varn", "By Ilse Varn on March 3, 2024": "Ilse Varn",
		"Ilse Varn, 3 May 2024": "Ilse Varn", "May Okoro & Jon Vik-Lund": "May Okoro & Jon Vik-Lund", "9fingers": "9fingers",
	} {
		if got := read(t, `<h1>Pumps</h1><p class=author>`+line+`</p>`+prose("pump", 3), extract.Options{}).Author; got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}
