package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestTableAndFenceKeepTheirContentInside(t *testing.T) {
	if got, want := Table([][]string{{"a|b", "c"}, {"one\ntwo"}}), "| a\\|b | c |\n|---|---|\n| one<br>two | |"; got != want {
		t.Errorf("got %q", got)
	}
	if got, want := Fence("```\nx\n", "a`b"), "````\n```\nx\n````"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestFenceOutgrowsAnyRunAndDropsALongLanguage(t *testing.T) {
	ticks := strings.Repeat("`", 1<<20)
	if got := Fence("`a"+ticks, strings.Repeat("x", maxLanguage+1)); got != ticks+"`\n`a"+ticks+"\n`"+ticks {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestOneWideRowDoesNotMultiplyATable(t *testing.T) {
	rows := slices.Repeat([][]string{{"a"}}, 1000)
	rows[1] = slices.Repeat([]string{"b"}, 1000)
	want := "| a |" + strings.Repeat(" |", 999) + "\n|" + strings.Repeat("---|", 1000) + "\n|" + strings.Repeat(" b |", 1000) + strings.Repeat("\n| a |", 998)
	if got := Table(rows); got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}

func TestPlainLine(t *testing.T) {
	for inline, want := range map[string]string{
		"1. *Tides* &amp; <b>[maps](/m)</b> `&amp;` \\*": "1. Tides & maps &amp; *",
		strings.Repeat("*a* ", maxLineMarks/2) + "*b*":   strings.Repeat("a ", maxLineMarks/2) + "*b*",
	} {
		if got := PlainLine(inline); got != want {
			t.Errorf("%q gives %q, want %q", inline, got, want)
		}
	}
}

func TestHostileTextIsNotParsed(t *testing.T) {
	hostile := strings.Repeat("[a](", 200_000) + "<b>"
	if Plain(hostile) != hostile || Links(hostile) != nil || !strings.HasSuffix(HTML(hostile), "(&lt;b&gt;</pre>") {
		t.Error("it should come back as it is")
	}
}

const sample = "# Tides\n\nSee *the* [chart](https://a.example/c\\(1\\)) \\* ![map](https://a.example/m.png)\n\n- one\n- `t\\*wo`\n\n" +
	"| a | b |\n|---|---|\n| 1 | 2<br>3 |\n\n```go\n[no](https://a.example/code)\n```\n\n<script>x</script>"

func TestOtherForms(t *testing.T) {
	if got, want := Plain(sample), "Tides\n\nSee the chart * map\n\none\nt\\*wo\n\na\tb\n1\t2 3\n\n[no](https://a.example/code)\n\n<script>x</script>"; got != want {
		t.Errorf("got %q", got)
	}
	if links, images := Targets(sample + "\n\n" + sample); !slices.Equal(links, []string{"https://a.example/c(1)"}) || !slices.Equal(images, []string{"https://a.example/m.png"}) {
		t.Errorf("got %q and %q", links, images)
	}
	if got := HTML(sample); !strings.Contains(got, "<td>1</td>") || strings.Contains(got, "<script") {
		t.Errorf("got %s", got)
	}
}
