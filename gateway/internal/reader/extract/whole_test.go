package extract_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"porthole/internal/reader/extract"
)

// author writes an article in which each part has a mark that nothing else has.
type author struct {
	*rand.Rand
	marks []string
}

func (a *author) mark() string {
	a.marks = append(a.marks, fmt.Sprintf("mark%dx", len(a.marks)))
	return a.marks[len(a.marks)-1]
}

func (a *author) sentences(count int) (text string) {
	pick := func(options ...string) string { return options[a.IntN(len(options))] }
	for range count {
		text += pick("The pilot ", "My aunt ", "A clerk ", "The keeper ") + pick("thought of ", "went back for ", "asked after ", "had long distrusted ") +
			pick("the winter boat", "a letter from the mainland", "the tide table") + pick(", because the wind had turned. ", ", though it was nearly dark. ", ", and I did not ask why. ")
	}
	return text
}

func (a *author) paragraph() string { return "<p>" + a.sentences(2+a.IntN(5)) + a.mark() + ".</p>" }

func (a *author) part() string {
	switch a.IntN(16) {
	case 0:
		return `<figure class="wide"><img src="/` + a.mark() + `.jpg" alt="A boat"><figcaption>The ` + a.mark() + ` in June.</figcaption></figure>`
	case 1:
		return `<div class="scroll"><table><tr><th>Port<th>Fare<tr><td>` + a.mark() + `<td>14<tr><td>Skua<td>16</table></div>`
	case 2:
		return `<div class="highlight"><pre>tide = ` + a.mark() + `</pre></div>`
	case 3:
		return `<ul><li>Rope ` + a.mark() + `<li>Oil ` + a.mark() + `</ul>`
	case 4:
		return `<div class="sidebar note"><p class="label">Note ` + a.mark() + `</p>` + a.paragraph() + `</div>`
	case 5:
		return `<blockquote>` + a.paragraph() + `</blockquote>`
	case 6:
		return `<p>No, said ` + a.mark() + `.</p>`
	}
	return a.paragraph()
}

func TestLengtheningAnArticleRemovesNoneOfIt(t *testing.T) {
	layouts := []string{"%s", "<section>%s</section>", `<div class="section">%s</div>`, `<div class="row"><div class="text">%s</div></div>`}
	for seed := range uint64(12) {
		a, sections, count := &author{Rand: rand.New(rand.NewPCG(seed, 0))}, "", 0
		for _, length := range []int{1, 3, 12, 50, 200} {
			for ; count < length; count++ {
				section := []string{"<h2>Chapter " + a.mark() + "</h2>", a.paragraph()}
				for range a.IntN(8) {
					section = append(section, a.part())
				}
				sections += fmt.Sprintf(layouts[int(seed)%len(layouts)], strings.Join(section, "")+a.paragraph())
			}
			text := read(t, site("The ferry", "<article><h1>The ferry</h1>"+sections+"</article>"), extract.Options{}).Markdown
			rest := text
			for _, mark := range a.marks {
				_, after, found := strings.Cut(rest, mark)
				if !found {
					t.Fatalf("seed %d, %d sections: %s is lost", seed, length, mark)
				}
				rest = after
			}
			expect(t, text, nil, frame)
		}
	}
}

func TestParagraphsThatDifferInANumberAreNoCopies(t *testing.T) {
	const entry = "<p>In %d the keepers walked the north shore at low water, counted the nests on each ledge, and wrote down the wind and the state of the sea.</p>"
	page := site("Survey", "<h1>Survey</h1><div>"+fmt.Sprintf(entry+entry+"</div><ul><li>"+entry+"</ul>", 1910, 1920, 1930))
	expect(t, read(t, page, extract.Options{}).Markdown, []string{"1910", "1920", "1930"}, frame)
}

func TestTheSummaryAndFigureUnderTheHeadlineStay(t *testing.T) {
	page := site("The flood", `<article><header><h1>The flood</h1><h3 class="subtitle">How a dry town went under</h3><p class="dek">The river rose four metres in a night, and the town had less than an hour to act.</p>
<figure class="lead"><img src="/bridge.jpg" alt="The bridge"><figcaption class="credit">The bridge at dawn. Photo: Valley Post</figcaption></figure></header>
<div class="body">`+prose("weather", 6)+`</div></article>`)
	expect(t, read(t, page, extract.Options{}).Markdown, []string{"dry town", "four metres", "bridge.jpg", "The bridge at dawn"}, frame)
}

func TestAFigureThatEndsTheTextStays(t *testing.T) {
	const figure = `<figure><img src="/ledge.jpg"><figcaption>East ledge</figcaption></figure>`
	for _, last := range []string{figure, `<div class="media">` + figure + `</div>`,
		`<div class="wp-caption"><img src="/ledge.jpg" alt=""><p class="wp-caption-text">East ledge in June</p></div>` + prose("town", 1)} {
		page := site("The flood", `<article><h1>The flood</h1><div class="body">`+prose("weather", 20)+last+`</div></article>`)
		expect(t, read(t, page, extract.Options{}).Markdown, []string{"ledge.jpg", "East ledge"}, frame)
	}
}
