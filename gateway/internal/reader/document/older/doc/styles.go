package doc

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/reader/document/older/ole"
	"porthole/internal/reader/document/older/wordml"
)

type style struct {
	basedOn              int
	paragraph, character ole.Bytes
}

// counted reads a string that its length comes before (Xst), and gives what follows.
func counted(b ole.Bytes) (text string, rest ole.Bytes) {
	return b.Part(2, 2*b.U16(0)).Wide(), b.From(2 + 2*b.U16(0))
}

func terminated(b ole.Bytes) string {
	text, _, _ := strings.Cut(b.Wide(), "\x00")
	return text
}

func (r *reader) readFonts() {
	const nameOffset = 39
	for rest := r.structure(fontNames).From(4); len(rest) > 0; rest = rest.From(1 + rest.U8(0)) {
		r.fonts = append(r.fonts, terminated(rest.Part(1, rest.U8(0)).From(nameOffset)))
	}
}

func (r *reader) fontName(index int) string {
	if index >= len(r.fonts) {
		return ""
	}
	return r.fonts[index]
}

func (r *reader) readStyles() {
	const ofParagraph, ofCharacter, title = 1, 2, 62
	sheet := r.structure(styleSheet)
	rest := sheet.From(2 + sheet.U16(0))
	for id := 0; id < sheet.U16(2) && len(rest) > 0; id++ {
		stored := rest.Part(2, rest.U16(0))
		rest = rest.From(2 + len(stored) + len(stored)%2)
		s := style{basedOn: stored.U16(2) >> 4}
		name, lists := counted(stored.From(sheet.U16(4)))
		first := lists.Part(4, lists.U16(2))
		switch stored.U16(2) & 0xF {
		case ofCharacter:
			s.character = first
		case ofParagraph:
			lists = lists.From(4 + len(first) + len(first)%2)
			s.paragraph, s.character = first.From(2), lists.Part(2, lists.U16(0))
			// Word's own styles have their names in the author's language.
			if builtIn := stored.U16(0) & 0xFFF; builtIn >= 1 && builtIn <= 9 {
				name = fmt.Sprint("heading ", builtIn)
			} else if builtIn == title {
				name = "Title"
			}
			r.out.Style(id, s.basedOn, name)
		}
		r.styles = append(r.styles, s)
	}
}

// ancestry gives a style after those that it is based on.
func (r *reader) ancestry(id int) (chain []style) {
	const maxChain = 20 // or a loop would not end
	for ; id < len(r.styles) && len(chain) < maxChain; id = r.styles[id].basedOn {
		chain = append(chain, r.styles[id])
	}
	slices.Reverse(chain)
	return chain
}

func (r *reader) readLists() {
	const listSize, useSize, oneLevel, restarts, hasLevel = 28, 16, 1, 0x10, 0x20
	lists := r.structure(listTable)
	count := min(lists.U16(0), len(lists)/listSize)
	rest := r.table.From(r.structureStart(listTable) + 2 + listSize*count) // the levels lie beyond the stated size
	for i := range count {
		list := lists.From(2 + listSize*i)
		levels := make([]wordml.Level, wordml.Levels)
		if list.U8(26)&oneLevel != 0 {
			levels = levels[:1]
		}
		for depth := range levels {
			levels[depth], rest = r.level(rest)
		}
		r.out.List(list.U32(0), levels)
	}
	uses := r.structure(listUses)
	count = min(uses.U32(0), len(uses)/useSize)
	rest = uses.From(4 + useSize*count)
	for i := range count {
		use := uses.From(4 + useSize*i)
		rest = rest.From(4)
		overrides := make([]wordml.Override, min(use.U8(12), wordml.Levels))
		for k := range overrides {
			flags := rest.U8(4)
			o := wordml.Override{Depth: flags & 0xF, Restarts: flags&restarts != 0, Start: rest.U32(0)}
			rest = rest.From(8)
			if flags&hasLevel != 0 {
				o.Level = new(wordml.Level)
				*o.Level, rest = r.level(rest)
				o.Start = o.Level.Start
			}
			overrides[k] = o
		}
		r.out.ListUse(i+1, use.U32(0), overrides)
	}
}

// level reads an LVL.
func (r *reader) level(b ole.Bytes) (l wordml.Level, rest ole.Bytes) {
	const fixedSize, legal, noRestart = 28, 4, 8
	var label character
	r.applyToCharacter(&label, b.Part(fixedSize+b.U8(25), b.U8(24)))
	l = wordml.Level{Start: b.U32(0), Format: b.U8(4), Font: label.Font, Legal: b.U8(5)&legal != 0, NoRestart: b.U8(5)&noRestart != 0 && b.U8(26) == 0}
	l.Text, rest = counted(b.From(fixedSize + b.U8(24) + b.U8(25)))
	return l, rest
}
