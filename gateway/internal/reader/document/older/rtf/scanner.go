package rtf

import (
	"bytes"
	"encoding/hex"
	"strconv"
)

type tokenKind int

const (
	endOfFile tokenKind = iota
	openGroup
	closeGroup
	control
	text
)

type token struct {
	kind tokenKind
	// word is a control word or symbol, and number its parameter, if numbered.
	word     string
	number   int
	numbered bool
	bytes    []byte
}

// on reports whether a word switches its property on.
func (t token) on() bool { return !t.numbered || t.number != 0 }

type scanner struct{ rest []byte }

func (s *scanner) take(n int) []byte {
	taken := s.rest[:min(max(n, 0), len(s.rest))]
	s.rest = s.rest[len(taken):]
	return taken
}

func (s *scanner) next() token {
	s.rest = bytes.TrimLeft(s.rest, "\r\n")
	if len(s.rest) == 0 {
		return token{}
	}
	end := bytes.IndexAny(s.rest, "\\{}\r\n")
	switch {
	case end < 0:
		return token{kind: text, bytes: s.take(len(s.rest))}
	case end > 0:
		return token{kind: text, bytes: s.take(end)}
	}
	switch s.take(1)[0] {
	case '{':
		return token{kind: openGroup}
	case '}':
		return token{kind: closeGroup}
	}
	return s.control()
}

func (s *scanner) count(from int, belongs func(byte) bool) int {
	for from < len(s.rest) && belongs(s.rest[from]) {
		from++
	}
	return from
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// control reads what follows a backslash.
func (s *scanner) control() token {
	t := token{kind: control, word: string(s.take(s.count(0, isLetter)))}
	if t.word == "" {
		switch sign := s.take(1); string(sign) {
		case "'":
			code, _ := hex.AppendDecode(nil, s.take(2)) // a bad one is no character
			return token{kind: text, bytes: code}
		case `\`, "{", "}":
			return token{kind: text, bytes: sign}
		case "\r", "\n":
			return token{kind: control, word: "par"}
		default:
			return token{kind: control, word: string(sign)}
		}
	}
	sign := 0
	if bytes.HasPrefix(s.rest, []byte("-")) {
		sign = 1
	}
	if end := s.count(sign, isDigit); end > sign {
		number, _ := strconv.ParseInt(string(s.take(end)), 10, 33) // one out of range is the nearest in it
		t.number, t.numbered = int(number), true
	}
	s.rest = bytes.TrimPrefix(s.rest, []byte(" "))
	if t.word == "bin" {
		s.take(t.number)
	}
	return t
}

// skipGroup passes over the rest of the group at hand.
func (s *scanner) skipGroup() {
	for depth := 1; depth > 0; {
		switch s.next().kind {
		case openGroup:
			depth++
		case closeGroup:
			depth--
		case endOfFile:
			return
		}
	}
}
