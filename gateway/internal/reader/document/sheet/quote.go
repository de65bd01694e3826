package sheet

import "bytes"

// quoteStrays quotes each cell that merely starts with a quotation mark, as in
// `"Heroes" (live)`. Many programs quote nothing, and encoding/csv would take
// all the rows that follow for the rest of that cell.
func quoteStrays(text []byte, separator byte) []byte {
	if bytes.IndexByte(text, '"') < 0 {
		return text
	}
	s := quoteScanner{text: text, separator: separator}
	var out []byte
	copied := 0
	for at := 0; at < len(text); at++ {
		for at < len(text) && text[at] == ' ' && separator != '\t' {
			at++
		}
		start, stray := at, false
		if at < len(text) && text[at] == '"' {
			at = s.closing(start)
			stray = at == start
		}
		for !s.endsCell(at) {
			at++
		}
		if stray {
			out = append(append(out, text[copied:start]...), '"')
			out = append(append(out, bytes.ReplaceAll(text[start:at], []byte(`"`), []byte(`""`))...), '"')
			copied = at
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

type quoteScanner struct {
	text      []byte
	separator byte
	// unclosed is how far a search has found no closing mark, so that none is repeated.
	unclosed int
}

func (s *quoteScanner) endsCell(at int) bool {
	return at == len(s.text) || s.text[at] == s.separator || s.text[at] == '\n' || bytes.HasPrefix(s.text[at:], []byte("\r\n"))
}

// closing returns where the quoted cell at start closes, or start if it does not.
// Marks inside it should be doubled; if they are not, it must close on their line.
func (s *quoteScanner) closing(start int) int {
	if start < s.unclosed {
		return start
	}
	lines, careless := 0, false
	for at := start + 1; at < len(s.text); at++ {
		switch c := s.text[at]; {
		case c == '\n' && careless:
			s.unclosed = at
			return start
		case c == '\n':
			lines++
		case c != '"':
		case at+1 < len(s.text) && s.text[at+1] == '"':
			at++
		case s.endsCell(at + 1):
			return at
		case s.text[at-1] == '\\': // escaped, as MySQL does
		case lines > 0:
			return start
		default:
			careless = true
		}
	}
	s.unclosed = len(s.text)
	return start
}
