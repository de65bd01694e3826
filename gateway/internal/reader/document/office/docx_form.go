package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/symbol"
	"porthole/internal/reader/document/xmltree"
)

// control is a content control whose state is written in the place of what it shows.
type control struct {
	state   string
	written bool
}

// controlOf reads a control's properties. It is nil for one whose text says all.
func controlOf(properties *xmltree.Node) *control {
	if box := properties.Child("checkbox"); box != nil {
		return &control{state: blocks.Tick(isOn(box.Child("checked")))}
	}
	if cmp.Or(properties.Child("dropDownList"), properties.Child("comboBox")) != nil && isOn(properties.Child("showingPlcHdr")) {
		return &control{state: blocks.NotChosen}
	}
	return nil
}

// characters adds text, unless a control or a field stands for it.
func (r *wordReader) characters(text string, l look, out *runs) {
	switch f := r.field(); {
	case r.control != nil:
		if !r.control.written {
			out.mark(r.control.state, l)
		}
		r.control.written = true
	case f.replaced:
	default:
		f.hasResult = true
		out.text(text, l)
	}
}

// field is one that has begun and not ended.
type field struct {
	instruction []byte
	// replaced says that a form's value was written, which a saved result would repeat.
	replaced, hasResult bool
}

// field is the innermost open one. The first of fields stands for the text outside any.
func (r *wordReader) field() *field { return &r.fields[len(r.fields)-1] }

func (r *wordReader) fieldMark(n *xmltree.Node, l look, out *runs) {
	switch n.Attr("fldCharType") {
	case "begin":
		state := formValue(n.Child("ffData"))
		out.mark(state, l)
		r.fields = append(r.fields, field{replaced: state != ""})
	case "end":
		if len(r.fields) > 1 {
			if f := r.field(); !f.hasResult {
				out.Add(drawnByField(string(f.instruction)), l.Style)
			}
			r.fields = r.fields[:len(r.fields)-1]
		}
	}
}

// formValue reads a legacy check box or drop-down, which has no text in the document.
func formValue(data *xmltree.Node) string {
	if box := data.Child("checkBox"); box != nil {
		return blocks.Tick(isOn(cmp.Or(box.Child("checked"), box.Child("default"))))
	}
	list := data.Child("ddList")
	if list == nil {
		return ""
	}
	var entries []string
	for entry := range list.All("listEntry") {
		entries = append(entries, entry.Attr("val"))
	}
	return chosen(entries, number(cmp.Or(value(list, "result"), value(list, "default")), 0))
}

func chosen(entries []string, index int) string {
	if index >= len(entries) || strings.TrimSpace(entries[index]) == "" {
		return blocks.NotChosen
	}
	return entries[index]
}

var fieldFont = regexp.MustCompile(`\\f\s*(?:"([^"]*)"|(\S+))`)

// drawnByField gives what Word draws from a field's instruction alone.
func drawnByField(instruction string) string {
	words := strings.Fields(instruction)
	if len(words) < 2 {
		return ""
	}
	switch strings.ToUpper(words[0]) {
	case "SYMBOL":
		code, err := strconv.ParseInt(words[1], 0, 32)
		if err != nil {
			return words[1]
		}
		font := symbol.None
		if m := fieldFont.FindStringSubmatch(instruction); m != nil && !slices.Contains(words, `\u`) {
			font = symbol.Named(m[1] + m[2])
		}
		return string(font.Rune(rune(code)))
	case "EQ":
		return "[Equation: " + strings.Join(words[1:], " ") + "]"
	}
	return ""
}
