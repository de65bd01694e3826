package doc

import (
	"iter"

	"porthole/internal/reader/document/older/ole"
	"porthole/internal/reader/document/older/wordml"
)

// The codes of the properties that are read (Sprm).
const (
	deleted        = 0x0800
	struck         = 0x0837
	hidden         = 0x083C
	special        = 0x0855
	script         = 0x2A48
	doubleStruck   = 0x2A53
	raised         = 0x4845
	characterStyle = 0x4A30
	typeSize       = 0x4A43
	font           = 0x4A4F
	dataOffset     = 0x6A03
	symbol         = 0x6A09

	inTable       = 0x2416
	endsRow       = 0x2417
	endsInnerCell = 0x244B
	endsInnerRow  = 0x244C
	listDepth     = 0x260A
	outlineLevel  = 0x2640
	dropCap       = 0x442C
	listUse       = 0x460B
	moreOfTable   = 0x646B
	moreInData    = 0x6646
	tableDepth    = 0x6649
	deeperTable   = 0x664A
	tabStops      = 0xC615

	headerRow     = 0x3404
	rowShape      = 0xD608
	verticalMerge = 0xD62B
)

// properties yields each code of a list with its operand.
func properties(list ole.Bytes) iter.Seq2[int, ole.Bytes] {
	return func(yield func(int, ole.Bytes) bool) {
		for rest := list; len(rest) > 2; {
			code, start := rest.U16(0), 2
			size := [...]int{1, 1, 2, 4, 2, 2, 0, 3}[code>>13]
			switch {
			case code == rowShape:
				start, size = 4, max(rest.U16(2)-1, 0)
			case code == tabStops && rest.U8(2) == 255:
				removed := 1 + 4*rest.U8(3)
				start, size = 3, removed+1+3*rest.U8(3+removed)
			case size == 0:
				start, size = 3, rest.U8(2)
			}
			if !yield(code, rest.Part(start, size)) {
				return
			}
			rest = rest.From(start + size)
		}
	}
}

type character struct {
	wordml.Format
	special    bool
	symbol     ole.Bytes
	dataOffset int
}

// applyToCharacter changes c, which so far has only what its styles give.
func (r *reader) applyToCharacter(c *character, list ole.Bytes) {
	styled := c.Format
	for code, operand := range properties(list) {
		switch code {
		case characterStyle:
			styled.Deleted = c.Deleted // a style undoes formatting, not tracked changes
			c.Format = styled
			for _, s := range r.ancestry(operand.U16(0)) {
				r.applyDirect(c, styled, s.character)
			}
			styled = c.Format
		default:
			r.set(c, styled, code, operand)
		}
	}
}

func (r *reader) applyDirect(c *character, styled wordml.Format, list ole.Bytes) {
	for code, operand := range properties(list) {
		r.set(c, styled, code, operand)
	}
}

func (r *reader) set(c *character, styled wordml.Format, code int, operand ole.Bytes) {
	toggle := func(inStyle bool) bool {
		const asStyle, againstStyle = 0x80, 0x81
		value := operand.U8(0)
		return value == 1 || value == asStyle && inStyle || value == againstStyle && !inStyle
	}
	switch code {
	case deleted:
		c.Deleted = toggle(false)
	case struck:
		c.Struck = toggle(styled.Struck)
	case doubleStruck:
		c.DoubleStruck = toggle(styled.DoubleStruck)
	case hidden:
		c.Hidden = toggle(styled.Hidden)
	case special:
		c.special = toggle(false)
	case script:
		c.Script = operand.U8(0)
	case raised:
		c.Raised = operand.I16(0)
	case typeSize:
		c.Size = operand.U16(0)
	case font:
		c.Font = r.fontName(operand.U16(0))
	case dataOffset:
		c.dataOffset = operand.U32(0)
	case symbol:
		c.symbol = operand
	}
}

type paragraph struct {
	wordml.Paragraph
	inTable, endsRow, endsCell bool
	row                        wordml.Row
}

// applyToParagraph follows a list into the data stream, which holds those that are too long for a page, if mayFollow is above 0.
func (r *reader) applyToParagraph(p *paragraph, list ole.Bytes, mayFollow int) {
	for code, operand := range properties(list) {
		switch value := operand.U8(0); code {
		case moreInData, moreOfTable:
			if more := r.data.From(operand.U32(0)); mayFollow > 0 {
				mayFollow--
				r.applyToParagraph(p, more.Part(2, more.U16(0)), mayFollow)
			}
		case inTable:
			p.inTable = value != 0
		case endsRow, endsInnerRow:
			p.endsRow = value != 0
		case endsInnerCell:
			p.endsCell = value != 0
		case tableDepth:
			p.TableDepth = operand.I16(0)
		case deeperTable:
			p.TableDepth += operand.I16(0)
		case listDepth:
			p.ListDepth = value
		case listUse:
			const none = 0x7FF // with a minus
			p.List = operand.I16(0)
			if p.List < 0 {
				p.List = -p.List % none
			}
		case dropCap:
			p.DropCap = value&7 != 0
		case outlineLevel:
			p.Outline = value + 1
		case headerRow:
			p.row.Header = value != 0
		case rowShape:
			p.row.Left, p.row.Cells = operand.I16(1), cellShapes(operand)
		case verticalMerge:
			if value < len(p.row.Cells) {
				mergeDown(&p.row.Cells[value], operand.U8(1))
			}
		}
	}
}

// cellShapes reads a TDefTableOperand.
func cellShapes(shape ole.Bytes) []wordml.Cell {
	const cellSize, joinsLeft = 20, 2
	cells := make([]wordml.Cell, shape.U8(0))
	for i := range cells {
		flags := shape.U16(3 + 2*len(cells) + cellSize*i)
		cells[i] = wordml.Cell{Right: shape.I16(3 + 2*i), JoinsLeft: flags&3 == joinsLeft}
		mergeDown(&cells[i], flags>>5&3)
	}
	return cells
}

func mergeDown(cell *wordml.Cell, flag int) { cell.JoinsAbove, cell.JoinsBelow = flag == 1, flag == 3 }
