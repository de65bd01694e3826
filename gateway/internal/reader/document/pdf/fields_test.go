package pdf

import (
	"fmt"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

// annotated makes a page with annotations, numbered from 3. The form's entries may hold %s for the list of them all.
func annotated(content, form string, annotations ...string) []byte {
	var objects []string
	var list string
	for i, a := range annotations {
		if !strings.HasPrefix(a, "<<") {
			a, list = "<<"+a+">>", list+fmt.Sprintf("%d 0 R ", i+3)
		}
		objects = append(objects, a)
	}
	return edited(testkit.PDF([]string{content}, strings.Replace(form, "%s", list, 1), objects...), "/Type/Page/", "/Annots["+list+"]/Type/Page/")
}

const acroForm = "/AcroForm<</Fields[%s]>>"

// widgetAt has its baseline y points from the page's top.
func widgetAt(x, y, width float64, entries string) string {
	return fmt.Sprintf("/Subtype/Widget/Rect[%g %g %g %g]/T(f%g-%g)%s", x, 789-y, x+width, 802-y, x, y, entries)
}

func TestValuesStandBesideTheirLabels(t *testing.T) {
	text := func(x, y float64, value string) string { return widgetAt(x, y, 120, "/FT/Tx/V("+value+")") }
	shown := func(value string) string {
		return testkit.PDFStream("/Subtype/Form/BBox[0 0 120 13]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>", "BT /F 10 Tf 2 3 Td ("+value+") Tj ET")
	}
	captions := plain(72, 214, "Applicant") + plain(300, 214, "Employer") + plain(72, 242, "Spouse") + plain(300, 242, "Salary")
	long := strings.TrimSpace(strings.Repeat("tide ", 1000))
	for about, c := range map[string]struct {
		content     string
		annotations []string
		want        string
	}{
		"on the left": {plain(72, 200, "Spouse:") + plain(72, 220, "Employer:"), []string{text(150, 220, "Harbour Trust"), text(150, 200, "")}, "Spouse: Employer: Harbour Trust"},
		"above": {
			plain(72, 200, "Spouse") + plain(300, 200, "Employer"), []string{text(300, 214, "Harbour Trust"), text(72, 214, "Ada")},
			"Spouse: Ada Employer: Harbour Trust",
		},
		"below": {plain(72, 214, "Place") + plain(300, 214, "Date"), []string{text(72, 200, "Seal Rock"), text(300, 200, "4 May")}, "Place: Seal Rock Date: 4 May"},
		"below, in rows": {
			captions, []string{text(72, 200, "Ann"), text(300, 200, "Trust"), text(72, 228, "Bob"), text(300, 228, "52000")},
			"Applicant: Ann Employer: Trust Spouse: Bob Salary: 52000",
		},
		"below, after a blank":  {captions, []string{text(72, 200, ""), text(72, 228, "Bob")}, "Applicant Employer Spouse: Bob Salary"},
		"above, in rows":        {plain(72, 214, "Applicant") + plain(72, 242, "Spouse"), []string{text(72, 228, "Ann"), text(72, 256, "Bob")}, "Applicant: Ann Spouse: Bob"},
		"above, before a blank": {plain(72, 214, "Applicant") + plain(72, 242, "Spouse"), []string{text(72, 228, "Ann"), text(72, 256, "")}, "Applicant: Ann Spouse"},
		"below a heading": {
			plain(72, 176, "Household") + plain(72, 212, "Applicant") + plain(72, 240, "Spouse"), []string{text(72, 200, "Ann"), text(72, 228, "Bob")},
			"Household Applicant: Ann Spouse: Bob",
		},
		"in doubt":        {plain(72, 214, "Spouse"), []string{text(72, 200, "Ann") + "/TU(First)", text(72, 228, "Bob") + "/TU(Second)"}, "First: Ann Spouse Second: Bob"},
		"another's label": {plain(72, 200, "Spouse:"), []string{text(115, 200, "Bob"), text(72, 216, "Tern") + "/TU(Boat)"}, "Spouse: Bob Boat: Tern"},
		"in a blank":      {plain(72, 200, "I, _______________________ agree."), []string{text(80, 200, "Ada")}, "I, Ada agree."},
		"no label":        {plain(72, 200, prose), []string{text(72, 400, "Tern") + "/TU(Boat)"}, prose + " Boat: Tern"},
		"long":            {plain(72, 200, "Notes:"), []string{text(150, 200, long)}, "Notes: " + long},
		"not shown":       {plain(72, 200, "Code:"), []string{text(150, 200, "one") + "/F 2", text(300, 200, "two") + "/Ff 8192"}, "Code:"},
		"typed on":        {plain(72, 200, "Name:", "Pier:"), []string{"/Subtype/FreeText/Rect[150 589 250 602]/Contents(Ada)"}, "Name: Ada Pier:"},
		"formatted":       {plain(72, 200, "Rate:"), []string{text(150, 200, "0.05") + "/AA<<>>/AP<</N 4 0 R>>", shown("5.0%")}, "Rate: 5.0%"},
		"drawn stale":     {plain(72, 200, "Rate:"), []string{text(150, 200, "0.07") + "/AA<<>>/AP<</N 4 0 R>>", shown("5.0%")}, "Rate: 0.07"},
		"only drawn": {
			plain(72, 200, "Name:") + plain(72, 220, "Signed:"),
			[]string{text(150, 200, "Ada") + "/AP<</N 5 0 R>>", widgetAt(150, 220, 120, "/FT/Sig/AP<</N 6 0 R>>"), shown("Ada"), shown("A. Keeper")},
			"Name: Ada Signed: A. Keeper",
		},
		"lists": {
			plain(72, 200, "Pier:") + plain(72, 220, "Days:"),
			[]string{widgetAt(150, 200, 90, "/FT/Ch/Ff 131072/Opt[[(1)(North)][(2)(South)]]/V(2)"), widgetAt(150, 220, 90, "/FT/Ch/Ff 2097152/Opt[(Mon)(Tue)(Wed)]/V[(Mon)(Wed)]")},
			"Pier: South Days: Mon, Wed",
		},
		"ticks": {
			plain(72, 200, "Yes") + plain(140, 200, "No") + plain(88, 220, "Radio") + plain(88, 240, "Flares"),
			[]string{
				widgetAt(92, 200, 12, "/FT/Btn/Ff 32768/V/B/AS/Off"), widgetAt(156, 200, 12, "/FT/Btn/Ff 32768/V/B/AS/B"),
				widgetAt(72, 220, 12, "/FT/Btn/V/Yes"), widgetAt(72, 240, 12, "/FT/Btn"),
			},
			"Yes [ ] No [x] [x] Radio [ ] Flares",
		},
		"a table": {
			plain(150, 200, "Crew") + plain(300, 200, "Berth") + plain(72, 214, "Tern") + plain(72, 228, "Skua"),
			[]string{text(150, 214, "4"), text(150, 228, "6"), text(300, 214, "A"), text(300, 228, "B")}, "Crew Berth Tern 4 A Skua 6 B",
		},
	} {
		t.Run(about, func(t *testing.T) { wantText(t, annotated(c.content, acroForm, c.annotations...), c.want) })
	}
}

func TestValuesOfParentsAndOfFieldsThatNoFormLists(t *testing.T) {
	label := plain(72, 200, "Name:")
	wantText(t, annotated(label, "/AcroForm<</Fields[4 0 R]>>", "/Subtype/Widget/Rect[150 589 250 602]/Parent 4 0 R", "<</FT/Tx/T(name)/V<feff00c50073>/Kids[3 0 R]>>"), "Name: Ås")
	wantText(t, annotated(label, "", widgetAt(150, 200, 90, "/FT/Tx/V(Ada)")), "Name: Ada")
}

func TestValuesOfAFlattenedForm(t *testing.T) {
	labels := plain(72, 200, "Spouse:") + plain(72, 220, "Employer: ______________") + plain(72, 250, "Pier:") + plain(72, 270, prose)
	values := plain(130, 219, "Harbour", "Trust") + plain(130, 251, "North")
	wantText(t, onePage(labels+values), "Spouse: Employer: Harbour Trust Pier: North "+prose)

	left, right := []string{"The tide came in and did as follows:", "it rose over the sand and the steps", "and then, at last, it did as before:"}, []string{prose, prose, prose, prose, prose}
	wantText(t, onePage(plain(30, 200, left...)+plain(300, 200, right...)), strings.Join(append(left, right...), " "))
}

func TestABlankFieldDoesNotTakeTheNextValue(t *testing.T) {
	body := annotated(plain(72, 200, "The name of your spouse, if you have one:", "Employer:"), acroForm, widgetAt(125, 212, 120, "/FT/Tx/V(Harbour Trust)"))
	mustConvert(t, body, "[Page 1]\n\nThe name of your spouse, if you have one:\nEmployer: Harbour Trust")
}

func TestCheckBoxesThatAreDrawn(t *testing.T) {
	labels := plain(86, 200, "Radio") + plain(86, 220, "Flares")
	const first, second, cross = "72 591 10 10 re ", "72 571 10 10 re ", "72 591 m 82 601 l 72 601 m 82 591 l S "
	for drawn, want := range map[string]string{
		first + "S " + cross + second + "S":            "[x] Radio [ ] Flares",
		first + "S " + second + "S":                    "Radio Flares",
		first + "S " + cross + "0.5 g " + second + "f": "Radio Flares", // a chart's key
	} {
		wantText(t, onePage(labels+drawn), want)
	}
}
