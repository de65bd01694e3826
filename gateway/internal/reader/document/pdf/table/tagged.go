package table

import "slices"

// Tagged is a table's rows as a file's tag tree gives them.
type Tagged [][]TaggedCell

// TaggedCell names its words by their tags.
type TaggedCell struct {
	Tags          []int32
	Rows, Columns int
	Header        bool
}

// findTagged takes the tagged tables that agree with the page. Tags also lay pages
// out, and often leave out spans or empty cells; then the lines and gaps decide.
func (f *finder) findTagged() {
	if f.Tagged == nil || !f.hasNeighbours() {
		return
	}
	tables := f.Tagged()
	if len(tables) == 0 {
		return
	}
	byTag := map[int32][]int{}
	for i, w := range f.Words {
		byTag[w.Tag] = append(byTag[w.Tag], i)
	}
	for _, rows := range tables {
		if t, ok := layOut(rows, byTag); ok && f.measure(&t) {
			for _, c := range t.Cells {
				for _, w := range c.Words {
					f.owned[w] = true
				}
			}
			f.tables = append(f.tables, t)
		}
	}
	if len(f.tables) > 0 {
		f.phrases, f.typed = nil, nil
		f.readPhrases()
	}
}

// hasNeighbours spares the tag tree where no tagged phrase stands right of the one before it.
func (f *finder) hasNeighbours() bool {
	for i := 1; i < len(f.phrases); i++ {
		if p := f.phrases[i]; p.words[0].Tag >= 0 && p.Left > f.phrases[i-1].Right {
			return true
		}
	}
	return false
}

// layOut places cells as HTML does. It uses up the tags, so that no word is in two cells.
func layOut(rows Tagged, byTag map[int32][]int) (t Table, ok bool) {
	var busy [maxColumns]int // the row from which each column is free
	inHeader := true
	for _, row := range rows {
		column, before := 0, len(t.Cells)
		for _, c := range row {
			for column < maxColumns && busy[column] > t.Rows {
				column++
			}
			if column+c.Columns > maxColumns || slices.Max(busy[column:column+c.Columns]) > t.Rows {
				return t, false
			}
			placed := Cell{Top: t.Rows, Bottom: t.Rows + c.Rows - 1, Left: column, Right: column + c.Columns - 1}
			for _, tag := range c.Tags {
				placed.Words = append(placed.Words, byTag[tag]...)
				delete(byTag, tag)
			}
			for ; column <= placed.Right; column++ {
				busy[column] = placed.Bottom + 1
			}
			if len(placed.Words) > 0 {
				slices.Sort(placed.Words)
				t.Cells, t.Columns, inHeader = append(t.Cells, placed), max(t.Columns, column), inHeader && c.Header
			}
		}
		if len(t.Cells) == before { // an empty row, or one on another page
			t.skipRow(busy[:])
			continue
		}
		t.Rows++
		if inHeader {
			t.HeaderRows = t.Rows
		}
	}
	for i := range t.Cells {
		t.Cells[i].Bottom = min(t.Cells[i].Bottom, t.Rows-1)
	}
	return t, t.Rows > 1 && t.Columns > 1
}

// skipRow shortens the cells that reach into the next row.
func (t *Table) skipRow(busy []int) {
	for i := range busy {
		busy[i] = max(t.Rows, busy[i]-1)
	}
	for i := max(0, len(t.Cells)-maxColumns*maxCellLines); i < len(t.Cells); i++ {
		if t.Cells[i].Bottom >= t.Rows {
			t.Cells[i].Bottom--
		}
	}
}

// measure sets a tagged table's box and extents, and reports whether its cells stand where its tags say.
func (f *finder) measure(t *Table) bool {
	t.Box, t.Extents = f.Words[t.Cells[0].Words[0]].Box(), make([]Box, t.Columns)
	words := 0
	for _, c := range t.Cells {
		box := f.Words[c.Words[0]].Box()
		for _, w := range c.Words {
			box = box.Union(f.Words[w].Box())
		}
		if box.Height() > 2*maxCellLines*f.Words[c.Words[0]].Size {
			return false
		}
		t.Box, words = t.Union(box), words+len(c.Words)
		if e := &t.Extents[c.Left]; c.Left == c.Right && *e == (Box{}) {
			*e = box
		} else if c.Left == c.Right {
			*e = e.Union(box)
		}
	}
	used := filter(t.Extents, func(e Box) bool { return e != Box{} })
	for i := 1; i < len(used); i++ {
		if used[i].Left < used[i-1].Right-slack && used[i-1].Left < used[i].Right-slack {
			return false
		}
	}
	first := filter(t.Cells, func(c Cell) bool { return c.Top == 0 })
	t.Headed = t.HeaderRows > 0 || f.isHeader(first, t.Cells[len(first):])
	if t.HeaderRows == 0 && t.Headed {
		for _, c := range first {
			t.HeaderRows = max(t.HeaderRows, c.Bottom+1)
		}
	}
	// Words among the cells that no tag names, such as a repeated header's, would be torn from their rows.
	near := t.Box
	near.Top -= 2 * f.Words[t.Cells[0].Words[0]].Size
	strays := count(f.Words, func(w Word) bool { return t.Holds(w.Box()) || w.Tag < 0 && near.Holds(w.Box()) }) - words
	return len(used) > 1 && strays <= 0
}

// isHeader reports whether a first row differs from the others: in bold type, or with words above figures.
func (f *finder) isHeader(first, rest []Cell) bool {
	isBold := func(c Cell) bool { return f.Words[c.Words[0]].Bold }
	isAmount := func(c Cell) bool {
		return c.Left > 0 && isFigure(f.Words[c.Words[0]].Text) && !period.MatchString(f.Words[c.Words[0]].Text)
	}
	if len(first) < 2 && (len(first) == 0 || first[0].Left == 0) {
		return false
	}
	return every(first, isBold) && !every(rest, isBold) || !slices.ContainsFunc(first, isAmount) && 4*count(rest, isAmount) > len(rest)
}
