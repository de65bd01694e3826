package pdf

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"porthole/internal/reader/document/blocks"
)

// pdfium's kinds of annotation, and the flags that keep one off the screen.
const (
	typedText = 3
	strikeOut = 12
	stamp     = 13
	widget    = 20

	hiddenFlag = 1 << 1
	noViewFlag = 1 << 5
)

const (
	// maxAnnotations is how many of a page's are read.
	maxAnnotations = 5000
	// maxStruckAreas is how many places on a page annotations may strike out.
	maxStruckAreas = 1000
)

// annotations are what was added to a page, in the file's coordinates.
type annotations struct {
	fields []field
	// blanks are the fields without a value, which have labels all the same.
	blanks []field
	struck []box
	// drawn says that some have text that only their drawing holds.
	drawn bool
}

// field is a form's value, or a text typed onto the page.
type field struct {
	box
	value string
	// name is for a field that has no label on the page.
	name string
	tick bool
}

// readAnnotations also returns those that it has read the text of.
func (r *pageReader) readAnnotations(handle uint64) (a annotations, read []int) {
	for i := range min(r.number("FPDFPage_GetAnnotCount", handle), maxAnnotations) {
		annotation := r.call("FPDFPage_GetAnnot", handle, uint64(i))
		kind := r.number("FPDFAnnot_GetSubtype", annotation)
		var f field
		switch {
		case kind != widget && kind != typedText && kind != strikeOut && kind != stamp:
		case r.number("FPDFAnnot_GetFlags", annotation)&(hiddenFlag|noViewFlag) != 0:
		case kind == strikeOut:
			a.struck = append(a.struck, r.struckAreas(annotation, maxStruckAreas-len(a.struck))...)
		case kind == typedText:
			f.value = r.entry(annotation, "Contents")
		case kind == widget:
			if f = r.readField(annotation); blocks.OneLine(f.value) == "" {
				a.blanks = append(a.blanks, field{box: r.rectangle(annotation)})
			}
		}
		if f.value = blocks.OneLine(f.value); f.value != "" {
			f.box = r.rectangle(annotation)
			a.fields, read = append(a.fields, f), append(read, i)
		} else if r.hasForms && (kind == widget || kind == stamp) {
			a.drawn = a.drawn || drawsText.MatchString(r.appearance(annotation))
		}
		r.call("FPDFPage_CloseAnnot", annotation)
	}
	return a, read
}

var drawsText = regexp.MustCompile(`[^(<\[\s][)>\]]\s*T[jJ]|\sDo\b`)

func (r *pageReader) rectangle(annotation uint64) box {
	r.call("FPDFAnnot_GetRect", annotation, r.scratch)
	b := r.floats()
	return boxOf(point{b[0], b[1]}, point{b[2], b[3]})
}

// struckAreas gives a box for each line that an annotation strikes.
func (r *pageReader) struckAreas(annotation uint64, most int) (areas []box) {
	count := r.number("FPDFAnnot_CountAttachmentPoints", annotation)
	if whole := r.rectangle(annotation); count == 0 && most > 0 && whole.height() < 3*fieldSize {
		return []box{whole}
	}
	for i := range min(count, most) {
		r.call("FPDFAnnot_GetAttachmentPoints", annotation, uint64(i), r.scratch)
		p := r.floats() // three corners say enough
		areas = append(areas, boxOf(point{p[0], p[1]}, point{p[2], p[3]}).union(boxOf(point{p[0], p[1]}, point{p[4], p[5]})))
	}
	return areas
}

// readField takes the value from the form's data, which a file has even where it does not draw it.
func (r *pageReader) readField(annotation uint64) (f field) {
	const checkBox, radioButton, comboBox, listBox, textField = 2, 3, 4, 5, 6
	const passwordFlag, pushButtonFlag = 1 << 13, 1 << 16
	form := r.form()
	kind := r.number("FPDFAnnot_GetFormFieldType", form, annotation)
	flags := r.number("FPDFAnnot_GetFormFieldFlags", form, annotation)
	if kind < 0 { // the form does not list it, as when pages were merged
		flags = 0
		if r.call("FPDFAnnot_GetNumberValue", annotation, r.key("Ff"), r.scratch) != 0 {
			flags = int(r.floats()[0])
		}
		kind = map[string]int{"Btn": checkBox, "Ch": comboBox, "Tx": textField}[r.entry(annotation, "FT")]
	}
	value := func() string {
		return cmp.Or(r.longText("FPDFAnnot_GetFormFieldValue", form, annotation), r.entry(annotation, "V"))
	}
	switch {
	case (kind == checkBox || kind == radioButton) && flags&pushButtonFlag == 0:
		state := cmp.Or(r.entry(annotation, "AS"), r.entry(annotation, "V"), "Off")
		f.value, f.tick = blocks.Tick(state != "Off"), true
	case kind == comboBox || kind == listBox:
		f.value = cmp.Or(r.chosen(annotation), value())
	case kind == textField && flags&passwordFlag == 0:
		f.value = value()
		if f.value != "" && r.number("FPDFAnnot_HasKey", annotation, r.key("AA")) != 0 {
			f.value = formatted(f.value, r.appearance(annotation))
		}
	}
	if f.value != "" {
		f.name = blocks.OneLine(cmp.Or(r.longText("FPDFAnnot_GetFormFieldAlternateName", form, annotation),
			r.longText("FPDFAnnot_GetFormFieldName", form, annotation), r.entry(annotation, "T")))
	}
	return f
}

// chosen lists a field's selected options as it shows them, which need not be as it stores them.
func (r *pageReader) chosen(annotation uint64) string {
	var labels []string
	for i := range uint64(max(0, r.number("FPDFAnnot_GetOptionCount", r.form(), annotation))) {
		if r.number("FPDFAnnot_IsOptionSelected", r.form(), annotation, i) != 0 {
			labels = append(labels, r.longText("FPDFAnnot_GetOptionLabel", r.form(), annotation, i))
		}
	}
	return strings.Join(labels, ", ")
}

var (
	shownString = regexp.MustCompile(`\(((?:[ -'*-\[\]-~]|\\[()])*)\)\s*Tj`)
	plainNumber = regexp.MustCompile(`^-?\d*\.?\d+$`)
	notDigit    = regexp.MustCompile(`\D`)
)

// formatted gives a number as its field draws it, such as 5% for 0.05, unless the drawing is of an older value.
func formatted(value, appearance string) string {
	var pieces []string
	for _, match := range shownString.FindAllStringSubmatch(appearance, -1) {
		pieces = append(pieces, strings.ReplaceAll(match[1], `\`, ""))
	}
	shown := strings.Join(pieces, "")
	figures := func(s string) string { return strings.Trim(notDigit.ReplaceAllString(s, ""), "0") }
	if plainNumber.MatchString(value) && figures(value) != "" && figures(shown) == figures(value) && (value[0] != '-' || strings.ContainsAny(shown, "-(")) {
		return shown
	}
	return value
}

// form is pdfium's handle for reading fields. It has no callbacks, and runs no scripts.
func (r *pageReader) form() uint64 {
	if r.formHandle == 0 {
		const version, size = 1, 512
		settings := make([]byte, size)
		settings[0] = version
		r.formHandle = r.call("FPDFDOC_InitFormFillEnvironment", r.document, r.put(settings))
	}
	return r.formHandle
}

func (r *pageReader) appearance(annotation uint64) string {
	return r.longText("FPDFAnnot_GetAP", annotation, 0)
}

// entry is a string or a name in an annotation's own dictionary.
func (r *pageReader) entry(annotation uint64, key string) string {
	return r.longText("FPDFAnnot_GetStringValue", annotation, r.key(key))
}

// longText is text for what may not fit the scratch space.
func (r *pageReader) longText(name string, args ...uint64) string {
	size := r.number(name, append(args, 0, 0)...)
	if size <= scratchSize {
		return r.instance.text(name, args...)
	}
	buffer := r.put(make([]byte, size))
	defer r.call("free", buffer)
	r.call(name, append(args, buffer, uint64(size))...)
	data, _ := r.memory.Read(uint32(buffer), uint32(size-2)) // less the terminator
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	return string(text)
}

// key is a C string in the sandbox.
func (r *pageReader) key(name string) uint64 {
	if r.keys[name] == 0 {
		r.keys[name] = r.put([]byte(name + "\x00"))
	}
	return r.keys[name]
}
