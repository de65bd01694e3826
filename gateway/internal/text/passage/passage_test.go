package passage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"porthole/internal/base/budget"
	"porthole/internal/testkit"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// filler is prose that no test asks about, with no function word to name its language.
func filler(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "Paragraph xx%c%c talks idly, naming gardens, weather, birds. Nothing said here matters.\n\n", 'a'+i%26, 'a'+i/26%26)
	}
	return out.String()
}

type failer interface{ Fatalf(string, ...any) }

// checked is Select, with what must hold of any result.
func checked(t failer, md, query string, maxChars int) []Passage {
	return checkedBy(t, Ranker{}, md, query, maxChars).Passages
}

func asking(query string, maxChars int) Question {
	return Question{Queries: []string{query}, MaxChars: maxChars}
}

func checkedBy(t failer, r Ranker, md, query string, maxChars int) Finding {
	found, _, _ := r.SelectFrom(context.Background(), Source{Markdown: md}, asking(query, maxChars))
	passages := found.Passages
	if joined := Join(passages); utf8.RuneCountInString(joined) > maxChars || !utf8.ValidString(joined) {
		t.Fatalf("Select(%q, %q, %d) joins to %q", md, query, maxChars, joined)
	}
	runes, end := []rune(md), 0
	for _, p := range passages {
		if p.Text == "" || p.Offset < end || !strings.HasPrefix(string(runes[p.Offset:]), p.Text) {
			t.Fatalf("Select(%q, %q, %d): %+v is not verbatim and in order", md, query, maxChars, p)
		}
		end = p.Offset + utf8.RuneCountInString(p.Text)
	}
	return found
}

func TestFindsTheAnswer(t *testing.T) {
	for _, c := range []struct{ name, query, answer, decoy string }{
		{"stem", "connecting proxies", "The client connects through a proxy.", "The client is written in Go today."},
		{"irregular verb", "who wrote it, the opera", "The opera was written by Ilse Varn.", "The opera has three long acts in all."},
		{"misspelling", "authentification", "Authentication uses a signed token.", "Authors are listed at the very end."},
		{"accents", "lumiere", "The candlestick is called Lumière.", "The clock has quite another name."},
		{"identifier whole", "max_retries", "Set `max_retries` to give up sooner.", "Retries never exceed the max delay."},
		{"identifier split", "max retries", "Set `maxRetries` to give up sooner.", "The max delay is twelve seconds."},
		{"identifier escaped", "MAX_RETRIES", `Set max\_retries to give up sooner.`, "Retries never exceed the max delay."},
		{"dotted", "http.Client", "Pass your own http.Client to it.", "A client may speak plain HTTP too."},
		{"symbols", "C++", "There are bindings for C++ as well.", "There are bindings for C as well."},
		{"separators", "1000", "The hall seats 1,000 at a pinch.", "The hall seats 2,000 at a pinch."},
		{"short stem", "tries", "They try it again the next morning.", "They trim it again the next morning."},
		{"nearness", "rate limit", "The rate limit is lifted at night.", "The limit on size is no flat rate."},
		{"time", "when did the bridge open", "The bridge opened to all in 1932.", "The bridge opened to all at once."},
		{"quantity", "how many lanes has the bridge", "The bridge has 8 lanes for cars.", "The bridge has wide lanes for cars."},
		{"link target", "pricing", "Our pricing is set out by the hour.", "See [the plans](/pricing/pricing)."},
		{"German", "Wo stehen die Häuser?", "Das Haus steht an dem kleinen Fluss.", "Die Straße ist von der Stadt gebaut."},
		{"French", "Où sont les chevaux ?", "Le cheval est dans une grande écurie.", "Les chèvres sont dans le grand pré."},
		{"Russian", "столица Франции", "Столицей Франции является Париж.", "Франция расположена в Европе."},
		{"Greek", "πρωτεύουσας", "Η πρωτεύουσα είναι η Αθήνα.", "Η χώρα είναι στην Ευρώπη."},
		{"Arabic", "ما هي العاصمة", "القاهرة هي عاصمة مصر الكبرى.", "يجري النيل في مصر من الجنوب."},
		{"Hebrew", "בירה של צרפת", "פריז היא הבירה של צרפת.", "הנהר זורם אל הים הגדול."},
		{"Hindi", "राजधानी क्या है", "भारत की राजधानी नई दिल्ली है।", "भारत में बहुत सी नदियाँ हैं।"},
		{"Chinese", "法国的首都是哪里", "巴黎是法国的首都和最大城市。", "法国位于欧洲的西部地区。"},
		{"one ideograph", "猫", "他家里养了一只小猫和鱼。", "他家里养了一只小狗和鱼。"},
		{"Japanese", "タイムアウトの設定", "タイムアウトは秒単位で設定します。", "ログは毎日ファイルに書き込みます。"},
		{"Korean", "프랑스 수도", "파리는 프랑스의 수도이다.", "프랑스는 유럽에 있는 나라이다."},
		{"Thai", "เมืองหลวงของไทย", "กรุงเทพเป็นเมืองหลวงของประเทศไทย", "ประเทศไทยมีแม่น้ำหลายสาย"},
	} {
		t.Run(c.name, func(t *testing.T) {
			md := filler(40) + c.decoy + "\n\n" + filler(10) + c.answer + "\n\n" + filler(10)
			if got := Join(checked(t, md, c.query, utf8.RuneCountInString(c.answer)+2)); got != c.answer {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestNothingMatches(t *testing.T) {
	for md, query := range map[string]string{
		filler(20): "what is the quantum of gravity", "": "gardens", filler(1): " ?! ",
		"巴黎是法国的首都。他们在这里生活。": "量子力学的基本原理是什么",
	} {
		if got := checked(t, md, query, 2000); got != nil {
			t.Errorf("%q gives %+v", query, got)
		}
	}
}

func TestHeadingPathAndOffset(t *testing.T) {
	before := "# Café\n\n## Old\n\n" + filler(30) + "## [Client](#c)\n\n" + filler(9) + "### *Retries*\n\n" + filler(9)
	const answer = "The backoff doubles after each attempt."
	got := checked(t, before+answer+"\n\n"+filler(9), "backoff", len(answer))
	want := []Passage{{Text: answer, Offset: utf8.RuneCountInString(before), Headings: []string{"Café", "Client", "Retries"}}}
	if text := fmt.Sprintf("[offset %d] Café > Client > Retries\n%s", want[0].Offset, answer); Format(got) != text {
		t.Errorf("got %q, want %q", Format(got), text)
	}
}

func TestAHeadingLeadsToItsText(t *testing.T) {
	md := filler(30) + "## Uninstalling\n\nDelete the folder and you are done.\n\n## Other\n\n" + filler(30)
	if got := Join(checked(t, md, "how do I uninstall", 100)); !strings.Contains(got, "Delete the folder") {
		t.Errorf("got %q", got)
	}
}

func TestALabelComesWithItsText(t *testing.T) {
	const want = "`-q`\n\n`--quiet`\n\nPrints nothing at all."
	if got := Join(checked(t, filler(20)+want+"\n\n"+filler(20), "quiet", len(want))); got != want {
		t.Errorf("got %q", got)
	}
}

func TestARowBringsItsHeader(t *testing.T) {
	const header, row = "| Town | People |\n|---|---|", "| Zennor | 196 |"
	md := header + strings.Repeat("\n| Elsewhere | 1 |", 200) + "\n" + row + strings.Repeat("\n| Elsewhere | 1 |", 200)
	if got := Join(checked(t, md, "zennor", 50)); got != header+"\n"+row {
		t.Errorf("got %q", got)
	}
}

func TestRowsOfOneTableShareTheHeader(t *testing.T) {
	const header, rows = "| Town | People |\n|---|---|\n", "| Zennor | 196 |\n| Zennor Head | 2 |"
	md := header + strings.Replace(rows, "\n", strings.Repeat("\n| Elsewhere | 1 |", 50)+"\n", 1)
	if got := Join(checked(t, md, "zennor", len(header+rows)+1)); got != header+rows {
		t.Errorf("got %q", got)
	}
}

func TestCodeStaysWholeWhereItFits(t *testing.T) {
	code := "```go\n" + strings.Repeat("step()\n\n", 100) + "frobnicate()\n" + strings.Repeat("step()\n", 50) + "```"
	md := filler(20) + code + "\n\n" + filler(20)
	if got := Join(checked(t, md, "frobnicate", len(code))); got != code {
		t.Errorf("got %q", got)
	}
	got := Join(checked(t, md, "frobnicate", 200))
	if !strings.Contains(got, "frobnicate()") || !strings.Contains(got, "```go\nstep") || strings.Count(got, "```")%2 != 0 {
		t.Errorf("a part of the code is %q", got)
	}
}

func TestRoomIsLeftUnused(t *testing.T) {
	md := filler(300) + "The tide turns at noon.\n\n" + filler(300)
	if got := Join(checked(t, md, "when does the tide turn", 20000)); len(got) > 1000 {
		t.Errorf("one matching sentence gives %d bytes", len(got))
	}
}

func TestAcrossSources(t *testing.T) {
	const fact = "The lighthouse keeper trims the great lamp every 4 hours through the long night."
	var verbose strings.Builder
	for i := range 60 {
		fmt.Fprintf(&verbose, "The lighthouse keeper trims the great lamp of number %d.\n\n", i)
	}
	selection, _ := Ranker{}.Select(t.Context(), []Source{
		{Site: "a", Markdown: fact},
		{Site: "b", Markdown: strings.ToUpper(fact[:3]) + fact[3:]},
		{Site: "c", Markdown: strings.Replace(fact, "4", "6", 1)},
		{Site: "d", Markdown: verbose.String()},
		{Site: "d", Markdown: verbose.String()},
		{Site: "e", Markdown: "Ferries leave hourly."},
		{Site: "f", Markdown: filler(3)},
	}, Question{Queries: []string{"lighthouse keeper trims lamp", "ferry"}, MaxChars: 1000})
	var got [][]Passage
	for _, f := range selection.Findings {
		got = append(got, f.Passages)
	}
	if len(got[0])+len(got[1]) != 1 || len(got[2]) != 1 || len(got[5]) != 1 || got[6] != nil {
		t.Errorf("want a copy once, a differing number, the second query's match and no filler; got %+v", got)
	}
	if size := len(Join(got[3])) + len(Join(got[4])); size == 0 || size > 800 {
		t.Errorf("one site takes %d of 1000", size)
	}
}

func TestRank(t *testing.T) {
	got := Rank("how to configure retries", []string{"Configuring retries", "https://example.com/docs/retry-policy", "How to cook", ""})
	if !(1 >= got[0] && got[0] > got[1] && got[1] > 0) || got[2] != 0 || got[3] != 0 {
		t.Errorf("got %v", got)
	}
	if got := Rank("", []string{"text"}); !slices.Equal(got, []float64{0}) {
		t.Errorf("an empty query gives %v", got)
	}
}

func TestTokens(t *testing.T) {
	want := []string{"http", "server", "s", "cafe", "max", "size", "1000", "3.14", "c#", "link", "東京", "京都"}
	var got []string
	scan(`HTTPServer's CAFÉ max_size: 1,000 3.14 C# [link](https://example.com "Title") 東京都`, func(token string, kind tokenKind) {
		if kind == word || kind == gram {
			got = append(got, unaccented(fold(token)))
		}
	})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyResultIsVerbatimAndFits(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"tide ", "Tide turns here and there. ", "noon", "é", "潮汐。", "😀", "\n", "\n\n", "\r\n", "\n# ", "\n## tide\n", "\n- ", "\n```\n",
		"\n| tide | b |\n|---|---|\n", "| noon | 潮汐 |\n", "\n[Page 2]\n", "\n---\n", "[a](b)", "          ",
		"\n\n--tide\n: ", "\n\n`noon_at()`\n\n", "\n## `tide_h`\n", "\n\n  ", "The tide is:",
	})
	rapid.Check(t, func(t *rapid.T) {
		checked(t, strings.Join(rapid.SliceOfN(piece, 0, 150).Draw(t, "md"), ""), "tide noon 潮汐", rapid.IntRange(0, 400).Draw(t, "maxChars"))
	})
}

func FuzzSelect(f *testing.F) {
	f.Add("# A\n\nThe tide turns. It is `max_size`.\n\n| a | b |\n|---|---|\n| tide | 潮汐 |\n\n```go\ntide()\n```", "when is the tide 潮汐", uint8(60))
	f.Fuzz(func(t *testing.T, md, query string, maxChars uint8) {
		checked(t, strings.ToValidUTF8(md, ""), query, int(maxChars))
		if score := Rank(query, []string{md})[0]; !(score >= 0 && score < 1.001) {
			t.Fatalf("Rank gives %v", score)
		}
	})
}

func BenchmarkSelect(b *testing.B) {
	md := strings.Repeat("## Tides\n\nThe tide turns at noon in the [harbour](https://example.com/h). It was measured in 1932.\n\n"+filler(20), 56)
	b.SetBytes(int64(len(md)))
	for b.Loop() {
		_, _, _ = Ranker{}.SelectFrom(b.Context(), Source{Markdown: md}, asking("when was the tide in the harbour measured", 2000))
	}
}

func TestRoomIsNotFilledWithLongShots(t *testing.T) {
	var md strings.Builder
	for i := range 30 {
		fmt.Fprintf(&md, "## Option %d\n\nThe default is %d.\n\n%s", i, i, filler(3))
	}
	md.WriteString("## Memory\n\nThe default of `sort_mem` is four megabytes.\n")
	if passages := checked(t, md.String(), "default sort_mem", 20_000); len(passages) != 1 || !strings.Contains(passages[0].Text, "four megabytes") {
		t.Errorf("got %s", Format(passages))
	}
}

func TestEquallyGoodRowsAreAllKept(t *testing.T) {
	var md strings.Builder
	md.WriteString("| Order | State |\n|---|---|\n")
	for i := range 3000 {
		fmt.Fprintf(&md, "| %d | overdue |\n", i)
	}
	if got := strings.Count(Join(checked(t, md.String(), "overdue", 200_000)), "overdue"); got != 3000 {
		t.Errorf("got %d rows", got)
	}
}

func TestRankingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	l := divide(ctx, Source{Markdown: filler(50)}, 1000, maxUnits)
	cancel()
	_, _, err := Ranker{}.SelectFrom(ctx, Source{Markdown: filler(50)}, asking("harbour tide", 1000))
	if late := divide(ctx, Source{Markdown: l.md}, 1000, maxUnits); !errors.Is(err, context.Canceled) || len(late.units) > 0 || read(ctx, l.md[:50], []*layout{l}) != nil {
		t.Errorf("got %v", err)
	}
}

func TestPlanCoversTheCostliestTexts(t *testing.T) {
	var words strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&words, "Tide%x tides%x. ", i, i)
	}
	for name, md := range map[string]string{
		"headings": strings.Repeat("# tide\n", 400_000), "paragraphs": strings.Repeat("tide.\n\n", 400_000),
		"rows": "| a |\n|---|\n" + strings.Repeat("| tide |\n", 100_000), "new words": words.String(), "terms": strings.Repeat("-t\n: tide.\n\n", 400_000), "short": strings.Repeat("# tide\n", 500),
	} {
		sources := []Source{{Markdown: md}}
		_, weight := plan(sources, budget.WorkRoom(t.Context()))
		peak := testkit.PeakMemory(func() {
			_, _ = Ranker{Embedder: &failing{}}.Select(t.Context(), sources, Question{Queries: []string{"tide", "tides"}, MaxChars: 20_000})
		})
		if t.Log(name, peak, weight); peak > weight {
			t.Errorf("%s took %d bytes, and declared %d", name, peak, weight)
		}
	}
}
