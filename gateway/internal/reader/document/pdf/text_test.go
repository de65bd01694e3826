package pdf

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"porthole/internal/testkit"
)

// textOf gives a file's Markdown on one line, without the frame of any table.
func textOf(t *testing.T, body []byte) string {
	t.Helper()
	doc, err := engine.Convert(body, defaults, unusableCache)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(strings.NewReplacer("[Page 1]", "", "|---", "", "|", "").Replace(doc.Markdown)), " ")
}

func wantText(t *testing.T, body []byte, want string) {
	t.Helper()
	if got := textOf(t, body); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func onePage(content string) []byte { return testkit.PDF([]string{content}, "") }

// edited changes a file's dictionaries. pdfium finds the objects again.
func edited(body []byte, old, replacement string) []byte {
	return []byte(strings.Replace(string(body), old, replacement, 1))
}

// withFont draws a page whose font /Other is the first of the objects.
func withFont(content string, objects ...string) []byte {
	return edited(testkit.PDF([]string{content}, "", objects...), "/Font<<", "/Font<</Other 3 0 R")
}

func TestFilesReadAsTheyArePrinted(t *testing.T) {
	printed := []string{
		"3 × 10<sup>−3</sup> and 10<sup>-6</sup> per m<sup>2</sup>, in H<sub>2</sub>O", "2<sup>n + 1</sup> on the 4th day, <sup>14</sup>C,",
		"may ~~not~~ sublet, it is ~~un~~safe, underlined H<sub>2</sub>O words, price ~~310~~265.", "Seen. White on navy.", "White on gradient. White on rounded.",
		"A significant office flow, difficult affair.", "السلام عليكم، لا يوجد إلا 25 قاربا (في الميناء) عام 2024 بنسبة 3.5% فقط.", "مُحَمَّد كَتَبَ الرسالة ١٢٣ في الله.",
		"הנמל (הצפוני) נפתח ב-12.05.2024 עם New York Harbour [חדש] ועוד 1,250 סירות.", "The word שלום עולם means (hello) in 2 words.",
	}
	for name, parts := range map[string][]string{
		"chromium":       printed,
		"libreoffice":    printed,
		"arabic":         {"اجتمع مجلس الميناء يوم الثلاثاء وبلغ سعر التذكرة 14.60 دينار في عام 2024 فقط.", "בשעה 17:40 מן הרציף (הצפוני) בכל יום.", "البجعة"},
		"form-drawn":     {"Name of boat: Tern Lifejackets checked: [ ] Yes [x] No Home pier: Seal Rock"},
		"hyphen":         {"n-heptane", "refill", "1 -quiet", "10-14", "weather-related"},
		"invisible-text": {"the year before. The survey"},
		"struck":         {"within ~~thirty~~ ten days"},
	} {
		body, err := os.ReadFile("testdata/" + name + ".pdf")
		if err != nil {
			t.Fatal(err)
		}
		got := textOf(t, body)
		for _, part := range parts {
			if !strings.Contains(norm.NFC.String(got), norm.NFC.String(part)) {
				t.Errorf("%s: no %q in %s", name, part, got)
			}
		}
	}
}

func TestTurnedPagesKeepTheirOrder(t *testing.T) {
	lines := plain(72, 200, "First the ebb,") + draw("Bold", 10, 137, 200, "then") + plain(72, 212, "the slack and") + plain(72, 224, "last the flood.")
	for _, turned := range []string{"1 0 0 1 0 0", "0 1 -1 0 792 0", "-1 0 0 -1 612 792", "0 -1 1 0 -100 700"} {
		for _, rotate := range []int{0, 90, 180, 270} {
			for _, beside := range []string{"", plain(72, 400, prose, prose)} {
				body := edited(onePage("q "+turned+" cm "+lines+"Q "+beside), "/Type/Page/", fmt.Sprintf("/Rotate %d/Type/Page/", rotate))
				if got := textOf(t, body); !strings.HasPrefix(got, "First the ebb, then the slack and last the flood.") {
					t.Errorf("%s, rotated by %d: %s", turned, rotate, got)
				}
			}
		}
	}
}

func TestRaisedAndLoweredText(t *testing.T) {
	for content, want := range map[string]string{
		"(10) Tj /Plain 7 Tf 4 Ts (-) Tj (3) Tj /Plain 10 Tf 0 Ts ( m) Tj":        "10<sup>-3</sup> m",
		"(10) Tj 4 Ts (6) Tj 0 Ts ( m) Tj":                                        "10<sup>6</sup> m",
		"(log) Tj /Plain 7 Tf -1 Ts (2) Tj /Plain 10 Tf 0 Ts (8) Tj":              "log<sub>2</sub>8",
		"(H  is a gas) Tj 7.3 -2 Td /Plain 7 Tf (2) Tj":                           "H<sub>2</sub> is a gas",
		"(S) Tj /Plain 8 Tf (MALL) Tj /Plain 10 Tf ( capitals) Tj":                "SMALL capitals",
		"/Mono 10 Tf (x = 2) Tj /Mono 7 Tf 4 Ts (32) Tj /Mono 10 Tf 0 Ts ( ;) Tj": "x = 2^32 ;",
	} {
		wantText(t, onePage("BT /Plain 10 Tf 72 500 Td "+content+" ET"), want)
	}
}

func TestOnlyALineThroughTextStrikesIt(t *testing.T) {
	text := plain(72, 292, "may not sublet > 5") // "not" runs from 93.7 to 107.6 on the baseline 500
	for drawn, want := range map[string]string{
		"93.7 503 m 107.6 503 l S":       "may ~~not~~ sublet > 5",
		"93.7 502.5 13.9 0.6 re f":       "may ~~not~~ sublet > 5",
		"93.7 498.5 13.9 0.6 re f":       "may not sublet > 5",
		"93.7 509 13.9 0.6 re f":         "may not sublet > 5",
		"20 503 m 590 503 l S":           "may not sublet > 5",
		"1 g 93.7 502.5 13.9 0.6 re f":   "may not sublet > 5",
		"139.8 498.5 m 145.6 498.5 l S ": "may not sublet ≥ 5",
	} {
		wantText(t, onePage(text+drawn), want)
	}
	wantText(t, annotated(text, "", "/Subtype/StrikeOut/Rect[0 0 612 792]/QuadPoints[93 509 108 509 93 498 108 498]",
		"/Subtype/Underline/Rect[72 498 92 509]/QuadPoints[72 509 92 509 72 498 92 498]"), "may ~~not~~ sublet > 5")
}

func TestHiddenTextIsLeftOut(t *testing.T) {
	secret, ground := plain(72, 292, "Extra"), " 60 490 100 30 re f "
	for content, shown := range map[string]bool{
		"1 g " + secret:                                      false,
		"0.99 g " + secret:                                   false,
		"3 Tr " + secret:                                     false,
		"1 g" + ground + secret:                              false,
		"0 0 0.4 rg" + ground + secret:                       false,
		secret + "0 g" + ground:                              false,
		plain(700, 292, "Extra"):                             false,
		plain(72, -50, "Extra"):                              false,
		draw("Plain", 0.3, 72, 292, "Extra"):                 false,
		"60 480 m 160 480 160 480 160 560 c S 1 g " + secret: false,
		"0 0 9 9 re W n " + secret:                           false,
		"0 0 80 792 re W n " + secret:                        true,
		"BT /Plain 10 Tf 600 400 Td (long/) Tj /Bold 10 Tf (Extra) Tj ET": true,
		"0.8 g " + secret:                                         true,
		"0 0 0.4 rg" + ground + "1 g " + secret:                   true,
		"40 470 m 300 470 300 600 40 600 c f 1 g " + secret:       true,
		"20 w 60 503 m 160 503 l S 1 g " + secret:                 true,
		"1 g 2 Tr " + secret:                                      true,
		scan + "1 g " + secret:                                    true,
		scan + "3 Tr " + secret:                                   true,
		"3 Tr " + secret + scan:                                   true,
		"1 g " + secret + scan:                                    true,
		secret + "60 490 100 30 re 61 491 98 28 re f*":            true,
		"q " + secret + "1 g" + ground + "Q " + secret:            true,
		"q 0 0 0.4 rg" + ground + "1 g " + secret + secret + "Q ": true,
	} {
		doc, err := engine.Convert(onePage(plain(72, 200, prose)+content), defaults, unusableCache)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(doc.Markdown, "Extra") != shown || !strings.Contains(doc.Markdown, prose) {
			t.Errorf("%q gives %q", content, doc.Markdown)
		}
	}
	if notes := hiddenNotes([]page{{}, {hadHidden: true}}); len(notes) != 1 || !strings.Contains(notes[0], "page 2") {
		t.Errorf("got %q", notes)
	}
}

func unicodeMap(pairs string) string {
	return testkit.PDFStream("", fmt.Sprintf("begincmap 1 begincodespacerange <00> <ff> endcodespacerange %d beginbfchar %s endbfchar endcmap", strings.Count(pairs, "<")/2, pairs))
}

func TestSymbolFonts(t *testing.T) {
	dose := "BT /Plain 10 Tf 72 500 Td (50 ) Tj /Other 10 Tf (m) Tj /Plain 10 Tf (g ) Tj /Other 10 Tf <b120b320b4> Tj ET"
	item := "BT /Other 10 Tf 72 500 Td <%x> Tj /Plain 10 Tf 18 0 Td (Ropes) Tj ET"
	font := "<</Type/Font/Subtype/Type1/BaseFont/%s/ToUnicode 4 0 R>>"
	for _, c := range []struct{ content, name, pairs, want string }{
		{dose, "Symbol", "<6d> <f06d> <b1> <f0b1> <b3> <f0b3> <b4> <f0b4>", "50 µg ± ≥ ×"},
		{dose, "Symbol", "<6d> <006d> <b1> <00b1> <b3> <00b3> <b4> <00b4>", "50 µg ± ≥ ×"},
		{dose, "Symbol", "<6d> <00b5> <b1> <00b1> <b3> <2265> <b4> <00d7>", "50 µg ± ≥ ×"},
		{dose, "OpenSymbol", "<6d> <006d> <b1> <f0b1> <b3> <00b3> <b4> <f0fc>", "50 µg ± ≥ ✓"},
		{fmt.Sprintf(item, "n"), "ABCDEF+Wingdings-Regular", "<6e> <006e>", "- Ropes"},
		{fmt.Sprintf(item, "v"), "Wingdings", "<76> <f076>", "- Ropes"},
		{fmt.Sprintf(item, "a"), "Wingdings", "<61> <00fe>", "☑ Ropes"},
		{fmt.Sprintf(item, "a"), "OpenSymbol", "<61> <e00a>", "- Ropes"},
		{fmt.Sprintf(item, "o"), "Courier", "<6f> <006f>", "- Ropes"},
		{dose, "Unknown", "<6d> <e001> <b1> <00b1> <b3> <2265> <b4> <00d7>", "50 \ufffdg ± ≥ ×"},
	} {
		wantText(t, withFont(c.content, fmt.Sprintf(font, c.name), unicodeMap(c.pairs)), c.want)
	}
}

func TestLigaturesGetTheirLettersBack(t *testing.T) {
	font := "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/fi/fl]>>/ToUnicode 4 0 R>>"
	wantText(t, withFont(`BT /Other 10 Tf 72 500 Td (a signi\001cant \002ow in \001ve mills) Tj 1 0 0.4 1 72 488 Tm (is silent) Tj ET`, font, unicodeMap("<01> <0069> <02> <006c>")),
		"a significant flow in five mills is silent")
	wantText(t, withFont(`BT /Other 10 Tf 72 500 Td (we con\001rmed the \001eld and its re\002ection) Tj ET`, font, unicodeMap("<01> <e001> <02> <e002>")),
		"we confirmed the field and its re\ufffdection")
}

func TestHyphensThatBelongToTheirWords(t *testing.T) {
	for _, want := range []string{"x-|ray", "re-|sign", "tert-|butanol", "re-|covered", "re|quire", "cost-|effective", "self-|employed", "10–|14", "inter|related", "cor|related", "self|ish", "har|bour"} {
		head, tail, _ := strings.Cut(want, "|")
		end := head
		if !strings.ContainsAny(head, "-–") {
			end += "-"
		}
		if got := (vocabulary{hyphenates: true}).join("a "+end, tail); got != "a "+head+tail {
			t.Errorf("got %q", got)
		}
	}
}

func TestHyphensGoOnlyOnEvidence(t *testing.T) {
	for lines, want := range map[string]string{
		"they will re-|sign for the salt-|crusted add-|on and the dose-|finding trial": "they will re-sign for the salt-crusted add-on and the dose-finding trial",
		"a nonlinear tide, a non-|linear gauge, a salt-|crusted step":                  "a nonlinear tide, a nonlinear gauge, a salt-crusted step",
		"they re-|fill it, re-|pair it and re-|enter it":                               "they refill it, re-pair it and re-enter it",
		"the harbour is a har-|bour with a good anchor-|age for us":                    "the harbour is a harbour with a good anchorage for us",
		"the boat has a posi-|tion in a good anchor-|age for us":                       "the boat has a position in a good anchorage for us",
	} {
		wantText(t, onePage(plain(72, 200, strings.Split(lines, "|")...)), want)
	}
	byTeX := edited(testkit.PDF([]string{plain(72, 200, "the boat has found a good anchor-", "age for us")}, "", "<</Producer(pdfTeX-1.40)>>"), "/Root", "/Info 3 0 R/Root")
	wantText(t, byTeX, "the boat has found a good anchorage for us")
}

// inPlaces draws a text from left to right, as a program does that has ordered and joined its letters itself.
func inPlaces(text string) []byte {
	var pairs, codes string
	for i, c := range []rune(text) {
		if c == ' ' {
			codes += "20"
			continue
		}
		pairs, codes = pairs+fmt.Sprintf("<%x> <%04x> ", 'A'+i, c), codes+fmt.Sprintf("%x", 'A'+i)
	}
	return withFont("BT /Other 10 Tf 72 500 Td <"+codes+"> Tj ET", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 4 0 R>>", unicodeMap(pairs))
}

func TestRightToLeftFromThePlacesOfGlyphs(t *testing.T) {
	reversed := func(text string) string {
		letters := []rune(text)
		slices.Reverse(letters)
		return string(letters)
	}
	for drawn, want := range map[string]string{
		reversed("\ufeb3\ufefc\ufee1 \ufdf2"):                            "سلام الله",
		"(" + reversed("צפון") + ") " + reversed("נמל"):                  "נמל (צפון)",
		")" + reversed("צפון") + "( " + reversed("נמל"):                  "נמל (צפון)",
		reversed("ימים") + " 10-14 " + reversed("תוך"):                   "תוך 10-14 ימים",
		reversed("يوم") + " 14-10 " + reversed("خلال"):                   "خلال 10-14 يوم",
		reversed("היום") + " $5.20 " + reversed("רק"):                    "רק $5.20 היום",
		reversed("מעלות") + " -5 " + reversed("עד"):                      "עד -5 מעלות",
		reversed("כאן") + " Go (v1) 22 " + reversed("עם"):                "עם Go (v1) 22 כאן",
		"he is " + reversed("שנים") + " 12 " + reversed("בן") + " or so": "he is בן 12 שנים or so",
	} {
		wantText(t, inPlaces(drawn), want)
	}
}

// FuzzReorder wants every letter and digit of a line, in whatever order.
func FuzzReorder(f *testing.F) {
	f.Add("ab (אב 1.5%) -3 ال\u064e [c")
	f.Add("\u064e\u064eא")
	random := rand.New(rand.NewPCG(1, 0))
	for range 60 {
		seed := make([]rune, 1+random.IntN(30))
		for i := range seed {
			seed[i] = 'A' + random.Int32N(52)
		}
		f.Add(string(seed))
	}
	const alphabet = "ab אבال\u064e\u0651019٣.,-%$()[<"
	f.Fuzz(func(t *testing.T, text string) {
		letters := []rune("ג" + text)
		letters = letters[:min(len(letters), 50)]
		for i, c := range letters[1:] {
			if !strings.ContainsRune(alphabet, c) {
				letters[i+1] = []rune(alphabet)[int(c)%utf8.RuneCountInString(alphabet)]
			}
		}
		got := textOf(t, inPlaces(string(letters)))
		for _, c := range "abאבגال09٣" {
			if strings.Count(got, string(c)) != strings.Count(string(letters), string(c)) {
				t.Fatalf("%q gives %q", string(letters), got)
			}
		}
	})
}

func TestReplacementTextInAMovedGroup(t *testing.T) {
	group := testkit.PDFStream("/Subtype/Form/BBox[0 0 2000 2000]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>",
		"BT /F 10 Tf 1000 1000 Td (the ) Tj /Span<</ActualText(fi)>>BDC (fi) Tj EMC (rst tide) Tj ET")
	wantText(t, edited(testkit.PDF([]string{"1 0 0 1 -900 -500 cm /Group Do"}, "", group), "/XObject<<", "/XObject<</Group 3 0 R"), "the first tide")
}
