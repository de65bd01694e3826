package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/testkit"
)

func saved(t *testing.T, book *excelize.File, errs ...error) string {
	t.Helper()
	var body bytes.Buffer
	if err := errors.Join(append(errs, book.Write(&body))...); err != nil {
		t.Fatal(err)
	}
	doc, err := XLSX(body.Bytes(), defaults)
	if err != nil {
		t.Fatal(err)
	}
	return doc.Markdown
}

func TestTimesAreTheSameInBothDateSystems(t *testing.T) {
	for _, is1904 := range []bool{false, true} {
		for _, c := range []struct {
			days       float64
			code, want string
		}{
			{1.5, "[h]:mm", "36:00"}, {60.5, "[hh]:mm:ss", "1452:00:00"}, {100, "[$-407][H]:MM", "2400:00"}, {0.0625, `[m] "days"`, "90 days"},
			{0.5, "[s]", "43200"}, {-0.0625, "[h]:mm;[Red]-[h]:mm", "-1:30"}, {-0.25, "h:mm", "-6:00"}, {0.75, "h:mm AM/PM", "6:00 PM"},
		} {
			book := excelize.NewFile()
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.code})
			got := saved(t, book, err, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &is1904}),
				book.SetCellValue("Sheet1", "A1", c.days), book.SetCellStyle("Sheet1", "A1", "A1", style))
			if !strings.Contains(got, "| "+c.want+" |") {
				t.Errorf("%v in %s, 1904 %v: got %q", c.days, c.code, is1904, got)
			}
		}
	}
}

func TestCheckBoxesStandInTheirCells(t *testing.T) {
	book := excelize.NewFile()
	box := func(cell string, checked bool) error {
		return book.AddFormControl("Sheet1", excelize.FormControl{Cell: cell, Type: excelize.FormControlCheckBox, Text: "Aboard", Checked: checked, Height: 18})
	}
	got := saved(t, book, book.SetSheetCol("Sheet1", "A1", &[]string{"Kit", "Flares", "Radio"}), book.SetCellValue("Sheet1", "B1", "State"), box("B2", true), box("B3", false))
	if !strings.HasSuffix(got, "| Flares | [x] Aboard |\n| Radio | [ ] Aboard |") {
		t.Error(got)
	}
}

func workbookOf(sheet, drawing string) []byte {
	relations := func(kind, target string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Target="` + target +
			`" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/` + kind + `"/></Relationships>`
	}
	return testkit.Zip(map[string]string{
		"_rels/.rels": relations("officeDocument", "xl/workbook.xml"), "xl/_rels/workbook.xml.rels": relations("worksheet", "worksheets/sheet1.xml"),
		"xl/workbook.xml": `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
			<sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>`,
		"xl/worksheets/sheet1.xml":            `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">` + sheet + `</worksheet>`,
		"xl/worksheets/_rels/sheet1.xml.rels": relations("vmlDrawing", "d.vml"), "xl/worksheets/d.vml": drawing,
	})
}

const (
	piers = `<cols><col min="3" max="16384" width="0"/></cols><sheetData><row r="2" hidden="true"><c r="A2"><v>1</v></c></row>
		<row><c t="inlineStr"><is><r><t>m</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></is></c><c/><c t="str"><v>Seal Rock</v></c></row></sheetData>
		<mergeCells><mergeCell ref="A3:A4"/></mergeCells>`
	dropDown = `<xml><shape><ClientData ObjectType="Drop"><Anchor>1, 0, 2, 0, 2, 0, 3, 0</Anchor><FmlaRange>$C$2:$C$3</FmlaRange><Sel>2</Sel></ClientData></shape></xml>`
)

func TestADropDownShowsItsEntry(t *testing.T) {
	if doc, err := XLSX(workbookOf(piers, dropDown), defaults); err != nil || doc.Markdown != "## S\n\n| m<sup>2</sup> | Seal Rock |\n|---|---|" {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func TestEmptyRowsDoNotCountAsCells(t *testing.T) {
	l := limits.Limits{Cells: 10, Unpacked: 1 << 20}
	const table = "| 1 | 2 |\n|---|---|"
	if doc, err := CSV([]byte("1,2,,\n"+strings.Repeat(`,"", ,`+"\n", 1000)), l); err != nil || doc.Markdown != table {
		t.Errorf("CSV: got %+v, %v", doc, err)
	}
	var rows strings.Builder
	rows.WriteString(`<row><c><v>1</v></c><c><v>2</v></c></row>`)
	for r := 2; r < 1000; r++ {
		fmt.Fprintf(&rows, `<row r="%d"><c r="F%[1]d" t="str"><f>""</f><v></v></c><c r="G%[1]d"/></row>`, r)
	}
	if doc, err := XLSX(workbookOf("<sheetData>"+rows.String()+"</sheetData>", ""), l); err != nil || doc.Markdown != "## S\n\n"+table {
		t.Errorf("XLSX: got %+v, %v", doc, err)
	}
}

func FuzzXLSX(f *testing.F) {
	f.Add(piers, dropDown)
	f.Fuzz(func(t *testing.T, sheet, drawing string) {
		if _, err := XLSX(workbookOf(sheet, drawing), limits.Limits{Cells: 1000, Unpacked: 1 << 20}); err != nil && !fault.Is(err, fault.TooLarge, fault.Malformed) {
			t.Fatal(err)
		}
	})
}
