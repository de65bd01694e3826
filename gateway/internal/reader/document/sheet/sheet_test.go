package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/text/markdown"
)

var defaults = config.Defaults[limits.Limits]()

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const table = "| port | depth |\n|---|---|\n| North, old | 4.25 |\n| South | 1200.5 |"
	for about, c := range map[string]struct{ text, before string }{
		"clean":          {"port,depth\n\"North, old\",4.25\nSouth,1200.5\n", ""},
		"semicolons":     {"port;depth\r\nNorth, old;4,25\r\nSouth;1.200,5", ""},
		"tabs":           {"port\tdepth\nNorth, old\t4,25\nSouth\t1200,5\n", ""},
		"quoted commas":  {"port,depth\n\"North, old\",\"4,25\"\nSouth,\"1200,5\"\n", ""},
		"Excel's hint":   {"sep=|\nport|depth\nNorth, old|4.25\nSouth|1200.5\n", ""},
		"Macintosh":      {"port;depth\rNorth, old;4.25\rSouth;1200.5\r", ""},
		"spaces":         {"port , depth\n \"North, old\", 4.25\nSouth , 1200.5\n", ""},
		"empty rows":     {"\n;;\nport;depth;\n;;\nNorth, old;4.25;\n\n\nSouth;1200.5;\n;;\n", ""},
		"empty columns":  {";port;;depth\n;North, old;;4.25\n;South;;1200.5\n", ""},
		"title":          {"Depths, in metres;\nport;depth\nNorth, old;4.25\nSouth;1200.5\n", "Depths, in metres\n\n"},
		"title and note": {"Depths\n# taken at dawn\n\nport;depth\nNorth, old;4.25\nSouth;1200.5\n", "Depths\n\n\\# taken at dawn\n\n"},
	} {
		if doc, err := CSV([]byte(c.text), defaults); err != nil || doc.Markdown != c.before+table {
			t.Errorf("%s: got %+v, %v", about, doc, err)
		}
	}
}

func TestCSVLayouts(t *testing.T) {
	for about, c := range map[string]struct{ text, want string }{
		"thousands or decimals":   {"a;b\nx;1,234\n", "| a | b |\n|---|---|\n| x | 1,234 |"},
		"thousands beside a pair": {"a,b\n\"3,4\",\"12,000\"\n", "| a | b |\n|---|---|\n| 3,4 | 12,000 |"},
		"pairs":                   {"boat,piers\nTern,\"1,4\"\nSkua,2\nAuk,\"12,3\"\n", "| boat | piers |\n|---|---|\n| Tern | 1,4 |\n| Skua | 2 |\n| Auk | 12,3 |"},
		"pairs among ranges":      {"a;b\nx;1,4\ny;2,5-7\n", "| a | b |\n|---|---|\n| x | 1,4 |\n| y | 2,5-7 |"},
		"lists":                   {"a\tb\n1,2\tx\n1,2,3\ty\n", "| a | b |\n|---|---|\n| 1,2 | x |\n| 1,2,3 | y |"},
		"dotted codes":            {"a;b\n0,5;10.100.100\n2;10.0.1\n", "| a | b |\n|---|---|\n| 0.5 | 10.100.100 |\n| 2 | 10.0.1 |"},
		"one column":              {"name\nNorth; old\nSouth\n", "| name |\n|---|\n| North; old |\n| South |"},
		"semicolons in a cell":    {"a,b\nx;y;z,1\nu;v;w,2\n", "| a | b |\n|---|---|\n| x;y;z | 1 |\n| u;v;w | 2 |"},
		"nameless first column":   {",a\nx,1\n", "|  | a |\n|---|---|\n| x | 1 |"},
		"title with a comma":      {"Depths, 2024\na,b,c\n1,2,3\n", "Depths 2024\n\n| a | b | c |\n|---|---|---|\n| 1 | 2 | 3 |"},
		"two tables and a note":   {"a,b\n1,2\n\nc,d\n3,4\n\nSource: gauge\n", "| a | b |\n|---|---|\n| 1 | 2 |\n\n| c | d |\n|---|---|\n| 3 | 4 |\n\nSource: gauge"},
		"side by side":            {"a,b\n1,2\n3,4,,c,d\n,,,5,6\n", "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n\n| c | d |\n|---|---|\n| 5 | 6 |"},
	} {
		if doc, err := CSV([]byte(c.text), defaults); err != nil || doc.Markdown != c.want {
			t.Errorf("%s: got %+v, %v", about, doc, err)
		}
	}
}

func TestAnySeparatorGivesTheCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(2, 5).Draw(t, "width")
		header := rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,5}`), width, width).Draw(t, "header")
		row := rapid.SliceOfN(rapid.StringMatching(`[a-zé]([a-z ,;"\n]{0,6}[a-z])?`), width, width)
		rows := append([][]string{header}, rapid.SliceOfN(row, 1, 6).Draw(t, "rows")...)
		var text bytes.Buffer
		w := csv.NewWriter(&text)
		w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		_ = w.WriteAll(rows)
		if doc, err := CSV(text.Bytes(), defaults); err != nil || doc.Markdown != markdown.Table(rows) {
			t.Fatalf("%q gave %+v, %v", text.String(), doc, err)
		}
	})
}

func FuzzCSV(f *testing.F) {
	f.Add("sep=;\nTitle\n\na;\"b\n\";;c\n1,5;2;;3\n")
	f.Add("sep=\"\n")
	f.Add("a,b\n1,2\n3,4,,c,d\n# x,y\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := CSV([]byte(text), limits.Limits{Cells: 1000}); err != nil && !fault.Is(err, fault.TooLarge) {
			t.Fatal(err)
		}
	})
}

// A library, unlike Excel, saves formulas without their results.
func TestXLSXShowsWhatAPersonSees(t *testing.T) {
	const sheet, shortDate, percent = "Sheet1", 14, 10
	book := excelize.NewFile()
	date, dateErr := book.NewStyle(&excelize.Style{NumFmt: shortDate})
	share, shareErr := book.NewStyle(&excelize.Style{NumFmt: percent})
	var body bytes.Buffer
	if err := errors.Join(dateErr, shareErr,
		book.SetSheetRow(sheet, "B2", &[]any{"day", "sum", "open", "share", "odd"}),
		book.SetSheetRow(sheet, "B3", &[]any{time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC), 0.30000000000000004, true}),
		book.SetCellFormula(sheet, "E3", "C3/2"), book.SetCellFormula(sheet, "F3", "NOSUCH(1)"),
		book.SetCellStyle(sheet, "B3", "B3", date), book.SetCellStyle(sheet, "E3", "E3", share), book.Write(&body),
	); err != nil {
		t.Fatal(err)
	}
	doc, err := XLSX(body.Bytes(), defaults)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"## Sheet1", "", "| day | sum | open | share | odd |", "|---|---|---|---|---|", "| 2024-03-04 | 0.3 | TRUE | 15.00% | =NOSUCH(1) |"}
	if diff := cmp.Diff(want, strings.Split(doc.Markdown, "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestAStrayQuotationMarkSwallowsNoRows(t *testing.T) {
	for written, want := range map[string]string{
		`"Heroes" (live)`: `"Heroes" (live)`, `"Open`: `"Open`, `5" disk`: `5" disk`, `"5" disk"`: `5" disk`, "\"a\"\"\nb\"": `a"<br>b`,
	} {
		for _, separator := range []string{",", ";", "\t"} {
			for _, last := range []string{"Low", `"Low"`} {
				text := strings.ReplaceAll("song|year\r\n"+written+"|1977\r\n"+last+"|1978\r\n", "|", separator)
				if doc, err := CSV([]byte(text), defaults); err != nil || doc.Markdown != "| song | year |\n|---|---|\n| "+want+" | 1977 |\n| Low | 1978 |" {
					t.Errorf("%q: got %+v, %v", text, doc, err)
				}
			}
		}
	}
}

func BenchmarkLargeCSV(b *testing.B) {
	text := bytes.Repeat([]byte("101,202,303,404,505,606,707,808,909,100\n"), 97_500)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := CSV(text, defaults); err != nil {
			b.Fatal(err)
		}
	}
}
