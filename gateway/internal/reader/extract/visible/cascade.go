package visible

import (
	"cmp"
	"slices"
	"strings"

	"porthole/internal/reader/extract/dom"
)

// cascade holds the rules of the page's own <style> elements that give text a
// meaning, and those that undo them, by a class, id or tag of their subject.
type cascade struct {
	rules map[string][]*styling
	count int
}

type styling struct {
	steps
	look               look
	specificity, order int
}

// read takes a rule that applies on every screen.
func (c *cascade) read(selectors, body string) {
	if !mayAffectLook(body) {
		return
	}
	l := lookOf(body)
	means := l.means()
	if !means && c.rules == nil {
		return
	}
	for path := range simpleSelectors(selectors) {
		name := c.nameIn(path[len(path)-1])
		if known := len(c.rules[name]); known == maxRulesPerName || known == 0 && !means {
			continue
		}
		if c.rules == nil {
			c.rules = map[string][]*styling{}
		}
		c.count++
		c.rules[name] = append(c.rules[name], &styling{path, l, path.specificity(), c.count})
	}
}

// nameIn picks the name to file a rule under: one that has rules which it may undo, else the last.
func (c *cascade) nameIn(subject string) (name string) {
	for name = range strings.FieldsFuncSeq(subject, func(r rune) bool { return r == '.' || r == '#' }) {
		if c.rules[name] != nil && !strings.HasPrefix(subject, name) {
			break
		}
	}
	return name
}

// apply lays the rules that match an element over its look.
func (c *cascade) apply(l *look, n *dom.Node, id string) {
	if c.rules == nil {
		return
	}
	matching := make([]*styling, 0, maxRulesPerName)
	collect := func(name string) {
		for _, r := range c.rules[name] {
			if len(matching) < cap(matching) && r.matches(n) {
				matching = append(matching, r)
			}
		}
	}
	if id != "" {
		collect(id)
	}
	for class := range dom.Words(n.Class) {
		collect(class)
	}
	collect(n.Data)
	slices.SortFunc(matching, func(a, b *styling) int { return cmp.Or(a.specificity-b.specificity, a.order-b.order) })
	for _, r := range matching {
		*l = r.look.over(*l)
	}
}

func (s steps) specificity() (sum int) {
	for _, step := range s {
		sum += strings.Count(step, "#")<<16 + strings.Count(step, ".")<<8
		if !strings.ContainsAny(step[:1], ".#>") {
			sum++
		}
	}
	return sum
}
