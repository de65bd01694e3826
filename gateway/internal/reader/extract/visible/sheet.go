package visible

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// sheet holds the rules of the page's own <style> elements that hide things.
// It is no cascade: a rule counts if it applies on every screen, its selector
// has only names, classes and ids, and no other rule may show its subject.
type sheet map[string][]rule

// rule hides the element that matches the last of steps under those before it.
type rule struct {
	steps
	visibility visibility
}

// steps are the compounds of a selector, and the ">" between them.
type steps []string

// Bounds on the work for each element.
const (
	maxRulesPerName = 8
	maxSteps        = 4
)

func readSheets(doc *dom.Document) (sheet, cascade) {
	s, looks := sheet{}, cascade{}
	var showing []string
	// What is clear in a page with a program may be waiting to fade in.
	animated := slices.ContainsFunc(doc.Meta, func(n *dom.Node) bool { return n.Tag == atom.Script && n.Has("src") })
	for _, n := range doc.Meta {
		if n.Tag != atom.Style {
			continue
		}
		media := n.Attr("media")
		eachRule(n.Source(), media != "" && media != "all" && media != "screen", func(selectors, body string, conditional bool) {
			if !conditional {
				looks.read(selectors, body)
			}
			if !mayAffectVisibility(body) && (animated || !dom.ContainsAny(body, "opacity", "transparent")) {
				return
			}
			if effect := visibilityOf(body); effect == shown {
				showing = append(showing, selectors)
			} else if effect > shown && (effect != faded || !animated) && !conditional {
				s.add(selectors, effect)
			}
		})
	}
	if len(s) > 0 {
		for _, selectors := range showing {
			s.cancel(selectors)
		}
	}
	return s, looks
}

// mayAffectVisibility spares most rules a full reading.
func mayAffectVisibility(body string) bool {
	return dom.ContainsAny(body, "display", "hidden", "visib", ":-", ": -", "size:0", "size: 0", "clip")
}

// eachRule visits the rules of a style sheet; conditional ones are in an at-rule.
func eachRule(css string, conditional bool, visit func(selectors, body string, conditional bool)) {
	for depth := 0; ; {
		end := strings.IndexByte(css, '}')
		if end < 0 {
			return
		}
		head, body, found := strings.Cut(css[:end], "{")
		css = css[end+1:]
		if !found {
			depth = max(0, depth-1)
			continue
		}
		for {
			inner, rest, nested := strings.Cut(body, "{")
			if !nested {
				break
			}
			head, body = inner, rest
			depth++
		}
		visit(head, body, conditional || depth > 0)
	}
}

func (s sheet) add(selectors string, effect visibility) {
	for path := range simpleSelectors(selectors) {
		subject := path[len(path)-1]
		if at := strings.LastIndexAny(subject, ".#"); at >= 0 && len(s[subject[at+1:]]) < maxRulesPerName {
			s[subject[at+1:]] = append(s[subject[at+1:]], rule{path, effect})
		}
	}
}

// simpleSelectors yields those of a list that have only names, classes and ids.
func simpleSelectors(selectors string) iter.Seq[steps] {
	return func(yield func(steps) bool) {
		selectors := uncommented(selectors)
		if strings.Contains(selectors, "(") { // its commas do not part selectors
			return
		}
		for selector := range strings.SplitSeq(selectors, ",") {
			if strings.ContainsAny(selector, `:[+~*@\`) || strings.Contains(selector, "no-js") {
				continue
			}
			path := strings.Fields(strings.ReplaceAll(selector, ">", " > "))
			if len(path) > 0 && len(path) <= maxSteps && !yield(path) {
				return
			}
		}
	}
}

// cancel forgets the rules for each name in the subjects of selectors.
func (s sheet) cancel(selectors string) {
	for selector := range strings.SplitSeq(selectors, ",") {
		selector = strings.TrimSpace(selector)
		subject := selector[strings.LastIndexAny(selector, " >+~")+1:]
		if dom.ContainsAny(subject, ":before", ":after") {
			continue
		}
		for name := range strings.FieldsFuncSeq(subject, func(r rune) bool { return r == '.' || r == '#' || r == ':' || r == '[' }) {
			delete(s, name)
		}
	}
}

func (s sheet) visibilityOf(n *dom.Node, id string) visibility {
	if len(s) == 0 {
		return unstyled
	}
	effect := s.under(id, n)
	for class := range dom.Words(n.Class) {
		effect = max(effect, s.under(class, n))
	}
	return effect
}

func (s sheet) under(name string, n *dom.Node) (effect visibility) {
	for _, r := range s[name] {
		if r.matches(n) {
			effect = max(effect, r.visibility)
		}
	}
	return effect
}

// matches takes the nearest ancestor that fits each step, without backtracking.
func (s steps) matches(n *dom.Node) bool {
	adjacent := true
	for _, step := range slices.Backward(s) {
		if step == ">" {
			adjacent = true
			continue
		}
		for n != nil && !fits(n, step) {
			if adjacent {
				return false
			}
			n = n.Parent
		}
		if n == nil {
			return false
		}
		n, adjacent = n.Parent, false
	}
	return true
}

// fits reports whether n matches a compound such as "div.note#top".
func fits(n *dom.Node, compound string) bool {
	for {
		at := strings.LastIndexAny(compound, ".#")
		switch {
		case at < 0:
			return compound == "" || strings.EqualFold(compound, n.Data)
		case compound[at] == '.' && !n.HasClass(compound[at+1:]), compound[at] == '#' && n.Attr("id") != compound[at+1:]:
			return false
		}
		compound = compound[:at]
	}
}
