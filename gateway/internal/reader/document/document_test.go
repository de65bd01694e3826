package document

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

// testConfig has a PDF cache of its own, filled once for all the tests.
var testConfig = config.Defaults[Config]()

func TestMain(m *testing.M) {
	ServeIfWorker()
	folder, err := os.MkdirTemp("", "pdf-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	testConfig.PDFCache = folder
	if err := Precompile(testConfig); err != nil {
		panic(err)
	}
	m.Run()
}

func newConverter(t *testing.T, change func(*Config)) *Converter {
	cfg := testConfig
	if change != nil {
		change(&cfg)
	}
	c := New(cfg)
	t.Cleanup(c.Close)
	return c
}

func convert(c *Converter, body []byte, name string) (*Result, error) {
	result, err := c.Convert(context.Background(), File{Body: body, Type: media.Detect(body, media.Binary, name), Name: name})
	if err == nil {
		result.Memory().Release()
	}
	return result, err
}

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	body, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func wantFault(t *testing.T, err error, code fault.Code, phrase string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want %s with %q", err, code, phrase)
	}
}

// Microsoft's and OpenDocument's formats of one document give the same Markdown.
func TestSavedFiles(t *testing.T) {
	c := newConverter(t, nil)
	for name, title := range map[string]string{
		"report.docx": "Tide report", "report.odt": "Tide report", "talk.pptx": "Why tides", "talk.odp": "Why tides",
		"book.xlsx": "book.xlsx", "book.ods": "book.ods", "paper.pdf": "paper.pdf",
	} {
		doc, err := convert(c, fixture(t, name), name)
		if err != nil {
			t.Fatal(name, err)
		}
		want := fixture(t, strings.TrimSuffix(name, filepath.Ext(name))+".md")
		if diff := cmp.Diff(string(want), doc.Markdown+"\n"); diff != "" || doc.Title != title {
			t.Errorf("%s, titled %q:\n%s", name, doc.Title, diff)
		}
		if strings.HasPrefix(name, "book") && !cmp.Equal(doc.Notes, []string{"Hidden sheets are left out (1)."}) {
			t.Errorf("%s: notes %q", name, doc.Notes)
		}
	}
}

func TestTextFormats(t *testing.T) {
	c := newConverter(t, nil)
	for _, f := range []struct{ name, body, want string }{
		{"a.md", "Title\n=====\n\n*  odd   spacing  \n", "Title\n=====\n\n*  odd   spacing  \n"},
		{"a.txt", "a,b\n1,2\n", "a,b\n1,2\n"},
		{"a.csv", "\xff\xfea\x00\t\x00\xe9\x00\r\x00\n\x001\x00\t\x002\x00", "| a | é |\n|---|---|\n| 1 | 2 |"},
		{"a.go", "var s = `\n```\n`\n", "````go\nvar s = `\n```\n`\n````"},
		{"a.yml", "a: 1\r\n", "```yaml\na: 1\n```"},
		{"a", `<feed><title>T</title><entry><title>One</title></entry></feed>`, "## One"},
		{"a", `<rss>not a feed</rss>`, "```xml\n<rss>not a feed</rss>\n```"},
	} {
		if doc, err := convert(c, []byte(f.body), f.name); err != nil || doc.Markdown != f.want {
			t.Errorf("%s: got %+v, %v", f.name, doc, err)
		}
	}
}

func pngOf(width, height int) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.Bytes()
}

func TestImage(t *testing.T) {
	body := pngOf(30, 20)
	doc, err := convert(newConverter(t, nil), body, "")
	if err != nil || !cmp.Equal(doc.Image, &content.Image{MIMEType: "image/png", Data: body}) || !strings.HasPrefix(doc.Markdown, "PNG image, 30 × 20") {
		t.Fatalf("got %+v, %v", doc, err)
	}
	_, err = convert(newConverter(t, func(c *Config) { c.MaxImage = 10 }), body, "")
	wantFault(t, err, fault.TooLarge, "PORTHOLE_DOCUMENT_MAX_IMAGE")
}

func TestRefusals(t *testing.T) {
	c := newConverter(t, nil)
	for about, f := range map[string]struct {
		body   []byte
		code   fault.Code
		phrase string
	}{
		"TIFF":          {[]byte("II*\x00\x08\x00\x00\x00"), fault.UnsupportedType, "image/tiff (8 B)"},
		"wide image":    {pngOf(maxSide+1, 1), fault.TooLarge, "8001 × 1"},
		"cut image":     {pngOf(1, 1)[:20], fault.Malformed, "PNG"},
		"empty":         {nil, fault.NoText, "no text"},
		"locked PDF":    {fixture(t, "locked.pdf"), fault.Encrypted, "password"},
		"locked Office": {[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00"), fault.Encrypted, "password"},
		"cut PDF":       {fixture(t, "paper.pdf")[:3000], fault.Malformed, "PDF"},
		"cut DOCX":      {fixture(t, "report.docx")[:5000], fault.Malformed, "DOCX"},
		"bad XML":       {testkit.Zip(map[string]string{"word/document.xml": "<document><body><p>"}), fault.Malformed, "DOCX"},
	} {
		t.Run(about, func(t *testing.T) {
			_, err := convert(c, f.body, "")
			wantFault(t, err, f.code, f.phrase)
		})
	}
}

func TestTerminalColoursAreDropped(t *testing.T) {
	for name, want := range map[string]string{"build.txt": "FAIL,2", "runs.csv": "| FAIL | 2 |"} {
		doc, err := convert(newConverter(t, nil), []byte("state,count\n\x1b[1;31mFAIL\x1b[0m,2\n"), name)
		if err != nil || !strings.Contains(doc.Markdown, want) {
			t.Errorf("%s: got %+v, %v", name, doc, err)
		}
	}
}
