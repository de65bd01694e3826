package media

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func zipOf(names ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range names {
		f, _ := w.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = f.Write(bytes.Repeat([]byte("x"), 2*headSize))
	}
	w.Close()
	return out.String()
}

func encode(e encoding.Encoding, text string) string {
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

var utf16 = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)

func TestDetect(t *testing.T) {
	const page, pdf = "<!DOCTYPE html><title>x</title><p>Hello", "%PDF-1.4\n1 0 obj\n<<>>\nendobj\n%%EOF\n"
	for _, c := range []struct{ about, body, header, name, want string }{
		{"page", page, "text/html; charset=utf-8", "", HTML},
		{"page as text", "\uFEFF\n<!-- a -->\n<HTML><p>Hello", "text/plain", "", HTML},
		{"login page in a file's place", page, "application/pdf", "a.pdf", HTML},
		{"page in UTF-16", encode(utf16, page), "application/octet-stream", "", HTML},
		{"page with a stray NUL", "<p>Hello\x00 there</p>", "text/html", "", HTML},
		{"page about PDF", "<p>" + pdf + "</p>", "text/html", "", HTML},
		{"XHTML", `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">`, XHTML, "", XHTML},
		{"fragment", "<div>Hello</div>", "text/html", "app.js", HTML},
		{"fragment after words", "[1] Hello <b>there</b>", "text/html", "", HTML},
		{"fragment that starts with a picture", "<svg></svg><p>Hello</p>", "text/html", "", HTML},
		{"fragment without a header", "<p>Hello</p>\n", "", "", HTML},
		{"Markdown after a tag", "<p align=center>Logo</p>\n\n# Title\n<br>", "text/plain", "README.md", Markdown},
		{"Markdown by its header", "<div>Logo</div>\n# Title", "text/markdown", "", Markdown},
		{"text after a tag", "<h1>Logo</h1>\n\n# Title", "text/plain", "", Plain},
		{"PDF as a page", pdf, "text/html", "", PDF},
		{"PDF after a warning", "<b>Notice</b>: x\n" + pdf, "text/html", "", PDF},
		{"text about PDF", "%PDF-1.4 is how such a file starts.", "text/plain", "", Plain},
		{"DOCX with its parts late", zipOf("a/b", "c", "word/document.xml"), "text/html", "", DOCX},
		{"XLSX by a wrong name", zipOf("xl/workbook.xml"), "application/zip", "a.csv", XLSX},
		{"zip", zipOf("a"), DOCX, "a.docx", Zip},
		{"PNG", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "text/plain", "", "image/png"},
		{"noise", "\x01\x02\x03\x04\x05\x06 noise", "text/plain", "", Binary},
		{"words like an executable", "MZ is a motorcycle maker.", "", "", Plain},
		{"words like a GIF", "GIF89a is a format.", "text/plain", "", Plain},
		{"words like a sound", "ID3 tags name a song.", "application/octet-stream", "", Plain},
		{"RSS as a page", `<?xml version="1.0"?><?xml-stylesheet href="a"?><rss version="2.0">`, "text/html", "", RSS},
		{"RSS 1.0", `<rdf:RDF xmlns="http://purl.org/rss/1.0/">`, "application/rdf+xml", "", RSS},
		{"Atom as XML", `<feed xmlns="http://www.w3.org/2005/Atom">`, "text/xml", "", Atom},
		{"JSON Feed", `{"version":"https:\/\/jsonfeed.org\/version\/1.1","items":[]}`, "application/json", "", JSONFeed},
		{"JSON as a page", `{"html":"<p>x</p>"}`, "text/html", "", JSON},
		{"long JSON as a page", `[` + strings.Repeat(`{"a":"b"},`, 2000) + `1]`, "text/html", "", JSON},
		{"JSON about a script", `{"a":1}`, "application/vnd.api+json", "next.js", JSON},
		{"sitemap as a page", `<urlset><url/></urlset>`, "text/html", "", XML},
		{"CSV as Excel", "a;b\n1;2\n", "application/vnd.ms-excel", "A.CSV", CSV},
		{"CSV as a page", "a,b\n1,2\n", "text/html", "a.csv", CSV},
		{"CSV in UTF-16", encode(utf16, "a,b\n1,2\n3,4\n"), "application/octet-stream", "", CSV},
		{"prose with commas", "Well, yes\nWell, no\n", "text/plain", "", Plain},
		{"YAML", "a: 1\n", "application/x-yaml", "", "text/x-yaml"},
		{"Go", "package main\n", "text/plain", "main.go", "text/x-go"},
		{"TypeScript as video", "let a = 1\n", "video/mp2t", "a.ts", "text/x-typescript"},
		{"nothing", "", "", "", Plain},
	} {
		if got := Detect([]byte(c.body), c.header, c.name); got.Name != c.want {
			t.Errorf("%s: got %s, want %s", c.about, got.Name, c.want)
		}
	}
}

func TestText(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 5000) + "-->"
	for _, c := range []struct {
		about, text, header string
		encoding            encoding.Encoding
	}{
		{"header", "<p>日本語", "text/html; charset=Shift_JIS", japanese.ShiftJIS},
		{"quoted header", "<p>한국어", `text/html;charset="EUC-KR"`, korean.EUCKR},
		{"meta", "<meta charset=gb2312><p>中文", "text/html", simplifiedchinese.GBK},
		{"late meta", padding + `<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">Привет`, "text/html", charmap.Windows1251},
		{"meta under an unknown header", "<meta charset='iso-8859-2'>Łódź", "text/html; charset=none", charmap.ISO8859_2},
		{"header over meta", "<meta charset=utf-8>Привет", "text/html; charset=koi8-r", charmap.KOI8R},
		{"XML declaration", `<?xml version="1.0" encoding="ISO-8859-15"?><a>€</a>`, "text/xml", charmap.ISO8859_15},
		{"seven bits", "<p>日本語", "text/html; charset=iso-2022-jp", japanese.ISO2022JP},
		{"undeclared Windows", "“café”", "text/plain", charmap.Windows1252},
		{"undeclared late UTF-8", padding + "café", "text/html", unicode.UTF8},
		{"mislabelled UTF-8", "<meta charset=iso-8859-1>café", "text/html; charset=utf-16", unicode.UTF8},
		{"UTF-8 mark", "café", "text/plain; charset=iso-8859-1", unicode.UTF8BOM},
		{"UTF-16 mark", "café 日本語", "text/plain; charset=utf-8", utf16},
		{"UTF-16 header", "plain", "text/plain; charset=UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	} {
		body := []byte(encode(c.encoding, c.text))
		if got, err := Detect(body, c.header, "").Text(body); err != nil || string(got) != c.text {
			t.Errorf("%s: got %q, %v", c.about, bytes.ReplaceAll(got, []byte(padding), nil), err)
		}
	}
}

func TestTextDoesNotCopyUTF8(t *testing.T) {
	body := []byte("<p>café")
	if got, _ := (Type{HTML, "utf-8"}).Text(body); &got[0] != &body[0] {
		t.Error("valid UTF-8 was copied")
	}
}

func FuzzDetect(f *testing.F) {
	for _, seed := range []string{"<!doctype html>", "<?xml?><!-- --><rss>", "%PDF-1.4 1 0 obj", "\xff\xfea\x00", zipOf("mimetype")[:200]} {
		f.Add([]byte(seed), "text/html; charset=utf-16", "a.csv")
	}
	f.Fuzz(func(t *testing.T, body []byte, header, name string) {
		found := Detect(body, header, name)
		if _, err := found.Text(body); err != nil || found.Name == "" {
			t.Errorf("got %v, %v", found, err)
		}
	})
}
