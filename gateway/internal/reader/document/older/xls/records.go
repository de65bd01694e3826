package xls

import (
	"cmp"
	"errors"
	"unicode/utf16"

	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/reader/document/older/ole"
)

// The kinds of record that are read.
const (
	formulaRecord    = 0x0006
	endRecord        = 0x000A
	dateModeRecord   = 0x0022
	passwordRecord   = 0x002F
	fontRecord       = 0x0031
	continueRecord   = 0x003C
	codePageRecord   = 0x0042
	objectRecord     = 0x005D
	columnsRecord    = 0x007D
	sheetRecord      = 0x0085
	shortsRecord     = 0x00BD // MulRk
	richLabelRecord  = 0x00D6
	cellFormatRecord = 0x00E0
	mergesRecord     = 0x00E5
	stringsRecord    = 0x00FC
	sharedRecord     = 0x00FD
	numberRecord     = 0x0203
	labelRecord      = 0x0204
	truthRecord      = 0x0205 // or an error
	rowRecord        = 0x0208
	resultRecord     = 0x0207
	shortRecord      = 0x027E // RK
	formatRecord     = 0x041E
	beginRecord      = 0x0809
)

var errCut = errors.New("a record is missing or cut short")

// record is read from its start, on into the records that continue it.
type record struct {
	kind int
	ole.Bytes
	more []ole.Bytes
	cut  bool
}

// eachRecord visits the records of the part of the stream that begins at an offset, but not those of the charts inside it.
func (b *book) eachRecord(offset int, visit func(*record)) {
	rest := b.stream.From(offset)
	next := func() ole.Bytes {
		data := rest.Part(4, rest.U16(2))
		rest = rest.From(4 + rest.U16(2))
		b.left -= 4 + len(data)
		return data
	}
	for depth := 0; b.err == nil; {
		if len(rest) == 0 && depth > 0 && offset > 0 {
			b.unended = true
			return
		}
		if len(rest) < 4 || b.left < 0 || depth == 0 && rest.U16(0) != beginRecord {
			b.err = errCut
			return
		}
		r := record{kind: rest.U16(0)}
		r.cut = len(rest) < 4+rest.U16(2)
		if r.Bytes = next(); r.cut {
			b.err = errCut
			return
		}
		for rest.U16(0) == continueRecord {
			r.more = append(r.more, next())
		}
		switch {
		case r.kind == beginRecord:
			depth++
		case r.kind == endRecord && depth == 1:
			return
		case r.kind == endRecord:
			depth--
		case depth == 1:
			visit(&r)
		}
		if r.cut {
			b.err = cmp.Or(b.err, errCut)
		}
	}
}

func (r *record) ended() bool { return len(r.Bytes) == 0 && len(r.more) == 0 }

func (r *record) advance() bool {
	if r.cut = r.cut || len(r.more) == 0; r.cut {
		return false
	}
	r.Bytes, r.more = r.more[0], r.more[1:]
	return true
}

func (r *record) take(size int) (taken ole.Bytes) {
	for len(r.Bytes) < size-len(taken) {
		taken, r.Bytes = append(taken, r.Bytes...), nil
		if !r.advance() {
			return taken
		}
	}
	last := r.Part(0, size-len(taken))
	r.Bytes = r.From(len(last))
	if taken == nil {
		return last
	}
	return append(taken, last...)
}

// richText has, for each change of font, its place and the font, in two bytes each.
type richText struct {
	units []uint16
	runs  ole.Bytes
}

func (t richText) String() string { return codepage.Wide(t.units) }

// readText reads a string whose length takes lengthSize bytes.
func (b *book) readText(r *record, lengthSize int) (t richText) {
	const wide, hasPhonetics, hasRuns = 1, 4, 8
	length := r.take(lengthSize).U16(0)
	if b.isExcel95 {
		text, err := b.page.Decode(r.take(length))
		b.err = cmp.Or(b.err, err)
		return richText{units: utf16.Encode([]rune(text))}
	}
	if length == 0 && r.ended() {
		return t
	}
	flags, runs, phonetics := r.take(1).U8(0), 0, 0
	if flags&hasRuns != 0 {
		runs = r.take(2).U16(0)
	}
	if flags&hasPhonetics != 0 {
		phonetics = r.take(4).U32(0)
	}
	for {
		if flags&wide != 0 {
			t.units = append(t.units, r.take(2*min(length-len(t.units), len(r.Bytes)/2)).Units()...)
		} else {
			for _, c := range r.take(min(length-len(t.units), len(r.Bytes))) {
				t.units = append(t.units, uint16(c))
			}
		}
		if len(t.units) == length || !r.advance() {
			break
		}
		flags = r.take(1).U8(0) // each record says anew how wide its characters are
	}
	t.runs = r.take(4 * runs)
	r.take(phonetics)
	return t
}
