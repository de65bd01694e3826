package passage

import (
	"cmp"
	"context"
	"math"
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
	// notable is the least chance at which a weak source is heard beside one that answers.
	notable = 0.02
)

// A patience is how many code points are worth reading for as much chance as the likeliest
// unit has. Room that would buy less is left unused.
const (
	// briefChars cost a reader little, so they are filled with more patience.
	briefChars                   = 2400
	briefPatience, laterPatience = 400_000, 25_000
	// weakChars, times its confidence, is the most that is taken of a source that does not answer well, but no less than leastWeakChars.
	weakChars, leastWeakChars = 12_000, 800
	// inHand is the chance at which one unit is the answer beyond doubt. Not even briefChars are then filled.
	inHand = 0.98
)

// chooser fills a budget with the units that are most likely, for their size,
// to hold the answer.
type chooser struct {
	*judging
	chosen [][]bool
	left   int
	// taken is each source's code points.
	taken []int
	// total is their sum, but a long code block counts as a long sentence, or it would end the brief part of the answer.
	total int
	// used points, for each source, to what its site has taken. It is nil when there is one site.
	used []*int
	seen duplicates
	// paid has the tables and entries whose header or label the budget has been charged for.
	paid map[frame]bool
	// isAnswered says that some source answers well.
	isAnswered bool
	rest       Rest
}

// frame is a table, by its block, or an entry, by its unit.
type frame struct {
	source, index int
	isTable       bool
}

// choose marks the units to return, for each source, and says why it took no more.
func choose(ctx context.Context, j *judging) ([][]bool, Rest) {
	c := chooser{judging: j, left: j.MaxChars + len(separator), taken: make([]int, len(j.sources)), paid: map[frame]bool{}}
	c.isAnswered = slices.ContainsFunc(j.verdicts, func(v Verdict) bool { return !v.Weak() })
	sites := map[string]*int{}
	c.seen = duplicates{exact: map[occurrence]bool{}, several: len(j.sources) > 1}
	var queue []option
	for n, l := range j.layouts {
		c.chosen = append(c.chosen, make([]bool, len(l.units)))
		for i, chance := range j.chances[n] {
			if chance > 0 {
				queue = append(queue, option{candidate: candidate{source: n, unit: i, chance: chance}})
				if site := j.sources[n].Site; sites[site] == nil {
					sites[site] = new(int)
				}
			}
		}
	}
	for n := 0; n < len(j.sources) && len(sites) > 1; n++ {
		c.used = append(c.used, sites[j.sources[n].Site])
	}
	slices.SortFunc(queue, func(a, b option) int {
		if a.chance != b.chance {
			return cmp.Compare(b.chance, a.chance)
		}
		return cmp.Or(a.source-b.source, a.unit-b.unit)
	})
	c.fill(ctx, queue[:min(len(queue), len(j.sources)*shortlist*(2+j.MaxChars/1000))])
	return c.chosen, c.rest
}

// option is a candidate with the units that it needs, their length, and its present value for its cost.
type option struct {
	candidate
	first, last int
	size        int
	value       float64
}

// fill takes the likeliest option, however long, and then the best value for as long as there is room and reason.
func (c *chooser) fill(ctx context.Context, queue []option) {
	if len(queue) == 0 {
		return
	}
	place := make(map[[2]int]int, len(queue))
	for i := range queue {
		o := &queue[i]
		place[[2]int{o.source, o.unit}] = i
		o.first, o.last = c.layouts[o.source].whole(o.unit)
		c.appraise(o)
	}
	for best := 0; best >= 0 && ctx.Err() == nil; best = c.next(queue) {
		o := &queue[best]
		o.value = 0
		if !c.take(o) {
			continue
		}
		for unit := o.first - maxLedUnits; unit <= o.last+3; unit++ {
			if i, ok := place[[2]int{o.source, unit}]; ok && queue[i].value > 0 {
				c.appraise(&queue[i])
			}
		}
	}
}

// next finds the option that is the best value, if any is worth reading.
func (c *chooser) next(queue []option) int {
	thoroughness := max(c.Thoroughness, 1)
	patience := laterPatience * thoroughness
	if c.total < briefChars && queue[0].chance < inHand {
		patience = max(patience, briefPatience)
	}
	best, top := -1, 0.0
	c.rest = Rest{Thoroughness: math.Inf(1)}
	for i := range queue {
		o := &queue[i]
		if o.value <= top {
			continue
		}
		hasHadEnough := c.hasHadEnough(o, thoroughness)
		if o.value < queue[0].chance/patience {
			c.rest.Thoroughness = min(c.rest.Thoroughness, queue[0].chance/o.value/laterPatience)
			continue
		}
		if hasHadEnough || o.size > c.left {
			c.rest.LacksRoom = c.rest.LacksRoom || !hasHadEnough
			continue
		}
		value := o.value
		if c.exceeds(o.source, o.size, fairShare) {
			value *= crowding
		}
		if value > top {
			best, top = i, value
		}
	}
	return best
}

// hasHadEnough holds back a source that does not answer well, unless the caller has asked for little anyway.
func (c *chooser) hasHadEnough(o *option, thoroughness float64) bool {
	verdict := c.verdicts[o.source]
	most := max(leastWeakChars, weakChars*verdict.Confidence) * thoroughness
	isLong := c.MaxChars > briefChars && float64(c.taken[o.source]+o.size) > most
	return verdict.Weak() && (isLong || c.isAnswered && o.chance < notable)
}

// appraise values what the option would add to the units that are chosen.
func (c *chooser) appraise(o *option) {
	l, chosen := c.layouts[o.source], c.chosen[o.source]
	chance, fragments := 0.0, 1
	o.size = 0
	for i := o.first; i <= o.last; i++ {
		if !chosen[i] {
			o.size, chance = o.size+l.size(i), chance+c.chances[o.source][i]
		}
	}
	if chosen[o.first] || c.joinsPrevious(o.source, o.first) {
		fragments--
	}
	if chosen[o.last] || c.joinsNext(o.source, o.last) {
		fragments--
	}
	o.value = chance / float64(max(o.size+fragments*fragmentCost, fragmentCost/2))
}

// joinsPrevious reports whether unit i would form one passage with a chosen unit before it.
func (c *chooser) joinsPrevious(source, i int) bool {
	return i > 0 && c.chosen[source][i-1] && c.layouts[source].continues(i)
}

func (c *chooser) joinsNext(source, i int) bool {
	return i+1 < len(c.chosen[source]) && c.chosen[source][i+1] && c.layouts[source].continues(i+1)
}

// take chooses the option if there is room for all that it adds to the joined text.
func (c *chooser) take(o *option) bool {
	l, isFirst := c.layouts[o.source], len(c.seen.exact) == 0
	cost, frames := c.price(o)
	if cost > c.left && (isFirst || o.chance >= likely) { // the answer alone is better than none
		o.first, o.last = o.unit, o.unit
		cost, frames = c.price(o)
	}
	if cost > c.left || !isFirst && c.exceeds(o.source, cost, siteShare) {
		return false
	}
	u := l.units[o.unit]
	if strings.TrimSpace(l.shown.Span(int(u.start), int(u.end))) == "" { // it is all addresses
		return false
	}
	if isNew := c.seen.admit(occurrence{o.source, max(u.heading, u.term), l.md[u.start:u.end]}); !isNew {
		return false
	}
	for i := o.first; i <= o.last; i++ {
		c.chosen[o.source][i] = true
	}
	for _, f := range frames {
		c.paid[f] = true
	}
	c.left -= cost
	c.taken[o.source] += cost
	c.total += min(cost, longUnit)
	if c.used != nil {
		*c.used[o.source] += cost
	}
	return true
}

// price is the most that the option adds to the joined text, with the frames that this pays for.
func (c *chooser) price(o *option) (cost int, frames []frame) {
	l := c.layouts[o.source]
	isDue := func(f frame) bool {
		due := !c.paid[f] && !slices.Contains(frames, f)
		frames = append(frames, f)
		return due
	}
	for i := o.first; i <= o.last; i++ {
		if c.chosen[o.source][i] {
			continue
		}
		cost += l.size(i)
		if c.joinsPrevious(o.source, i) || i > o.first && l.continues(i) {
			cost += l.gap(i)
		} else {
			cost += l.overhead(i)
		}
		if c.joinsNext(o.source, i) {
			cost += l.gap(i+1) - l.overhead(i+1)
		}
		block := int(l.units[i].block)
		if b := &l.blocks[block]; b.Kind == window.KindTable && b.frame != "" && isDue(frame{o.source, block, true}) && !l.isHeader(i) {
			cost += window.Length(l.header(b)) + len("\n")
		}
		if entry := l.entryOf(i); entry >= 0 && isDue(frame{o.source, entry, false}) && entry != i && l.label(entry) != "" {
			cost += window.Length(l.label(entry)) + len(separator)
		}
	}
	return cost, frames
}

// exceeds reports whether more from a source would take its site past a share of the budget.
func (c *chooser) exceeds(source, more int, share float64) bool {
	return c.used != nil && float64(*c.used[source]+more) > share*float64(c.MaxChars)
}
