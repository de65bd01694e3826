package pdf

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/ocr"
	"porthole/internal/testkit"
)

func TestScannedPagesAreListed(t *testing.T) {
	stamped := scan + plain(72, 770, "Scanned at the harbour office")
	for _, c := range []struct {
		pages []string
		want  []int
	}{
		{[]string{scan}, []int{1}},
		{[]string{stamped, scan + plain(72, 300, "A slide's title on its background")}, []int{1}},
		{[]string{stamped, stamped, stamped}, []int{1, 2, 3}},
		{[]string{scan, scan, plain(72, 200, "Typed."), "", scan}, []int{1, 2, 5}},
	} {
		doc, err := engine.Convert(testkit.PDF(c.pages, ""), defaults, unusableCache)
		if err != nil || !slices.Equal(doc.Scanned, c.want) {
			t.Errorf("want %v, got %+v, %v", c.want, doc, err)
		}
	}
}

func TestRecognisedPageKeepsItsTable(t *testing.T) {
	tesseract := ocr.Tesseract{Path: testkit.Program(t, "tesseract"), Languages: "eng"}
	lines := []string{"The harbour master reads the gauge at every high water and writes the level", "in a ledger that is kept in the office beside the northern pier."}
	sheet := plain(72, 150, lines...) + plain(72, 220, "Pier", "North", "South", "Ferry") + plain(200, 220, "Spring", "14.25", "13.75", "12.50") + plain(300, 220, "Neap", "10.25", "", "11.75")
	var scanned *image.Gray
	for _, degrees := range []float64{1, 181} {
		err := engine.Draw(testkit.PDF([]string{sheet}, ""), defaults, unusableCache, func(c *Canvas) error {
			printed, err := c.Gray(1, 200.0/72)
			pixels, _ := jpeg.Decode(bytes.NewReader(testkit.Scanned(printed, degrees)))
			scanned = pixels.(*image.Gray)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		roomy := defaults
		roomy.Memory = 4 << 30 // this process counts against it
		found, err := tesseract.Read(scanned, 200, roomy)
		if err != nil {
			t.Fatal(err)
		}
		got, err := LayOut(found, defaults)
		if err != nil || !strings.Contains(got, strings.Join(lines, " ")) || !strings.Contains(got, "| South | 13.75 |  |\n| Ferry | 12.50 | 11.75 |") {
			t.Errorf("at %v degrees: %v\n%s", degrees, err, got)
		}
	}
	tesseract.Languages = "eng+xyz"
	if err := tesseract.Check(t.Context()); !fault.Is(err, fault.Disabled) {
		t.Errorf("a missing language: %v", err)
	}
}
