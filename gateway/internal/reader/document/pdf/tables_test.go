package pdf

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

// cells draws a row's texts at every second of its arguments.
func cells(y float64, placed ...any) (out string) {
	for pair := range slices.Chunk(placed, 2) {
		out += plain(float64(pair[0].(int)), y, strings.Split(pair[1].(string), "\n")...)
	}
	return out
}

func ruled(x, y, toX, toY int) string {
	return fmt.Sprintf("%d %d m %d %d l S\n", x, 792-y, toX, 792-toY)
}

// lattice draws every line between the given places.
func lattice(xs, ys []int) string {
	var out strings.Builder
	for _, x := range xs {
		out.WriteString(ruled(x, ys[0], x, ys[len(ys)-1]))
	}
	for _, y := range ys {
		out.WriteString(ruled(xs[0], y, xs[len(xs)-1], y))
	}
	return out.String()
}

func TestTables(t *testing.T) {
	for about, c := range map[string]struct{ page, want string }{
		"rules part cells that nearly touch, and join lines that are far apart": {
			lattice([]int{70, 99, 200}, []int{190, 204, 250, 266}) + cells(200, 72, "Depth", 101, "Note") +
				cells(215, 72, "4.2", 101, "Dries out.") + cells(240, 101, "Keep off.") + cells(261, 72, "9", 101, "Deep"),
			"| Depth | Note |\n|---|---|\n| 4.2 | Dries out. Keep off. |\n| 9 | Deep |",
		},
		"a title and a note in the frame stay outside": {
			lattice([]int{70, 300}, []int{170, 190, 204, 218, 232, 250}) + ruled(180, 190, 180, 232) + cells(183, 72, "Table 2. Depths") +
				cells(200, 72, "Port", 190, "Depth") + cells(214, 72, "North", 190, "4") + cells(228, 72, "South", 190, "9") + cells(244, 72, "Source: the pilots."),
			"Table 2. Depths\n\n| Port | Depth |\n|---|---|\n| North | 4 |\n| South | 9 |\n\nSource: the pilots.",
		},
		"a short rule shows what a heading covers": {
			cells(200, 200, "Height") + ruled(198, 203, 330, 203) + cells(214, 72, "Port", 200, "Low", 300, "High", 400, "Boats") + ruled(70, 218, 440, 218) +
				cells(230, 72, "North", 200, "0.4", 300, "4.2", 400, "12") + cells(242, 72, "South", 200, "0.7", 300, "3.9", 400, "3"),
			"| Port | Height | Height | Boats |\n|---|---|---|---|\n| Port | Low | High | Boats |\n| North | 0.4 | 4.2 | 12 |\n| South | 0.7 | 3.9 | 3 |",
		},
		"leader dots go, and the dots for no value stay": {
			cells(200, 72, "Port", 200, "Low", 300, "High") + cells(212, 72, "North ..........................", 200, "0.4", 300, "...") +
				cells(224, 72, "South . . . . . . . . . . . .", 200, "0.7", 300, "3.9"),
			"| Port | Low | High |\n|---|---|---|\n| North | 0.4 | ... |\n| South | 0.7 | 3.9 |",
		},
		"a label that wraps is one, and a heading among the rows is not part of it": {
			cells(200, 72, "Item", 250, "Cost") + cells(212, 72, "Repair of the wall and of the", 250, "300") + cells(224, 80, "lower steps") +
				cells(236, 72, "Boats") + cells(248, 80, "Paint", 250, "12") + cells(260, 80, "Rope", 250, "7"),
			"| Item | Cost |\n|---|---|\n| Repair of the wall and of the lower steps | 300 |\n| Boats |  |\n| Paint | 12 |\n| Rope | 7 |",
		},
		"cells that wrap, drawn line by line": {
			cells(200, 72, "Term", 150, "Meaning") + cells(212, 72, "Spring", 150, "The largest tide of") + cells(224, 72, "tide", 150, "the whole month.") +
				cells(236, 72, "Neap", 150, "The smallest."),
			"| Term | Meaning |\n|---|---|\n| Spring tide | The largest tide of the whole month. |\n| Neap | The smallest. |",
		},
		"empty shaded cells are not the bars of a chart": {
			"0.8 g 70 570 60 12 re 130 570 30 12 re 160 570 40 12 re 200 570 50 12 re 250 570 70 12 re f 0 g\n" +
				cells(206, 72, "Port", 132, "A", 162, "B", 202, "C", 252, "D") + cells(219, 72, "Inland") +
				cells(232, 72, "North", 132, "1", 162, "5", 202, "2", 252, "8") + cells(244, 72, "South", 132, "7", 162, "3", 202, "4", 252, "6"),
			"| Port | A | B | C | D |\n|---|---|---|---|---|\n| Inland |  |  |  |  |\n| North | 1 | 5 | 2 | 8 |\n| South | 7 | 3 | 4 | 6 |",
		},
		"close columns whose figures never share a line": {
			cells(200, 72, "Item", 130, "Debit", 160, "Credit") + cells(214, 72, "Rent", 130, "1,200") + cells(228, 72, "Salary", 162, "3,400") + cells(242, 72, "Food", 138, "310"),
			"| Item | Debit | Credit |\n|---|---|---|\n| Rent | 1,200 |  |\n| Salary |  | 3,400 |\n| Food | 310 |  |",
		},
		"a sheet's column has words to the left and figures to the right": {
			cells(200, 72, "Team", 130, "Time", 196, "When") + cells(213, 165, "36:30", 198, "2024-03-04") +
				cells(226, 72, "Red", 130, "None", 238, "42") + cells(239, 72, "Blue", 130, "Late", 238, "17"),
			"| Team | Time | When |\n|---|---|---|\n|  | 36:30 | 2024-03-04 |\n| Red | None | 42 |\n| Blue | Late | 17 |",
		},
		"drawn column by column": {
			cells(200, 72, "Port\nNorth\nSouth", 200, "Pilot\nYes\nNo", 300, "Fuel\nNo\nYes"),
			"| Port | Pilot | Fuel |\n|---|---|---|\n| North | Yes | No |\n| South | No | Yes |",
		},
	} {
		t.Run(about, func(t *testing.T) { mustConvert(t, testkit.PDF([]string{c.page}, ""), "[Page 1]\n\n"+c.want) })
	}
}

func markdownOf(t *testing.T, body []byte) string {
	t.Helper()
	doc, err := engine.Convert(body, defaults, unusableCache)
	if err != nil {
		t.Fatal(err)
	}
	return doc.Markdown
}

func TestWhatLinesUpButIsNoTable(t *testing.T) {
	const column = "the tide came in across the harbour and\nthe boats rose slowly with it until the\nropes were slack and the gulls had all"
	for about, page := range map[string]string{
		"list":           cells(200, 72, "o", 100, "Ropes") + cells(214, 72, "o", 100, "Nets") + cells(228, 72, "o", 100, "Oars"),
		"contents":       cells(200, 72, "Ebb ..............", 200, "3") + cells(214, 72, "Flood ............", 200, "7") + cells(228, 72, "Slack ............", 200, "9"),
		"framed columns": lattice([]int{60, 300, 540}, []int{180, 240}) + cells(200, 72, column, 320, column),
		"listing":        draw("Mono", 10, 72, 200, "a    = 1     # one", "bb   = 22    # two", "ccc  = 333   # three"),
		"hanging list": plain(72, 200, "Harbour master and pilots:") + plain(130, 212, "North pier") + cells(226, 72, "Fuel:", 130, "South pier") +
			cells(240, 72, "Ice:", 130, "Fish market") + cells(254, 72, "Water:", 130, "Every berth"),
		"justified": "12 Tw\n" + plain(72, 200, "the tide came in over the", "the boat rose up with the", "the rope went up from the"),
	} {
		if got := markdownOf(t, testkit.PDF([]string{page}, "")); strings.Contains(got, "|") {
			t.Errorf("%s: %s", about, got)
		}
	}
}

func TestTextBesideATableStaysOutside(t *testing.T) {
	rows := cells(200, 72, "Item", 130, "Low", 190, "High") + cells(214, 72, "Rent", 130, "12", 190, "15") + cells(228, 72, "Refund", 130, "3", 190, "25")
	const want = "| Item | Low | High |\n|---|---|---|\n| Rent | 12 | 15 |\n| Refund | 3 | 25 |"
	framed := plain(72, 110, prose) + lattice([]int{70, 150, 230}, []int{126, 140, 154, 168}) +
		cells(136, 72, "Port", 160, "Depth") + cells(150, 72, "North", 160, "4") + cells(164, 72, "South", 160, "9")
	for about, c := range map[string]struct{ page, want string }{
		"bullets below":         {rows + cells(241, 80, "\x95", 92, "Ropes") + cells(254, 80, "\x95", 92, "Nets"), want + "\n\n- Ropes\n- Nets"},
		"numbers below":         {rows + cells(241, 76, "1.", 96, "Oars") + cells(254, 76, "2.", 96, "Nets"), want + "\n\n1. Oars\n2. Nets"},
		"numbers above":         {cells(172, 76, "1.", 96, "Oars") + cells(185, 76, "2.", 96, "Nets") + rows, "1. Oars\n2. Nets\n\n" + want},
		"words below a frame":   {framed + plain(72, 182, "Costs this year") + rows, "Costs this year\n\n" + want},
		"sentence below a rule": {plain(72, 160, prose) + ruled(70, 168, 400, 168) + plain(72, 182, "The costs are these.") + rows, "The costs are these.\n\n" + want},
	} {
		if got := markdownOf(t, testkit.PDF([]string{c.page}, "")); !strings.HasSuffix(got, "\n\n"+c.want) {
			t.Errorf("%s: %s", about, got)
		}
	}
}

func TestBarsOnLongGridLinesAreAFigure(t *testing.T) {
	var chart strings.Builder
	for i, height := range []int{30, 80, 50, 95} {
		chart.WriteString(ruled(70, 300-30*i, 560, 300-30*i) + fmt.Sprintf("%d 492 25 %d re f\n", 110+120*i, height) + plain(50, float64(303-30*i), fmt.Sprint(10*i)))
	}
	mustConvert(t, testkit.PDF([]string{plain(72, 150, prose) + ruled(70, 160, 560, 160) + chart.String()}, ""),
		"[Page 1]\n\n"+prose+"\n\n[Figure] Its labels, in no order: 0; 10; 20; 30")
}

func TestTableThatGoesOnKeepsItsHeader(t *testing.T) {
	rows := func(names ...string) (out string) {
		for i, name := range names {
			out += cells(212+12*float64(i), 72, name, 200, fmt.Sprint(len(name)), 300, fmt.Sprint(i))
		}
		return out
	}
	const header = "| Port | Low | High |\n|---|---|---|\n"
	mustConvert(t, testkit.PDF([]string{cells(200, 72, "Port", 200, "Low", 300, "High") + rows("North", "East"), rows("South", "West"), rows("Bay")}, ""),
		"[Page 1]\n\n"+header+"| North | 5 | 0 |\n| East | 4 | 1 |\n\n[Page 2]\n\n"+header+"| South | 5 | 0 |\n| West | 4 | 1 |\n\n[Page 3]\n\n"+header+"| Bay | 3 | 0 |")
}

func TestChromiumsTablesWithAndWithoutTags(t *testing.T) {
	for name, want := range map[string]string{
		"merged-table.pdf": "| Route | Boat | Summer | Summer | Winter | Winter |\n|---|---|---|---|---|---|\n| Route | Boat | Day | Night | Day | Night |\n" +
			"| North pier | Tern | 41 | 12 | 28 | 6 |\n| North pier | Skua | 35 | 9 | 21 | 4 |\n| South pier | Auk | 18 | 5 | 14 | 2 |\n| South pier | Petrel | 16 | 3 | 11 | 1 |",
		"arabic.pdf": "| النورس | 120 | 48 |",
	} {
		body, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range [][]byte{body, []byte(strings.ReplaceAll(string(body), "/StructTreeRoot", "/StructTreeNone"))} {
			if got := markdownOf(t, file); !strings.Contains(got, want) {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}

func TestFramesOfFieldsAreNoFigure(t *testing.T) {
	var page strings.Builder
	for i, prompt := range []string{"Name:", "Pier:", "Boat:"} {
		page.WriteString(plain(72, float64(200+24*i), prompt) + fmt.Sprintf("0.9 g 105 %d 150 18 re f 0 g\n", 588-24*i))
	}
	mustConvert(t, testkit.PDF([]string{page.String()}, ""), "[Page 1]\n\nName:\n\nPier:\n\nBoat:")
}

// Nothing but the tags says that the second line belongs to the first row.
func TestTagsDecideTheRows(t *testing.T) {
	tagged := func(id int, drawn string) string { return fmt.Sprintf("/P<</MCID %d>>BDC\n%sEMC\n", id, drawn) }
	page := tagged(0, plain(72, 200, "North")) + tagged(1, plain(200, 200, "4")) + tagged(2, plain(72, 212, "Bay")) + tagged(3, plain(200, 212, "5")) +
		tagged(4, plain(72, 224, "South")) + tagged(5, plain(200, 224, "9"))
	element := func(kind string, parent int, kids string) string {
		return fmt.Sprintf("<</Type/StructElem/S/%s/P %d 0 R/Pg 17 0 R/K[%s]>>", kind, parent, kids)
	}
	body := testkit.PDF([]string{page}, "/MarkInfo<</Marked true>>/StructTreeRoot 3 0 R",
		"<</Type/StructTreeRoot/K 4 0 R/ParentTree<</Nums[0[7 0 R 8 0 R 7 0 R 8 0 R 9 0 R 10 0 R]]>>>>",
		element("Table", 3, "5 0 R 6 0 R"), element("TR", 4, "7 0 R 8 0 R"), element("TR", 4, "9 0 R 10 0 R"),
		element("TD", 5, "0 2"), element("TD", 5, "1 3"), element("TD", 6, "4"), element("TD", 6, "5"))
	body = []byte(strings.Replace(string(body), "/Type/Page/Parent 2 0 R", "/Type/Page/StructParents 0", 1))
	mustConvert(t, body, "[Page 1]\n\n| North Bay | 4 5 |\n|---|---|\n| South | 9 |")
}

func TestFiguresAndFormulasAreMarked(t *testing.T) {
	var bars []string
	for i, height := range []int{30, 80, 50, 95} {
		bars = append(bars, fmt.Sprintf("%d 492 25 %d re f\n", 110+50*i, height), plain(float64(110+50*i), 314, fmt.Sprint(2021+i)))
	}
	chart := ruled(100, 200, 100, 300) + ruled(100, 300, 300, 300) + strings.Join(bars, "") + plain(84, 302, "0") + plain(84, 252, "50")
	picture := "q 200 0 0 100 72 300 cm /Picture Do Q q 20 0 0 20 400 300 cm /Picture Do Q\n"
	fraction := plain(200, 600, "h =") + plain(222, 593, "a + b") + plain(230, 607, "2")
	mustConvert(t, testkit.PDF([]string{plain(72, 170, prose) + chart + plain(100, 330, "Figure 1. Boats.") + picture + plain(72, 540, prose) + fraction + plain(200, 650, "x = 1")}, ""),
		strings.Join([]string{
			"[Page 1]", prose, "[Figure] Its labels, in no order: 2021; 2022; 2023; 2024; 0; 50", "Figure 1. Boats.", "[Figure]", prose,
			"[Formula] Its symbols, without their layout: h = a + b 2", "x = 1",
		}, "\n\n"))
}

func TestScanGetsNoFigure(t *testing.T) {
	mustConvert(t, testkit.PDF([]string{scan, scan + plain(72, 200, prose)}, ""), "[Page 1]\n\n[Page 2]\n\n"+prose)
}

// FuzzArrangeKeepsEveryWord scatters numbered words and shapes over a loose grid.
func FuzzArrangeKeepsEveryWord(f *testing.F) {
	for seed := range uint64(400) {
		f.Add(seed)
	}
	numbered := regexp.MustCompile(`7\d{4}`)
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 1))
		some := func(n int) float32 { return float32(random.IntN(n)) }
		p := printed{height: func(int8) float32 { return 792 }}
		columns, jitter := 2+random.IntN(6), 1+random.IntN(40)
		for place := range 4 + random.IntN(120) {
			for n := range random.IntN(3) {
				w := word{start: len(p.text), left: float32(60+70*(place%columns)+30*n) + some(jitter), depth: float32(200+12*(place/columns)) + some(jitter)/4, spaced: true, tag: -1}
				p.text = fmt.Appendf(p.text, "%s7%04d%s", []string{"", "", "Port", "of", "("}[random.IntN(5)], len(p.words), []string{"", "", ",", "....."}[random.IntN(4)])
				w.end, w.right, w.size, w.bold = len(p.text), w.left+10+some(jitter*2), 10, random.IntN(9) == 0
				p.words = append(p.words, w)
			}
		}
		for range random.IntN(30) {
			x, y := 55+70*some(columns+1), 191+12*some(20)
			p.shapes = append(p.shapes, []shape{
				{box: box{55, y, 55 + 70*float32(columns), y}}, {box: box{x, 191, x, 431}}, {box: box{x, y, x + 140, y}},
				{box: box{x, y, x + 70, y + 24}, kind: shapeKind(random.IntN(4))},
			}[random.IntN(4)])
		}
		if len(p.words) == 0 {
			return
		}
		doc, err := (&file{pages: []page{{lines: p.arrange()}}}).document(defaults)
		if err != nil {
			t.Fatal(err)
		}
		found := numbered.FindAllString(doc.Markdown, -1)
		slices.Sort(found)
		if found = slices.Compact(found); len(found) != len(p.words) {
			t.Errorf("%d of %d words in %s", len(found), len(p.words), doc.Markdown)
		}
	})
}
