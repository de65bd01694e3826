package rtf

import (
	"cmp"
	"strings"
	"unicode"

	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/reader/document/older/wordml"
)

var characters = map[string]string{
	"tab": "\t", "\t": "\t", "line": "\n", "page": "\n", "column": "\n", "~": "\u00a0", "_": "-",
	"emdash": "—", "endash": "–", "emspace": "\u2003", "enspace": "\u2002", "qmspace": "\u2005", "bullet": "•",
	"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "zwj": "\u200d", "zwnj": "\u200c",
}

var documentPages = map[string]codepage.Page{"mac": 10000, "pc": 437, "pca": 850}

// obey applies a control word that opens no destination.
func (r *reader) obey(t token, s *state) {
	switch {
	case characters[t.word] != "":
		r.write(characters[t.word], s)
	case documentPages[t.word] != 0:
		r.page = documentPages[t.word]
	case t.word == "ansicpg":
		r.page = cmp.Or(codepage.Page(t.number), r.page)
	case t.word == "deff":
		r.defaultFont = t.number
	default:
		r.formatCharacters(t, s)
		if s.collected == nil {
			r.formatParagraph(t, s)
			s.row.shape(t)
		}
	}
}

func (r *reader) formatCharacters(t token, s *state) {
	const usualShift = 6 // half points
	shift := usualShift
	if t.numbered {
		shift = t.number
	}
	switch f := &s.format; t.word {
	case "plain":
		*f, s.font = wordml.Format{}, nil
	case "f":
		s.font = r.fonts[t.number]
	case "v":
		f.Hidden = t.on()
	case "deleted":
		f.Deleted = t.on()
	case "strike":
		f.Struck = t.on()
	case "striked":
		f.DoubleStruck = t.on()
	case "super", "sub", "nosupersub":
		f.Script = 0
		if t.on() {
			f.Script = map[string]int{"super": 1, "sub": 2}[t.word]
		}
	case "fs":
		f.Size = t.number
	case "up":
		f.Raised = shift
	case "dn":
		f.Raised = -shift
	}
}

func (r *reader) formatParagraph(t token, s *state) {
	switch p := &s.paragraph; t.word {
	case "pard":
		*p = wordml.Paragraph{}
	case "s":
		p.Style = t.number
	case "outlinelevel":
		p.Outline = t.number + 1
	case "dropcapt":
		p.DropCap = t.on()
	case "ls":
		p.List = t.number
	case "ilvl":
		p.ListDepth = min(max(t.number, 0), wordml.Levels-1)
	case "intbl":
		p.TableDepth = max(p.TableDepth, 1)
	case "itap":
		p.TableDepth = t.number
	case "par":
		r.endParagraph(s)
	case "sect":
		if s.HasText() {
			r.endParagraph(s)
		}
	case "cell", "nestcell":
		inCell := *s
		inCell.paragraph.TableDepth = depthOf(t, s)
		r.endParagraph(&inCell)
		s.EndCell(inCell.paragraph.TableDepth)
	case "row", "nestrow":
		s.EndRow(depthOf(t, s), s.row.Row)
	}
}

// depthOf is that of the table whose cell or row a word ends.
func depthOf(t token, s *state) int {
	if strings.HasPrefix(t.word, "nest") {
		return max(s.paragraph.TableDepth, 2)
	}
	return 1
}

// endParagraph prefers the label that the file spells out, which is right for any kind of number, to counting.
func (r *reader) endParagraph(s *state) {
	p, label := s.paragraph, s.label
	s.label = wordml.Level{}
	levels := r.lists[r.listOfUse[p.List]]
	if isBullet := p.ListDepth < len(levels) && levels[p.ListDepth].Format == wordml.Bullet; label.Text != "" && !isBullet {
		if label.Text == "o" || !strings.ContainsFunc(label.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
			label.Format = wordml.Bullet
		}
		p.List = r.out.Labelled(p.ListDepth, label)
	}
	s.EndParagraph(p, s.format)
}

// row is a row's shape, which holds until the next is given.
type row struct {
	wordml.Row
	next wordml.Cell
}

func (r *row) shape(t token) {
	switch t.word {
	case "trowd":
		*r = row{}
	case "trleft":
		r.Left = t.number
	case "trhdr":
		r.Header = t.on()
	case "clmrg":
		r.next.JoinsLeft = true
	case "clvmgf":
		r.next.JoinsBelow = true
	case "clvmrg":
		r.next.JoinsAbove = true
	case "cellx":
		r.next.Right = t.number
		r.Cells, r.next = append(r.Cells, r.next), wordml.Cell{}
	}
}
