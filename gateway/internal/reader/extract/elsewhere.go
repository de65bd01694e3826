package extract

// Elsewhere is what a page says of its parts that lie at other addresses.
type Elsewhere struct{}

// parts are those of the page that its own markup does not hold in place.
type parts struct{}

// placeParts runs before the page is pruned.
func (p *page) placeParts() {}

// noteParts runs once the Markdown is written.
func (p *page) noteParts(*Result) {}
