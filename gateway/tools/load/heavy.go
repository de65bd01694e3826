package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"

	"porthole/internal/testkit"
)

// repeated fills a format with the numbers from 0, until the text has so many bytes.
func repeated(format string, size int) string {
	var text strings.Builder
	for n := 0; text.Len() < size; n++ {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

const logLine = "The keeper of light %d wrote down the wind, the tide and every ship that passed the fog signal. "

// heavyFiles are all within the default limits, and most of them near one.
var heavyFiles = map[string]func() string{
	"paragraphs.docx": func() string {
		var body strings.Builder
		for n := range 480_000 {
			fmt.Fprintf(&body, "<w:p><w:r><w:t>Tide table entry %d</w:t></w:r></w:p>", n)
		}
		return string(testkit.Zip(map[string]string{"word/document.xml": `<w:document xmlns:w="w"><w:body>` + body.String() + "</w:body></w:document>"}))
	},
	"paragraphs.html": func() string {
		return "<!doctype html><title>Tides</title><article>" + repeated("<p>Tide %06d</p>", 8_800_000)
	},
	"prose.html": func() string {
		return "<!doctype html><title>Log</title><article>" + repeated("<p>"+logLine+"</p>", 15_000_000)
	},
	"links.html": func() string {
		return "<!doctype html><title>Index</title>" + repeated(`<li><a href="%d">Tide</a>`, 1_500_000)
	},
	"numbers.csv": func() string {
		return "id,port,height,wind,note\n" + repeated("%d,Gullrock,4.25,12,calm tide\n", 3_900_000)
	},
	"cells.csv":    func() string { return strings.Repeat("1,2,3,4,5,6,7,8,9,0\n", 195_000) },
	"five.txt":     func() string { return repeated(logLine+"\n\n", 5_000_000) },
	"log.txt":      func() string { return repeated(logLine+"\n\n", 14_000_000) },
	"huge.txt":     func() string { return repeated(logLine+"\n\n", 60_000_000) },
	"headings.md":  func() string { return repeated("# Tide %d\n", 6_000_000) },
	"records.json": func() string { return "[" + repeated(`{"tide":%d,"ports":[1,2,3]},`, 12_000_000) + "0]" },
	"entries.rss": func() string {
		return "<rss><channel><title>Log</title>" + repeated("<item><title>Tide %d</title><link>/a</link><description>Calm.</description></item>", 7_000_000) + "</channel></rss>"
	},
	"long.pdf": func() string {
		pages := make([]string, 600)
		for i := range pages {
			pages[i] = testkit.PDFText("Plain", 10, 40, 60, strings.SplitAfter(repeated(logLine, 4000), ". ")...)
		}
		return string(testkit.PDF(pages, ""))
	},
	"noise.png": func() string {
		picture := image.NewGray(image.Rect(0, 0, 1900, 1900))
		_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix) // it never fails
		var out bytes.Buffer
		_ = png.Encode(&out, picture) // nor does writing to memory
		return out.String()
	},
}

var heavyBodies sync.Map // a name to its func() string

func heavyBody(name string) string {
	body, _ := heavyBodies.LoadOrStore(name, sync.OnceValue(heavyFiles[name]))
	return body.(func() string)()
}

// heavy serves one of those files. With ?stall it sends all but the end and then waits, and with ?chunked it names no length.
func heavy(w http.ResponseWriter, r *http.Request) {
	if heavyFiles[r.PathValue("file")] == nil {
		http.NotFound(w, r)
		return
	}
	body, query := heavyBody(r.PathValue("file")), r.URL.Query()
	if !query.Has("chunked") {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
	}
	end := len(body) - 1
	_, _ = io.WriteString(w, body[:end]) // the gateway may have left
	if stall, err := time.ParseDuration(query.Get("stall")); err == nil {
		select {
		case <-time.After(stall):
		case <-r.Context().Done():
		}
	}
	fmt.Fprint(w, body[end:])
}
