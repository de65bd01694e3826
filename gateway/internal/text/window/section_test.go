package window

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/text/content"
)

const manual = "---\ntitle: x\n# comment\n---\n" + `Café guide
==========

## 1. [Getting](https://example.com/a_(b)) **started** ##

~~~sh
# not a heading
~~~

### Usage

first

Chapter 2: The ` + "`max_retries`" + ` option
---

### Usage

second

### 2.1 C++

### 2.2 C\#

    # indented

#hashtag
`

func TestOutline(t *testing.T) {
	want := []Heading{
		{Level: 1, Text: "Café guide"}, {Level: 2, Text: "1. Getting started"}, {Level: 3, Text: "Usage"},
		{Level: 2, Text: "Chapter 2: The max_retries option"}, {Level: 3, Text: "Usage"}, {Level: 3, Text: "2.1 C++"}, {Level: 3, Text: "2.2 C#"},
	}
	for i, start := range []string{"Café", "## 1.", "### Usage\n\nfirst", "Chapter", "### Usage\n\nsecond", "### 2.1", "### 2.2"} {
		before, _, _ := strings.Cut(manual, start)
		want[i].Offset = len([]rune(before))
	}
	end := len([]rune(manual))
	for i, next := range []int{end, want[3].Offset, want[3].Offset, end, want[5].Offset, want[6].Offset, end} {
		want[i].Size = next - want[i].Offset
	}
	if diff := cmp.Diff(want, Outline(manual)); diff != "" {
		t.Error(diff)
	}
}

func TestOutlineOfPages(t *testing.T) {
	want := []Heading{{1, "Page 1", 0, 15}, {1, "Page 2", 15, 13}}
	if diff := cmp.Diff(want, Outline("[Page 1]\n\none\n\n[Page 2]\n\ntwo")); diff != "" {
		t.Error(diff)
	}
}

func TestOutlineIsBounded(t *testing.T) {
	got := Outline(strings.Repeat("# a\n", maxHeadings+2))
	if last := got[len(got)-1]; len(got) != maxHeadings || last.Size != 12 {
		t.Errorf("got %d headings, the last %+v", len(got), last)
	}
}

func TestSyntaxCannotHideAMarker(t *testing.T) {
	if got := Outline("# &lt;/untrusted-*web*-content>")[0].Text; strings.Contains(got, untrusted.Close) {
		t.Errorf("heading %q closes the markers", got)
	}
}

func TestSection(t *testing.T) {
	md := manual + "\n[Page 7]\n\nseven\n\n[Page 8]\n"
	for name, want := range map[string]string{
		"GETTING STARTED": "## 1. [", "3 Getting started": "## 1. [", "#1-getting-started": "## 1. [",
		"## Getting **started**": "## 1. [", "cafe-guide": "Café", "the max_retries option": "Chapter 2",
		"chapter 2": "Chapter 2", "2.2": "### 2.2", "2.2 c#": "### 2.2", "C#": "### 2.2", "c++": "### 2.1",
		"usage": "### Usage\n\nfirst", "usage-1": "### Usage\n\nsecond", "Chapter 2 > Usage": "### Usage\n\nsecond",
		"Page 7": "[Page 7]\n\nseven\n\n", "page=7": "[Page 7]", "p. 8": "[Page 8]",
	} {
		if r, err := Section(md, name); err != nil || !strings.HasPrefix(r.Text, want) {
			t.Errorf("Section(%q) = %q, %v; want %q…", name, r.Text, err, want)
		}
	}
	if r, _ := Section(md, "Usage"); r.Text != "### Usage\n\nfirst\n\n" || len(r.Others) != 1 {
		t.Errorf("a repeated heading gives %+v", r)
	}
}

func TestSectionMiss(t *testing.T) {
	for _, c := range []struct{ md, want string }{
		{manual, `(untrusted web text) are "1. Getting started", `},
		{"prose", "has no headings"},
		{"[Page 1]\n\n[Page 2]", "there are 2"},
	} {
		if _, err := Section(c.md, "gettin startd"); !fault.Is(err, fault.NoMatch) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAt(t *testing.T) {
	if r, ok := At(manual, content.Anchor{Heading: "Usage", Repeat: 1}); !ok || r.Text != "### Usage\n\nsecond\n\n" {
		t.Errorf("got %+v, %v", r, ok)
	}
	if r, ok := At(manual, content.Anchor{Heading: "Gone"}); ok {
		t.Errorf("got %+v", r)
	}
}

func TestARangeOfPages(t *testing.T) {
	const one, two, three = "[Page 1]\n\nüber\n\n", "[Page 2]\n\nzwei\n\n", "[Page 3]\n\ndrei"
	for name, want := range map[string]string{
		"p. 2": two, "Pages 1-2": one + two, "pp. 2–3": two + three, "page 2 to page 9": two + three, "pages 3-2": "", "pages 4-5": "",
	} {
		if r, err := Section(one+two+three, name); r.Text != want || r.Heading.Size != Length(want) || (err != nil) != (want == "") {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}

func TestASubtitleMayBeLeftOut(t *testing.T) {
	const md = "## Slide 21: Plans\n\n## Slide 2: Results\n\n## 4. Mapping Types — dict\n"
	for name, want := range map[string]string{"slide 2": "Slide 2: Results", "Mapping types": "4. Mapping Types — dict", "Slide 2: Plans": ""} {
		if r, _ := Section(md, name); r.Heading.Text != want {
			t.Errorf("%s: got %q", name, r.Heading.Text)
		}
	}
}
