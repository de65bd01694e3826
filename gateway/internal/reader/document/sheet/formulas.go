package sheet

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

var cellName = regexp.MustCompile(`^<c [^>]*?\br="([A-Z]+\d+)"`)

// unsavedResults names the cells, of any sheet, whose formula has no result in
// the file. Libraries such as openpyxl leave that to the program that opens it.
// Asking excelize about each cell would load every sheet a second time.
func unsavedResults(book *excelize.File) map[string]bool {
	results := []string{"</c>", "<v/>", "<v />", "<v></v>"}
	if calc, err := book.GetCalcProps(); err == nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad {
		results = append(results, "<v>0</v>") // XlsxWriter's stand-in
	}
	names := map[string]bool{}
	book.Pkg.Range(func(part, data any) bool {
		xml, _ := data.([]byte)
		for strings.Contains(part.(string), "worksheets/") {
			before, after, found := bytes.Cut(xml, []byte("</f>"))
			xml = after
			if !found {
				break
			}
			cell := before[max(0, bytes.LastIndex(before, []byte("<c "))):]
			for i, result := range results {
				// A text result that is present and empty is a real one.
				if bytes.HasPrefix(after, []byte(result)) && (i == 0 || !bytes.Contains(cell, []byte(`t="str"`))) {
					if m := cellName.FindSubmatch(cell); m != nil {
						names[string(m[1])] = true
					}
				}
			}
		}
		return true
	})
	return names
}

// calculate fills in the results; a formula that excelize cannot work out is shown itself.
func calculate(book *excelize.File, sheet string, rows [][]string, unsaved map[string]bool) {
	for name := range unsaved {
		column, row, err := excelize.CellNameToCoordinates(name)
		if err != nil || row > len(rows) || column > len(rows[row-1]) {
			continue
		}
		formula, err := book.GetCellFormula(sheet, name)
		if err != nil || formula == "" {
			continue
		}
		cell := &rows[row-1][column-1]
		saved, _ := book.GetCellValue(sheet, name, excelize.Options{RawCellValue: true}) // read without error above
		if saved != "" && saved != "0" {
			continue // the name was another sheet's
		}
		*cell, err = book.CalcCellValue(sheet, name)
		if err != nil {
			*cell = "=" + strings.TrimPrefix(formula, "=")
		}
	}
}
