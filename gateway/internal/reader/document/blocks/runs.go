package blocks

import (
	"strings"
	"unicode"

	"porthole/internal/text/markdown"
)

// Script says where text stands against its line. Its value is HTML's tag.
type Script string

// The places of text.
const (
	OnLine  Script = ""
	Raised  Script = "sup"
	Lowered Script = "sub"
)

// Style is the formatting that changes what a text says.
type Style struct {
	Struck bool
	Script Script
}

// Runs joins pieces of text into inline Markdown, with one pair of marks around neighbours of the same style.
type Runs struct {
	// Text moves from scripted to struck to done as its marks are closed.
	done, struck, scripted strings.Builder
	style                  Style
}

// Add appends text.
func (r *Runs) Add(text string, style Style) {
	if text == "" {
		return
	}
	r.change(style)
	if style == (Style{}) {
		r.done.WriteString(text)
	} else {
		r.scripted.WriteString(text)
	}
}

// String is the Markdown of all that was added.
func (r *Runs) String() string {
	r.change(Style{})
	return r.done.String()
}

func (r *Runs) change(to Style) {
	if to == r.style {
		return
	}
	out := &r.done
	if r.style.Struck {
		out = &r.struck
	}
	if text, tag := r.scripted.String(), string(r.style.Script); tag == "" || markdown.IsPlainRaised(strings.TrimSpace(text)) {
		out.WriteString(text)
	} else {
		enclose(out, "<"+tag+">", text, "</"+tag+">")
	}
	r.scripted.Reset()
	if r.style.Struck && !to.Struck {
		enclose(&r.done, "~~", strings.ReplaceAll(r.struck.String(), "~", `\~`), "~~")
		r.struck.Reset()
	}
	r.style = to
}

// enclose marks each line by itself and leaves its outer spaces outside, as Markdown needs.
func enclose(out *strings.Builder, opening, text, closing string) {
	for line := range strings.Lines(text) {
		rest := strings.TrimLeftFunc(line, unicode.IsSpace)
		words := strings.TrimRightFunc(rest, unicode.IsSpace)
		if words != "" {
			line = line[:len(line)-len(rest)] + opening + words + closing + rest[len(words):]
		}
		out.WriteString(line)
	}
}

// Tick writes a check box.
func Tick(checked bool) string {
	if checked {
		return "[x]"
	}
	return "[ ]"
}

// ScriptNamed reads the vertical alignment of Word and Excel.
func ScriptNamed(alignment string) Script {
	switch alignment {
	case "superscript":
		return Raised
	case "subscript":
		return Lowered
	}
	return OnLine
}

// NotChosen stands for a drop-down that has no value.
const NotChosen = "[not chosen]"
