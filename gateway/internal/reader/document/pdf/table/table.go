// Package table finds the tables among a page's words, by the lines drawn around
// them and by how they line up. Distances are in points from the page's top left,
// or, where they are multiplied by a size, in font sizes.
package table

import "slices"

// Past these, text is left as text, which bounds the work on a page.
const (
	maxColumns = 64
	maxRules   = 2000 // in each direction, once joined end to end
	maxFills   = 2000
	maxNesting = 8 // frames around a word, on average
)

// Box is an upright rectangle.
type Box struct{ Left, Top, Right, Bottom float32 }

// Width is the distance across.
func (b Box) Width() float32 { return b.Right - b.Left }

// Height is the distance down.
func (b Box) Height() float32 { return b.Bottom - b.Top }

// Area is 0 for a box that is inside out.
func (b Box) Area() float32 { return max(0, b.Width()) * max(0, b.Height()) }

// Union is the least box around both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

// Shared is the area that both cover.
func (b Box) Shared(o Box) float32 {
	return Box{max(b.Left, o.Left), max(b.Top, o.Top), min(b.Right, o.Right), min(b.Bottom, o.Bottom)}.Area()
}

// Grown is larger by a margin on each side.
func (b Box) Grown(margin float32) Box {
	return Box{b.Left - margin, b.Top - margin, b.Right + margin, b.Bottom + margin}
}

// Touches also holds for boxes with no area.
func (b Box) Touches(o Box) bool {
	return b.Left <= o.Right && o.Left <= b.Right && b.Top <= o.Bottom && o.Top <= b.Bottom
}

// Holds reports whether the middle of o is in b.
func (b Box) Holds(o Box) bool { return b.has(o.centre(), o.middle()) }

func (b Box) has(x, y float32) bool {
	return x >= b.Left && x <= b.Right && y >= b.Top && y <= b.Bottom
}
func (b Box) centre() float32 { return (b.Left + b.Right) / 2 }
func (b Box) middle() float32 { return (b.Top + b.Bottom) / 2 }

// Word is a run of characters whose baseline is Depth below the page's top.
type Word struct {
	Text                     string
	Left, Right, Depth, Size float32
	Bold, Mono               bool
	// Sideways text is given by its middle.
	Sideways bool
	// Bound says that it belongs with the word before, wherever it stands.
	Bound bool
	// Tag is its marked-content id, or -1.
	Tag int32
}

// Box is about what the word's letters cover.
func (w *Word) Box() Box { return Box{w.Left, w.Depth - 0.7*w.Size, w.Right, w.Depth + 0.1*w.Size} }

// Fill is a shaded rectangle.
type Fill struct {
	Box
	Colour uint32
}

// Page is what a page shows. Its words are in the order in which they are drawn.
type Page struct {
	Words  []Word
	Height float32
	// Strokes are the level and upright lines, Drawings the boxes of images and curves.
	Strokes, Drawings []Box
	Fills             []Fill
	// Tagged, which may be nil, reads the tables of the tag tree.
	Tagged func() []Tagged
}

// Cell covers the rows and columns from Top and Left to Bottom and Right, inclusive.
type Cell struct {
	Top, Left, Bottom, Right int
	// Words are indexes into the page's, in reading order.
	Words []int
}

// Table is the cells that have text.
type Table struct {
	Box
	Cells         []Cell
	Rows, Columns int
	// HeaderRows is 0 if nothing sets the first rows apart.
	HeaderRows int
	// Headed says that the first row surely names the columns.
	Headed bool
	// Extents are the boxes of the text that keeps to each column.
	Extents []Box
	// Typed are the words that only draw its lines, as "-----" does.
	Typed []int
}

// Find gives the page's tables. No word is in two.
func Find(page Page) []Table {
	f := finder{Page: page, owned: make([]bool, len(page.Words))}
	f.readPhrases()
	f.findTagged()
	f.readRules()
	f.findRuled()
	for _, flow := range flows(free(f.phrases)) {
		f.findAligned(linesOf(flow))
	}
	return f.tables
}

type finder struct {
	Page
	// owned marks the words of tagged tables, which are in no phrase.
	owned   []bool
	phrases []*phrase
	// typed are the phrases that draw a line.
	typed          []*phrase
	level, upright []rule
	tables         []Table
	// charts are where frames turned out to be bars or boxes.
	charts []Box
}

func (f *finder) accept(g *grid) {
	t := g.table()
	first := filter(t.Cells, func(c Cell) bool { return c.Top == 0 })
	t.Headed = f.isHeader(first, filter(t.Cells, func(c Cell) bool { return c.Top > 0 }))
	for _, p := range g.phrases {
		p.taken = true
	}
	for _, p := range f.typed {
		if !p.taken && t.Grown(1.5*p.size).Holds(p.Box) {
			p.taken, t.Typed = true, append(t.Typed, p.indexes()...)
		}
	}
	f.tables = append(f.tables, t)
}

func free(phrases []*phrase) []*phrase {
	return filter(phrases, func(p *phrase) bool { return !p.taken })
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func count[T any](all []T, holds func(T) bool) (n int) {
	for _, item := range all {
		if holds(item) {
			n++
		}
	}
	return n
}

func every[T any](all []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(all, func(item T) bool { return !holds(item) })
}

func last[T any](all []T) T { return all[len(all)-1] }

func abs(x float32) float32 { return max(x, -x) }
