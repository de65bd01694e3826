package office

import (
	"bytes"
	"regexp"

	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/xmltree"
	mathml "porthole/internal/reader/extract/formula"
)

// formula is the TeX of a frame that holds an equation, or "".
func (r *odfReader) formula(frame *xmltree.Node) string {
	reference := frame.Child("object").Attr("href")
	if reference == "" {
		return ""
	}
	part := bundle.Resolve("", reference+"/content.xml")
	if !r.file.Has(part) {
		return ""
	}
	markup := r.file.Read(part)
	if !mathRoot.Match(markup) {
		return ""
	}
	tex := mathml.FromMarkup(string(markup))
	if tex == "" {
		return unreadFormula
	}
	if bytes.Contains(markup, []byte("binom")) { // in the source that LibreOffice keeps beside the MathML
		tex = stackedPair.ReplaceAllString(tex, `\binom{$1}{$2}`)
	}
	return "$" + tex + "$"
}

var mathRoot = regexp.MustCompile(`^\s*(<[?!][^>]*>\s*)*<(\w+:)?math\b`)

var stackedPair = regexp.MustCompile(`\(\\begin\{matrix\}([^\\&]*) \\\\ ([^\\&]*)\\end\{matrix\}\)`)
