package text

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"porthole/internal/web/media"
)

var jsonType = media.Type{Name: media.JSON}

func TestJSON(t *testing.T) {
	long := strings.Repeat("x", 60)
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	for text, want := range map[string]string{
		`{"z":"caf\u00e9 \ud83c\udf0a","a":[1,12345678901234567890]}`: `{"z": "café 🌊", "a": [1, 12345678901234567890]}`,
		`["` + long + `","` + long + `"]`:                             "[\n \"" + long + "\",\n \"" + long + "\"\n]",
		`["\\u00e9","\u0022","\u202e"]`:                               `["\\u00e9", "\u0022", "\u202e"]`,
		"{\"a\":1}\n{\"a\":2}\n":                                      "{\"a\":1}\n{\"a\":2}",
		deep:                                                          deep,
	} {
		if got := Convert([]byte(text), jsonType).Markdown; got != "```json\n"+want+"\n```" {
			t.Errorf("%.60s gave %.200s", text, got)
		}
	}
}

const sampleNotebook = `{"nbformat":4,"metadata":{"language_info":{"name":"python"}},"cells":[
	{"cell_type":"markdown","source":["# Tides\n","![plot](data:image/png;base64,AAAA)"]},
	{"cell_type":"code","source":"1 / 0","outputs":[
		{"text":["10%\r\u001b[1m100%\n"]},
		{"data":{"image/png":"AAAA","text/plain":["<Figure>"]}},
		{"ename":"ZeroDivisionError","evalue":"division by zero","traceback":["long"]}]}]}`

func TestNotebook(t *testing.T) {
	doc := Convert([]byte(sampleNotebook), jsonType)
	want := "# Tides\n![plot]()\n\n```python\n1 / 0\n```\n\n```output\n100%\n```\n\n```output\n<Figure>\n```\n\n```output\nZeroDivisionError: division by zero\n```"
	if doc.Markdown != want || doc.Title != "Tides" {
		t.Errorf("got %+v", doc)
	}
}

func TestMarkdownTitle(t *testing.T) {
	for text, want := range map[string]string{
		"\n# Tides\r\ntext":                       "Tides",
		"---\n# comment\ntitle: \"Tides\"\n---\n": "Tides",
		"Words first\n# Later":                    "",
	} {
		if got := Convert([]byte(text), media.Type{Name: media.Markdown}).Title; got != want {
			t.Errorf("%q is titled %q", text, got)
		}
	}
}

func TestXMLOnOneLineGetsLines(t *testing.T) {
	got := Convert([]byte(strings.Repeat("<a>x</a>", 200)), media.Type{Name: media.XML}).Markdown
	if got != "```xml\n"+strings.Repeat("<a>x</a>\n", 200)+"```" {
		t.Errorf("got %q", got)
	}
}

func FuzzJSONKeepsItsValue(f *testing.F) {
	f.Add(sampleNotebook)
	f.Add(`{"a\\":["\u00e9\ud83c","\\\u0041"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		Convert([]byte(text), jsonType)
		var before, after any
		if json.Unmarshal([]byte(text), &before) != nil {
			return
		}
		if err := json.Unmarshal(readableJSON([]byte(text)), &after); err != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("%v became %v, %v", before, after, err)
		}
	})
}
