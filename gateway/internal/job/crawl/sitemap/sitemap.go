// Package sitemap reads the formats of sitemaps.org: a list of pages or an
// index of lists, as XML or plain text, gzipped or not.
package sitemap

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"io"
	"iter"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/net/html/charset"
)

// The protocol's limits for one file. What lies past them is not read.
const (
	MaxBytes   = 50 << 20
	maxEntries = 50_000
	// maxDepth is far below any field that is read; the decoder keeps every open element.
	maxDepth = 32
)

// Entry is a page or, in an index, another sitemap.
type Entry struct {
	URL, Title string
	// Modified is lastmod as the site wrote it.
	Modified string
	IsIndex  bool
}

// Entries streams a file's entries. A damaged file gives those before the damage.
func Entries(body []byte) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		var source io.Reader = bytes.NewReader(body)
		if unpacked, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
			source = unpacked
		}
		text := bufio.NewReader(io.LimitReader(source, MaxBytes))
		head, _ := text.Peek(512)
		read := readLines
		if bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("<")) {
			read = readXML
		}
		count := 0
		read(text, func(e Entry) bool {
			count++
			return yield(e) && count < maxEntries
		})
	}
}

func readLines(text io.Reader, yield func(Entry) bool) {
	for lines := bufio.NewScanner(text); lines.Scan(); {
		line := strings.Trim(lines.Text(), "\ufeff \t")
		if (strings.HasPrefix(line, "http://") || strings.HasPrefix(line, "https://")) && !yield(Entry{URL: line}) {
			return
		}
	}
}

func readXML(text io.Reader, yield func(Entry) bool) {
	decoder := xml.NewDecoder(text)
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel // a bare & in an address is common
	var (
		open  []string
		entry Entry
		value []byte
	)
	for len(open) < maxDepth {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		switch t := token.(type) {
		case xml.StartElement:
			if open, value = append(open, t.Name.Local), value[:0]; open[0] != "urlset" && open[0] != "sitemapindex" {
				return
			}
		case xml.CharData:
			value = append(value, t...)
		case xml.EndElement:
			if len(open) == 2 {
				if entry.IsIndex = open[1] == "sitemap"; entry.URL != "" && !yield(entry) {
					return
				}
				entry = Entry{}
			} else if len(open) > 2 {
				entry.set(open[2:], string(bytes.TrimSpace(value)))
			}
			open = open[:len(open)-1]
		}
	}
}

// set goes by the whole path, since an image or a video has a loc and a title too.
func (e *Entry) set(path []string, value string) {
	switch strings.Join(path, "/") {
	case "loc":
		e.URL = value
	case "lastmod":
		e.Modified = value
	case "news/title":
		e.Title = value
	}
}
