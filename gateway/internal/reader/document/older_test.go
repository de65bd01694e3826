package document

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

func olderFixture(t *testing.T, name string) []byte {
	t.Helper()
	body, err := os.ReadFile("older/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestOlderFormats(t *testing.T) {
	c := newConverter(t, nil)
	for _, name := range []string{"lease.doc", "lease.rtf", "stock.xls"} {
		doc, err := convert(c, olderFixture(t, name), "")
		if err != nil {
			t.Fatal(name, err)
		}
		_, format, _ := strings.Cut(name, ".")
		testkit.Golden(t, "older/testdata/"+name+".md", fmt.Sprintf("%s\n\nTitle: %q\nNotes: %q\n", doc.Markdown, doc.Title, doc.Notes))
		if doc.Extractor != format {
			t.Errorf("%s was read as %s", name, doc.Extractor)
		}
	}
}

func TestRTF(t *testing.T) {
	const fonts = `{\fonttbl\f0 Arial;\f1\fcharset128 Gothic;\f2\fcharset2 Symbol;\f3\fcharset161{\*\panose 02}Greek;\f4\fcharset2 Wingdings;}`
	const lists = `{\*\listtable{\list{\listlevel\levelnfc1\levelstartat3{\leveltext\'02\'00.;}{\levelnumbers\'01;}}\listid7}}{\*\listoverridetable{\listoverride\listid7\ls1}}`
	c := newConverter(t, nil)
	for about, f := range map[string]struct{ body, want string }{
		"the document's code page":  {`\ansicpg1251 \'cc\'e8\'f0`, "Мир"},
		"a font's code page":        {fonts + `{\f3 \'e1}{\f1 \'95\\\'83A}\'e9`, "α表アé"},
		"a symbol font":             {fonts + `50 {\f2 m}g {\f2 \'b1} {\field{\*\fldinst SYMBOL 179 \\f "Symbol"}{\fldrslt\f2\'b3}} 2`, "50 µg ± ≥ 2"},
		"stand-ins":                 {`\u8364?5 {\uc2\u26085\'93\'fa}\uc0\u233 t\uc1\u-10179?\u-8542?`, "€5 日ét🚢"},
		"binary data":               {`a{\pict\bin3 }}{}b`, "ab"},
		"what is not text":          {`{\header Page}{\*\unknown x}a{\v b}{\deleted c}{\xe d}{\*\annotation e}\v f\v0 g`, "ag"},
		"struck and raised":         {`may {\strike not} 10{\super 6}\par`, "may ~~not~~ 10<sup>6</sup>"},
		"slightly lowered":          {`CO{{\*\updnprop8000}\dn2 2} H{\dn2\fs16 2}O {\dn2 5}`, "CO<sub>2</sub> H<sub>2</sub>O 5"},
		"counted items":             {lists + `\ls1 a\par b\par`, "- III. a\n- IV. b"},
		"labelled items":            {fonts + `{\pntext 7.\tab}{\*\pn\pnlvlbody}a\par{\pntext\f2\'b7\tab}b\par`, "7. a\n- b"},
		"cells that miss a column":  {`\trowd\cellx900\cellx2000\cellx3000\intbl a\cell b\cell c\cell\row\trowd\trleft920\cellx2010\cellx3000 1\cell 2\cell\row\pard z`, "| a | b | c |\n|---|---|---|\n|  | 1 | 2 |\n\nz"},
		"an equation":               {`{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\mr\mscr0 1}}{\mden{\mr 2}}}}{\mmathPict x}}`, `$\frac{1}{2}$`},
		"an older equation":         {`so {\object{\*\objclass Equation.3}{\*\objdata 01}{\result{\pict 02}}} holds`, "so [Formula] holds"},
		"a reading above a word":    {`{\field{\*\fldinst EQ \\* jc2 \\o\\ad(\\s\\up 9(yomi),word)}{\fldrslt}}`, "word"},
		"a number that Word counts": {`{\field{\*\fldinst AUTONUM}{\fldrslt}}Rent`, "[?] Rent"},
		"WordArt":                   {`{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv Sale}}}{\shprslt x}}`, "[Image: Sale]"},
		"a list's default":          {`{\field{\*\fldinst FORMDROPDOWN{\*\formfield{\ffres25\ffdefres1{\*\ffl A}{\*\ffl B}}}}{\fldrslt}}`, "B"},
	} {
		if doc, err := convert(c, []byte(`{\rtf1\ansi `+f.body+"}"), ""); err != nil || doc.Markdown != f.want {
			t.Errorf("%s: got %+v, %v", about, doc, err)
		}
	}
	if doc, err := convert(c, []byte(`{\rtf1 The rent is 7`), ""); err != nil || !strings.Contains(strings.Join(doc.Notes, ""), "incomplete") {
		t.Errorf("a cut file: got %+v, %v", doc, err)
	}
}

func TestOlderFilesCutAnywhere(t *testing.T) {
	c := newConverter(t, nil)
	for _, name := range []string{"lease.doc", "stock.xls"} {
		body := olderFixture(t, name)
		for size := 100; size < len(body)-600; size += len(body) / 20 {
			_, err := convert(c, body[:size], "")
			wantFault(t, err, fault.Malformed, "damaged")
		}
	}
}

func TestOlderRefusals(t *testing.T) {
	doc, xls := olderFixture(t, "lease.doc"), olderFixture(t, "stock.xls")
	changed := func(body []byte, start string, offset int, to ...byte) []byte {
		body = bytes.Clone(body)
		copy(body[bytes.Index(body, []byte(start))+offset:], to)
		return body
	}
	c := newConverter(t, nil)
	for about, f := range map[string]struct {
		body   []byte
		code   fault.Code
		phrase string
	}{
		"locked DOC":   {changed(doc, "\xec\xa5", 11, 0x13), fault.Encrypted, "DOC"},
		"locked XLS":   {changed(xls, "\x09\x08\x10\x00\x00\x06", 20, 0x2F, 0), fault.Encrypted, "XLS"},
		"Word 95":      {changed(doc, "\xec\xa5", 2, 104, 0), fault.UnsupportedType, "Word 6 or 95"},
		"cut DOC":      {doc[:len(doc)-600], fault.Malformed, "DOC"},
		"cut XLS":      {xls[:len(xls)-600], fault.Malformed, "XLS"},
		"deep RTF":     {[]byte(`{\rtf1` + strings.Repeat("{", 1000)), fault.TooLarge, "200 deep"},
		"unknown page": {[]byte(`{\rtf1\ansicpg1361 \'88\'61}`), fault.UnsupportedType, "code page 1361"},
	} {
		t.Run(about, func(t *testing.T) {
			_, err := convert(c, f.body, "")
			wantFault(t, err, f.code, f.phrase)
		})
	}
}
