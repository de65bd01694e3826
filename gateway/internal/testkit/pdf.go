package testkit

import (
	"bytes"
	"fmt"
	"strings"
)

// PDF builds a file of Letter pages from their content streams. The fonts are
// /Plain, /Bold and /Mono, and /Picture is an image. Extra holds more objects,
// numbered from 3; catalog holds more entries of the catalog, which may name them.
func PDF(pages []string, catalog string, extra ...string) []byte {
	objects := append([]string{"<</Type/Catalog/Pages 2 0 R" + catalog + ">>", ""}, extra...)
	add := func(object string) string {
		objects = append(objects, object)
		return fmt.Sprintf(" %d 0 R", len(objects))
	}
	font := func(name string) string {
		return add("<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/" + name + ">>")
	}
	resources := add("<</Font<</Plain" + font("Helvetica") + "/Bold" + font("Helvetica-Bold") + "/Mono" + font("Courier") + ">>/XObject<</Picture" +
		add(PDFStream("/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", "\x80")) + ">>>>")
	var kids strings.Builder
	for _, page := range pages {
		kids.WriteString(add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources" + resources + "/Contents" + add(PDFStream("", page)) + ">>"))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids.String())

	out := bytes.NewBufferString("%PDF-1.4\n")
	var table strings.Builder
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, table.String(), out.Len())
	return out.Bytes()
}

// PDFStream is a stream object with more entries in its dictionary.
func PDFStream(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

// PDFText draws lines of ASCII, the first at x and y points from the page's top left.
func PDFText(font string, size, x, y float64, lines ...string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "BT /%s %g Tf %g TL %g %g Td\n", font, size, 1.2*size, x, 792-y)
	for _, line := range lines {
		fmt.Fprintf(&out, "(%s) Tj T*\n", strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(line))
	}
	return out.String() + "ET\n"
}
