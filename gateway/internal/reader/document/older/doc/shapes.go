package doc

import (
	"cmp"
	"maps"
	"slices"

	"porthole/internal/reader/document/older/ole"
	"porthole/internal/reader/document/older/wordml"
)

func (r *reader) readShapes() {
	const anchorSize, boxSize = 26, 22
	r.anchors, r.boxes, r.descriptions = map[int]int{}, map[int]span{}, map[int]string{}
	for _, anchor := range entries(r.structure(shapeAnchors), anchorSize) {
		r.anchors[anchor.start] = anchor.data.U32(0)
	}
	boxes := entries(r.structure(textBoxTexts), boxSize)
	for _, box := range boxes[:max(len(boxes)-1, 0)] { // the last is a spare
		if isSpare := box.data.U16(8) != 0; !isSpare {
			r.boxes[box.data.U32(14)] = box.in(r.storyStart(textBoxStory))
		}
	}
	// After the record that the drawings share, a byte comes before each.
	all := r.structure(drawings)
	for rest := all.From(8 + all.U32(4)); len(rest) > 0; rest = rest.From(9 + rest.U32(5)) {
		describe(rest.Part(9, rest.U32(5)), 0, func(shape int, text string) { r.descriptions[shape] = text })
	}
}

// describe finds the descriptions of shapes among drawing records (MS-ODRAW).
func describe(records ole.Bytes, depth int, found func(shape int, text string)) {
	const container, shapeRecord, optionsRecord, maxDepth = 0xF, 0xF00A, 0xF00B, 16
	const description, wordArt, hasData = 0x381, 0xC0, 0x8000
	for shape := 0; len(records) > 8; records = records.From(8 + records.U32(4)) {
		switch body := records.Part(8, records.U32(4)); {
		case records.U8(0)&0xF == container && depth < maxDepth:
			describe(body, depth+1, found)
		case records.U16(2) == shapeRecord:
			shape = body.U32(0)
		case records.U16(2) == optionsRecord:
			count := min(records.U16(0)>>4, len(body)/6)
			data := body.From(6 * count)
			for i := range count {
				if id, size := body.U16(6*i), body.U32(6*i+2); id&hasData != 0 {
					if id&0x3FFF == description || id&0x3FFF == wordArt {
						found(shape, terminated(data.Part(0, size)))
					}
					data = data.From(size)
				}
			}
		}
	}
}

// addShape adds what floats at a place in the main text.
func (r *reader) addShape(out *wordml.Story, at int, f wordml.Format) {
	shape := r.anchors[at]
	out.Picture(r.descriptions[shape], f)
	r.addBox(out, shape, f)
}

func (r *reader) addBox(out *wordml.Story, shape int, f wordml.Format) {
	if text, ok := r.boxes[shape]; ok {
		delete(r.boxes, shape)
		out.TextBox(r.story(text, false), f)
	}
}

// addGroupedBoxes adds, after the text, the boxes that have no anchor of their own.
func (r *reader) addGroupedBoxes(out *wordml.Story) {
	for _, shape := range slices.SortedFunc(maps.Keys(r.boxes), func(a, b int) int { return cmp.Compare(r.boxes[a].start, r.boxes[b].start) }) {
		r.addBox(out, shape, wordml.Format{})
	}
}

// addData adds what a character stands for in the data stream: a picture, or the state of a form's field.
func (r *reader) addData(out *wordml.Story, c character) {
	const formVersion, namedFile = 0xFFFFFFFF, 0x66
	header := r.data.From(c.dataOffset)
	data := header.Part(0, header.U32(0)).From(header.U16(4))
	if data.U32(0) == formVersion {
		out.SetForm(form(data))
		return
	}
	if header.U16(6) == namedFile {
		data = data.From(1 + data.U8(0))
	}
	describe(data.Part(0, 8+data.U32(4)), 0, func(_ int, text string) { out.Picture(text, c.Format) })
}

// form reads the FFData of a check box or a drop-down list.
func form(data ole.Bytes) wordml.Form {
	const otherTexts = 5 // a format, two of help and two macros
	skipText := func(b ole.Bytes) ole.Bytes { return b.From(4 + 2*b.U16(0)) }
	rest := skipText(data.From(10))
	f := wordml.Form{Result: data.U16(4) >> 2 & 0x1F, Default: rest.U16(0)}
	rest = rest.From(2)
	for range otherTexts {
		rest = skipText(rest)
	}
	count := min(rest.U16(2), wordml.Untouched)
	for rest = rest.From(6); len(f.Choices) < count; {
		var choice string
		choice, rest = counted(rest)
		f.Choices = append(f.Choices, choice)
	}
	return f
}
