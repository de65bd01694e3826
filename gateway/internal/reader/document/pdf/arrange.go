package pdf

// printed is all that a page shows.
type printed struct {
	text   []byte
	words  []word
	shapes []shape
	turn   int8
	height func(turn int8) float32
}

// arrange gives the page's lines.
func (p printed) arrange() []line { return buildLines(p.text, p.words, p.height) }
