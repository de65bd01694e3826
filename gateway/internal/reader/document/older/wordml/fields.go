package wordml

import (
	"regexp"
	"strings"

	"porthole/internal/reader/document/older/ooxml"
)

// field is an instruction, and then the result that was last shown for it.
type field struct {
	instruction strings.Builder
	form        *Form
	inResult    bool
	// replaced means that something else stands for the result.
	replaced bool
	link     string
}

// Form is the state of a check box or a drop-down list.
type Form struct {
	// Result and Default are 1 for a tick, or the index of a choice.
	Result, Default int
	Choices         []string
}

// Untouched is the Form.Result of a field that still has its default.
const Untouched = 25

// maxFieldDepth is how many open fields are looked through. Word nests twenty.
const maxFieldDepth = 32

func (s *Story) openFields() []*field { return s.fields[max(0, len(s.fields)-maxFieldDepth):] }

// instructed is the field whose instruction takes the text at hand, if any.
func (s *Story) instructed() (innermost *field) {
	for _, open := range s.openFields() {
		if !open.inResult {
			innermost = open
		}
	}
	return innermost
}

func (s *Story) fieldResult() (link string, shown bool) {
	for _, open := range s.openFields() {
		if !open.inResult || open.replaced {
			return "", false
		}
		if open.link != "" {
			link = open.link
		}
	}
	return link, true
}

// BeginField starts a field's instruction.
func (s *Story) BeginField() {
	s.flush()
	s.fields = append(s.fields, &field{})
}

// SetForm gives the field at hand its state.
func (s *Story) SetForm(form Form) {
	if open := s.instructed(); open != nil {
		open.form = &form
	}
}

// BeginResult ends the instruction, and adds what the instruction alone shows.
func (s *Story) BeginResult(f Format) {
	if len(s.fields) == 0 || s.fields[len(s.fields)-1].inResult {
		return
	}
	open := s.fields[len(s.fields)-1]
	open.inResult = true
	replaced := s.obey(open, f)
	s.flush()
	open.replaced = replaced
}

// EndField ends the result, which a field need not have.
func (s *Story) EndField(f Format) {
	s.BeginResult(f)
	s.flush()
	s.fields = s.fields[:max(0, len(s.fields)-1)]
}

var argument = regexp.MustCompile(`"[^"]*"|\S+`)

func (s *Story) obey(open *field, f Format) (replaced bool) {
	instruction := strings.TrimSpace(open.instruction.String())
	words := append(argument.FindAllString(instruction, 16), "", "")
	after := func(word string) string {
		for i := range len(words) - 1 {
			if strings.EqualFold(words[i], word) {
				return strings.Trim(words[i+1], `"`)
			}
		}
		return ""
	}
	switch keyword, first := strings.ToUpper(words[0]), after(words[0]); keyword {
	case "HYPERLINK":
		if anchor := after(`\l`); first != "" && first[0] != '\\' {
			open.link = s.doc.links.Add("hyperlink", first+ooxml.If(anchor != "", "#"+anchor))
		}
	case "FORMCHECKBOX", "FORMDROPDOWN":
		if open.form == nil { // LibreOffice leaves a check box's state out of RTF
			s.unknown("[?]", f)
			return false
		}
		s.bareField(instruction, "<w:ffData>"+open.form.xml(keyword == "FORMCHECKBOX")+"</w:ffData>", f)
		return true
	case "SYMBOL", "EQ":
		if ruby := rubyBase.FindStringSubmatch(instruction); ruby != nil {
			s.Text(ruby[1], f)
		} else {
			s.bareField(instruction, "", f)
		}
		return true
	case "AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "LISTNUM": // Word counts these as it draws them
		s.unknown("[?] ", f)
	case "EMBED", "CONTROL":
		s.Object(first, f)
	case "MACROBUTTON", "GOTOBUTTON":
		_, label, _ := strings.Cut(instruction[len(words[0]):], words[1])
		s.Text(strings.TrimSpace(label), f)
	}
	return false
}

func (s *Story) unknown(mark string, f Format) {
	if !f.Hidden && !f.Deleted {
		s.doc.stateless++
		s.Text(mark, f)
	}
}

// rubyBase finds the word in the equation by which these formats put a reading above it.
var rubyBase = regexp.MustCompile(`\\o\\a[dlrc]\(\\s\\up ?\d+\([^)]*\)[,;]([^)]*)\)$`)

// bareField adds a field without a result, for the DOCX reader to show.
func (s *Story) bareField(instruction, data string, f Format) {
	s.run(`<w:fldChar w:fldCharType="begin">`+data+"</w:fldChar><w:instrText>"+ooxml.Escape(instruction)+`</w:instrText><w:fldChar w:fldCharType="end"/>`, f)
}

func (f Form) xml(isCheckBox bool) string {
	if f.Result == Untouched {
		f.Result = f.Default
	}
	if isCheckBox {
		return "<w:checkBox>" + value("checked", min(f.Result, 1)) + "</w:checkBox>"
	}
	var out strings.Builder
	for _, choice := range f.Choices {
		out.WriteString(value("listEntry", choice))
	}
	return "<w:ddList>" + value("result", f.Result) + out.String() + "</w:ddList>"
}
