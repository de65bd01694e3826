package thread_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"porthole/internal/reader/extract"
)

func read(t testing.TB, page string, mode extract.Mode) *extract.Result {
	t.Helper()
	res, err := extract.HTML(context.Background(), []byte(page), extract.Options{URL: &url.URL{Scheme: "https", Host: "forum.example"}, Mode: mode})
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func headings(markdown string) (found []string) {
	for line := range strings.Lines(markdown) {
		if strings.HasPrefix(line, "##") {
			found = append(found, strings.TrimSpace(line))
		}
	}
	return found
}

const (
	asked    = "My pump stops after ten minutes, and I have already cleaned the filter twice. What else can I try?"
	answered = "Check the float switch. Mine stuck in the same way last year, and a drop of oil was all that it needed."
	question = `<div itemscope itemtype="https://schema.org/Question"><h1>Pump stops</h1>
<div class=question id=question><div itemprop=upvoteCount>-2</div><div class=cell><div itemprop=text>` + asked + `</div>
<div><div class=post-signature><a href=/revisions>edited <span title="2026-05-09 10:00:00Z">May 9</span></a><a href=/users/9>vole</a></div>
<div class=post-signature>asked <span title="2026-03-01 10:00:00Z">Mar 1</span><div itemprop=author><a href=/users/1>marmot</a> <span>159</span><meta itemprop=name content=marmot></div></div></div></div></div>
<div id=answer-7 itemprop=acceptedAnswer itemtype="https://schema.org/Answer"><div itemprop=upvoteCount>18</div>
<div><div itemprop=text><h1>The switch</h1><p>` + answered + `</div><time itemprop=dateCreated datetime=2026-03-02T08:00:00></time><a href=/users/2>heron</a></div>
<ul><li class=comment data-comment-score=3><span class=comment-copy>It worked.</span> – <a href=/users/1>marmot</a> <span title="2026-03-03 09:00:00Z">Mar 3</span>
<li class=comment data-comment-score=0><span class=comment-copy>Which oil?</span> – <a href=/users/3>otter</a> <span title="2026-03-04 09:00:00Z">Mar 4</span></ul></div></div>`
)

func TestQuestionWithAnswerAndComments(t *testing.T) {
	res := read(t, question, extract.Main)
	want := "## marmot · 2026-03-01 · -2 points\n\n" + asked + "\n\n## heron · 2026-03-02 · 18 points · accepted\n\n### The switch\n\n" + answered +
		"\n\n- marmot · 2026-03-03 · 3 points: It worked.\n- otter · 2026-03-04: Which oil?"
	if res.Markdown != want {
		t.Errorf("got\n%s\nwant\n%s", res.Markdown, want)
	}
	if got := res.Anchors["answer-7"].Heading; !strings.HasPrefix(got, "heron") {
		t.Errorf("the answer's fragment leads to %q", got)
	}
	full := read(t, question, extract.Full).Markdown
	if !strings.Contains(full, "## heron · 2026-03-02") || !strings.Contains(full, "vole") {
		t.Errorf("mode=full lacks a heading or the editor:\n%s", full)
	}
}

func boardPost(id int, profile, date, text string) string {
	return fmt.Sprintf(`<div class=post id=p%d><a name=m%[1]d></a><dl class=postprofile><dt><div class=topicauthor>Topic Author</div>%s<dd><strong>Joined:</strong> 5 Nov 2014</dl>
<div class=postbody><h3><a href=#p%[1]d>Re: Pump stops</a></h3><p class=author>%[3]s</p><div class=content>%s</div>
<div class=signature>Sent from a barge, where the water is always a little closer than one would like it to be.</div></div></div>`, id, profile, date, text)
}

func member(name string) string { return `<a href="memberlist.php?u=1">` + name + `</a>` }

func nestedComment(name string, score int, text, replies string) string {
	return fmt.Sprintf(`<div class="thing comment" itemprop=acceptedAnswer data-author=%s><div class=entry><p><span class="score dislikes">%d points</span><span class="score unvoted">%d points</span>
<span class="score likes">%d points</span><time datetime=2026-03-02T08:00:00Z>1 day ago</time><time class=edited-timestamp datetime=2026-04-01T08:00:00Z>*</time></p>
<form><div class=md><p>%s</div></form></div><div class=child>%s</div></div>`, name, score-1, score, score+1, text, replies)
}

const (
	sidebar  = `<div class=side><h1>pumps</h1><div class=md><p>Be kind to one another, stay on the topic of pumps, and search before you ask a question.</div>a community for <time datetime=2006-02-28T00:00:00Z>20 years</time></div>`
	linkPost = `<div class=thing data-author=marmot data-score=87><p class=title><a href=https://pumps.example/why>Why pumps stop</a></p><time datetime=2026-03-01T08:00:00Z>2 days ago</time></div>`
)

func row(name string, indent int, text string) string {
	return fmt.Sprintf(`<tr class="athing comtr"><td><table><tr><td indent=%d></td><td><span><a class=hnuser href="user?id=%s">%[2]s</a>
<span class=age title="2026-03-02T08:00:00 1772438400">1 day ago</span></span><div class=comment><div class="commtext c00">%s</div></div></table>`, indent, name, text)
}

func liked(name, stamp string, likes int, text string) string {
	return fmt.Sprintf(`<div class=crawler-post><span itemprop=author><span itemprop=name>%s</span></span><time datetime=%s></time><div class=post itemprop=text>%s</div>
<div itemprop=interactionStatistic><meta itemprop=interactionType content=http://schema.org/LikeAction><meta itemprop=userInteractionCount content=%d></div></div>`, name, stamp, text, likes)
}

const solved = `<script type=application/ld+json>{"@type":"QAPage","mainEntity":{"@type":"Question","acceptedAnswer":{"author":{"name":"heron"},"datePublished":"2026-03-02T08:00:00.742Z"}}}</script>`

func TestKindsOfForum(t *testing.T) {
	for name, c := range map[string]struct {
		page string
		want []string
	}{
		"board": {
			boardPost(1, member("marmot"), "» Sun Mar 1st, 2026 6:38 pm", asked) + boardPost(2, member("heron"), "03/04/2026", answered) + boardPost(3, "", "", "Same here."),
			[]string{"## marmot · 2026-03-01", "## heron · 03/04/2026", "## Post"},
		},
		"nested votes": {
			solved + sidebar + linkPost + nestedComment("heron", 10, asked, nestedComment("otter", 1, answered, "")) + nestedComment("vole", 0, "Same here.", ""),
			[]string{"## marmot · 2026-03-01 · 87 points", "## heron · 2026-03-02 · 10 points", "### otter · 2026-03-02 · 1 point · depth 1", "## vole · 2026-03-02 · 0 points"},
		},
		"indented rows": {
			`<table class=fatitem><tr><td><span class=titleline><a href=https://pumps.example/why>Why pumps stop</a></span><tr><td><span class=score>5 points</span> by <a class=hnuser>marmot</a></table><table>` +
				row("heron", 0, asked) + row("otter", 1, answered) + row("vole", 7, "Same here.") + `</table>`,
			[]string{"## marmot · 5 points", "## heron · 2026-03-02", "### otter · 2026-03-02 · depth 1", "###### vole · 2026-03-02 · depth 7"},
		},
		"custom elements": {
			`<x-post author=marmot score=4 created-timestamp=2026-03-01T08:00:00><div slot=text-body>` + asked + `</div></x-post>
<x-comment author=heron score=2 depth=0><div slot=comment>` + answered + `</div><x-comment author=vole score=-3 depth=1><div slot=comment>Same here.</div></x-comment></x-comment>`,
			[]string{"## marmot · 2026-03-01 · 4 points", "## heron · 2 points", "### vole · -3 points · depth 1"},
		},
		"levels in words": {
			`<div class=Comment><span>level 1</span><p><span>39 points</span><a>6 years ago</a></p><div class=md>` + asked + answered + `</div></div>
<div class=Comment><span>level 2</span><p><span>1 point</span><a>5 years ago</a><span>edited 4 years ago</span></p><div class=md>Same here.</div></div>`,
			[]string{"## 6 years ago · 39 points", "### 5 years ago · 1 point · depth 1"},
		},
		"accepted in JSON-LD": {
			solved + liked("marmot", "2026-03-01T08:00:00Z", 0, asked) + liked("heron", "2026-03-02T07:00:00Z", 1, "Same here.") + liked("heron", "2026-03-02T08:00:00Z", 6, answered),
			[]string{"## marmot · 2026-03-01", "## heron · 2026-03-02 · 1 like", "## heron · 2026-03-02 · 6 likes · accepted"},
		},
		"unsure parts": {
			boardPost(1, member("marmot")+"<dd><span><b>940 points</b></span>", "<i>1 Mar 2026</i><i>2 Mar 2026</i>", asked) + boardPost(2, member("heron"), "", answered+" Same here."),
			[]string{"## marmot", "## heron"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, "<title>Pump stops</title>"+c.page, extract.Main).Markdown
			if !slices.Equal(headings(got), c.want) {
				t.Errorf("want the headings %q in\n%s", c.want, got)
			}
			for _, text := range []string{asked, answered, "Same here."} {
				if strings.Count(got, text) != 1 {
					t.Errorf("want %q once in\n%s", text, got)
				}
			}
			if strings.Contains(got, "Be kind") || strings.Contains(got, "Re: ") {
				t.Errorf("has a sidebar or a repeated title:\n%s", got)
			}
		})
	}
}

func TestPageIsDatedByItsOpeningPost(t *testing.T) {
	res := read(t, sidebar+linkPost+nestedComment("heron", 10, answered, ""), extract.Main)
	if res.Date != "2026-03-01" || res.Author != "marmot" || !strings.Contains(res.Markdown, "(https://pumps.example/why)") {
		t.Errorf("got %q by %q:\n%s", res.Date, res.Author, res.Markdown)
	}
}

func TestQuotationIsNotTheAuthorsOwn(t *testing.T) {
	page := boardPost(1, member("marmot"), "today", asked) + boardPost(2, member("heron"), "today", `<div class=bbcode_quote>It stops.</div>`+answered)
	if got := read(t, page, extract.Main).Markdown; !strings.Contains(got, "## heron · today\n\n> It stops.\n\n"+answered) {
		t.Errorf("got\n%s", got)
	}
}

func TestOtherPagesAreNotThreads(t *testing.T) {
	const byline = `<a class=author href=/users/1>heron</a><time datetime=2026-03-02>2 March</time>`
	comments := strings.Repeat(`<li class=comment>`+byline+`<div class=comment-content>`+answered+`</div>`, 9)
	teaser := func(title string) string {
		return `<article class=post><h4><a href=/` + title + `>` + title + `</a></h4>` + byline + `<div class=post-content>` + asked + `</div></article>`
	}
	for name, page := range map[string]string{
		"article":  `<article class=post><h1>Pumps</h1>` + byline + `<div class=post-content><p>` + asked + `<p>` + asked + `</div></article><h1>More</h1><ol>` + comments + `</ol>`,
		"declared": `<script type=application/ld+json>{"@type":"BlogPosting"}</script><h1>A photo</h1><ol>` + comments + `</ol>`,
		"listing":  `<h1>News</h1>` + teaser("Pumps") + teaser("Valves") + teaser("Pipes"),
		"reviews":  `<h1>Pump</h1><ol class=reviews>` + comments + `</ol>`,
	} {
		if got := read(t, page, extract.Full).Markdown; strings.Contains(got, " · ") {
			t.Errorf("%s is laid out as a thread:\n%s", name, got)
		}
	}
}

func TestLongThreadLosesNoPost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{2, 30, 1000} {
		var page strings.Builder
		var want []string
		for i := range count {
			name, text := fmt.Sprint("member", i), fmt.Sprint([]string{"Yes.", asked, answered}[random.IntN(3)], " No. ", i)
			page.WriteString(boardPost(i, member(name), "1 Mar 2026", text))
			want = append(want, "## "+name+" · 2026-03-01\n\n"+text)
		}
		res := read(t, "<title>Pump stops</title>"+page.String(), extract.Main)
		if res.Markdown != strings.Join(want, "\n\n") {
			t.Fatalf("%d posts became\n%.600s", count, res.Markdown)
		}
		i := random.IntN(count)
		for _, id := range []string{"p", "m"} {
			if got := res.Anchors[fmt.Sprint(id, i)].Heading; got != fmt.Sprint("member", i, " · 2026-03-01") {
				t.Errorf("#%s%d leads to %q", id, i, got)
			}
		}
	}
}

func FuzzThread(f *testing.F) {
	f.Add(question)
	f.Add(boardPost(1, member("marmot"), "today", "a") + boardPost(2, member("heron"), "1 Mar 2026", "b"))
	f.Add(linkPost + nestedComment("heron", 10, "a", nestedComment("otter", 1, "b", "")))
	f.Add("<table>" + row("heron", 0, "a") + row("otter", 1, "b"))
	f.Fuzz(func(t *testing.T, page string) {
		res, err := extract.HTML(context.Background(), []byte(page), extract.Options{})
		if err == nil && len(res.Markdown) > 100*len(page)+1000 {
			t.Errorf("%d bytes became %d", len(page), len(res.Markdown))
		}
	})
}
