package media

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"regexp"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/atom"
)

// headSize is how much of a file is examined, as in the mimetype library.
const headSize = 4096

// Detect compares the Content-Type header and the file's name with its bytes.
// The bytes win where they are sure; the name only tells text formats apart.
func Detect(body []byte, header, name string) Type {
	t := parse(header)
	head := body[:min(len(body), headSize)]
	if t.isWide(body) {
		head, _ = t.Text(body[:min(len(body), 4*headSize)]) // a cut character does not matter here
	}
	head = bytes.TrimPrefix(head, byteOrderMark)
	root, isXML := rootElement(head)
	switch {
	case root == "html" || root == "head" || root == "body":
		if !t.IsHTML() {
			t.Name = HTML
		}
		return t
	case isTar(body): // before PDF, since it holds its files as they are
		return Type{Name: Tar}
	case isPDF(body, t):
		return Type{Name: PDF}
	}
	if kind := messageType(body, t, name); kind != "" {
		return Type{Name: kind}
	}
	found := parse(mimetype.Detect(head).String()).Name
	if binary := binaryType(body, head, found); binary != "" {
		return Type{Name: binary}
	}
	t.Name = cmp.Or(structuredType(head, found, root, isXML), textType(body, t, byName(name), found, root))
	return t
}

// rootElement gives the name of the first tag, when only an XML or HTML
// prologue comes before it, and whether that has an XML declaration.
func rootElement(head []byte) (name string, isXML bool) {
	for {
		rest, ok := bytes.CutPrefix(bytes.TrimLeft(head, " \t\r\n\f"), []byte("<"))
		if !ok {
			return "", isXML
		}
		end := ">"
		switch word := firstWord(rest); {
		case strings.HasPrefix(word, "!--"):
			end = "-->"
		case word == "!doctype":
			if firstWord(bytes.TrimSpace(rest[len(word):])) == "html" {
				return "html", isXML
			}
		case strings.HasPrefix(word, "?xml"):
			isXML = true
		case !strings.HasPrefix(word, "!"):
			return word, isXML
		}
		_, head, _ = bytes.Cut(rest, []byte(end))
	}
}

// firstWord is the ASCII word that text starts with, in lower case.
func firstWord(text []byte) string {
	if end := bytes.IndexFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '>' || r == '/' }); end >= 0 {
		text = text[:end]
	}
	return strings.ToLower(string(text))
}

var pdfObject = regexp.MustCompile(`\d\s+obj\b`)

// isPDF allows for what servers put before the signature, as PDF readers do,
// but not for a text that only mentions PDF.
func isPDF(body []byte, declared Type) bool {
	head := body[:min(len(body), headSize)]
	at := bytes.Index(head[:min(len(head), 1024)], []byte("%PDF-"))
	switch {
	case at < 0:
		return false
	case declared.Name == PDF:
		return true
	case at == 0:
		return pdfObject.Match(head) || controlBytes(head) > 0
	}
	return pdfObject.Match(head) && bytes.HasSuffix(bytes.TrimRight(body, " \r\n\x00"), []byte("%%EOF"))
}

func controlBytes(head []byte) (count int) {
	for _, c := range head {
		if c < '\b' || c > '\r' && c < 0x1a {
			count++
		}
	}
	return count
}

// binaryType is "" for text. Many signatures are ordinary letters ("BM",
// "MZ"), so one counts only beside bytes that text does not have.
func binaryType(body, head []byte, found string) string {
	const strayShare = 50 // text may have one stray control byte in this many
	controls := controlBytes(head)
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(head), []byte(`{\rtf`)):
		return RTF
	case found == "application/postscript":
		return found
	case controls == 0:
		return ""
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return cmp.Or(packageType(body), found)
	case IsCompound(head):
		return cmp.Or(compoundType(body), found)
	case found != Binary && !strings.HasPrefix(found, "text/"):
		return found
	case controls > 1 && controls*strayShare > len(head):
		return Binary
	}
	return ""
}

// packageType reads a zip file's directory, since an Office file may show its
// kind anywhere in the archive.
func packageType(body []byte) string {
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return ""
	}
	for _, f := range archive.File {
		switch name := strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/")); {
		case strings.HasPrefix(name, "word/document"):
			return DOCX
		case name == "ppt/presentation.xml":
			return PPTX
		case name == "xl/workbook.xml":
			return XLSX
		case name == "meta-inf/container.xml":
			return EPUB
		case name == "mimetype":
			if kind := openDocumentType(f); kind != "" {
				return kind
			}
		}
	}
	return Zip
}

func openDocumentType(f *zip.File) string {
	r, err := f.Open()
	if err != nil {
		return ""
	}
	defer r.Close()
	label, _ := io.ReadAll(io.LimitReader(r, 100)) // what was read decides
	for _, kind := range []string{ODT, ODS, ODP} {
		if bytes.HasPrefix(label, []byte(kind)) { // templates too
			return kind
		}
	}
	return ""
}

// structuredType is the type of a text whose syntax leaves no doubt, or "".
func structuredType(head []byte, found, root string, isXML bool) string {
	switch {
	case root == "rss", root == "rdf:rdf" && bytes.Contains(head, []byte("purl.org/rss/")):
		return RSS
	case root == "feed" || root == "atom:feed":
		return Atom
	case root == "urlset" || root == "sitemapindex" || isXML && atom.Lookup([]byte(root)) == 0:
		return XML
	case byLabel(found) != JSON:
		return ""
	case jsonFeedVersion.Match(head):
		return JSONFeed
	}
	return JSON
}

var jsonFeedVersion = regexp.MustCompile(`"version"\s*:\s*"https?:[\\/]+jsonfeed\.org`)

// textType chooses among the hints for a text that could be several things.
func textType(body []byte, declared Type, named, found, root string) string {
	labelled := byLabel(declared.Name)
	switch {
	case declared.IsHTML():
		// Scripts send everything as HTML unless told otherwise.
		if named == "" || root != "" || bytes.Contains(body, []byte("</")) && named != Markdown {
			return declared.Name
		}
	case labelled == CSV || labelled == TSV || labelled == Markdown:
		return labelled
	}
	sniffed := byLabel(found)
	switch {
	case declared.Name == Plain && (sniffed == CSV || sniffed == TSV):
		sniffed = "" // prose has commas too
	case declared.Name != Plain && found == HTML && bytes.HasSuffix(bytes.TrimSpace(body), []byte(">")):
		sniffed = HTML
	}
	return cmp.Or(named, labelled, sniffed, Plain)
}
