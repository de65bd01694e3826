package fetch

import (
	"fmt"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
	"porthole/internal/testkit"
)

var birds = []string{"heron", "cormorant", "plover", "gannet"}

func sentence(bird string) string { return "The " + bird + " was counted at the harbour wall." }

// scanFiles has a scan with a page for each bird, a file whose first page alone is scanned, and that page as an image.
func scanFiles(t *testing.T) map[string][]byte {
	var typed, scanned []string
	for _, bird := range birds {
		typed = append(typed, testkit.PDFText("Plain", 14, 72, 200, sentence(bird)))
	}
	files := map[string][]byte{"/typed.pdf": testkit.PDF(typed, "")}
	for _, picture := range fixtureOf(t, serveFiles(files)).run(`{"url": "SITE/typed.pdf", "mode": "image"}`).Pages[0].Pictures {
		sheet := image.NewGray(image.Rect(0, 0, picture.Width, picture.Height))
		draw.Draw(sheet, sheet.Rect, decoded(t, picture), image.Point{}, draw.Src)
		files["/last.jpg"] = testkit.Scanned(sheet, 0.5)
		scanned = append(scanned, testkit.PDFScan(files["/last.jpg"], sheet.Rect.Size()))
	}
	files["/scan.pdf"], files["/mixed.pdf"] = testkit.PDF(scanned, ""), testkit.PDF([]string{scanned[0], typed[1]}, "")
	files["/viewer"] = []byte(`<!doctype html><embed src="/mixed.pdf" type="application/pdf">`)
	return files
}

func scanFixture(t *testing.T, program string) *fixture {
	cfg := config.Defaults[document.Config]()
	cfg.OCR.Program = program
	return fixtureWith(t, cfg, noBrowser, serveFiles(scanFiles(t)))
}

func TestScansAndImagesAreRecognised(t *testing.T) {
	f := scanFixture(t, testkit.Program(t, "tesseract"))
	mixed := "[Page 1]\n\n[Recognised text]\n\n" + sentence("heron") + "\n\n[Page 2]\n\n" + sentence("cormorant")
	for path, want := range map[string]string{"mixed.pdf": mixed, "viewer": mixed, "last.jpg": "[Recognised text]\n\n" + sentence("gannet")} {
		p := f.run(`{"url": "SITE/` + path + `", "timeout_ms": 300000}`).Pages[0]
		if !strings.HasSuffix(p.Content, want) || len(p.Notes) != 1 || !strings.Contains(p.Notes[0], "(OCR)") {
			t.Errorf("%s: %q, %q, %v", path, p.Content, p.Notes, p.Error)
		}
	}
}

// heldBack is Tesseract, but keeps the cormorant's page until release is called.
func heldBack(t *testing.T) (program string, release func()) {
	folder := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nread=$(%q \"$@\") || exit\ncase $read in *cormorant*) until [ -e %[2]q/released ] || [ ! -d %[2]q ]; do sleep 0.1; done ;; esac\nprintf %%s \"$read\"\n",
		testkit.Program(t, "tesseract"), folder)
	program = filepath.Join(folder, "tesseract")
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return program, func() {
		if err := os.WriteFile(filepath.Join(folder, "released"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAScanIsAnsweredBeforeItIsAllRead(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // the page that is held back takes one turn
	program, release := heldBack(t)
	f := scanFixture(t, program)
	read := func(arguments string) (Page, string) {
		resp := f.run(`{"url": "SITE/scan.pdf", ` + arguments + `}`)
		return resp.Pages[0], resp.Text()
	}
	for _, n := range []int{4, 1, 3} {
		if p, text := read(fmt.Sprintf(`"section": "Page %d", "timeout_ms": 300000`, n)); !strings.HasSuffix(strings.TrimSpace(p.Content), sentence(birds[n-1])) {
			t.Fatal(text)
		}
	}
	const soon = `"timeout_ms": 2000`
	found, text := read(`"find": "was counted", ` + soon)
	if *found.Matches != 3 || !slices.Equal(found.PendingPages, []int{2}) || !strings.Contains(text, "3 matches in the pages recognised so far") {
		t.Fatal(text)
	}
	if _, text := read(`"query": "cormorant", ` + soon); !strings.Contains(text, "Not recognised yet: page 2 ") {
		t.Error(text)
	}
	if _, text := read(`"section": "Cormorants", ` + soon); !strings.Contains(text, "not recognised yet") {
		t.Error(text)
	}
	window, text := read(soon)
	if !window.Truncated || strings.Contains(window.Content, "[Page 2]") {
		t.Fatal(text)
	}
	onward := fmt.Sprintf(`"offset": %d, `, window.NextOffset)
	if p, text := read(onward + soon); p.Error == nil || p.Error.Code != fault.Timeout || !strings.Contains(text, "page 2") {
		t.Error(text)
	}

	release()
	rest, _ := read(onward + `"timeout_ms": 300000`)
	whole, text := read(soon)
	if window.Content+rest.Content != whole.Content || rest.Changed || whole.PendingPages != nil || !strings.Contains(whole.Content, sentence("cormorant")) {
		t.Errorf("%q and %q do not join to %s", window.Content, rest.Content, text)
	}
	// This offset was given after a page that has since grown.
	if p, text := read(fmt.Sprintf(`"offset": %d`, found.Places[2].Offset)); !strings.HasPrefix(sentence("gannet"), p.Content[:min(len(p.Content), 10)]) || p.Error != nil || p.Changed {
		t.Error(text)
	}
	if got := f.requests.Load(); got != 1 {
		t.Errorf("%d downloads", got)
	}
}

func TestTheRestOfAScanFollowsIntoTheCache(t *testing.T) {
	f := scanFixture(t, testkit.Program(t, "tesseract"))
	testkit.Eventually(t, "every page is recognised", func() bool {
		p := f.run(`{"url": "SITE/scan.pdf", "section": "Page 1", "timeout_ms": 300000}`).Pages[0]
		return p.Error == nil && p.PendingPages == nil
	})
}

func TestWithoutTesseract(t *testing.T) {
	f := scanFixture(t, "no-such-tesseract")
	for path, want := range map[string]string{
		"scan.pdf": "Error no_text: The PDF has no text layer", "mixed.pdf": "No text layer on page 1:", "last.jpg": "Any text in the image was not recognised.",
	} {
		text := f.run(`{"url": "SITE/` + path + `"}`).Text()
		if !strings.Contains(text, want) || !strings.Contains(text, "apt install tesseract-ocr") || strings.HasSuffix(path, ".pdf") && !strings.Contains(text, "mode=image") {
			t.Error(text)
		}
	}
	for _, section := range []string{"Page 2", "2"} {
		if p := f.run(`{"url": "SITE/scan.pdf", "mode": "image", "section": "` + section + `"}`).Pages[0]; !slices.Equal(labels(p), []string{"Page 2"}) {
			t.Errorf("%s: %q, %v", section, labels(p), p.Error)
		}
	}
}
