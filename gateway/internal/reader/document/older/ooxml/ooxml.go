// Package ooxml packs a DOCX or XLSX file in memory. An older format is rewritten as its
// modern form and read as that, so that both forms of a document give one text.
package ooxml

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"

	"porthole/internal/text/content"
)

// RelationsSpace is the namespace of the attribute r:id.
const RelationsSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

// File is a rewritten document.
type File struct {
	Body []byte
	// Notes tell the caller what could not be carried over.
	Notes []string
}

// Package is a file in the making.
type Package struct {
	out bytes.Buffer
	zip *zip.Writer
}

// New starts a file whose main part is named.
func New(main string, m content.Metadata) *Package {
	p := &Package{}
	p.zip = zip.NewWriter(&p.out)
	var top Relations
	top.Add("officeDocument", main)
	p.Add("_rels/.rels", top.XML())
	p.Add("docProps/core.xml", fmt.Sprintf(`<coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/">`+
		`<dc:title>%s</dc:title><dc:creator>%s</dc:creator><dcterms:created>%s</dcterms:created></coreProperties>`, Escape(m.Title), Escape(m.Author), Escape(m.Date)))
	return p
}

// Add stores a part, given in pieces.
func (p *Package) Add(name string, pieces ...string) {
	// Writing to memory cannot fail.
	part, _ := p.zip.CreateHeader(&zip.FileHeader{Name: name})
	for _, piece := range pieces {
		_, _ = io.WriteString(part, piece)
	}
}

// Close gives the file.
func (p *Package) Close() []byte {
	_ = p.zip.Close() // as in Add
	return p.out.Bytes()
}

// Relations are a part's references.
type Relations struct {
	list  strings.Builder
	count int
}

// Add gives the id of a new reference.
func (r *Relations) Add(kind, target string) (id string) {
	r.count++
	id, mode := fmt.Sprint("rId", r.count), ""
	if kind == "hyperlink" {
		mode = ` TargetMode="External"`
	}
	fmt.Fprintf(&r.list, `<Relationship Id="%s" Type="%s/%s" Target="%s"%s/>`, id, RelationsSpace, kind, Escape(target), mode)
	return id
}

// XML is the part that lists them.
func (r *Relations) XML() string {
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + r.list.String() + "</Relationships>"
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// Escape makes text safe as an element's content or an attribute, without the characters that XML forbids.
func Escape(text string) string {
	return escaper.Replace(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, text))
}

// If is element when the condition holds, and otherwise empty.
func If(holds bool, element string) string {
	if holds {
		return element
	}
	return ""
}

// Script names the raised or lowered place that DOC and XLS number 1 and 2. For any other it is empty.
func Script(code int) string {
	return If(code == 1, "superscript") + If(code == 2, "subscript")
}
