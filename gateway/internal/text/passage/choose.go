package passage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"porthole/internal/text/window"
)

const (
	// fragmentCost, in code points, is what one more passage costs a reader
	// beyond its text. It makes neighbours of a chosen unit better value.
	fragmentCost = 100
	// One of several sites may take siteShare of the budget. Past fairShare, what
	// it offers is worth only crowding of its value, so that others are heard.
	siteShare, fairShare, crowding = 0.8, 0.5, 0.05
	// shortlist is how many candidates are considered for each 1,000 code points.
	shortlist = 40
	// patience is how many code points are worth reading for as much chance as the
	// likeliest unit has. Room that would buy less is left unused.
	patience = 200_000
)

// chooser fills a budget with the units that are most likely, for their size,
// to hold the answer.
type chooser struct {
	layouts  []*layout
	chosen   [][]bool
	left     int
	maxChars int
	// used points, for each source, to what its site has taken. It is nil when there is one site.
	used []*int
	seen duplicates
}

// choose marks the units to return, for each source.
func choose(ctx context.Context, sources []Source, layouts []*layout, chances [][]float64, maxChars int) [][]bool {
	c := chooser{layouts: layouts, left: maxChars + len(separator), maxChars: maxChars}
	sites := map[string]*int{}
	c.seen = duplicates{exact: map[occurrence]bool{}, several: len(sources) > 1}
	var queue []option
	for n, l := range layouts {
		c.chosen = append(c.chosen, make([]bool, len(l.units)))
		for i, chance := range chances[n] {
			if chance > 0 {
				queue = append(queue, option{candidate: candidate{n, i, chance}})
				if site := sources[n].Site; sites[site] == nil {
					sites[site] = new(int)
				}
			}
		}
	}
	for n := 0; n < len(sources) && len(sites) > 1; n++ {
		c.used = append(c.used, sites[sources[n].Site])
	}
	slices.SortFunc(queue, func(a, b option) int {
		if a.chance != b.chance {
			return cmp.Compare(b.chance, a.chance)
		}
		return cmp.Or(a.source-b.source, a.unit-b.unit)
	})
	queue = queue[:min(len(queue), len(sources)*shortlist*(1+maxChars/1000))]
	for i := range queue {
		o := &queue[i]
		u := layouts[o.source].units[o.unit]
		o.size = layouts[o.source].shown.SpanLength(int(u.start), int(u.end))
	}
	c.fill(ctx, queue)
	return c.chosen
}

// option is a candidate with its length and its present value for its cost.
type option struct {
	candidate
	size  int
	value float64
}

// fill takes the likeliest option, however long, and then the best value for as long as there is room.
func (c *chooser) fill(ctx context.Context, queue []option) {
	if len(queue) == 0 {
		return
	}
	place := make(map[[2]int]int, len(queue))
	for i := range queue {
		place[[2]int{queue[i].source, queue[i].unit}] = i
		c.appraise(&queue[i])
	}
	least := queue[0].chance / patience
	for best := 0; best >= 0 && c.left > 0 && ctx.Err() == nil; {
		o := &queue[best]
		o.value = 0
		taken := c.take(o)
		if taken {
			for _, unit := range []int{o.unit - 1, o.unit + 1} {
				if i, ok := place[[2]int{o.source, unit}]; ok && queue[i].value > 0 {
					c.appraise(&queue[i])
				}
			}
		}
		best = -1
		for i, top := 0, 0.0; i < len(queue); i++ {
			o := &queue[i]
			if o.value <= top || o.value < least || o.size > c.left {
				continue
			}
			if !c.exceeds(o.source, o.size, fairShare) {
				best, top = i, o.value
			} else if o.value*crowding > top {
				best, top = i, o.value*crowding
			}
		}
	}
}

func (c *chooser) appraise(o *option) {
	fragments := 1
	for _, i := range []int{o.unit - 1, o.unit + 1} {
		if c.joins(o, i) {
			fragments--
		}
	}
	o.value = o.chance / float64(max(o.size+fragments*fragmentCost, fragmentCost/2))
}

// joins reports whether the option would form one passage with its neighbour i.
func (c *chooser) joins(o *option, i int) bool {
	return i >= 0 && i < len(c.chosen[o.source]) && c.chosen[o.source][i] && c.layouts[o.source].continues(max(i, o.unit))
}

// take chooses the option if there is room for all that it adds to the joined text.
func (c *chooser) take(o *option) bool {
	l := c.layouts[o.source]
	cost := o.size + l.overhead(o.unit)
	b := &l.blocks[l.units[o.unit].block]
	if b.Kind == window.KindTable && b.frame != "" && !b.paid {
		cost += window.Length(l.header(b)) + len("\n")
	}
	if c.joins(o, o.unit-1) {
		cost += l.gap(o.unit) - l.overhead(o.unit)
	}
	if c.joins(o, o.unit+1) {
		cost += l.gap(o.unit+1) - l.overhead(o.unit+1)
	}
	if first := len(c.seen.exact) == 0; cost > c.left || !first && c.exceeds(o.source, cost, siteShare) {
		return false
	}
	u := l.units[o.unit]
	if strings.TrimSpace(l.shown.Span(int(u.start), int(u.end))) == "" { // it is all addresses
		return false
	}
	isNew := c.seen.admit(occurrence{o.source, u.heading, l.md[u.start:u.end]})
	if !isNew {
		return false
	}
	c.chosen[o.source][o.unit], b.paid = true, true
	c.left -= cost
	if c.used != nil {
		*c.used[o.source] += cost
	}
	return true
}

// exceeds reports whether more from a source would take its site past a share of the budget.
func (c *chooser) exceeds(source, more int, share float64) bool {
	return c.used != nil && float64(*c.used[source]+more) > share*float64(c.maxChars)
}

// maxGap, in bytes, is the most white space that a passage spans between units.
const maxGap = 12

// continues reports whether unit i can follow the one before it in one passage.
// A heading starts a new one, so that a passage has one heading path.
func (l *layout) continues(i int) bool {
	u, previous := &l.units[i], &l.units[i-1]
	return u.start-previous.end <= maxGap && l.kind(i) != window.KindHeading && (u.block == previous.block || l.fence(i)+l.fence(i-1) == "")
}

func (l *layout) gap(i int) int {
	return l.shown.SpanLength(int(l.units[i-1].end), int(l.units[i].start))
}

// overhead is the most that Join adds to a passage that starts with unit i, a table's header aside.
func (l *layout) overhead(i int) int {
	return len(separator) + window.Length(Passage{fence: l.fence(i)}.block())
}

// fence is the opening fence of the code block that unit i is only a part of.
func (l *layout) fence(i int) string {
	if b := &l.blocks[l.units[i].block]; b.Kind == window.KindCode {
		return b.frame
	}
	return ""
}
