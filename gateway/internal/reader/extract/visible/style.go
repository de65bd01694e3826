package visible

import (
	"iter"
	"strconv"
	"strings"

	"porthole/internal/reader/extract/dom"
)

// visibility is what styling does to an element.
type visibility uint8

const (
	unstyled   visibility = iota
	shown                 // displayed, whatever a weaker rule says
	colourless            // its text has no colour, unless a descendant sets its own
	sizeless              // likewise for its size
	faded                 // fully transparent, as things are before they fade in
	collapsed             // not displayed, as closed panels are
	concealed             // off the screen or of no size, which no control undoes
)

// farOff is the offset in pixels past which an element has left any screen.
const farOff = 900

// declarations are the properties of one style that bear on visibility.
type declarations struct {
	visibility                      visibility
	flat, clipped, placed, animated bool
	undisplayed, filled             bool
	pixel, shifted, stretched       bool
	colour, background              string
}

// visibilityOf reads a style attribute or the body of a rule.
func visibilityOf(style string) visibility {
	var d declarations
	for name, value := range eachDeclaration(style) {
		d.read(name, value)
	}
	d.set(d.undisplayed, collapsed)
	d.set(d.colour == "transparent" && !d.filled || d.colour != "" && d.colour == d.background, colourless)
	switch {
	case d.shifted && d.placed, d.pixel && d.clipped && !d.stretched:
		return concealed
	case d.flat && d.clipped && !d.stretched:
		return max(d.visibility, collapsed)
	case d.visibility == faded && d.animated:
		return unstyled
	}
	return d.visibility
}

// eachDeclaration yields the lower-case names and the values in a style.
func eachDeclaration(style string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for declaration := range strings.SplitSeq(uncommented(style), ";") {
			name, value, ok := strings.Cut(declaration, ":")
			if ok && !yield(strings.ToLower(strings.TrimSpace(name)), value) {
				return
			}
		}
	}
}

func uncommented(css string) string {
	var out strings.Builder
	for {
		before, comment, _ := strings.Cut(css, "/*")
		_, after, closed := strings.Cut(comment, "*/")
		if !closed {
			return out.String() + css
		}
		out.WriteString(before)
		css = after
	}
}

func (d *declarations) read(name, value string) {
	switch name {
	case "display":
		d.undisplayed = keyword(value) == "none" // of several, the last counts
		d.set(true, shown)
	case "visibility", "content-visibility":
		value = keyword(value)
		d.set(value == "hidden" || value == "collapse", collapsed)
		d.set(value == "visible", shown)
	case "opacity":
		d.set(below(value, 0.05), faded)
		d.set(true, shown)
	case "font-size", "font":
		d.set(below(value, 2) && !strings.Contains(value, "%") || below(value, 0.5), sizeless)
	case "text-indent", "margin-left", "margin-top":
		d.set(below(value, -farOff), concealed)
	case "left", "top", "right", "bottom", "inset":
		pixels, ok := length(value)
		d.shifted = d.shifted || ok && (pixels < -farOff || pixels > 10*farOff)
	case "position":
		d.placed = keyword(value) != "static"
	case "height", "max-height", "width", "max-width":
		d.flat = d.flat || below(value, 0.5)
		d.pixel = d.pixel || keyword(value) == "1px"
	case "padding-bottom", "padding-top", "flex", "flex-grow", "min-width", "min-height": // each gives it a size after all
		d.stretched = d.stretched || !below(value, 0.5) && keyword(value) != "none"
	case "overflow", "overflow-x", "overflow-y":
		d.clipped = dom.ContainsAny(keyword(value), "hidden", "clip")
	case "clip", "clip-path":
		d.set(dom.ContainsAny(keyword(value), "rect(0,0,0,0", "rect(0 0 0 0", "rect(0, 0, 0, 0", "rect(1px", "rect(0px, 0px, 0px", "inset(50%)", "inset(100%)", "circle(0)"), concealed)
	case "transform", "scale":
		d.transform(keyword(value))
	case "transition", "animation", "animation-name", "will-change", "filter":
		d.animated = true
	case "color":
		d.colour = colour(value)
	case "background", "background-color":
		d.background = colour(value)
	case "background-clip", "-webkit-background-clip": // lettering filled by a gradient
		d.filled = true
	}
}

func (d *declarations) transform(value string) {
	d.animated = true
	function, argument, _ := strings.Cut(value, "(")
	d.set(value == "0" || strings.HasPrefix(function, "scale") && isZero(argument), collapsed)
	d.set(strings.HasPrefix(function, "translate") && below(argument, -5*farOff), concealed)
}

func (d *declarations) set(when bool, s visibility) {
	if when {
		d.visibility = max(d.visibility, s)
	}
}

func keyword(value string) string {
	value, _, _ = strings.Cut(value, "!")
	return strings.ToLower(strings.TrimSpace(value))
}

func colour(value string) string {
	value = keyword(value)
	switch value {
	case "#fff", "#ffffff", "rgb(255,255,255)", "rgb(255, 255, 255)":
		return "white"
	case "#000", "#000000", "rgb(0,0,0)", "rgb(0, 0, 0)":
		return "black"
	case "inherit", "initial", "unset", "revert":
		return ""
	}
	if isClear(value) {
		return "transparent"
	}
	return value
}

// isClear reports whether a colour has an alpha of zero.
func isClear(colour string) bool {
	if digits, ok := strings.CutPrefix(colour, "#"); ok {
		return len(digits) == 4 && digits[3] == '0' || len(digits) == 8 && digits[6:] == "00"
	}
	hasAlpha := strings.Count(colour, ",") == 3 || strings.Contains(colour, "/")
	return hasAlpha && (strings.HasPrefix(colour, "rgb") || strings.HasPrefix(colour, "hsl")) && isZero(colour[strings.LastIndexAny(colour, ",/")+1:])
}

func isZero(value string) bool {
	number, ok := length(value)
	return ok && number == 0
}

func below(value string, limit float64) bool {
	pixels, ok := length(value)
	return ok && pixels < limit
}

// length reads the number that a value starts with, roughly in pixels.
func length(value string) (pixels float64, ok bool) {
	value = keyword(value)
	unit := strings.TrimLeft(value, "+-.0123456789")
	if len(unit) == len(value) {
		return 0, false
	}
	pixels, err := strconv.ParseFloat(value[:len(value)-len(unit)], 64)
	if unit != "" && unit[0] >= 'a' && !strings.HasPrefix(unit, "p") { // em, rem, vw and the like
		pixels *= 16
	}
	return pixels, err == nil
}

// visibilityOfClasses knows the classes that the common frameworks hide with, since
// their style sheets are not in the page.
func visibilityOfClasses(classes string) visibility {
	s := unstyled
	for class := range dom.Words(classes) {
		switch class {
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "screenreader",
			"show-for-sr", "element-invisible", "offscreen", "off-screen", "a-offscreen", "u-sr-only", "u-srOnly",
			"u-visually-hidden", "is-sr-only", "assistive-text", "sr-text", "hidden-visually", "skip-link":
			return concealed
		case "hidden", "d-none", "hide", "is-hidden", "u-hidden", "invisible", "display-none", "aok-hidden", "w-condition-invisible":
			s = collapsed
		}
	}
	if s == collapsed && dom.ContainsAny(classes, ":block", ":flex", ":grid", ":inline", ":table", ":visible", ":contents",
		"-block", "-flex", "-inline", "-table", "show-") { // shown on a wider screen
		return unstyled
	}
	return s
}
