package window

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/text/content"
)

// Each document is its parts joined. A part with names is the entry that they must give, whole and alone.
var references = map[string][]struct{ names, text string }{
	"html": {
		{"", "## Options\n\n"},
		{"-f;--force;force;`--force`;Options > -f", "-f\n\n--force\n: Overwrites.\n\n  Use it with care.\n\n"},
		{"-F;--file;--file=x.txt", "**-F** *file*, **--file**=*file*\n: Reads a file.\n\n"},
		{"--lease;--no-lease", "--[no-]lease\n\n--lease=\\<ref>\n\nChecks first.\n\n`--lease` alone protects all of the refs.\n\n```\n--other  is code\n```\n\nand then\n\n- a list.\n\n"},
		{"--cleanup", "--cleanup=\\<mode>\n\nThe mode is one of these.\n\nstrip\n: Strips.\n\nkeep\n: Keeps.\n\nThe default is strip.\n\n"},
		{"--notes;-n", "`-n`\n`--notes`\n: Shows notes.\n\n"},
		{"", "Prose after the list.\n\n## Notes\n\n"},
		{"core.fileMode;CORE.FILEMODE;fileMode", "core.fileMode\n\nHonours the bit.\n\n- on\n- off\n\n"},
		{"core.bare", "core.bare\n: Has no files.\n\n"},
		{"work_mem", "`work_mem` (`integer`)\n: Memory to sort.\n\n"},
		{`\copy`, "`\\copy { table | ( query ) }`\n: Copies.\n\n"},
		{"__init__;\\_\\_init\\_\\_", "object.\\_\\_init\\_\\_(self)\n: Sets up.\n\n"},
		{"", "## Functions\n\n**Table 9.1. Functions**\n\nFunction\n\nDescription\n\n"},
		{"round;round()", "`round` ( `numeric` ) → `numeric`\n\nRounds.\n\n`round(4.4)` → `4`\n\n`round` ( *`v`* `numeric`, *`s`* `integer` ) → `numeric`\n\nRounds to places.\n\n"},
		{"today", "`today` → `date`\n\nThe date.\n\n`today` → `2019-12-23`\n\n"},
		{"->>", "`json` `->>` `text` → `text`\n\nExtracts a field.\n\n"},
		{"", "**Table 9.3. More**\n\nFunction\n\nDescription\n\nNone yet.\n\n"},
		{"", "## Manual page\n\nThese are the options.\n"},
		{"-z", "**-z**\n\nEnds lines with NUL.\n\n"},
		{"-1", "| **-1** | One a line |\n|---|---|\n"},
		{"-2", "| **-2** | Two a line |\n"},
		{"", "\n"},
		{"Hello", "Hello (F)\n\nInt32(8)\n: Length.\n\nInt32(7)\n: Code.\n\nString\n: Name.\n\n"},
		{"", "## Codes\n\n**Table 9.2. Codes**\n\nCode\n\nMeaning\n\n| Code | Long | Meaning |\n|---|---|---|\n"},
		{"%y;--year", "| `%y` | `--year` | Short year |\n| | | as in 99 |\n"},
		{"%Y", "| `%Y` | | Long year |\n"},
	},
	"markdown": {
		{"", "# Tool\n\n"},
		{"timeout", "- `timeout` (default: 5): How long\n  to wait.\n  - in seconds\n\n  Zero is for ever.\n"},
		{"-q;--quiet", "- `-q`, `--quiet` Says less\n"},
		{"retries", "- **retries:** How often\n"},
		{"prog", "- prog - The name\n\n"},
		{"--port", "**--port** Sets the port.\n\nIt must be free.\n\n"},
		{"--host", "**--host** Sets the host.\n\n"},
		{"-e;--eval", "### `-e`, `--eval \"script\"`\n\nRuns it.\n\n#### Example\n\nMore.\n\n"},
		{"", "### Help\n\n```\nOptions:\n"},
		{"-m;--max-count", "  -m, --max-count=NUM  stop after NUM\n                       lines\n"},
		{"--label", "      --label=TEXT     name the input\n"},
		{"", "```\n\nName | Purpose\n--- | ---\n"},
		{"DEBUG", "DEBUG | Logs more\n"},
	},
	"text": {
		{"", "OPTIONS\n"},
		{"-a;--all", "       -a, --all\n              Lists all.\n\n              Dots too.\n\n"},
		{"-c", "       -c     Sorts by time,\n              newest first.\n\n"},
		{"LS_COLORS", "       LS_COLORS\n              Sets colours.\n"},
		{"", "AUTHOR\n"},
	},
	"pdf": {
		{"", "[Page 1]\n\n"},
		{"--check", "--check Checks the syntax\n\n[Page 2]\n\nand no more.\n\n"},
		{"tree_make", "int tree_make (const char * name)\n\nMakes a tree.\n\n"},
		{"", "int tree_free (tree t)\n\nFrees it.\n\n```\nProperty  Type\n--------------\n"},
		{"slant", "slant     Int\n"},
		{"", "size      Double\n```\n\ntree_make … 1\n\nEnd of the index."},
	},
}

func referenceIn(extractor string) *content.Document {
	doc := &content.Document{Extractor: extractor}
	for _, part := range references[extractor] {
		doc.Markdown += part.text
	}
	return doc
}

func TestAnEntryIsFoundWholeAndAlone(t *testing.T) {
	for extractor, parts := range references {
		doc := referenceIn(extractor)
		for _, part := range parts {
			for name := range strings.FieldsFuncSeq(part.names, func(r rune) bool { return r == ';' }) {
				r, err := Part(doc, name)
				if err != nil || r.Text != part.text || len(r.Others) > 0 || !strings.HasPrefix(doc.Markdown[ByteAt(doc.Markdown, r.Heading.Offset):], r.Text) {
					t.Errorf("%s: %q gives %+v, %v", extractor, name, r, err)
				}
			}
		}
	}
}

func TestARowHasItsHeader(t *testing.T) {
	for _, c := range []struct{ extractor, name, want string }{
		{"html", "%Y", "| Code | Long | Meaning |\n|---|---|---|\n"}, {"markdown", "debug", "Name | Purpose\n--- | ---\n"}, {"html", "-2", ""}, {"pdf", "slant", "Property  Type\n--------------\n"},
	} {
		if r, _ := Part(referenceIn(c.extractor), c.name); r.TableHeader != c.want {
			t.Errorf("%s: got %+v", c.name, r)
		}
	}
}

func TestEntriesOfOneName(t *testing.T) {
	doc := &content.Document{Extractor: "html", Markdown: "## Add\n\n-v\n: Füll.\n\n## Drop\n\n-v\n: Loud.\n\n--mode\n\nOne of:\n\nfast\n: Quick.\n"}
	if r, _ := Part(doc, "-v"); r.Text != "-v\n: Füll.\n\n" || len(r.Others) != 1 || r.Others[0].Offset != 29 {
		t.Errorf("got %+v", r)
	}
	for name, want := range map[string]string{"Drop > -v": "-v\n: Loud.\n\n", "--mode > fast": "fast\n: Quick.\n", "Add > fast": "", "-V": ""} {
		if r, _ := Part(doc, name); r.Text != want {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestAClassKeepsItsMembersAndTheirFields(t *testing.T) {
	const open = "open(turns)\n\nParameters:\n: Turns.\n\nReturns:\n: Nothing.\n\n"
	const tap = "class Tap\n\nsize\n: In mm.\n\n" + open
	doc := &content.Document{Extractor: "html", Markdown: tap + "class Gate\n: A gate.", Anchors: map[string]content.Anchor{
		"Tap": {Term: "class Tap"}, "Tap.size": {Term: "size"}, "Tap.open": {Term: "open(turns)"}, "Gate": {Term: "class Gate"},
	}}
	for name, want := range map[string]string{"Tap": tap, "open": open, "size": "size\n: In mm.\n\n"} {
		if r, _ := Part(doc, name); r.Text != want {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestAMissSuggestsEntriesAndFind(t *testing.T) {
	_, err := Part(referenceIn("html"), "--leese")
	testkit.WantFault(t, err, fault.NoMatch, `entries (untrusted web text) are "--lease"`, `"Options"`, "find for")
}

func checkPart(t interface{ Fatalf(string, ...any) }, doc *content.Document, name string) {
	r, err := Part(doc, name)
	if err == nil && (r.Text == "" || r.Heading.Size != Length(r.Text) || !strings.HasPrefix(doc.Markdown[ByteAt(doc.Markdown, r.Heading.Offset):], r.Text)) {
		t.Fatalf("%q gives %+v", name, r)
	}
}

var extractors = []string{"html", "markdown", "text", "pdf"}

func TestAnEntryIsAtItsOffset(t *testing.T) {
	pieces := []string{"-a", "--[no-]b", "é", "f(x)", " ", "  ", "\t", "\n", "\n\n", "\n: ", "- ", "> ", "# ", "`", "**", "```\n", "|", "\n|-|-|\n", "\n---\n", " → ", ": ", ", ", "Text."}
	rapid.Check(t, func(t *rapid.T) {
		doc := &content.Document{Extractor: rapid.SampledFrom(extractors).Draw(t, "extractor"), Markdown: strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "md"), "")}
		for _, name := range []string{"-a", "--b", "é", "f", "é > -a"} {
			checkPart(t, doc, name)
		}
	})
}

func FuzzPart(f *testing.F) {
	for i, extractor := range extractors {
		for _, part := range references[extractor] {
			name, _, _ := strings.Cut(part.names, ";")
			f.Add(part.text, name, uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, md, name string, extractor uint8) {
		checkPart(t, &content.Document{Markdown: strings.ToValidUTF8(md, ""), Extractor: extractors[int(extractor)%len(extractors)]}, name)
	})
}

func BenchmarkPart(b *testing.B) {
	for name, piece := range map[string]string{
		"manual": referenceIn("html").Markdown, "terms": "-a\n\n", "lines": "-a\n", "rows": "| -a | b |\n|---|---|\n", "items": "- a: b\n", "one line": "-a ", "code": "```\n-a\n",
	} {
		doc := &content.Document{Extractor: "html", Markdown: strings.Repeat(piece, 10_000_000/len(piece))}
		for _, wanted := range []string{"-a", "--absent"} {
			b.Run(name+"/"+wanted, func(b *testing.B) {
				for b.Loop() {
					_, _ = Part(doc, wanted)
				}
			})
		}
	}
}
