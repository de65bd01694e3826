package sheet

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/limits"
	"porthole/internal/text/content"
)

// english starts a number format. For a date whose format names no language,
// excelize searches all that it knows, which takes ten times as long as the rest.
const english = "[$-409]"

// XLSX converts a workbook, with each cell as its number format shows it.
func XLSX(body []byte, l limits.Limits) (*content.Document, error) {
	file := bundle.Open(body, "XLSX", l)
	w := blocks.New(l)
	m := bundle.Metadata(file.OptionalXML("docProps/core.xml"))
	file.CheckSize()
	if !file.Failed() {
		if err := writeSheets(w, body, l); err != nil {
			file.Fail(err)
		}
	}
	doc, err := file.Document(w, m)
	if err == nil {
		doc.Notes = w.Notes()
	}
	return doc, err
}

func writeSheets(w *blocks.Writer, body []byte, l limits.Limits) error {
	book, err := excelize.OpenReader(bytes.NewReader(body), excelize.Options{
		UnzipSizeLimit:    int64(l.Unpacked),
		UnzipXMLSizeLimit: int64(l.Unpacked), // a larger part would go to a temporary file
		// In Excel these formats follow the reader's country. Without a culture, East Asian ones stay numbers.
		ShortDatePattern: english + "yyyy-mm-dd",
		CultureInfo:      excelize.CultureNameEnUS,
	})
	if err != nil {
		return fmt.Errorf("opening the workbook: %w", err)
	}
	defer book.Close()
	if book.Styles != nil && book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			if strings.IndexAny(format.FormatCode, "ymdYMD") == 0 {
				format.FormatCode = english + format.FormatCode
			}
		}
	}
	unsaved := unsavedResults(book)
	for i, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err == nil && !visible { // a bad name fails below
			w.HiddenSheet()
			continue
		}
		rows, err := readSheet(book, name, w)
		if err != nil {
			return fmt.Errorf("reading sheet %d: %w", i+1, err)
		}
		calculate(book, name, rows, unsaved)
		w.Sheet(blocks.Sheet{Name: name, Rows: rows})
	}
	return nil
}

func readSheet(book *excelize.File, name string, w *blocks.Writer) (all [][]string, err error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for cells := 0; w.Fits(cells) && rows.Next(); {
		row, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		all, cells = append(all, row), cells+len(row)
	}
	return all, rows.Error()
}
