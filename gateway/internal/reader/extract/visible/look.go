package visible

import (
	"cmp"
	"strings"

	"porthole/internal/reader/extract/dom"
)

// look holds the values of the properties that give text a meaning. One that is not set is empty.
type look struct {
	align, position, top, bottom, size string
	decoration, marker, display        string
}

// lookOf reads a style attribute or the body of a rule.
func lookOf(style string) (l look) {
	for name, value := range eachDeclaration(style) {
		switch name {
		case "vertical-align":
			l.align = keyword(value)
		case "position":
			l.position = keyword(value)
		case "top":
			l.top = keyword(value)
		case "bottom":
			l.bottom = keyword(value)
		case "font-size":
			l.size = keyword(value)
		case "font-variant-position":
			l.align = keyword(value)
		case "text-decoration", "text-decoration-line":
			l.decoration = keyword(value)
		case "list-style", "list-style-type":
			l.marker = markerIn(keyword(value))
		case "display":
			l.display = keyword(value)
		}
	}
	return l
}

// mayAffectLook spares most styles a full reading.
func mayAffectLook(style string) bool {
	for {
		colon := strings.IndexByte(style, ':')
		if colon < 0 {
			return false
		}
		name, value := strings.TrimRight(style[:colon], " "), strings.TrimLeft(style[colon+1:], " ")
		switch {
		case strings.HasSuffix(name, "vertical-align"), strings.HasSuffix(name, "font-variant-position"),
			strings.HasSuffix(name, "text-decoration"), strings.HasSuffix(name, "text-decoration-line"),
			strings.HasSuffix(name, "list-style"), strings.HasSuffix(name, "list-style-type"),
			strings.HasPrefix(value, "relative"), strings.HasPrefix(value, "table"), strings.HasPrefix(value, "inline-table"):
			return true
		}
		style = value
	}
}

// over returns the look with a weaker one filling its gaps.
func (l look) over(weak look) look {
	return look{
		cmp.Or(l.align, weak.align), cmp.Or(l.position, weak.position), cmp.Or(l.top, weak.top), cmp.Or(l.bottom, weak.bottom),
		cmp.Or(l.size, weak.size), cmp.Or(l.decoration, weak.decoration), cmp.Or(l.marker, weak.marker), cmp.Or(l.display, weak.display),
	}
}

// means reports whether the look says something by itself, rather than undoing another.
func (l look) means() bool {
	return l.isStruck() || l.rise() != 0 || l.marker != "" && l.marker != bullet || strings.Contains(l.display, "table")
}

func (l look) isStruck() bool { return strings.Contains(l.decoration, "line-through") }

// minRise, in pixels, tells a script from text that is nudged into line.
const minRise = 3

// rise is about how many pixels the text stands above its line, or zero.
func (l look) rise() float64 {
	switch l.align {
	case "super":
		return minRise
	case "sub":
		return -minRise
	case "top", "text-top":
		if l.size != "" {
			return minRise
		}
	}
	pixels := offset(l.align)
	if l.position == "relative" {
		pixels += cmp.Or(-offset(l.top), offset(l.bottom))
	}
	if max(pixels, -pixels) < minRise {
		return 0
	}
	return pixels
}

func offset(value string) float64 {
	pixels, _ := length(value)
	if strings.HasSuffix(value, "%") {
		return pixels * 16 / 100
	}
	return pixels
}

// bullet stands for every marker that does not count.
const bullet = "disc"

// markerIn gives the way of counting in a value of list-style.
func markerIn(value string) string {
	for word := range dom.Words(strings.ReplaceAll(value, "latin", "alpha")) {
		switch word {
		case "lower-alpha", "upper-alpha", "lower-roman", "upper-roman", "lower-greek", "decimal":
			return word
		}
	}
	return bullet
}

// markerOfType reads the type attribute of a list or an item.
func markerOfType(kind string) string {
	switch kind {
	case "a":
		return "lower-alpha"
	case "A":
		return "upper-alpha"
	case "i":
		return "lower-roman"
	case "I":
		return "upper-roman"
	case "1":
		return "decimal"
	}
	return ""
}

// readClasses knows the classes of the common frameworks and editors, since
// their style sheets are not in the page.
func (l *look) readClasses(classes string) {
	for class := range dom.Words(classes) {
		switch class {
		case "line-through", "linethrough", "strikethrough", "strike-through", "strikeout", "struck", "crossed-out",
			"text-decoration-line-through", "text-line-through", "text-strikethrough", "text-strike":
			l.decoration = "line-through"
		case "superscript", "align-super":
			l.align = "super"
		case "subscript", "align-sub":
			l.align = "sub"
		case "sup", "super": // these also name other things, so they count only as an offset does
			l.align = "1em"
		case "sub":
			l.align = "-1em"
		case "loweralpha", "lower-alpha", "list-lower-alpha", "list-[lower-alpha]", "list-alpha":
			l.marker = "lower-alpha"
		case "upperalpha", "upper-alpha", "list-upper-alpha", "list-[upper-alpha]":
			l.marker = "upper-alpha"
		case "lowerroman", "lower-roman", "list-lower-roman", "list-[lower-roman]":
			l.marker = "lower-roman"
		case "upperroman", "upper-roman", "list-upper-roman", "list-[upper-roman]":
			l.marker = "upper-roman"
		case "table", "d-table":
			l.display = "table"
		case "table-row", "d-table-row":
			l.display = "table-row"
		case "table-cell", "d-table-cell":
			l.display = "table-cell"
		}
	}
}
