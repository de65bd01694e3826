package office

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/testkit"
	"porthole/internal/text/content"
)

// Files saved by LibreOffice are tested in the parent package; these hold what
// it does not write. Most prefixes are left out, since the readers ignore them.

var small = limits.Limits{Cells: 1000, Unpacked: 1 << 20}

func p(properties, text string) string {
	return "<p><pPr>" + properties + "</pPr><r><t>" + text + "</t></r></p>"
}

func numbered(list, level, text string) string {
	return p(`<numPr><ilvl val="`+level+`"/><numId val="`+list+`"/></numPr>`, text)
}

const wordLists = `<numbering><abstractNum abstractNumId="0">
	<lvl ilvl="0"><start val="3"/><lvlText val="%1."/></lvl><lvl ilvl="1"><numFmt val="lowerRoman"/><lvlText val="%1(%2)"/></lvl></abstractNum>
	<num numId="1"><abstractNumId val="0"/></num>
	<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></numbering>`

var wordBody = "<document><body>" + p(`<pStyle val="Kapitel"/>`, "Ebbe") + p(`<pStyle val="Loop"/>`, "Plain") +
	numbered("1", "0", "a") + numbered("1", "1", "b") + numbered("1", "1", "c") + numbered("1", "0", "d") + p("", "Again") + numbered("2", "0", "e") +
	`<sdt><sdtContent><p><del><r><delText>old</delText></r></del><ins><r><t>new </t></r></ins><r><instrText>PAGE</instrText></r>
	<oMath><f><num><r><t>1</t></r></num><den><sSup><e><r><t>x</t></r></e><sup><r><t>2</t></r></sup></sSup></den></f></oMath>
	<r><AlternateContent><Choice><txbxContent>` + p("", "Box") + `</txbxContent></Choice><Fallback><txbxContent>` + p("", "Box") + `</txbxContent></Fallback></AlternateContent></r>
	</p></sdtContent></sdt><tbl><tr><tc>` + p("", "Framed") + `</tc></tr></tbl></body></document>`

func word(body string) (*content.Document, error) {
	return DOCX(testkit.Zip(map[string]string{
		"word/document.xml": body, "word/numbering.xml": wordLists,
		"word/styles.xml": `<styles><style styleId="Kapitel"><basedOn val="berschrift2"/></style><style styleId="berschrift2"><name val="heading 2"/></style>
			<style styleId="Loop"><basedOn val="Loop"/></style>
			<style styleId="Gone"><rPr><vanish/></rPr></style><style styleId="Aside"><basedOn val="Gone"/></style></styles>`,
	}), small)
}

func want(t *testing.T, doc *content.Document, err error, blocks ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(blocks, strings.Split(doc.Markdown, "\n\n")); diff != "" {
		t.Error(diff)
	}
}

func TestDOCX(t *testing.T) {
	doc, err := word(wordBody)
	want(t, doc, err, "## Ebbe", "Plain", "3. a\n   - 3(i) b\n   - 3(ii) c\n4. d", "Again", "1. e", `new $\frac{1}{x^{2}}$`, "Box", "Framed")
}

const chartSlide = `<sld show="0"><cSld><spTree><graphicFrame><graphic><graphicData><chart r:id="c"/></graphicData></graphic></graphicFrame>
	<sp><nvSpPr><nvPr><ph type="sldNum"/></nvPr></nvSpPr><txBody><p><fld><t>1</t></fld></p></txBody></sp>
	<grpSp><sp><txBody><p><pPr><buAutoNum startAt="2"/></pPr><r><t>Grouped</t></r></p></txBody></sp></grpSp></spTree></cSld></sld>`

func slides(first string) (*content.Document, error) {
	return PPTX(testkit.Zip(map[string]string{
		"ppt/presentation.xml":             `<presentation><sldIdLst><sldId id="256" r:id="b"/><sldId id="257" r:id="a"/></sldIdLst></presentation>`,
		"ppt/_rels/presentation.xml.rels":  `<Relationships><Relationship Id="a" Target="slides/slide1.xml"/><Relationship Id="b" Target="/ppt/slides/slide2.xml"/></Relationships>`,
		"ppt/slides/slide1.xml":            `<sld><cSld><spTree><sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody><p><r><t>Last</t></r></p></txBody></sp></spTree></cSld></sld>`,
		"ppt/slides/slide2.xml":            first,
		"ppt/slides/_rels/slide2.xml.rels": `<Relationships><Relationship Id="c" Target="../charts/chart1.xml"/></Relationships>`,
		"ppt/charts/chart1.xml": `<chartSpace><chart><title><p><r><t>Catch</t></r></p></title><ser><tx><v>Cod</v></tx>
			<cat><pt idx="0"><v>May</v></pt><pt idx="1"><v>June</v></pt></cat><val><pt idx="1"><v>7</v></pt></val></ser></chart></chartSpace>`,
	}), small)
}

func TestPPTXFollowsTheShowNotTheFileNames(t *testing.T) {
	doc, err := slides(chartSlide)
	want(t, doc, err, "## Slide 1 (hidden)", "Chart: Catch", "| Series | May | June |\n|---|---|---|\n| Cod |  | 7 |", "2. Grouped", "## Slide 2: Last")
}

func openDocument(body string) (*content.Document, error) {
	return OpenDocument(testkit.Zip(map[string]string{"content.xml": body}), "ODS", small)
}

func repeatedCell(text string) string {
	return `<c><body><spreadsheet><table name="S"><table-row><table-cell><p>a</p></table-cell></table-row>
		<table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="100"><p>` + text + `</p></table-cell></table-row></table></spreadsheet></body></c>`
}

func TestRepeatedCellsCountOnlyWhenFilled(t *testing.T) {
	doc, err := openDocument(repeatedCell(""))
	want(t, doc, err, "## S", "| a |\n|---|")
	if _, err := openDocument(repeatedCell("x")); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestTextThatAStyleHidesIsLeftOut(t *testing.T) {
	doc, err := word(`<document><body>` + p(`<pStyle val="Aside"/>`, "SECRET") + `<p><r><t>a</t></r><r><rPr><rStyle val="Aside"/></rPr><t>SECRET</t></r></p>
		<p><pPr><pStyle val="Gone"/></pPr><r><rPr><vanish val="0"/></rPr><t>b</t></r></p></body></document>`)
	want(t, doc, err, "a", "b")
	doc, err = openDocument(`<c><automatic-styles><style name="Gone"><text-properties display="none"/></style><style name="Aside" parent-style-name="Gone"/>
		<style name="Back"><text-properties display="true"/></style></automatic-styles><body><text><p style-name="Aside">SECRET</p>
		<p>a<span style-name="Aside">SECRET</span></p><section display="none"><p>SECRET</p></section>
		<section><p style-name="Gone"><span style-name="Back">b</span>SECRET</p></section></text></body></c>`)
	want(t, doc, err, "a", "b")
}

func TestRomanNumerals(t *testing.T) {
	if got := spell(4, "i") + " " + spell(49, "I") + " " + spell(194, "i") + " " + spell(28, "a"); got != "iv XLIX cxciv bb" {
		t.Error(got)
	}
}

func FuzzParts(f *testing.F) {
	for _, seed := range []string{wordBody, chartSlide, repeatedCell("x"), `<c><body><text><list><list-item><h>a<s c="2"/><note/></h></list-item></list></text></body></c>`} {
		f.Add(seed)
	}
	f.Add(styledSheet)
	for paragraph := range wordParagraphs {
		f.Add("<d><p>" + paragraph + "</p></d>")
	}
	f.Fuzz(func(t *testing.T, part string) {
		for _, read := range []func(string) (*content.Document, error){word, slides, openDocument} {
			if _, err := read(part); err != nil && !fault.Is(err, fault.Malformed, fault.TooLarge) {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkLongDOCX(b *testing.B) {
	body := testkit.Zip(map[string]string{"word/document.xml": "<d>" + strings.Repeat(p("", "One of many paragraphs."), 480_000) + "</d>"})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := DOCX(body, limits.Limits{Unpacked: 200e6}); err != nil {
			b.Fatal(err)
		}
	}
}
