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
	b := &workbook{file: bundle.Open(body, "XLSX", l), w: blocks.New(l)}
	m := bundle.Metadata(b.file.OptionalXML("docProps/core.xml"))
	b.file.CheckSize()
	if !b.file.Failed() {
		if err := b.write(body, l); err != nil {
			b.file.Fail(err)
		}
	}
	doc, err := b.file.Document(b.w, m)
	if err == nil {
		doc.Notes = append(b.w.Notes(), b.notes...)
	}
	return doc, err
}

type workbook struct {
	file  *bundle.Bundle
	book  *excelize.File
	w     *blocks.Writer
	notes []string
	formatting
	// parts names each sheet's.
	parts map[string]string
}

func (b *workbook) write(body []byte, l limits.Limits) error {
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
	b.book = book
	if err := b.readShared(); err != nil {
		return err
	}
	unsaved := unsavedResults(book)
	for i, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err == nil && !visible { // a bad name fails below
			b.w.HiddenSheet()
		} else if err := b.writeSheet(name, unsaved); err != nil {
			return fmt.Errorf("reading sheet %d: %w", i+1, err)
		}
	}
	return nil
}

// readShared reads what all sheets refer to.
func (b *workbook) readShared() error {
	main := b.file.Relations("").Find("officeDocument", "xl/workbook.xml")
	root, relations := b.file.OptionalXML(main), b.file.Relations(main)
	b.parts = map[string]string{}
	for sheet := range root.Child("sheets").All("sheet") {
		b.parts[sheet.Attr("name")] = relations[sheet.Attr("id")].Target
	}
	styles := b.file.OptionalXML(relations.Find("styles", "xl/styles.xml"))
	b.styles, b.is1904 = readStyles(styles), isTrue(root.Child("workbookPr").Attr("date1904"))
	if strikesByRule(styles) {
		b.notes = append(b.notes, "The workbook has a conditional format that strikes text through; cells that only it strikes are not marked.")
	}
	return b.readStrings(b.unpacked(relations.Find("sharedStrings", "xl/sharedStrings.xml")))
}

// unpacked is excelize's copy of a part or, if it has that under another spelling, a second one.
func (b *workbook) unpacked(part string) []byte {
	held, _ := b.book.Pkg.Load(part)
	if data, ok := held.([]byte); ok || !b.file.Has(part) {
		return data
	}
	return b.file.Read(part)
}

func (b *workbook) writeSheet(name string, unsaved map[string]bool) error {
	rows, err := readSheet(b.book, name, b.w, unsaved)
	if err != nil {
		return err
	}
	calculate(b.book, name, rows, unsaved)
	s := blocks.Sheet{Name: name, Rows: rows}
	if err := b.apply(b.unpacked(b.parts[name]), &s); err != nil {
		return err
	}
	b.addControls(b.parts[name], &s)
	b.w.Sheet(s)
	return nil
}

// readSheet drops the empty cells at the end of a row, so that formulas
// filled down past the data do not count, but keeps those yet to be calculated.
func readSheet(book *excelize.File, name string, w *blocks.Writer, unsaved map[string]bool) (all [][]string, err error) {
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
		end := len(row)
		for end > 0 && strings.TrimSpace(row[end-1]) == "" {
			if cell, _ := excelize.CoordinatesToCellName(end, len(all)+1); unsaved[cell] { // no name is not among them
				break
			}
			end--
		}
		if end < len(row) {
			row = append([]string(nil), row[:end]...) // frees the rest
		}
		all, cells = append(all, row), cells+len(row)
	}
	return all, rows.Error()
}
