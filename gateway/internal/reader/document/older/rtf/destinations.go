package rtf

import (
	"fmt"
	"strings"

	"porthole/internal/reader/document/older/ooxml"
	"porthole/internal/reader/document/older/wordml"
)

// destination reads the rest of a group whose word says that it is not just more text, and reports whether the word was such.
func (r *reader) destination(t token, s state) bool {
	switch t.word {
	case "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf", "annotation", "colortbl", "filetbl", "revtbl",
		"ftnsep", "ftnsepc", "ftncn", "aftnsep", "aftnsepc", "aftncn", "xe", "tc", "tcn", "pn", "nonshppict", "nonesttables", "shprslt", "mmathPict",
		"objdata", "list", "template", "NeXTGraphic":
		r.skipGroup()
	case "upr": // the same twice, the second time in Unicode
		if r.next().kind == openGroup {
			r.skipGroup()
		}
		r.group(s)
	case "ud", "shppict", "shpinst", "do":
		r.group(s)
	case "fonttbl":
		r.readFonts(s)
	case "stylesheet":
		r.readStyles(s)
	case "listtable":
		r.readLists(s)
	case "listoverridetable":
		r.readListUses(s)
	case "info":
		r.readInfo(s)
	default:
		return s.collected == nil && r.storyDestination(t, s)
	}
	return true
}

func (r *reader) storyDestination(t token, s state) bool {
	switch t.word {
	case "field":
		s.BeginField()
		s.EndField(r.group(s).format)
	case "fldinst":
		r.group(s)
	case "fldrslt":
		s.BeginResult(s.format)
		r.group(s)
	case "formfield":
		r.readForm(s)
	case "footnote":
		s.Note(r.readStory(s), s.format)
	case "shptxt", "dptxbxtext":
		s.TextBox(r.readStory(s), s.format)
	case "listtext", "pntext":
		r.readLabel(s)
	case "nesttableprops":
		s.row = &row{}
		r.group(s)
	case "pict":
		r.readPicture(s)
	case "sp":
		r.readShapeProperty(s)
	case "object":
		r.readObject(s)
	case "moMath":
		s.Math(r.readMath("oMath", s), s.format)
	case "moMathPara":
		r.group(s)
	case "moMathParaPr":
		r.skipGroup()
	default:
		return false
	}
	return true
}

func (r *reader) readLabel(s state) {
	used := r.fontOf(&s)
	text := r.readText(s, func(t token, _ state) bool {
		if t.word == "f" {
			used = r.fontOf(&state{font: r.fonts[t.number]})
		}
		return false
	})
	s.label = wordml.Level{Text: strings.TrimSpace(text), Font: used.name}
	if used.page == symbolPage && !strings.ContainsAny(text, "0123456789") {
		s.label.Format = wordml.Bullet
	}
}

func (r *reader) readForm(s state) {
	form := wordml.Form{Result: wordml.Untouched}
	r.readText(s, func(t token, inner state) bool {
		switch t.word {
		case "ffres":
			form.Result = t.number
		case "ffdefres":
			form.Default = t.number
		case "ffl":
			form.Choices = append(form.Choices, r.readText(inner, nil))
			return true
		}
		return false
	})
	s.SetForm(form)
}

// readPicture keeps only the description. It does not decode the picture's digits, which are most of many a file.
func (r *reader) readPicture(s state) {
	for depth := 1; depth > 0 && r.err == nil; {
		switch t := r.next(); {
		case t.kind == openGroup:
			depth++
		case t.kind == closeGroup:
			depth--
		case t.kind == endOfFile:
			return
		case t.word == "sp":
			r.readShapeProperty(s)
			depth--
		}
	}
}

func (r *reader) readShapeProperty(s state) {
	name := ""
	r.readText(s, func(t token, inner state) bool {
		switch {
		case t.word == "sn":
			name = strings.TrimSpace(r.readText(inner, nil))
		case t.word == "sv" && (name == "wzDescription" || name == "gtextUNICODE"):
			s.Picture(r.readText(inner, nil), s.format)
		case t.word == "sv":
			r.skipGroup()
		default:
			return false
		}
		return true
	})
}

func (r *reader) readObject(s state) {
	class := ""
	r.readText(s, func(t token, inner state) bool {
		switch t.word {
		case "objclass":
			class = strings.TrimSpace(r.readText(inner, nil))
		case "result": // mostly a picture, but a linked table is text
			r.group(s)
		default:
			return false
		}
		return true
	})
	s.Object(class, s.format)
}

// readMath gives an element of an equation. RTF has the same ones as DOCX, as groups whose word is "m" and the element's name.
func (r *reader) readMath(name string, s state) string {
	var children strings.Builder
	run := func(text string) string { return ooxml.If(text != "", "<m:r><m:t>"+ooxml.Escape(text)+"</m:t></m:r>") }
	text := r.readText(s, func(t token, inner state) bool {
		child, isMath := strings.CutPrefix(t.word, "m")
		if !isMath || child == "" || name == "r" || t.numbered || child == "nor" || child == "lit" {
			return false
		}
		children.WriteString(run(strings.TrimSpace(inner.collected.String())))
		inner.collected.Reset()
		children.WriteString(r.readMath(child, inner))
		return true
	})
	switch {
	case name == "r":
		return run(text)
	case children.Len() == 0 && !mathArguments[name]:
		return fmt.Sprintf(`<m:%s m:val="%s"/>`, name, ooxml.Escape(strings.TrimSpace(text)))
	}
	return fmt.Sprintf("<m:%s>%s%s</m:%[1]s>", name, children.String(), run(strings.TrimSpace(text)))
}

// mathArguments are the elements whose bare text is content. That of the others is a property's value.
var mathArguments = map[string]bool{"oMath": true, "e": true, "num": true, "den": true, "sub": true, "sup": true, "deg": true, "lim": true, "fName": true}
