package pdf

import (
	"encoding/binary"
	"slices"

	"porthole/internal/reader/document/pdf/table"
)

// block is a table or a figure. It stands among a page's lines as one with no text.
type block struct {
	// table is nil for a figure.
	table *table.Table
	// parts are the lines of each of the table's cells, or one part with the figure's labels.
	parts [][]line
}

// printed is all that a page shows.
type printed struct {
	text   []byte
	words  []word
	shapes []shape
	turn   int8
	height func(turn int8) float32
	// tagged gives the tables of the page's tag tree. It may be nil.
	tagged func() []table.Tagged
}

// arrange gives the page's lines, with a block in the place of each table and figure.
func (p printed) arrange() []line {
	tables := table.Find(p.forTables())
	if len(tables) == 0 {
		return p.markFigures(buildLines(p.text, p.words, p.height), nil)
	}
	owners := make([]*table.Table, len(p.words))
	for i := range tables {
		for _, c := range append(slices.Clip(tables[i].Cells), table.Cell{Words: tables[i].Typed}) {
			for _, w := range c.Words {
				owners[w] = &tables[i]
			}
		}
	}
	var lines []line
	placed := map[*table.Table]bool{}
	for start, end := 0, 0; start < len(owners); start = end {
		owner := owners[start]
		for end < len(owners) && owners[end] == owner {
			end++
		}
		if owner == nil {
			lines = append(lines, buildLines(p.text, p.words[start:end], p.height)...)
		} else if !placed[owner] {
			placed[owner], lines = true, append(lines, p.blockLine(p.tableBlock(owner), owner.Box, p.words[start].size))
		}
	}
	return p.markFigures(lines, tables)
}

func (p printed) blockLine(b *block, at table.Box, size float32) line {
	extent := cell{left: at.Left, right: at.Right}
	return line{cell: extent, cells: []cell{extent}, depth: at.Top + size, rise: p.height(p.turn) - at.Bottom, style: style{size: size, turn: p.turn}, block: b}
}

func (p printed) tableBlock(t *table.Table) *block {
	b := &block{table: t, parts: make([][]line, len(t.Cells))}
	var words []word
	for i, c := range t.Cells {
		for at, w := range c.Words {
			words = append(words, p.words[w])
			if at+1 == len(c.Words) || c.Words[at+1] < w { // buildLines wants the order of drawing
				b.parts[i], words = append(b.parts[i], buildLines(p.text, words, p.height)...), words[:0]
			}
		}
	}
	return b
}

func (p printed) forTables() table.Page {
	page, text := table.Page{Words: make([]table.Word, len(p.words)), Tagged: p.tagged}, string(p.text)
	for i, w := range p.words {
		page.Words[i] = table.Word{
			Text: text[w.start:w.end], Left: w.left, Right: w.right, Depth: w.depth, Size: w.size,
			Bold: w.bold, Mono: w.mono, Tag: w.tag, Sideways: w.turn != p.turn,
		}
		if w.turn != p.turn {
			at := p.boxOf(cell{left: w.left, right: w.right}, w.depth, w.style)
			page.Words[i].Left, page.Words[i].Right, page.Words[i].Depth = at.Left, at.Right, (at.Top+at.Bottom)/2
		}
	}
	for _, s := range p.shapes {
		switch at := s.place(); {
		case s.kind == ruleShape:
			page.Strokes = append(page.Strokes, at)
		case s.kind != fillShape:
			page.Drawings = append(page.Drawings, at)
		case !s.colour.isLike(white):
			page.Fills = append(page.Fills, table.Fill{Box: at, Colour: binary.BigEndian.Uint32(s.colour[:])})
		}
	}
	return page
}

func (s shape) place() table.Box {
	return table.Box{Left: s.left, Top: s.top, Right: s.right, Bottom: s.bottom}
}

// boxOf is where text with any turn stands among the shapes.
func (p printed) boxOf(c cell, depth float32, s style) table.Box {
	at := table.Box{Left: c.left, Top: depth - 0.7*s.size, Right: c.right, Bottom: depth + 0.1*s.size}
	for turn := s.turn; turn != p.turn; turn = (turn + 1) % 4 {
		height := p.height(turn)
		at = table.Box{Left: height - at.Bottom, Top: at.Left, Right: height - at.Top, Bottom: at.Right}
	}
	return at
}

// withBlocksOpened gives the pages with the lines of their blocks, for what looks at all the text.
func withBlocksOpened(pages []page) []page {
	opened := slices.Clip(pages)
	for _, p := range pages {
		for _, l := range p.lines {
			if l.block != nil {
				opened = append(opened, page{lines: slices.Concat(l.block.parts...)})
			}
		}
	}
	return opened
}
