package document

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/japanese"
)

func TestFactsSurviveInEveryFormat(t *testing.T) {
	marks := []string{"10<sup>6</sup> and 10<sup>-3</sup> in H<sub>2</sub>O", "50 µg ± 2 ✓", "may ~~not~~ sublet", "| Tern | 14 |\n| Skua | 14 |"}
	c := newConverter(t, nil)
	for names, wanted := range map[string][]string{
		"marks.docx marks.odt":  append(marks, "~~Old rule~~", "costs ~~310~~ 265", "- ☑ Flares"),
		"marks.pptx marks.odp":  append(marks, "- ☑ Flares"),
		"marks.xlsx marks.ods":  append(marks, "| Skua | 14 |\n| ~~Auk~~ | ~~12~~ |\n", "| Ready | ✓ |", "| 36:00 |", "| -1:30 |"),
		"form.docx form.odt":    {"[x] Radio", "at Seal", `So $\binom{9}{3}$ holds`},
		"form.xlsx form.ods":    {"| Tern | [x] Radio |"},
		"binomial.docx":         {`in $\binom{9}{3}$ ways`},
		"form-fields.docx":      {"checked: [ ] Yes [x] No", "Home pier: Seal Rock"},
		"struck.docx":           {"~~310~~ 265", "~~900~~ 840"},
		"symbol-font.docx":      {"40 µm thick, at 20 ± 2", "50 µg a day, for loads ≥ 5"},
		"cell-superscript.xlsx": {"| 10<sup>6</sup> |", "| 250<sup>1</sup> |"},
		"duration-1904.xlsx":    {"| Gearbox | 36:00:00 |"},
		"hidden-rows.xlsx":      {"|---|---|\n| Tern | 14 |\n| Skua | 9 |"},
		"merged.xlsx":           {"| North pier | Skua | 14 |\n| South pier | Auk | |"},
	} {
		for name := range strings.FieldsSeq(names) {
			doc, err := convert(c, fixture(t, "facts/"+name), name)
			if err != nil {
				t.Fatal(name, err)
			}
			for _, want := range wanted {
				if !strings.Contains(doc.Markdown, want) {
					t.Errorf("%s lacks %q:\n%s", name, want, doc.Markdown)
				}
			}
			hides := name == "marks.xlsx" || name == "marks.ods" || name == "hidden-rows.xlsx"
			if hides != cmp.Equal(doc.Notes, []string{"Hidden rows are left out (1).", "Hidden columns are left out (1)."}) {
				t.Errorf("%s has the notes %q", name, doc.Notes)
			}
		}
	}
}

func TestAGuessedEncodingIsNamed(t *testing.T) {
	c := newConverter(t, nil)
	for name, text := range map[string]string{
		"a.csv":  "船名,定員,母港\nかもめ丸,120,横浜\nはやぶさ丸,90,神戸\nしらとり丸,60,長崎\n",
		"a.html": "<html><p>フェリーのかもめ丸は毎朝九時に横浜を出発します。</p></html>",
	} {
		body, _ := japanese.ShiftJIS.NewEncoder().String(text)
		doc, err := convert(c, []byte(body), name)
		if err != nil || !strings.Contains(doc.Markdown, "かもめ丸") || !strings.Contains(strings.Join(doc.Notes, " "), "shift_jis") {
			t.Errorf("%s: got %+v, %v", name, doc, err)
		}
	}
}
