package doc

import (
	"sort"

	"golang.org/x/text/encoding/charmap"

	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/older/ole"
)

// piece is a stretch of the text that lies together in the file. A quick save leaves them out of order, among text that is gone.
type piece struct {
	span
	offset, width int
	changes       ole.Bytes
}

// shortChanges are the properties that a piece can change by a number of seven bits (Prm0).
var shortChanges = map[int]int{
	0x0C: listDepth, 0x18: inTable, 0x19: endsRow, 0x41: deleted, 0x57: struck, 0x5C: hidden, 0x68: script, 0x73: doubleStruck, 0x75: special, 0x78: outlineLevel,
}

func (r *reader) readText(l limits.Limits) error {
	const changeList, narrow = 1, 1 << 30
	table := r.structure(pieceTable)
	var changes []ole.Bytes
	for ; table.U8(0) == changeList; table = table.From(3 + table.U16(1)) {
		changes = append(changes, table.Part(3, table.U16(1)))
	}
	for _, e := range entries(table.Part(5, table.U32(1)), 8) {
		p := piece{span: e.span, offset: e.data.U32(2), width: 2}
		if p.offset&narrow != 0 {
			p.offset, p.width = p.offset&^narrow/2, 1
		}
		if change := e.data.U16(6); change&1 != 0 && change>>1 < len(changes) {
			p.changes = changes[change>>1]
		} else if code := shortChanges[change>>1&0x7F]; change&1 == 0 && code != 0 {
			p.changes = ole.Bytes{byte(code), byte(code >> 8), byte(change >> 8)}
		}
		stored := r.main.Part(p.offset, (p.end-p.start)*p.width)
		switch {
		case p.start != len(r.text) || len(stored) != (p.end-p.start)*p.width:
			return errStructure
		case p.end > int(l.Unpacked):
			return l.UnpacksTooFar()
		case p.width == 2:
			r.text = append(r.text, stored.Units()...)
		default:
			for _, c := range stored {
				r.text = append(r.text, uint16(charmap.Windows1252.DecodeByte(c)))
			}
		}
		r.pieces = append(r.pieces, p)
	}
	return nil
}

// formatted is a stretch of the file's bytes with its properties.
type formatted struct {
	span
	properties ole.Bytes
}

// readPages reads the pages of character or paragraph properties (ChpxFkp, PapxFkp).
func (r *reader) readPages(kind int) (all []formatted) {
	const pageSize, pageNumber, paragraphEntry = 512, 1<<22 - 1, 13
	for _, e := range entries(r.structure(kind), 4) {
		page := r.main.Part(e.data.U32(0)&pageNumber*pageSize, pageSize)
		count := page.U8(pageSize - 1)
		for i := range count {
			f := formatted{span: span{page.U32(4 * i), page.U32(4*i + 4)}}
			if kind == characterPages {
				if at := 2 * page.U8(4*count+4+i); at > 0 {
					f.properties = page.Part(at+1, page.U8(at))
				}
			} else if at := 2 * page.U8(4*count+4+paragraphEntry*i); at > 0 && page.U8(at) > 0 {
				f.properties = page.Part(at+1, 2*page.U8(at)-1)
			} else if at > 0 {
				f.properties = page.Part(at+2, 2*page.U8(at+1))
			}
			if f.start < f.end && (len(all) == 0 || f.end > all[len(all)-1].end) {
				all = append(all, f)
			}
		}
	}
	return all
}

// propertiesAt gives what is stored for a place in the text, its piece's changes to that, and the place where either ends.
func (r *reader) propertiesAt(at int, all []formatted) (stored, changes ole.Bytes, end int) {
	p := r.pieces[sort.Search(len(r.pieces), func(i int) bool { return r.pieces[i].end > at })]
	offset := p.offset + (at-p.start)*p.width
	i := sort.Search(len(all), func(i int) bool { return all[i].end > offset })
	if i == len(all) {
		return nil, p.changes, p.end
	}
	until := all[i].start
	if until <= offset {
		stored, until = all[i].properties, all[i].end
	}
	return stored, p.changes, min(p.end, at+(until-offset+p.width-1)/p.width)
}
