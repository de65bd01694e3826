package office

import (
	"strconv"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/xmltree"
)

// numbering counts the items of Word's lists, whose numbers the file does not hold.
type numbering struct {
	lists map[string]*list
}

// list is one use of a definition. Uses share their counts, unless one restarts.
type list struct {
	levels   [blocks.MaxListDepth]*xmltree.Node
	counts   *counts
	restarts map[int]int
}

// counts holds, for each level, the last number plus one; 0 is "not begun".
type counts [blocks.MaxListDepth]int

func newNumbering(root *xmltree.Node) *numbering {
	definitions := map[string]list{}
	levelOf := func(n *xmltree.Node) int { return min(number(n.Attr("ilvl"), 0), blocks.MaxListDepth-1) }
	for definition := range root.All("abstractNum") {
		l := list{counts: &counts{}}
		for level := range definition.All("lvl") {
			l.levels[levelOf(level)] = level
		}
		definitions[definition.Attr("abstractNumId")] = l
	}
	n := &numbering{map[string]*list{}}
	for use := range root.All("num") {
		l, ok := definitions[value(use, "abstractNumId")]
		if !ok {
			continue
		}
		l.restarts = map[int]int{}
		for override := range use.All("lvlOverride") {
			if level := override.Child("lvl"); level != nil {
				l.levels[levelOf(override)] = level
			}
			if start := value(override, "startOverride"); start != "" {
				l.restarts[levelOf(override)] = number(start, 1)
			}
		}
		n.lists[use.Attr("numId")] = &l
	}
	return n
}

// next gives the label of a list's next item, or "" for a plain bullet.
func (n *numbering) next(id string, depth int) string {
	l := n.lists[id]
	if l == nil {
		return ""
	}
	current := func(depth int) int {
		if l.counts[depth] == 0 {
			return number(value(l.levels[depth], "start"), 1)
		}
		return l.counts[depth] - 1
	}
	if start, restarts := l.restarts[depth]; restarts {
		l.counts[depth] = start + 1
		delete(l.restarts, depth)
	} else {
		l.counts[depth] = max(l.counts[depth], current(depth)) + 1
	}
	clear(l.counts[depth+1:])
	label := value(l.levels[depth], "lvlText")
	switch value(l.levels[depth], "numFmt") {
	case "bullet":
		return bullet(wordLook{}.with(l.levels[depth].Child("rPr")).font, label)
	case "none":
		return ""
	}
	for level := range depth + 1 {
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(level+1), spell(current(level), value(l.levels[level], "numFmt")))
	}
	return label
}

var romanTens = strings.NewReplacer("i", "x", "v", "l", "x", "c")

// spell writes n in a format named by Word or by OpenDocument.
func spell(n int, format string) string {
	switch {
	case n < 1 || n >= 400:
	case format == "lowerLetter" || format == "a":
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case format == "upperLetter" || format == "A":
		return strings.ToUpper(spell(n, "a"))
	case format == "lowerRoman" || format == "i":
		ones := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
		return strings.Repeat("c", n/100) + romanTens.Replace(ones[n/10%10]) + ones[n%10]
	case format == "upperRoman" || format == "I":
		return strings.ToUpper(spell(n, "i"))
	}
	return strconv.Itoa(n)
}
