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
	page, starts := p.forTables()
	tables := table.Find(page)
	if len(tables) == 0 {
		return p.markFigures(buildLines(p.text, p.words, p.height), nil)
	}
	owners := make([]*table.Table, len(p.words))
	for i := range tables {
		for _, c := range append(slices.Clip(tables[i].Cells), table.Cell{Words: tables[i].Typed}) {
			for _, w := range c.Words {
				for part := starts[w]; part < starts[w+1]; part++ {
					owners[part] = &tables[i]
				}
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
			placed[owner], lines = true, append(lines, p.blockLine(p.tableBlock(owner, starts), owner.Box, p.words[start].size))
		}
	}
	return p.markFigures(lines, tables)
}

func (p printed) blockLine(b *block, at table.Box, size float32) line {
	extent := cell{left: at.Left, right: at.Right}
	return line{cell: extent, cells: []cell{extent}, depth: at.Top + size, rise: p.height(p.turn) - at.Bottom, style: style{size: size, turn: p.turn}, block: b}
}

func (p printed) tableBlock(t *table.Table, starts []int) *block {
	b := &block{table: t, parts: make([][]line, len(t.Cells))}
	var words []word
	for i, c := range t.Cells {
		for at, w := range c.Words {
			words = append(words, p.words[starts[w]:starts[w+1]]...)
			if at+1 == len(c.Words) || c.Words[at+1] < w { // buildLines wants the order of drawing
				b.parts[i], words = append(b.parts[i], buildLines(p.text, words, p.height)...), words[:0]
			}
		}
	}
	return b
}

// forTables makes whole words of those drawn in parts. Each is p.words from one of the starts to the next.
func (p printed) forTables() (page table.Page, starts []int) {
	page, starts = table.Page{Words: make([]table.Word, 0, len(p.words)), Height: p.height(p.turn), Tagged: p.tagged}, make([]int, 0, len(p.words)+1)
	text := string(p.text)
	for i := 0; i < len(p.words); i++ {
		starts = append(starts, i)
		w := p.words[i]
		for ; i+1 < len(p.words) && isRestOf(w, p.words[i+1]); i++ {
			w.end, w.right = p.words[i+1].end, p.words[i+1].right
		}
		if w.turn != p.turn {
			at := p.boxOf(cell{left: w.left, right: w.right}, w.depth, w.style)
			w.left, w.right, w.depth = at.Left, at.Right, (at.Top+at.Bottom)/2
		}
		page.Words = append(page.Words, table.Word{
			Text: text[w.start:w.end], Left: w.left, Right: w.right, Depth: w.depth, Size: w.size,
			Bold: w.bold, Mono: w.mono, Bound: w.bound, Tag: w.tag, Sideways: w.turn != p.turn,
		})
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
	return page, append(starts, len(p.words))
}

func isRestOf(w, next word) bool {
	return !next.spaced && next.start == w.end && next.tag == w.tag && next.turn == w.turn &&
		max(abs(next.left-w.right), abs(next.depth-w.depth), abs(next.size-w.size)) < wordGap*w.size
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
