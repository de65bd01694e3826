// Package text reads prose, source code, JSON, XML and notebooks.
package text

import (
	"bytes"
	"regexp"

	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
	"porthole/internal/web/media"
)

// Convert turns text in UTF-8 into Markdown. Prose passes through, with LF for a lone CR.
func Convert(text []byte, t media.Type) *content.Document {
	if bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n")) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	language := t.Language()
	switch language {
	case "":
		if t.Name == media.Markdown {
			return &content.Document{Metadata: content.Metadata{Title: title(text)}, Markdown: string(text), Extractor: "markdown"}
		}
		return &content.Document{Markdown: string(text), Extractor: "text"}
	case "json":
		if doc := notebook(text); doc != nil {
			return doc
		}
		return fenced(readableJSON(text), language, "json")
	case "xml":
		return fenced(readableXML(text), language, "xml")
	}
	return fenced(text, language, "code")
}

func fenced(code []byte, language, extractor string) *content.Document {
	code = bytes.TrimRight(code, "\r\n")
	return &content.Document{Markdown: markdown.Fence(string(code), language), Extractor: extractor}
}

// title is the heading that Markdown opens with, or the title in its front matter.
func title(text []byte) string {
	frontMatter := false
	for line := range bytes.Lines(text[:min(len(text), 4096)]) {
		line = bytes.TrimRight(line, " \r\n")
		if heading, ok := bytes.CutPrefix(line, []byte("# ")); ok && !frontMatter {
			return string(heading)
		}
		switch value, isTitle := bytes.CutPrefix(line, []byte("title:")); {
		case frontMatter && isTitle:
			return string(bytes.Trim(value, ` "'`))
		case string(line) == "---":
			frontMatter = !frontMatter
		case len(line) > 0 && !frontMatter:
			return ""
		}
	}
	return ""
}

// readableXML gives a file written on one line a line for each element, so
// that it can be cut into windows.
func readableXML(text []byte) []byte {
	const longLine = 1000
	if len(text)/(bytes.Count(text, []byte("\n"))+1) < longLine {
		return text
	}
	return bytes.ReplaceAll(text, []byte("><"), []byte(">\n<"))
}

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*[A-Za-z]`)

// Uncoloured drops a terminal's codes, of which a build log is full.
func Uncoloured(text []byte) []byte {
	if bytes.IndexByte(text, '\x1b') < 0 {
		return text
	}
	return colourCode.ReplaceAll(text, nil)
}
