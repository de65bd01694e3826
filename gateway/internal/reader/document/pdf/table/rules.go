package table

import (
	"cmp"
	"slices"
)

// slack is how far apart two lines may be and still meet.
const slack = 2.5

// rule is a level or an upright line, which lies at one place and runs from one to another.
type rule struct {
	at, from, to float32
	// edge says that it is only where shading ends.
	edge bool
}

func (r rule) covers(x float32) bool { return r.from <= x && x <= r.to }

func (r rule) meets(o rule) bool {
	return o.at >= r.from-slack && o.at <= r.to+slack && r.at >= o.from-slack && r.at <= o.to+slack
}

func (f *finder) readRules() {
	var level, upright []rule
	for _, s := range f.Strokes {
		if s.Width() >= s.Height() {
			level = append(level, rule{at: s.middle(), from: s.Left, to: s.Right})
		} else {
			upright = append(upright, rule{at: s.centre(), from: s.Top, to: s.Bottom})
		}
	}
	for _, p := range f.typed {
		level = append(level, rule{at: p.middle(), from: p.Left, to: p.Right})
	}
	levelEdges, uprightEdges := edgesOf(f.Fills)
	f.level, f.upright = append(joined(level), joined(levelEdges)...), append(joined(upright), joined(uprightEdges)...)
	if len(f.level) > maxRules || len(f.upright) > maxRules {
		f.level, f.upright = nil, nil
	}
	f.level = slices.DeleteFunc(f.level, f.underlines)
	for _, rules := range [][]rule{f.level, f.upright} {
		slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	}
}

// underlines reports whether a rule only underlines or strikes out some text.
func (f *finder) underlines(r rule) bool {
	return slices.ContainsFunc(f.phrases, func(p *phrase) bool {
		return r.at > p.Top && r.at < p.depth+0.3*p.size && r.from > p.Left-1.5 && r.to < p.Right+0.4*p.size
	})
}

// edgesOf leaves out the edges at which the same shade goes on.
func edgesOf(fills []Fill) (level, upright []rule) {
	if len(fills) > maxFills {
		return nil, nil
	}
	const beyond = 0.3
	for _, fill := range fills {
		var hidden [4]bool
		x, y, outer := fill.centre(), fill.middle(), fill.Grown(beyond)
		for _, o := range fills {
			if o.Colour == fill.Colour && o.Touches(outer) {
				hidden = [4]bool{hidden[0] || o.has(x, outer.Top), hidden[1] || o.has(x, outer.Bottom), hidden[2] || o.has(outer.Left, y), hidden[3] || o.has(outer.Right, y)}
			}
		}
		for side, at := range [4]float32{fill.Top, fill.Bottom, fill.Left, fill.Right} {
			switch {
			case hidden[side]:
			case side < 2:
				level = append(level, rule{at, fill.Left, fill.Right, true})
			default:
				upright = append(upright, rule{at, fill.Top, fill.Bottom, true})
			}
		}
	}
	return level, upright
}

// joined makes one rule of those drawn end to end.
func joined(rules []rule) (all []rule) {
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	for len(rules) > 0 {
		n := 1
		for n < len(rules) && rules[n].at-rules[0].at < 1.2 {
			n++
		}
		slices.SortFunc(rules[:n], func(a, b rule) int { return cmp.Compare(a.from, b.from) })
		all = append(all, rules[0])
		for _, r := range rules[1:n] {
			if open := &all[len(all)-1]; r.from <= open.to+slack {
				open.to = max(open.to, r.to)
			} else {
				all = append(all, r)
			}
		}
		rules = rules[n:]
	}
	return slices.DeleteFunc(all, func(r rule) bool { return r.to-r.from < 2*slack })
}

// between gives those of some sorted rules that lie from one place to another.
func between(rules []rule, from, to float32) []rule {
	search := func(at float32) int {
		i, _ := slices.BinarySearchFunc(rules, at, func(r rule, at float32) int { return cmp.Compare(r.at, at) })
		return i
	}
	start := search(from)
	return rules[start:max(start, search(to))]
}

// parting gives the level rules between two lines.
func parting(level []rule, above, below line) []rule {
	return between(level, above.depth()-0.2*above.size(), below.depth()-0.2*below.size())
}

// spanned reports whether rules cover nearly all of a box's width.
func spanned(rules []rule, box Box) bool {
	const samples = 20
	covered := 0
	for i := range samples {
		x := box.Left + box.Width()*(float32(i)+0.5)/samples
		if slices.ContainsFunc(rules, func(r rule) bool { return r.covers(x) }) {
			covered++
		}
	}
	return covered >= samples-1
}
