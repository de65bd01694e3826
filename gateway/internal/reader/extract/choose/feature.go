package choose

// The columns of Page.Features: those that Describe fills, then those of Relate.
const (
	ownColumns      = 32
	placeColumns    = 20 + zones
	besideColumns   = 4 * 4
	boxColumns      = 15
	ancestorColumns = len(ancestors{}) * (boxColumns + 1)
	pageColumns     = 7 + int(Kinds)

	FirstColumns = ownColumns + placeColumns + besideColumns + ancestorColumns + pageColumns
	Columns      = FirstColumns + relatedColumns
)

// Describe fills, for every block, the features that need no scores of other blocks.
func (p *Page) Describe(lexicon *Lexicon) { p.newDescriber(lexicon).fill(0, len(p.Blocks)) }

// describer fills those features for one batch of blocks after another.
type describer struct {
	*Page
	scores tokenScores
	// atHeadline is the prose up to the headline; words and prose count what precedes the next batch.
	atHeadline, words, prose int32
}

func (p *Page) newDescriber(lexicon *Lexicon) *describer {
	d := &describer{Page: p, scores: lexicon.weigh(p)}
	p.bytes = sized(p.bytes, len(p.Boxes)*boxColumns)
	for i := range p.Boxes {
		p.describeBox(i, &d.scores, &row{p.bytes, i * boxColumns, 1})
	}
	for i := range p.headline + 1 {
		d.atHeadline += p.Blocks[i].prose
	}
	return d
}

// fill makes Features the rows of some blocks: the first of the page, or those after the last batch.
func (d *describer) fill(first, end int) {
	if first == 0 {
		d.words, d.prose = 0, 0
	}
	p, o := d.Page, &d.scores
	p.Features.Reset(end-first, Columns)
	for i := first; i < end; i++ {
		b, r := &p.Blocks[i], p.row(i-first, 0)
		p.describeBlock(i, o, &r)
		r.put(share(d.words, p.Boxes[0].Length), share(d.prose, p.Boxes[0].prose), signed(min(d.prose-d.atHeadline, longText)))
		p.describePlace(i, o, &r)
		for _, step := range [...]int{-2, -1, 1, 2} {
			if j := i + step; j >= 0 && j < len(p.Blocks) {
				n := &p.Blocks[j]
				r.put(magnitude(n.Length), share(n.linked, n.Length), uint8(n.role), logOdds(o.text[j]))
			} else {
				r.put(0, 0, 0, 0)
			}
		}
		for _, box := range p.ancestors[b.Box] {
			r.put(p.bytes[int(box)*boxColumns:][:boxColumns]...)
			r.put(share(int32(i)-p.Boxes[box].First, p.Boxes[box].End-p.Boxes[box].First-1))
		}
		d.words, d.prose = d.words+b.Length, d.prose+b.prose
	}
	p.describePage()
}

func (p *Page) describeBlock(i int, o *tokenScores, r *row) {
	b := &p.Blocks[i]
	box, c, page := &p.Boxes[b.Box], &p.groups[b.Group], &p.Boxes[0]
	r.put(magnitude(b.Length), uint8(min(top, 2*b.letters/b.Length)), uint8(b.role), b.ending,
		share(b.linked, b.Length), magnitude(b.links), share(b.local, b.links), share(b.foreign, b.links),
		share(4*b.commas, b.Length), magnitude(b.stops), share(b.numbers, b.Length), share(b.capitals, b.Length),
		share(b.strong, b.Length), share(b.italic, b.Length), share(b.inControl, b.Length),
		magnitude(b.prices), magnitude(b.times), magnitude(box.pictures), magnitude(box.fields),
		share(b.titled, b.Length), share(b.titled, p.topic.title.size),
		share(b.described, b.Length), share(b.described, p.topic.description.size),
		magnitude(b.copies), magnitude(b.earlier), logOdds(o.text[i]), logOdds(o.near[b.Box]),
		blockCount(c.blocks), share(c.words, page.Length), magnitude(c.words/c.blocks), share(c.linked, c.words),
		blockCount(box.alike))
}

func (p *Page) describePlace(i int, o *tokenScores, r *row) {
	b := &p.Blocks[i]
	box, page := &p.Boxes[b.Box], &p.Boxes[0]
	after := page
	if i+1 < len(p.Blocks) {
		after = &p.Boxes[p.Blocks[i+1].sharedBox]
	}
	commonBox := &p.Boxes[p.commonBox[b.Box]]
	r.put(logOdds(o.path[b.Box]/2), logOdds(2*o.worst[b.Box]), logOdds(2*o.best[b.Box]), uint8(min(top, box.depth)),
		magnitude(box.depth-p.Boxes[b.sharedBox].depth), magnitude(box.depth-after.depth),
		distance(i-p.headline), share(commonBox.prose, page.prose), share(commonBox.Length, page.Length), magnitude(box.depth-commonBox.depth))
	h := b.Heading
	if b.role >= roleH6 {
		h = int32(i)
	}
	if h >= 0 {
		var sum, worst float32
		for above := h; above >= 0; above = p.Blocks[above].Heading {
			sum, worst = sum+o.heading[above], min(worst, o.heading[above])
		}
		r.put(logOdds(o.text[h]), logOdds(2*o.heading[h]), logOdds(sum), logOdds(2*worst),
			uint8(p.Blocks[h].role), blockCount(int32(i)-h), share(p.Blocks[h].titled, p.Blocks[h].Length))
	} else {
		r.put(0, 0, 0, 0, 0, 0, 0)
	}
	for z := range zones {
		r.put(uint8(box.zone >> z & 1))
	}
}

func (p *Page) describeBox(i int, o *tokenScores, r *row) {
	b, page := &p.Boxes[i], &p.Boxes[0]
	blocks := max(1, b.End-b.First)
	r.put(textSize(b.Length), share(b.Length, page.Length), share(b.prose, page.prose), share(b.prose, b.Length),
		share(b.linked, b.Length), magnitude(b.Length/blocks), blockCount(b.alike), blockCount(b.children),
		share(2*b.pictures, blocks), share(2*b.headings, blocks), magnitude(b.fields), share(3*b.prices, blocks),
		share(4*b.titled, b.Length), logOdds(2*o.far[i]), logOdds(o.boxText[i]/float32(max(1, b.Length))))
}

func (p *Page) describePage() {
	page := &p.Boxes[0]
	// These are coarse, lest the trees learn to know a page by them.
	values := append(make([]uint8, 0, pageColumns),
		textSize(page.Length)/2, textSize(page.prose)/2, share(page.prose, page.Length)/4, flag(p.headline >= 0),
		flag(p.present&inMain != 0), flag(p.present&inArticle != 0), flag(p.present&inBody != 0))
	for _, likelihood := range p.kinds {
		values = append(values, uint8(likelihood*8))
	}
	for i, v := range values {
		p.fillColumn(FirstColumns-pageColumns+i, v)
	}
}

func (p *Page) fillColumn(column int, v uint8) {
	cells := p.Features.Column(column)
	for i := range cells {
		cells[i] = v
	}
}
