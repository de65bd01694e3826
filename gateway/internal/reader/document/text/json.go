package text

import (
	"bytes"
	"encoding/json"
	"regexp"
	"unicode"

	"github.com/tidwall/pretty"
)

// readableJSON indents JSON and spells out escaped letters. What is not one
// valid value, such as JSON Lines, stays as it is.
func readableJSON(text []byte) []byte {
	if !json.Valid(text) || !worthIndenting(text) {
		return text
	}
	text = pretty.PrettyOptions(text, &pretty.Options{Width: 100, Indent: " "})
	if !bytes.Contains(text, []byte(`\u`)) {
		return text
	}
	return escapes.ReplaceAllFunc(text, func(run []byte) []byte {
		var letters string
		if json.Unmarshal([]byte(`"`+string(run)+`"`), &letters) != nil {
			return run
		}
		for _, r := range letters {
			if !unicode.IsGraphic(r) && r != '\u200d' || r == '"' || r == '\\' || r == unicode.ReplacementChar {
				return run
			}
		}
		return []byte(letters)
	})
}

// escapes takes an escaped backslash whole, so that a "u" after it is a letter.
var escapes = regexp.MustCompile(`\\(?:\\|u[[:xdigit:]]{4}(?:\\u[[:xdigit:]]{4})*)`)

// worthIndenting is false for JSON so deep that the indents would outweigh it.
func worthIndenting(text []byte) bool {
	const maxGrowth, allowance = 3, 4096
	depth, indents := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i++
			for ; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
			indents += 2 * depth
		case '}', ']':
			depth--
		case ',':
			indents += depth
		}
	}
	return indents <= maxGrowth*len(text)+allowance
}
