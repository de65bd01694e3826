// Command scanbench prints the middle page of each PDF given, scans it at 200 dpi, and counts
// the words and numbers of its text layer that recognition gives back. It needs Tesseract.
//
//	go run ./scanbench FILE...
package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"porthole/internal/base/config"
	"porthole/internal/reader/document"
	"porthole/internal/reader/document/pdf"
	"porthole/internal/testkit"
	"porthole/internal/text/window"
	"porthole/internal/web/media"
)

const dpi, degreesAskew = 200, 0.8

func main() {
	document.ServeIfWorker()
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

// tally counts the words of the originals, and those that came back.
type tally struct{ all, right int }

func (t tally) String() string {
	return fmt.Sprintf("%.1f%% of %d", 100*float64(t.right)/float64(max(t.all, 1)), t.all)
}

func run(paths []string) error {
	cfg := config.Defaults[document.Config]()
	converter, engine := document.New(cfg), pdf.NewEngine(1)
	defer converter.Close()
	var words, numbers tally
	for _, path := range paths {
		printed, scan, err := scanMiddlePage(engine, cfg, path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		read, err := converter.Recognise(context.Background(), document.File{Body: scan, Type: media.Type{Name: media.PDF}}, 1)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		var page tally
		page.add(word, printed, read.Markdown)
		words.add(word, printed, read.Markdown)
		numbers.add(number, printed, read.Markdown)
		fmt.Printf("%-20s %v\n", filepath.Base(path), page)
	}
	fmt.Printf("words: %v\nnumbers: %v\n", words, numbers)
	return nil
}

// A number keeps its points and commas.
var word, number = regexp.MustCompile(`\pN+(?:[.,]\pN+)*|\pL+`), regexp.MustCompile(`\pN+(?:[.,]\pN+)*`)

// add matches words in their letter case, in any order.
func (t *tally) add(pattern *regexp.Regexp, printed, read string) {
	found := map[string]int{}
	for _, w := range pattern.FindAllString(read, -1) {
		found[w]++
	}
	for _, w := range pattern.FindAllString(printed, -1) {
		t.all++
		if found[w]--; found[w] >= 0 {
			t.right++
		}
	}
}

var marks = regexp.MustCompile(`\[(Page \d+|Figure|Formula)\]( Its [^:]*:)?|<br>`)

func scanMiddlePage(engine *pdf.Engine, cfg document.Config, path string) (printed string, scan []byte, err error) {
	body, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	doc, err := engine.Convert(body, cfg.Limits, "")
	if err != nil {
		return "", nil, err
	}
	page := (doc.Pages + 1) / 2
	text, err := window.Section(doc.Markdown, "Page "+strconv.Itoa(page))
	if err != nil {
		return "", nil, err
	}
	var sheet *image.Gray
	var width, height float64
	if err := engine.Draw(body, cfg.Limits, "", func(c *pdf.Canvas) (err error) {
		width, height = c.Size(page)
		sheet, err = c.Gray(page, dpi/72.0)
		return err
	}); err != nil {
		return "", nil, err
	}
	content := testkit.PDFScan(testkit.Scanned(sheet, degreesAskew), sheet.Rect.Size())
	scan = testkit.PDF([]string{strings.Replace(content, "612 0 0 792", fmt.Sprintf("%.0f 0 0 %.0f", width, height), 1)}, "")
	return marks.ReplaceAllString(text.Text, " "), bytes.Replace(scan, []byte("612 792]"), fmt.Appendf(nil, "%.0f %.0f]", width, height), 1), nil
}
