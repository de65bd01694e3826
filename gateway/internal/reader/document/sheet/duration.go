package sheet

import (
	"errors"
	"math"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

var (
	// literal matches what a number format shows as it stands, and its colours, languages and conditions.
	literal = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hmsHMS][^\]]*\]|(?i:\[magenta\])`)
	clock   = regexp.MustCompile(`(?i)^[^ydape]*(\[[hms]+\]|h+:m|m+:s)[^ydape]*$`)
)

// durationFormat gives the first section of a format that shows a time without a date or AM, and "" for others.
func durationFormat(code string) string {
	code, _, _ = strings.Cut(code, ";")
	if !clock.MatchString(literal.ReplaceAllString(code, "")) {
		return ""
	}
	return code
}

// durations formats lengths of time in a workbook of its own. In one whose dates start
// in 1904 excelize adds four years to them, and it shows a negative one as a fraction of a day.
type durations struct {
	book   *excelize.File
	styles map[string]int
}

func (d *durations) format(days float64, code string) (string, error) {
	const sheet, cell = "Sheet1", "A1"
	if d.book == nil {
		d.book, d.styles = excelize.NewFile(), map[string]int{}
	}
	style, known := d.styles[code]
	if !known {
		var err error
		if style, err = d.book.NewStyle(&excelize.Style{CustomNumFmt: new(english + code)}); err != nil {
			return "", err
		}
		d.styles[code] = style
	}
	if err := errors.Join(d.book.SetCellFloat(sheet, cell, math.Abs(days), -1, 64), d.book.SetCellStyle(sheet, cell, cell, style)); err != nil {
		return "", err
	}
	text, err := d.book.GetCellValue(sheet, cell)
	if days < 0 {
		text = "-" + text
	}
	return text, err
}
