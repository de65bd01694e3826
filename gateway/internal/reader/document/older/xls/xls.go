// Package xls rewrites a workbook of Excel 5 to 2003 as XLSX. Names in comments are those of its specification, MS-XLS.
package xls

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/reader/document/older/ole"
	"porthole/internal/reader/document/older/ooxml"
)

const namespace = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`

type book struct {
	stream ole.Bytes
	// left is how many bytes are unread, so that no two sheets can be the same part of the stream.
	left int
	err  error

	// unended means that the last sheet lacks its end mark, as from some exporters, and from a file cut short.
	unended bool

	isExcel95, from1904 bool
	page                codepage.Page
	sheets              []sheetEntry
	fonts               []font

	formats, cellFormats, strings strings.Builder
	stringCount, cellFormatCount  int

	// floating counts the boxes and buttons that lie over the cells.
	floating, formulas, blankFormulas int
}

type sheetEntry struct {
	name   string
	offset int
	hidden bool
}

type font struct{ name, effects string }

// Rewrite gives the file as XLSX.
func Rewrite(body []byte, _ limits.Limits) (ooxml.File, error) {
	streams, err := ole.Open(body)
	if err != nil {
		return ooxml.File{}, err
	}
	return rewrite(streams)
}

func rewrite(streams ole.Streams) (ooxml.File, error) {
	const excel97 = 0x600
	b := &book{stream: streams["workbook"], page: codepage.Western}
	if b.stream == nil {
		b.stream = streams["book"]
	}
	if b.stream == nil {
		return ooxml.File{}, ole.ErrOtherKind
	}
	b.left, b.isExcel95 = len(b.stream), b.stream.U16(4) < excel97
	b.eachRecord(0, b.readShared)
	if b.err == nil && len(b.sheets) == 0 {
		b.err = fault.New(fault.NoText, "The workbook has no sheet of cells. Try another source.")
	}
	p := ooxml.New("xl/workbook.xml", streams.Metadata())
	var relations ooxml.Relations
	var sheets strings.Builder
	for i, s := range b.sheets {
		part := fmt.Sprintf("worksheets/sheet%d.xml", i+1)
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" r:id="%s"%s/>`, escape(s.name), i+1, relations.Add("worksheet", part), ooxml.If(s.hidden, ` state="hidden"`))
		p.Add("xl/"+part, "<worksheet", namespace, ">", b.readSheet(s.offset), "</worksheet>")
	}
	relations.Add("styles", "styles.xml")
	relations.Add("sharedStrings", "sharedStrings.xml")
	p.Add("[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`)
	p.Add("xl/_rels/workbook.xml.rels", relations.XML())
	p.Add("xl/workbook.xml", "<workbook", namespace, ` xmlns:r="`, ooxml.RelationsSpace, `">`,
		ooxml.If(b.from1904, `<workbookPr date1904="1"/>`), "<sheets>", sheets.String(), "</sheets></workbook>")
	p.Add("xl/sharedStrings.xml", "<sst", namespace, ">", b.strings.String(), "</sst>")
	p.Add("xl/styles.xml", "<styleSheet", namespace, "><numFmts>", b.formats.String(), "</numFmts><fonts>", b.fontList(),
		"</fonts><cellXfs>", b.cellFormats.String(), "</cellXfs></styleSheet>")
	return ooxml.File{Body: p.Close(), Notes: b.notes()}, b.err
}

func (b *book) notes() (notes []string) {
	if b.unended {
		notes = append(notes, "The last sheet lacks its end mark, so it may be incomplete.")
	}
	if b.floating > 0 {
		notes = append(notes, fmt.Sprintf("Text boxes, check boxes and option buttons that lie over the cells (%d) are not read. An XLSX or PDF version may show them.", b.floating))
	}
	if b.formulas > 0 && b.blankFormulas == b.formulas {
		notes = append(notes, fmt.Sprintf("Every formula (%d) shows 0 or nothing. The file may have been saved without their results, which Porthole does not calculate for XLS.", b.formulas))
	}
	return notes
}

// readShared reads a record of the part that comes before the sheets.
func (b *book) readShared(r *record) {
	switch r.kind {
	case passwordRecord:
		b.err = limits.Locked("XLS")
	case codePageRecord:
		b.page = codepage.Page(r.U16(0))
	case dateModeRecord:
		b.from1904 = r.U16(0) == 1
	case sheetRecord:
		const ofCells = 0
		if head := r.take(6); head.U8(5) == ofCells {
			name := b.readText(r, 1).units
			name = name[:min(len(name), excelize.MaxSheetNameLength)] // some exporters write more than a workbook may have
			b.sheets = append(b.sheets, sheetEntry{codepage.Wide(name), head.U32(0), head.U8(4)&3 != 0})
		}
	case fontRecord:
		b.readFont(r)
	case formatRecord:
		id, lengthSize := r.take(2).U16(0), 2
		if b.isExcel95 {
			lengthSize = 1
		}
		code := b.readText(r, lengthSize).String()
		fmt.Fprintf(&b.formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, id, ooxml.Escape(code))
	case cellFormatRecord:
		b.cellFormatCount++
		fmt.Fprintf(&b.cellFormats, `<xf fontId="%d" numFmtId="%d" applyFont="1" applyNumberFormat="1"/>`, b.fontIndex(r.U16(0)), r.U16(2))
	case stringsRecord:
		for count := r.take(8).U32(4); count > 0 && !r.ended() && !r.cut; count-- {
			b.addString(b.readText(r, 2))
		}
	}
}

func (b *book) readFont(r *record) {
	const struck = 8
	head := r.take(14)
	script := ooxml.Script(head.U16(8))
	b.fonts = append(b.fonts, font{
		name:    ooxml.Escape(b.readText(r, 1).String()),
		effects: ooxml.If(head.U16(2)&struck != 0, "<strike/>") + ooxml.If(script != "", `<vertAlign val="`+script+`"/>`),
	})
}

// fontIndex is the place in the list of the font with a number. No font has the number 4.
func (b *book) fontIndex(number int) int {
	if number > 4 {
		number--
	}
	if number >= len(b.fonts) {
		return 0
	}
	return number
}

func (b *book) fontList() string {
	var out strings.Builder
	for _, f := range b.fonts {
		out.WriteString("<font>" + f.effects + `<name val="` + f.name + `"/></font>`)
	}
	return out.String()
}

// addString gives the index of a new shared string.
func (b *book) addString(t richText) int {
	element := func(units []uint16) string {
		return `<t xml:space="preserve">` + escape(codepage.Wide(units)) + "</t>"
	}
	b.strings.WriteString("<si>")
	if len(t.runs) == 0 || len(b.fonts) == 0 {
		b.strings.WriteString(element(t.units))
	} else {
		start, properties := 0, "" // until the first change, the cell's font applies
		for at := 0; start < len(t.units); at += 4 {
			end := len(t.units)
			if at < len(t.runs) {
				end = min(max(t.runs.U16(at), start), end)
			}
			if end > start {
				b.strings.WriteString("<r>" + properties + element(t.units[start:end]) + "</r>")
			}
			f := b.fonts[b.fontIndex(t.runs.U16(at+2))]
			start, properties = end, "<rPr>"+f.effects+`<rFont val="`+f.name+`"/></rPr>`
		}
	}
	b.strings.WriteString("</si>")
	b.stringCount++
	return b.stringCount - 1
}

// characterCode is how XLSX spells a character by its number, and so what a text must not seem to do.
var characterCode = regexp.MustCompile(`_(x[0-9A-Fa-f]{4}_)`)

func escape(text string) string {
	if strings.Contains(text, "_x") {
		text = characterCode.ReplaceAllString(text, "_x005F_$1")
	}
	return ooxml.Escape(text)
}
