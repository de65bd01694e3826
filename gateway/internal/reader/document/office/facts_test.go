package office

import (
	"testing"

	"porthole/internal/testkit"
)

func run(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}

func fieldOf(data, instruction, result string) string {
	return `<r><fldChar fldCharType="begin">` + data + `</fldChar></r><r><instrText>` + instruction + `</instrText></r>
		<r><fldChar fldCharType="separate"/></r>` + result + `<r><fldChar fldCharType="end"/></r>`
}

const tickControl = `<sdtPr><checkbox><checked val="1"/></checkbox></sdtPr>`

var wordParagraphs = map[string]string{
	run(`<rStyle val="Greek"/>`, "m") + run("", "g"):                                                                                       "µg",
	`<pPr><pStyle val="Signs"/></pPr>` + run("", "a") + run(`<rFonts asciiTheme="minorHAnsi"/>`, "a"):                                      "αa",
	`<r><rPr><rStyle val="Greek"/></rPr><sym font="Wingdings" char="F0FE"/></r>` + run("", "\uf0b3"):                                       "☑≥",
	`<pPr><pStyle val="Old"/></pPr>` + run("", "a ") + run("", "b ") + run(`<strike val="false"/>`, "c") + run(`<rStyle val="Old"/>`, "d"): "~~a b~~ cd",
	run("", "10") + run(`<rStyle val="Up"/>`, "-") + run(`<position val="6"/>`, "3") + run(`<position val="1"/>`, " m"):                    "10<sup>-3</sup> m",
	run(`<sz val="24"/>`, "Log") + run(`<position val="-2"/><sz val="19"/>`, "10"):                                                         "Log<sub>10</sub>",
	run(`<position val="1"/><sz val="16"/>`, "14") + run("", "C"):                                                                          "<sup>14</sup>C",
	run(`<sz val="16"/>`, "Pier ") + run(`<position val="-2"/><sz val="16"/>`, "10"):                                                       "Pier 10",
	`<pPr><framePr dropCap="drop"/></pPr>` + run(`<position val="-10"/>`, "T"):                                                             "T",
	`<sdt>` + tickControl + `<sdtContent>` + run("", "☒") + `</sdtContent></sdt>` + run("", " Yes"):                                        "[x] Yes",
	`<sdt><sdtPr><showingPlcHdr/><dropDownList/></sdtPr><sdtContent>` + run("", "Yes or ") + run("", "no") + `</sdtContent></sdt>`:         "[not chosen]",
	`<sdt><sdtPr><dropDownList/></sdtPr><sdtContent>` + run("", "Seal Rock") + `</sdtContent></sdt>`:                                       "Seal Rock",
	fieldOf(`<ffData><checkBox><default val="0"/><checked/></checkBox></ffData>`, "FORMCHECKBOX", ""):                                      "[x]",
	fieldOf(`<ffData><checkBox><default val="1"/></checkBox></ffData>`, "FORMCHECKBOX", ""):                                                "[x]",
	fieldOf(`<ffData><ddList><listEntry val="A"/></ddList></ffData>`, "FORMDROPDOWN", run("", "A")) + run("", "."):                         "A.",
	fieldOf(`<ffData><textInput/></ffData>`, "FORMTEXT", run("", "Tern")):                                                                  "Tern",
	fieldOf("", `SYMBOL 109 \f "Symbol" \s 12`, "") + `<fldSimple instr="SYMBOL 0xB1 \f Symbol"/>`:                                         "µ±",
	`<r><object><OLEObject ProgID="Equation.DSMT4"/></object></r>`:                                                                         unreadFormula,
}

func TestWordRuns(t *testing.T) {
	const styles = `<styles><style styleId="Greek"><rPr><rFonts ascii="Symbol"/></rPr></style><style styleId="Signs"><basedOn val="Greek"/></style>
		<style styleId="Old"><rPr><strike/></rPr></style><style styleId="Up"><rPr><vertAlign val="superscript"/></rPr></style></styles>`
	for paragraph, text := range wordParagraphs {
		doc, err := DOCX(testkit.Zip(map[string]string{"word/document.xml": "<d><p>" + paragraph + "</p></d>", "word/styles.xml": styles}), small)
		want(t, doc, err, text)
	}
}

func TestControlsAroundCellsAndParagraphs(t *testing.T) {
	box := func(inner string) string {
		return "<sdt>" + tickControl + "<sdtContent>" + inner + "</sdtContent></sdt>"
	}
	doc, err := word("<d>" + box(p("", "☒")) + "<tbl><tr>" + box("<tc>"+p("", "☒")+"</tc>") + "<tc>" + p("", "Flares") + "</tc></tr></tbl></d>")
	want(t, doc, err, "[x]", "| [x] | Flares |\n|---|---|")
}

func TestEquations(t *testing.T) {
	arg := func(name, text string) string { return "<" + name + ">" + run("", text) + "</" + name + ">" }
	for markup, tex := range map[string]string{
		`<f><fPr><type val="noBar"/></fPr>` + arg("num", "n") + arg("den", "k") + "</f>":                      `{n \atop k}`,
		`<d><dPr><begChr val="{"/><endChr val=""/></dPr>` + arg("e", "a") + arg("e", "b") + "</d>":            `\{a|b`,
		`<acc><accPr><chr val="&#x305;"/></accPr>` + arg("e", "x") + "</acc><acc>" + arg("e", "p") + "</acc>": `\bar{x}\hat{p}`,
		`<bar><barPr><pos val="top"/></barPr>` + arg("e", "AB") + "</bar>":                                    `\overline{AB}`,
		"<sPre>" + arg("sub", "6") + arg("sup", "14") + arg("e", "C") + "</sPre>":                             `{}_{6}^{14}C`,
		"<func>" + arg("fName", "sin") + arg("e", "2x") + "</func>":                                           `sin {2x}`,
		"<limUpp>" + arg("e", "=") + arg("lim", "def") + "</limUpp>":                                          `\overset{def}{=}`,
		`<rad><radPr><degHide/></radPr>` + arg("deg", "3") + arg("e", "x") + "</rad>":                         `\sqrt{x}`,
		"<m><mr>" + arg("e", "1") + arg("e", "2") + "</mr></m>":                                               `\begin{matrix}1 & 2\end{matrix}`,
		arg("del", "4") + run("<strike/>", "5") + run(`<scr val="double-struck"/>`, "R"):                      `\cancel{5}\mathbb{R}`,
	} {
		doc, err := word("<d><p><oMath>" + markup + "</oMath></p></d>")
		want(t, doc, err, "$"+tex+"$")
	}
}

func TestSlidesInheritTheirLook(t *testing.T) {
	shape := func(list, paragraphs string) string {
		return `<cSld><spTree><sp><nvSpPr><nvPr><ph idx="1"/></nvPr></nvSpPr><txBody><lstStyle>` + list + `</lstStyle>` + paragraphs + `</txBody></sp></spTree></cSld>`
	}
	relation := func(kind, target string) string {
		return `<Relationships><Relationship Id="a" Type="x/` + kind + `" Target="` + target + `"/></Relationships>`
	}
	doc, err := PPTX(testkit.Zip(map[string]string{
		"ppt/presentation.xml":            `<presentation><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>`,
		"ppt/_rels/presentation.xml.rels": relation("slide", "s.xml"),
		"ppt/_rels/s.xml.rels":            relation("slideLayout", "l.xml"),
		"ppt/_rels/l.xml.rels":            relation("slideMaster", "m.xml"),
		"ppt/m.xml":                       `<sldMaster><txStyles><bodyStyle><lvl1pPr><buFont typeface="Wingdings"/><buChar char="û"/></lvl1pPr></bodyStyle></txStyles></sldMaster>`,
		"ppt/l.xml":                       "<sldLayout>" + shape(`<lvl1pPr><defRPr strike="sngStrike"/></lvl1pPr>`, "") + "</sldLayout>",
		"ppt/s.xml": "<sld>" + shape("", `<p><r><t>old</t></r><r><rPr strike="noStrike"><sym typeface="Symbol"/></rPr><t> 5 &#xF06C;m</t></r></p>
			<p><pPr lvl="1"><buAutoNum type="alphaLcParenR"/></pPr><r><t>new</t></r></p>`) + "</sld>",
	}), small)
	want(t, doc, err, "## Slide 1", "- ✗ ~~old~~ 5 λm\n  - a) new")
}

const styledSheet = `<c><automatic-styles><style name="Old"><text-properties text-line-through-style="solid"/></style></automatic-styles>
	<body><spreadsheet><table name="S"><table-column/><table-column default-cell-style-name="Old"/>
	<table-row><table-cell number-columns-repeated="2"><p>a</p></table-cell></table-row>
	<table-row><table-cell number-rows-spanned="4"><p>b</p></table-cell><table-cell style-name="New"><p>1</p></table-cell></table-row>
	<table-row number-rows-repeated="3"/><table-row><table-cell/><table-cell style-name="New"><p>2</p></table-cell></table-row>
	<table-row visibility="filter"><table-cell><p>c</p></table-cell></table-row></table></spreadsheet></body></c>`

func TestColumnStylesAndMergesOverEmptyRows(t *testing.T) {
	doc, err := openDocument(styledSheet)
	want(t, doc, err, "## S", "| a | ~~a~~ |\n|---|---|\n| b | 1 |\n|  | 2 |")
}
