package document

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/web/media"
)

func gzipped(body []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(body)
	_ = w.Close()
	return out.Bytes()
}

func tarred(name string, body []byte) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	_ = w.WriteHeader(&tar.Header{Name: "empty"})
	_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(body))})
	_, _ = w.Write(body)
	_ = w.Close()
	return out.Bytes()
}

// convertAt reads a file as if from example.org, where name may have a fragment.
func convertAt(t *testing.T, c *Converter, body []byte, name string) (*Result, error) {
	t.Helper()
	u, err := url.Parse("https://example.org/" + name)
	if err != nil {
		t.Fatal(err)
	}
	u = WithMemberRoute(u)
	result, err := c.Convert(t.Context(), File{Body: body, Type: media.Detect(body, media.Binary, u.Path[1:]), Name: u.Path[1:], URL: u, Member: u.Fragment})
	if err == nil {
		result.Memory().Release()
	}
	return result, err
}

const (
	mailHeader = "From: =?iso-8859-1?q?Ren=E9?= <rene@example.org>\r\nTo: crew@example.org\r\nSubject: Tides\r\nMIME-Version: 1.0\r\n"
	mailFields = "- From: René <rene@example.org>\n- To: crew@example.org\n- Subject: Tides\n\n"
)

func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\r\n\r\n--" + kind + "\r\n" + strings.Join(parts, "\r\n--"+kind+"\r\n") + "\r\n--" + kind + "--\r\n"
}

func TestWrappedFiles(t *testing.T) {
	pdf := testkit.PDF(onePage, "")
	inner := testkit.Zip(map[string]string{"b.txt": "inside"})
	archive := testkit.Zip(map[string]string{"docs/a (1)#.pdf": string(pdf), "docs/in.zip": string(inner), `Data\x.csv`: "a,b\n1,2\n", "docs/": ""})
	attachment := "Content-Disposition: attachment; filename=a.txt\r\nContent-Transfer-Encoding: base64\r\n\r\n"
	message := []byte(mailHeader + multipart("mixed",
		multipart("alternative", "\r\nplain", "Content-Type: text/html; charset=koi8-r\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<p>=ED=C9=D2 10<sup>6</sup>"),
		attachment+base64.StdEncoding.EncodeToString([]byte("one")), attachment+base64.StdEncoding.EncodeToString([]byte("two"))))
	page := []byte("MIME-Version: 1.0\r\n" + multipart("related",
		"Content-Type: text/html\r\nContent-Location: https://example.net/a/\r\n\r\n<p>See <a href=b>the gauge</a>.",
		"Content-Type: text/css\r\n\r\np{}", "Content-Type: text/html\r\nContent-Location: file:///C:/x/sheet.htm\r\n\r\n<p>Framed"))
	c := newConverter(t, nil)
	for _, f := range []struct {
		name string
		body []byte
		want string
	}{
		{"a.pdf.gz", gzipped(pdf), "[Page 1]\n\nStill here"},
		{"a.csv.GZ", append(gzipped([]byte("a;b\n1;2\n")), '\n'), "| a | b |\n|---|---|\n| 1 | 2 |"},
		{"a", gzipped([]byte("<!doctype html><p>See <a href=b>the gauge</a>.")), "See [the gauge](https://example.org/b)."},
		{"a.tgz#x/a.pdf", gzipped(tarred("./x/a.pdf", pdf)), "[Page 1]\n\nStill here"},
		{"a.zip#/Data/", archive, "| File | Size |\n|---|---|\n| [Data/x.csv](https://example.org/a.zip#/Data/x.csv) | 8 B |"},
		{"a.zip#data/X.csv", archive, "| a | b |\n|---|---|\n| 1 | 2 |"},
		{"a.zip#/docs/a%20%281%29%23.pdf", archive, "[Page 1]\n\nStill here"},
		{"a.zip#/docs/in.zip", archive, "| File | Size |\n|---|---|\n| [b.txt](https://example.org/a.zip#/docs/in.zip/b.txt) | 6 B |"},
		{"a.zip#/docs/in.zip/b.txt", archive, "inside"},
		{"m", message, mailFields + "Мир 10<sup>6</sup>\n\n## Attached files\n\n| File | Size |\n|---|---|\n" +
			"| [a.txt](https://example.org/m#/a.txt) | 3 B |\n| [a (2).txt](https://example.org/m#/a%20%282%29.txt) | 3 B |"},
		{"m#/a%20%282%29.txt", message, "two"},
		{"m.eml", []byte("From: a@example.org\n\nNo MIME.\n"), "- From: a@example.org\n\nNo MIME."},
		{"m.txt", []byte(mailHeader), mailHeader},
		{"m", []byte(mailHeader + multipart("alternative", "\r\nplain", "Content-Type: text/html\r\n\r\n<img src=a>")), mailFields + "plain"},
		{"p", page, "See [the gauge](https://example.net/a/b).\n\n## Attached files\n\n| File | Size |\n|---|---|\n| [sheet.htm](https://example.org/p#/sheet.htm) | 9 B |"},
		{"wiki.doc", []byte("Message-ID: <1>\r\nMIME-Version: 1.0\r\n" + multipart("related", "Content-Type: text/html\r\n\r\n<p>Exported")), "Exported"},
		{"p#/sheet.htm", page, "Framed"},
	} {
		if doc, err := convertAt(t, c, f.body, f.name); err != nil || strings.TrimSpace(doc.Markdown) != strings.TrimSpace(strings.ReplaceAll(f.want, "\r", "")) {
			t.Errorf("%s: got %+v, %v", f.name, doc, err)
		}
	}
	cut, err := convertAt(t, c, message[:len(message)-20], "m")
	if err != nil || !strings.Contains(strings.Join(cut.Notes, ""), "incomplete") {
		t.Errorf("a cut message: got %+v, %v", cut, err)
	}
}

func TestWrappedRefusals(t *testing.T) {
	rawZip := func(header zip.FileHeader) []byte {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		_, _ = w.CreateRaw(&header)
		_ = w.Close()
		return out.Bytes()
	}
	half := strings.Repeat(" ", 60_000)
	deep, nested := []byte("text"), "\r\ntext"
	for range maxWrappers + 1 {
		deep = gzipped(deep)
	}
	for i := range 40 {
		nested = multipart("x"+strings.Repeat("y", i)+"z", nested)
	}
	c := newConverter(t, func(c *Config) { c.Limits.Unpacked = 100_000 })
	for _, f := range []struct {
		name   string
		body   []byte
		code   fault.Code
		phrase string
	}{
		{"bomb.gz", gzipped([]byte(half + half)), fault.TooLarge, "MAX_UNPACKED"},
		{"bomb.zip#a", testkit.Zip(map[string]string{"a": half + half}), fault.TooLarge, "MAX_UNPACKED"},
		{"together.tgz#a", gzipped(tarred("a", []byte(half))), fault.TooLarge, "MAX_UNPACKED"},
		{"deep.gz", deep, fault.TooLarge, "5 times"},
		{"deep.eml", []byte(mailHeader + nested), fault.TooLarge, "32 deep"},
		{"cut.gz", gzipped([]byte(half))[:40], fault.Malformed, "gzip"},
		{"cut.zip", testkit.Zip(map[string]string{"a": half})[:60], fault.Malformed, "zip"},
		{"a.zip#b", testkit.Zip(map[string]string{"a": "x"}), fault.NotFound, "without its #fragment"},
		{"a.zip#a/b", testkit.Zip(map[string]string{"a": "x"}), fault.NotFound, "holds no others"},
		{"locked.zip#a", rawZip(zip.FileHeader{Name: "a", Flags: 1}), fault.Encrypted, "zip"},
		{"lzma.zip#a", rawZip(zip.FileHeader{Name: "a", Method: 14}), fault.UnsupportedType, "method 14"},
		{"locked.eml", []byte(mailHeader + multipart("encrypted", "\r\nx")), fault.Encrypted, "EML"},
	} {
		t.Run(f.name, func(t *testing.T) {
			_, err := convertAt(t, c, f.body, f.name)
			wantFault(t, err, f.code, f.phrase)
		})
	}
}

func FuzzWrappedFiles(f *testing.F) {
	f.Add([]byte(mailHeader+multipart("mixed", "\r\na", "Content-Type: a/b; name=c\r\n\r\nd")), "c")
	f.Add(testkit.Zip(map[string]string{"a/b": "c"}), "a")
	f.Add(gzipped(tarred("a", []byte("b"))), "a")
	limits := config.Defaults[Config]().Limits
	limits.Unpacked = 1_000_000
	f.Fuzz(func(t *testing.T, body []byte, member string) {
		if bytes.Contains(body, []byte("%PDF")) {
			return // which needs a worker's engine
		}
		_, err := job{Type: media.Detect(body, "", ""), Member: member, Limits: limits}.unwrapAndConvert(t.Context(), body, nil)
		if fault.Is(err, fault.Internal) {
			t.Error(err)
		}
	})
}
