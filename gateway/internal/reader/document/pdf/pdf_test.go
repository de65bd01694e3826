package pdf

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/config"
	"porthole/internal/reader/document/limits"
	"porthole/internal/testkit"
	"porthole/internal/text/content"
)

var (
	engine   = NewEngine(3)
	defaults = config.Defaults[limits.Limits]()
	draw     = testkit.PDFText
)

// unusableCache is a file, which must cost no more than compiling.
const unusableCache = "pdf_test.go"

const scan = "q 612 0 0 792 0 0 cm /Picture Do Q\n"

func plain(x, y float64, lines ...string) string { return draw("Plain", 10, x, y, lines...) }

func mustConvert(t *testing.T, body []byte, want string) *content.Document {
	t.Helper()
	doc, err := engine.Convert(body, defaults, unusableCache)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, doc.Markdown); diff != "" {
		t.Error(diff)
	}
	return doc
}

func TestColumnsReadInOrderHoweverDrawn(t *testing.T) {
	left := []string{"The tide came in across the harbour and", "the boats rose slowly with it until the", "ropes were slack and the gulls had all"}
	right := []string{"left the sand for the roofs of the sheds,", "where they stayed until the water fell", "and the sand lay open to them again."}
	var rows, staggered string
	for i := range left {
		y := 200 + 12*float64(i)
		rows += plain(72, y, left[i]) + plain(320, y, right[i])
		staggered += plain(72, y, left[i]) + plain(320, y+7, right[i])
	}
	for about, page := range map[string]string{
		"in order":    plain(72, 200, left...) + plain(320, 200, right...),
		"right first": plain(320, 200, right...) + plain(72, 200, left...),
		"row by row":  rows,
		"staggered":   staggered,
		"sideways":    "0 1 -1 0 792 0 cm\n" + rows,
	} {
		t.Run(about, func(t *testing.T) {
			mustConvert(t, testkit.PDF([]string{page}, ""), "[Page 1]\n\n"+strings.Join(append(left, right...), " "))
		})
	}
}

func TestTableWithCellsThatWrap(t *testing.T) {
	page := plain(72, 188, "Table 1") + plain(72, 200, "Port") + plain(200, 200, "Note") + plain(400, 200, "Depth") +
		plain(72, 220, "North", "Bay") + plain(200, 220, "Dries out at the", "spring tides") + plain(400, 220, "4.2") +
		plain(72, 264, "South") + plain(200, 252, "Deep", "and", "calm") + plain(400, 264, "9") + plain(72, 296, "East") + plain(400, 296, "7")
	mustConvert(t, testkit.PDF([]string{page}, ""), "[Page 1]\n\nTable 1\n\n| Port | Note | Depth |\n|---|---|---|\n"+
		"| North Bay | Dries out at the spring tides | 4.2 |\n| South | Deep and calm | 9 |\n| East |  | 7 |")
}

func TestHyphens(t *testing.T) {
	pages := []string{
		plain(72, 200,
			"The long-term readings of the gauge were con-",
			"sistent with what the harbour had seen in long-",
			"term records, and with those of the old Anglo-",
			"Saxon chronicles, both for the months of pre-",
			"and post-winter storms, and were never contra-"),
		plain(72, 200, "dicted by consistent ones."),
	}
	mustConvert(t, testkit.PDF(pages, ""), "[Page 1]\n\nThe long-term readings of the gauge were consistent with what the harbour had seen in long-term "+
		"records, and with those of the old Anglo-Saxon chronicles, both for the months of pre- and post-winter storms, and were never contradicted"+
		"\n\n[Page 2]\n\nby consistent ones.")
}

func TestRunningLinesGoButRepeatedContentStays(t *testing.T) {
	var pages, want []string
	for i, chapter := range []string{"Ebb", "Ebb", "Flood", "Slack"} {
		body := fmt.Sprintf("Invoice %d", i+1)
		pages = append(pages, plain(72, 40, chapter)+plain(500, 40, fmt.Sprint(i+17))+
			plain(72, 80, body)+plain(72, 300, "Signed by the keeper.")+plain(72, 760, fmt.Sprintf("Draft, page %d of 4", i+1)))
		want = append(want, fmt.Sprintf("[Page %d]\n\n%s\n\nSigned by the keeper.", i+1, body))
	}
	mustConvert(t, testkit.PDF(pages, ""), strings.Join(want, "\n\n"))
}

const prose = "The water rose and fell as it always has done in this harbour."

func TestHeadingsFromType(t *testing.T) {
	page := draw("Bold", 20, 72, 100, "A title that", "wraps") + plain(72, 160, prose) + draw("Bold", 14, 72, 200, "1 Ebb") + plain(72, 220, prose) +
		draw("Bold", 14, 72, 260, "1.1 Low water") + plain(72, 280, prose) + draw("Bold", 10, 72, 320, "Mind the step.") + plain(72, 360, "# [Page 9]") + plain(72, 400, "[Page 9]")
	doc := mustConvert(t, testkit.PDF([]string{page}, ""), strings.Join([]string{
		"[Page 1]", "# A title that wraps", prose, "## 1 Ebb", prose, "### 1.1 Low water", prose, "Mind the step.", `\# [Page 9]`, `\[Page 9]`,
	}, "\n\n"))
	if doc.Title != "A title that wraps" || doc.Pages != 1 {
		t.Errorf("got %+v", doc.Metadata)
	}
}

func TestHeadingsFromBookmarksThatLoop(t *testing.T) {
	pages := []string{plain(72, 200, "2 Ebb") + plain(72, 240, prose) + plain(72, 280, "Low water"), plain(72, 200, prose)}
	mustConvert(t, testkit.PDF(pages, "/Outlines 3 0 R",
		"<</First 4 0 R>>",
		"<</Title(Ebb)/Dest[0/Fit]/First 5 0 R/Next 6 0 R>>",
		"<</Title(Low Water)/Dest[0/Fit]/First 4 0 R>>",
		"<</Title(Flood)/Dest[1/Fit]/Next 4 0 R>>",
	), strings.Join([]string{"[Page 1]", "# 2 Ebb", prose, "## Low water", "[Page 2]", "# Flood", prose}, "\n\n"))
}

func TestJapaneseLinesJoinWithoutSpaces(t *testing.T) {
	line := strings.Repeat("6f6e304c6e80306130663044304f", 3)
	font := "<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0" +
		"/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>"
	body := testkit.PDF([]string{"BT /Plain 10 Tf 12 TL 72 500 Td <" + line + "> Tj T* <5f1530443066> Tj ET"}, "", font)
	body = []byte(strings.Replace(string(body), "/Plain 4 0 R", "/Plain 3 0 R", 1))
	mustConvert(t, body, "[Page 1]\n\n"+strings.Repeat("潮が満ちていく", 3)+"引いて")
}

// FuzzLayout scatters words over pages, and wants every page's marker, once and in order.
func FuzzLayout(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(seed, "1. • Chapter 2 con- tinues ..... # ``` [Page 1] 潮が iv http://a/ - é-")
	}
	f.Fuzz(func(t *testing.T, seed uint64, text string) {
		random := rand.New(rand.NewPCG(seed, 0))
		pieces := append(strings.Fields(text), "word")
		pick := func() string { return pieces[random.IntN(len(pieces))] }
		file := file{pages: make([]page, 4)}
		for i := range file.pages {
			var text []byte
			var words []word
			for range 1 + random.IntN(80) {
				w := word{start: len(text), left: float32(40 * random.IntN(12)), depth: float32(200 + 12*(len(words)/3+random.IntN(2)))}
				text = append(text, pick()...)
				w.end, w.right, w.size = len(text), w.left+float32(random.IntN(150)), []float32{10, 10, 10, 7, 16}[random.IntN(5)]
				w.bold, w.mono = random.IntN(4) == 0, random.IntN(4) == 0
				words = append(words, w)
			}
			file.pages[i].lines = buildLines(text, words, func(int8) float32 { return 792 })
			file.bookmarks = append(file.bookmarks, bookmark{pick(), 1 + random.IntN(3), random.IntN(6) - 1})
		}
		doc, err := file.document(defaults)
		if err != nil {
			t.Fatal(err)
		}
		rest := "\n" + doc.Markdown + "\n"
		for i := range file.pages {
			var found bool
			_, rest, found = strings.Cut(rest, fmt.Sprintf("\n[Page %d]\n", i+1))
			if !found {
				t.Fatalf("page %d is not marked in %q", i+1, doc.Markdown)
			}
		}
	})
}
