// Package sheet reads CSV, TSV and XLSX as tables.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
	"porthole/internal/text/content"
)

// CSV converts separated values in UTF-8, whatever separates them.
func CSV(text []byte, l limits.Limits) (*content.Document, error) {
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // Excel's "Macintosh" format
	}
	separator, text := findSeparator(text)
	w := blocks.New(l)
	if longest := longestLine(text, separator); !w.Fits(longest) {
		_, err := w.Markdown()
		return nil, err
	}
	doc := &content.Document{Extractor: "csv"}
	rows, err := readRows(quoteStrays(text, byte(separator)), separator, w, l)
	if err != nil {
		return nil, limits.Damaged("CSV", err)
	}
	if pointDecimals(rows, separator) {
		doc.Notes = append(doc.Notes, "The file writes decimal commas; they are shown as points.")
	}
	w.Grid(rows)
	doc.Markdown, err = w.Markdown()
	return doc, err
}

// longestLine counts the cells of the longest line before a reader allocates them.
func longestLine(text []byte, separator rune) (cells int) {
	for line := range bytes.Lines(text) {
		cells = max(cells, bytes.Count(line, []byte{byte(separator)})+1)
	}
	return cells
}

func newReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord = separator, -1
	r.TrimLeadingSpace = separator != '\t'
	r.LazyQuotes = true
	return r
}

func readRows(text []byte, separator rune, w *blocks.Writer, l limits.Limits) ([][]string, error) {
	r := newReader(text, separator)
	rows := make([][]string, 0, min(bytes.Count(text, []byte("\n")), len(text)/len("a\n"), l.Cells)+1)
	for cells, end := 0, 0; w.Fits(cells); {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading a row: %w", err)
		}
		// The reader skips empty lines, which may part two tables.
		if start, _ := r.FieldPos(0); start > end+1 {
			rows = withGap(rows)
		}
		end, _ = r.FieldPos(len(row) - 1)
		width := len(row)
		if row = blocks.Trimmed(row); len(row) < width {
			row = append([]string(nil), row...) // frees the rest
		}
		if len(row) == 0 {
			rows = withGap(rows)
		} else {
			rows, cells = append(rows, row), cells+len(row)
		}
	}
	return nil, nil // the writer holds the refusal
}

// withGap ends rows with one empty row, however many the file has.
func withGap(rows [][]string) [][]string {
	if len(rows) > 0 && len(rows[len(rows)-1]) == 0 {
		return rows
	}
	return append(rows, nil)
}

// excelHint is the first line by which Excel is told the separator.
var excelHint = regexp.MustCompile(`^(?i)"?sep=([\t !#-/:-@|])"?[,;\t]*\r?\n`)

// findSeparator picks the separator that gives most of the first rows the same
// number of cells, and returns the text that holds the rows. The comma is the
// last choice, since it also stands in numbers and sentences.
func findSeparator(text []byte) (best rune, rows []byte) {
	if m := excelHint.FindSubmatch(text[:min(len(text), 1024)]); m != nil {
		return rune(m[1][0]), text[len(m[0]):]
	}
	const sampleSize, sampleRows = 256 << 10, 200
	best = ','
	bestRows, bestCells := 0, 0
	for _, separator := range "\t;|," {
		r := newReader(text[:min(len(text), sampleSize)], separator)
		counts, total := map[int]int{}, 0
		for row, err := r.Read(); err == nil && total < sampleRows; row, err = r.Read() {
			total++
			// Quotes that are left over show that the row was split wrongly.
			if len(row) > 1 && !slices.ContainsFunc(row, misquoted.MatchString) {
				counts[len(row)]++
			}
		}
		for cells, rows := range counts {
			if rows == 1 && total > 2 {
				continue // a sign in one cell of a single column
			}
			if rows > bestRows || rows == bestRows && cells > bestCells && (best != '\t' || separator == best) {
				best, bestRows, bestCells = separator, rows, cells
			}
		}
	}
	return best, text
}

var misquoted = regexp.MustCompile(`^[^"]*[,;\t]"[^"]*$|"[,;\t]"`)
