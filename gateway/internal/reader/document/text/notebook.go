package text

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
)

// notebook converts a Jupyter notebook, and returns nil for other JSON.
func notebook(text []byte) *content.Document {
	if !bytes.Contains(text, []byte(`"nbformat"`)) || !json.Valid(text) {
		return nil
	}
	root := gjson.ParseBytes(text)
	cells := root.Get("cells")
	if !cells.IsArray() || !root.Get("nbformat").Exists() {
		return nil
	}
	metadata := root.Get("metadata")
	language := cmp.Or(metadata.Get("language_info.name").Str, metadata.Get("kernelspec.language").Str)
	var parts []string
	cells.ForEach(func(_, cell gjson.Result) bool {
		switch source := joined(cell.Get("source")); {
		case source == "":
		case cell.Get("cell_type").Str == "markdown":
			parts = append(parts, inlineData.ReplaceAllString(source, ""))
		case cell.Get("cell_type").Str == "code":
			parts = append(parts, markdown.Fence(source, strings.ToLower(language)))
		default:
			parts = append(parts, markdown.Fence(source, ""))
		}
		cell.Get("outputs").ForEach(func(_, o gjson.Result) bool {
			if shown := output(o); shown != "" {
				parts = append(parts, markdown.Fence(shown, "output"))
			}
			return true
		})
		return true
	})
	doc := &content.Document{Markdown: strings.Join(parts, "\n\n"), Extractor: "notebook"}
	doc.Title = cmp.Or(metadata.Get("title").Str, title([]byte(doc.Markdown)))
	return doc
}

var inlineData = regexp.MustCompile(`data:[\w/+.-]+;base64,[\w+/=]+`)

// output is the text of a cell's result; a picture has only its description.
func output(o gjson.Result) string {
	if name := o.Get("ename"); name.Exists() {
		return name.Str + ": " + o.Get("evalue").Str
	}
	text := cmp.Or(joined(o.Get("text")), joined(o.Get("data.text/markdown")), joined(o.Get("data.text/plain")))
	var shown strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		shown.WriteString(line[strings.LastIndexByte(line, '\r')+1:]) // a progress bar overwrites its line
	}
	return string(Uncoloured([]byte(shown.String())))
}

// joined reads a text that is stored whole or as a list of lines.
func joined(lines gjson.Result) string {
	var out strings.Builder
	lines.ForEach(func(_, line gjson.Result) bool {
		out.WriteString(line.Str)
		return true
	})
	return strings.TrimRight(out.String(), " \r\n")
}
