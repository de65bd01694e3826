// Package rtf rewrites Rich Text Format as DOCX.
package rtf

import (
	"bytes"
	"cmp"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/reader/document/older/ooxml"
	"porthole/internal/reader/document/older/wordml"
)

// maxDepth is how deep groups may nest.
const maxDepth = 200

type reader struct {
	scanner
	out *wordml.Document
	err error
	// cut means that the file ended inside a group.
	cut   bool
	depth int

	page        codepage.Page
	defaultFont int
	fonts       map[int]*font
	lists       map[int][]wordml.Level
	listOfUse   map[int]int

	// The text at hand is in one of narrow and wide. A character may take several tokens.
	narrow []byte
	wide   []uint16
	// skip counts the characters yet to come that stand in for a Unicode one.
	skip int
}

// state is what a group takes from the one around it, and does not give back.
type state struct {
	*story
	format    wordml.Format
	paragraph wordml.Paragraph
	font      *font
	standIns  int
	row       *row
	// scale is LibreOffice's size for raised or lowered text. It stands in a group of its own, and is meant for the one around that.
	scale int
	// collected, when set, takes the text in the story's place.
	collected *strings.Builder
	// handle, when set, is offered each control word first. It reports whether it read the rest of the group.
	handle func(token, state) bool
}

// wholeScale is the scale of text at its full size.
const wholeScale = 10000

// size is the type's, in half points.
func (s *state) size() int {
	const usual = 24
	return cmp.Or(s.format.Size, usual)
}

type story struct {
	*wordml.Story
	// label is the next paragraph's, as its writer worked it out.
	label wordml.Level
}

// Rewrite gives the file as DOCX.
func Rewrite(body []byte, _ limits.Limits) (ooxml.File, error) {
	r := &reader{out: &wordml.Document{}, page: codepage.Western, fonts: map[int]*font{}, lists: map[int][]wordml.Level{}, listOfUse: map[int]int{}}
	_, r.rest, _ = bytes.Cut(body, []byte("{"))
	main := r.readStory(state{standIns: 1})
	file := r.out.File(main)
	if r.cut {
		file.Notes = append(file.Notes, "The file is incomplete: this is what comes before the break.")
	} else if bytes.Contains(r.rest, []byte(`\par`)) {
		file.Notes = append(file.Notes, "The file has more after its closing brace, which is not read; it may be damaged.")
	}
	return file, r.err
}

// readStory reads the rest of a group as a story of its own.
func (r *reader) readStory(around state) *wordml.Story {
	s := r.group(state{story: &story{Story: r.out.NewStory()}, font: around.font, standIns: around.standIns, row: &row{}})
	if s.HasText() {
		r.endParagraph(&s)
	}
	return s.Story
}

// readText reads the rest of a group as plain text.
func (r *reader) readText(s state, handle func(token, state) bool) string {
	s.collected, s.handle = &strings.Builder{}, handle
	r.group(s)
	return s.collected.String()
}

// group reads to the end of the group at hand, and gives its last state.
func (r *reader) group(s state) state {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxDepth {
		r.err = fault.New(fault.TooLarge, "The RTF file's groups nest more than %d deep. Look for another copy.", maxDepth)
	}
	for optional := false; r.err == nil; {
		t := r.next()
		if r.addCharacters(t, &s) {
			continue
		}
		r.flush(&s)
		switch {
		case t.kind == openGroup:
			if scale := r.group(s).scale; scale != s.scale {
				s.format.Size = s.size() * scale / wholeScale
			}
		case t.kind != control:
			r.cut = t.kind == endOfFile
			return s
		case t.word == "updnprop":
			s.scale = t.number
		case t.word == "*":
			optional = true
		case s.handle != nil && s.handle(t, s), r.destination(t, s):
			return s
		case optional && t.word != "cs": // which Word marks so in the midst of text
			r.skipGroup()
			return s
		default:
			optional = false
			r.obey(t, &s)
		}
	}
	return s
}

// addCharacters reports whether the token was a part of the text.
func (r *reader) addCharacters(t token, s *state) bool {
	switch {
	case t.kind == text:
		skipped := min(r.skip, len(t.bytes))
		r.skip -= skipped
		if skipped < len(t.bytes) && len(r.wide) > 0 {
			r.flush(s)
		}
		r.narrow = append(r.narrow, t.bytes[skipped:]...)
	case t.kind != control:
		r.skip = 0
		return false
	case t.word == "u":
		if len(r.narrow) > 0 {
			r.flush(s)
		}
		r.wide, r.skip = append(r.wide, uint16(t.number)), s.standIns
	case t.word == "uc":
		s.standIns = max(t.number, 0)
	case r.skip > 0 && characters[t.word] != "":
		r.skip--
	default:
		r.skip = 0
		return false
	}
	return true
}

func (r *reader) flush(s *state) {
	if len(r.narrow)+len(r.wide) == 0 {
		return
	}
	decoded, err := cmp.Or(r.fontOf(s).page, r.page).Decode(r.narrow)
	r.err = cmp.Or(r.err, err)
	r.write(decoded+codepage.Wide(r.wide), s)
	r.narrow, r.wide = r.narrow[:0], r.wide[:0]
}

func (r *reader) fontOf(s *state) *font { return cmp.Or(s.font, r.fonts[r.defaultFont], &font{}) }

func (r *reader) write(text string, s *state) {
	if s.collected != nil {
		s.collected.WriteString(text)
		return
	}
	format := s.format
	format.Font, format.Size = r.fontOf(s).name, s.size()
	s.Text(text, format)
}
