package sheet

import (
	"regexp"
	"strings"
)

var (
	commaNumber = regexp.MustCompile(`^[-+−]?(\d+|\d{1,3}([. \x{a0}\x{202f}]\d{3})+),\d+([eE][-+]?\d+)?\s?[%€]?$`)
	// A number that reads as well with the comma between thousands, and one that does with a point there.
	commaThousands = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2},\d{3}\s?[%€]?$`)
	pointThousands = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}(\.\d{3})+\s?[%€]?$`)
	pointNumber    = regexp.MustCompile(`^[-+−]?[\d,]*\.\d+$`)
	numberList     = regexp.MustCompile(`^\d+(,\d*,[\d, ]*|, [\d, ]+|[\d,]*[-–]\d[-–\d,]*|\.\d+\.[\d.]+)$`)
	toPoint        = strings.NewReplacer(",", ".", ".", "", " ", "", "\u00a0", "", "\u202f", "")
)

// pointDecimals rewrites decimal commas as points, and reports whether it did.
// It needs a number that can be read no other way, and leaves alone a file that
// has decimal points too and a column that holds the likes of "1,2,3" or "10.0.0.1".
// Only in a file parted by semicolons, which is how spreadsheets save where the comma
// is decimal, does one column decide for the others, or the likes of "1,4" for their own.
func pointDecimals(rows [][]string, separator rune) bool {
	commas, sure, lists := map[int]bool{}, map[int]bool{}, map[int]bool{}
	for _, row := range rows {
		for column, cell := range row {
			cell = strings.TrimSpace(cell)
			switch {
			case !mayBeFraction(cell):
			case isCommaNumber(cell):
				commas[column] = true
				sure[column] = sure[column] || !commaThousands.MatchString(cell) && (separator == ';' || !isPair(cell))
			case numberList.MatchString(cell) && !pointThousands.MatchString(cell):
				lists[column] = true
			case pointThousands.MatchString(cell):
			case pointNumber.MatchString(cell):
				return false
			}
		}
	}
	found := false
	for column := range commas {
		found = found || sure[column] && !lists[column]
	}
	if !found {
		return false
	}
	for _, row := range rows {
		for column, cell := range row {
			cell = strings.TrimSpace(cell)
			hasDecimals := !lists[column] && (sure[column] || separator == ';')
			if hasDecimals && mayBeFraction(cell) && (isCommaNumber(cell) || pointThousands.MatchString(cell)) {
				row[column] = toPoint.Replace(cell)
			}
		}
	}
	return true
}

// isPair reports whether a cell reads as well as a list of two whole numbers. One
// with a sign, a unit or a leading zero does not, nor one that falls as steeply as "1200,5".
func isPair(cell string) bool {
	first, second, _ := strings.Cut(cell, ",")
	return isDigits(first) && isDigits(second) && (second == "0" || second[0] != '0') && len(first) < len(second)+3
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func isCommaNumber(cell string) bool {
	whole, fraction, _ := strings.Cut(cell, ",")
	return isDigits(whole) && isDigits(fraction) || commaNumber.MatchString(cell)
}

// mayBeFraction spares nearly every cell the patterns.
func mayBeFraction(cell string) bool {
	cell = strings.TrimLeftFunc(cell, func(r rune) bool { return r == '-' || r == '+' || r == '−' })
	return cell != "" && cell[0] >= '0' && cell[0] <= '9' && strings.ContainsAny(cell, ",.")
}
