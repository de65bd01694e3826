// Package doc rewrites a file of Word 97 to 2003 as DOCX. Names in comments are those of its specification, MS-DOC.
package doc

import (
	"errors"
	"slices"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/older/ole"
	"porthole/internal/reader/document/older/ooxml"
	"porthole/internal/reader/document/older/wordml"
)

// The places in the header's list of structures (FibRgFcLcb97).
const (
	styleSheet     = 1
	footnoteMarks  = 2 // its texts are next, as are the endnotes'
	characterPages = 12
	paragraphPages = 13
	fontNames      = 15
	pieceTable     = 33
	shapeAnchors   = 40
	endnoteMarks   = 46
	drawings       = 50
	textBoxTexts   = 56
	listTable      = 73
	listUses       = 74
)

// The stories, in the order of their text (FibRgLw97).
const (
	mainStory     = 0
	footnoteStory = 1
	endnoteStory  = 5
	textBoxStory  = 6
	stories       = 8
)

var errStructure = errors.New("a structure is missing or out of order")

type reader struct {
	main, table, data ole.Bytes
	out               *wordml.Document

	text                   []uint16
	pieces                 []piece
	characters, paragraphs []formatted
	styles                 []style
	fonts                  []string

	// notes and anchors are by the place of their mark; boxes and descriptions by their shape's id.
	notes        map[int]span
	anchors      map[int]int
	boxes        map[int]span
	descriptions map[int]string
}

// span is a stretch of the text.
type span struct{ start, end int }

// Rewrite gives the file as DOCX.
func Rewrite(body []byte, l limits.Limits) (ooxml.File, error) {
	streams, err := ole.Open(body)
	if err != nil {
		return ooxml.File{}, err
	}
	return rewrite(streams, l)
}

func rewrite(streams ole.Streams, l limits.Limits) (ooxml.File, error) {
	const word97, encrypted, secondTable = 0xC0, 0x100, 0x200
	r := &reader{main: streams["worddocument"], table: streams["0table"], data: streams["data"], out: &wordml.Document{Metadata: streams.Metadata()}}
	switch flags := r.main.U16(10); {
	case r.main == nil:
		return ooxml.File{}, ole.ErrOtherKind
	case flags&encrypted != 0:
		return ooxml.File{}, limits.Locked("DOC")
	case r.main.U16(2) < word97:
		return ooxml.File{}, fault.New(fault.UnsupportedType, "The file is in the format of Word 6 or 95, which Porthole cannot read. Look for a PDF, RTF or DOCX version.")
	case flags&secondTable != 0:
		r.table = streams["1table"]
	}
	if err := r.readText(l); err != nil {
		return ooxml.File{}, err
	}
	r.characters, r.paragraphs = r.readPages(characterPages), r.readPages(paragraphPages)
	if len(r.paragraphs) == 0 || len(r.characters) == 0 || r.storyStart(mainStory+1) > len(r.text) {
		return ooxml.File{}, errStructure
	}
	r.readFonts()
	r.readStyles()
	r.readLists()
	r.readNotes()
	r.readShapes()
	story := r.story(span{0, r.storyStart(mainStory + 1)}, true)
	r.addGroupedBoxes(story)
	return r.out.File(story), nil
}

// structure is one of those that the header lists.
func (r *reader) structure(index int) ole.Bytes {
	return r.table.Part(r.structureStart(index), r.main.U32(158+8*index))
}

func (r *reader) structureStart(index int) int { return r.main.U32(154 + 8*index) }

func (r *reader) storyStart(story int) (start int) {
	for i := range min(story, stories) {
		start += r.main.U32(76 + 4*i)
	}
	return start
}

// entry is a row of a table of places (Plc).
type entry struct {
	span
	data ole.Bytes
}

// entries ends where the places go backwards, so that no text is read twice.
func entries(table ole.Bytes, size int) (all []entry) {
	count := (len(table) - 4) / (4 + size)
	for i := range count {
		all = append(all, entry{span{table.U32(4 * i), table.U32(4*i + 4)}, table.Part(4*count+4+size*i, size)})
	}
	if back := slices.IndexFunc(all, func(e entry) bool { return e.end < e.start }); back >= 0 {
		all = all[:back+1]
		all[back].end = all[back].start
	}
	return all
}

func (s span) in(storyStart int) span { return span{storyStart + s.start, storyStart + s.end} }

func (r *reader) readNotes() {
	r.notes = map[int]span{}
	for _, kind := range []struct{ marks, story int }{{footnoteMarks, footnoteStory}, {endnoteMarks, endnoteStory}} {
		marks, texts := entries(r.structure(kind.marks), 2), entries(r.structure(kind.marks+1), 0)
		for i := range min(len(marks), len(texts)) {
			r.notes[marks[i].start] = texts[i].in(r.storyStart(kind.story))
		}
	}
}
