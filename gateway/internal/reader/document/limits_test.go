package document

import (
	"bytes"
	"compress/zlib"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/web/media"
)

var onePage = []string{testkit.PDFText("Plain", 10, 72, 300, "Still here")}

func wantWorking(t *testing.T, c *Converter) {
	t.Helper()
	if doc, err := convert(c, testkit.PDF(onePage, ""), ""); err != nil || doc.Markdown != "[Page 1]\n\nStill here" {
		t.Errorf("got %+v, %v", doc, err)
	}
}

// withContent swaps a one-page PDF's content for a compressed stream.
func withContent(stream []byte) []byte {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(stream)
	_ = w.Close()
	body := testkit.PDF([]string{""}, "", testkit.PDFStream("/Filter/FlateDecode", packed.String()))
	return bytes.Replace(body, []byte("/Contents 9 0 R"), []byte("/Contents 3 0 R"), 1)
}

func TestSizeLimits(t *testing.T) {
	c := newConverter(t, func(c *Config) { c.Limits.Pages, c.Limits.Cells, c.Limits.Unpacked = 1, 5, 100_000 })
	padding := strings.Repeat(" ", 100_001)
	for about, f := range map[string]struct {
		body    []byte
		setting string
	}{
		"paper.pdf":   {fixture(t, "paper.pdf"), "MAX_PAGES"},
		"book.xlsx":   {fixture(t, "book.xlsx"), "MAX_CELLS"},
		"book.ods":    {fixture(t, "book.ods"), "MAX_CELLS"},
		"report.docx": {fixture(t, "report.docx"), "MAX_CELLS"},
		"ragged.csv":  {[]byte("a,b\n1\n2\n"), "MAX_CELLS"},
		"bomb.docx":   {testkit.Zip(map[string]string{"word/document.xml": padding}), "MAX_UNPACKED"},
		"bomb.xlsx":   {testkit.Zip(map[string]string{"xl/workbook.xml": "", "xl/a": padding}), "MAX_UNPACKED"},
		"bomb.epub":   {testkit.Zip(map[string]string{"META-INF/container.xml": padding}), "MAX_UNPACKED"},
	} {
		t.Run(about, func(t *testing.T) {
			_, err := convert(c, f.body, about)
			wantFault(t, err, fault.TooLarge, "PORTHOLE_DOCUMENT_"+f.setting)
		})
	}
	wantWorking(t, c)
}

func TestMemoryCap(t *testing.T) {
	c := newConverter(t, func(c *Config) { c.Limits.Memory = 128e6 })
	for about, body := range map[string][]byte{
		"DOCX": testkit.Zip(map[string]string{"word/document.xml": "<d><p>" + strings.Repeat("<r/>", 3e6) + "</p></d>"}),
		"PDF":  withContent(make([]byte, 150e6)),
	} {
		t.Run(about, func(t *testing.T) {
			_, err := convert(c, body, "")
			wantFault(t, err, fault.TooLarge, "PORTHOLE_DOCUMENT_MEMORY")
		})
	}
	if _, err := convert(c, fixture(t, "report.docx"), ""); err != nil {
		t.Error(err)
	}
}

// endless has a page that parses a megabyte of operators a hundred thousand times.
func endless() []byte {
	form := testkit.PDFStream("/Subtype/Form/BBox[0 0 1 1]", strings.Repeat("q Q ", 250_000))
	body := testkit.PDF([]string{strings.Repeat("/Picture Do ", 100_000)}, "", form)
	return bytes.Replace(body, []byte("/Picture 7 0 R"), []byte("/Picture 3 0 R"), 1)
}

func TestEndlessPDFIsKilledAlone(t *testing.T) {
	c := newConverter(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := c.Convert(ctx, File{Body: endless(), Type: media.Type{Name: media.PDF}})
		done <- err
	}()
	wantWorking(t, c)
	wantWorking(t, c)
	cancel()
	wantFault(t, <-done, fault.Cancelled, "")
	wantWorking(t, c)

	_, err := convert(newConverter(t, func(c *Config) { c.Timeout = 700 * time.Millisecond }), endless(), "")
	wantFault(t, err, fault.Timeout, "PORTHOLE_DOCUMENT_TIMEOUT")
}

func TestPrecompiledCacheServesAnyUserUnchanged(t *testing.T) {
	entries := func() (all []os.FileInfo) {
		paths, _ := filepath.Glob(filepath.Join(testConfig.PDFCache, "*", "*"))
		for _, path := range paths {
			info, _ := os.Stat(path)
			all = append(all, info)
		}
		return all
	}
	before := entries()
	wantWorking(t, newConverter(t, func(c *Config) { c.Limits.Memory = 500e6 }))
	if after := entries(); len(after) != 1 || !os.SameFile(before[0], after[0]) || after[0].Mode().Perm()&0o004 == 0 {
		t.Errorf("the cache held %v and holds %v", before, after)
	}
}
