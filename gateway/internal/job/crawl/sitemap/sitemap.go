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
	// maxToken bounds one tag, text or comment, which the decoder holds whole.
	maxToken = 128 << 10
)

// Memory in bytes. A test measures it.
const (
	// buffers is the unpacker with the readers around it.
	buffers = 256 << 10
	// peakPerByte is for a tag full of attributes, and maxPeak for the longest ones, nested.
	peakPerByte, maxPeak = 64, 11_000_000
)

// Weight is the most memory that Entries takes, however large the file unpacks to.
func Weight(body []byte) int64 {
	if isPacked(body) {
		return buffers + maxPeak
	}
	return buffers + min(peakPerByte*int64(len(body)), maxPeak)
}

func isPacked(body []byte) bool { return bytes.HasPrefix(body, []byte("\x1f\x8b")) }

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
	// The decoder's buffer reads a little ahead, so the bound is not exact.
	limited := &io.LimitedReader{R: text}
	decoder := xml.NewDecoder(limited)
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel // a bare & in an address is common
	var (
		open  []string
		entry Entry
		value []byte
	)
	for len(open) < maxDepth {
		limited.N = maxToken
		token, err := decoder.Token()
		if err != nil {
			return
		}
		switch t := token.(type) {
		case xml.StartElement:
			open, value = append(open, t.Name.Local), value[:0]
			if open[0] != "urlset" && open[0] != "sitemapindex" {
				return
			}
		case xml.CharData:
			value = append(value, t[:min(len(t), maxToken-len(value))]...)
		case xml.EndElement:
			if len(open) == 2 {
				entry.IsIndex = open[1] == "sitemap"
				if entry.URL != "" && !yield(entry) {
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
