package xls

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"porthole/internal/reader/document/older/ole"
	"porthole/internal/reader/document/older/ooxml"
)

const lastColumn = 255

type cell struct {
	column, format int
	// kind is XLSX's: "n" for a number, "s" for a shared string, "b" for a truth value and "e" for an error.
	kind, value string
}

type sheet struct {
	*book
	rows            map[int][]cell
	hiddenRows      map[int]bool
	columns, merges strings.Builder
	// formula is the start of the record of the formula whose text comes next.
	formula ole.Bytes
}

// readSheet gives the content of a sheet's part.
func (b *book) readSheet(offset int) string {
	s := &sheet{book: b, rows: map[int][]cell{}, hiddenRows: map[int]bool{}}
	b.eachRecord(offset, s.read)
	var out strings.Builder
	out.WriteString(ooxml.If(s.columns.Len() > 0, "<cols>"+s.columns.String()+"</cols>") + "<sheetData>")
	for _, row := range slices.Sorted(maps.Keys(s.rows)) {
		fmt.Fprintf(&out, `<row r="%d"%s>`, row+1, ooxml.If(s.hiddenRows[row], ` hidden="1"`))
		cells := s.rows[row]
		slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.column, b.column) })
		for i, c := range cells {
			if i+1 == len(cells) || cells[i+1].column != c.column { // the last word on a cell holds
				fmt.Fprintf(&out, `<c r="%s" s="%d" t="%s"><v>%s</v></c>`, cellName(row, c.column), c.format, c.kind, c.value)
			}
		}
		out.WriteString("</row>")
	}
	out.WriteString("</sheetData>" + ooxml.If(s.merges.Len() > 0, "<mergeCells>"+s.merges.String()+"</mergeCells>"))
	return out.String()
}

func cellName(row, column int) string {
	name, _ := excelize.CoordinatesToCellName(min(column, excelize.MaxColumns-1)+1, row+1) // both are in range
	return name
}

func (s *sheet) read(r *record) {
	const hiddenRow, hiddenColumn = 0x20, 1
	switch head := r.Bytes; r.kind {
	case rowRecord:
		if row := head.U16(0); head.U8(12)&hiddenRow != 0 {
			s.hiddenRows[row], s.rows[row] = true, slices.Clip(s.rows[row])
		}
	case columnsRecord:
		if first, last := head.U16(0), min(head.U16(2), lastColumn); first <= last && (head.U8(8)&hiddenColumn != 0 || head.U16(4) == 0) {
			fmt.Fprintf(&s.columns, `<col min="%d" max="%d" hidden="1"/>`, first+1, last+1)
		}
	case mergesRecord:
		for area := range slices.Chunk(head.Part(2, 8*head.U16(0)), 8) {
			fmt.Fprintf(&s.merges, `<mergeCell ref="%s:%s"/>`, cellName(area.U16(0), area.U16(4)), cellName(area.U16(2), area.U16(6)))
		}
	case objectRecord:
		const textBox, checkBox, optionButton = 0x06, 0x0B, 0x0C
		if kind := head.U16(4); kind == textBox || kind == checkBox || kind == optionButton {
			s.floating++
		}
	case numberRecord:
		s.add(head, "n", number(math.Float64frombits(head.U64(6))))
	case shortRecord:
		s.add(head, "n", shortNumber(head.U32(6)))
	case shortsRecord:
		for i := range (len(head) - 6) / 6 {
			s.put(head.U16(0), cell{head.U16(2) + i, head.U16(4 + 6*i), "n", shortNumber(head.U32(6 + 6*i))})
		}
	case sharedRecord:
		r.cut = head.U32(6) >= s.stringCount
		s.add(head, "s", strconv.Itoa(head.U32(6)))
	case labelRecord, richLabelRecord:
		r.take(6)
		s.addLabel(head, r)
	case truthRecord:
		s.addTruth(head, head.U8(6), head.U8(7) != 0)
	case formulaRecord:
		s.addResult(head)
	case resultRecord:
		if s.formula != nil {
			s.addLabel(s.formula, r)
		}
		s.formula = nil
	}
}

// add takes the row, column and format from the start of a record.
func (s *sheet) add(head ole.Bytes, kind, value string) {
	s.put(head.U16(0), cell{head.U16(2), head.U16(4), kind, value})
}

func (s *sheet) put(row int, c cell) {
	if c.format >= s.cellFormatCount {
		c.format = 0
	}
	s.rows[row] = append(s.rows[row], c)
}

func (s *sheet) addLabel(head ole.Bytes, r *record) {
	text := s.readText(r, 2)
	switch {
	case r.kind != richLabelRecord:
	case s.isExcel95: // a byte each
		for _, c := range r.take(2 * r.take(1).U8(0)) {
			text.runs = append(text.runs, c, 0)
		}
	default:
		text.runs = r.take(4 * r.take(2).U16(0))
	}
	s.add(head, "s", strconv.Itoa(s.addString(text)))
}

var errorNames = map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!"}

func (s *sheet) addTruth(head ole.Bytes, value int, isError bool) {
	if isError {
		s.add(head, "e", cmp.Or(errorNames[value], "#N/A"))
	} else {
		s.add(head, "b", strconv.Itoa(min(value, 1)))
	}
}

// addResult adds what a formula last gave.
func (s *sheet) addResult(head ole.Bytes) {
	const notANumber, text, truth, failure = 0xFFFF, 0, 1, 2
	const empty = notANumber<<48 | 3
	s.formulas++
	if result := head.U64(6); result == 0 || result == empty {
		s.blankFormulas++
	}
	switch kind := head.U8(6); {
	case head.U16(12) != notANumber:
		s.add(head, "n", number(math.Float64frombits(head.U64(6))))
	case kind == text:
		s.formula = head
	case kind == truth, kind == failure:
		s.addTruth(head, head.U8(8), kind == failure)
	}
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// shortNumber reads an RkNumber.
func shortNumber(bits int) string {
	const inHundredths, whole = 1, 2
	value := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&whole != 0 {
		value = float64(int32(bits) >> 2)
	}
	if bits&inHundredths != 0 {
		value /= 100
	}
	return number(value)
}
