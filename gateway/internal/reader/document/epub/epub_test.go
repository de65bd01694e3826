package epub

import (
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/testkit"
)

func book(encrypted string) []byte {
	return testkit.Zip(map[string]string{
		"META-INF/container.xml":  `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`,
		"META-INF/encryption.xml": `<encryption><CipherReference URI="` + encrypted + `"/></encryption>`,
		"OPS/book.opf": `<package><metadata><dc:title>Tides</dc:title><dc:creator>Keeper</dc:creator></metadata><manifest>
			<item id="a" href="a%20b.xhtml"/><item id="z" href="../z.xhtml"/><item id="n" href="nav.xhtml" properties="nav"/></manifest>
			<spine><itemref idref="z"/><itemref idref="a"/></spine></package>`,
		"OPS/nav.xhtml": `<html><body><nav><ol><li><a href="a%20b.xhtml#top">Flood</a></li></ol></nav></body></html>`,
		"OPS/a b.xhtml": `<html><head><title/></head><body><p>Then it rose.</p></body></html>`,
		"z.xhtml":       `<html><head><script src="x"/></head><body><h1>Ebb</h1><p>First it <a href="OPS/a%20b.xhtml">fell</a>.</p></body></html>`,
	})
}

func TestSpineOrder(t *testing.T) {
	doc, err := Convert(t.Context(), book("OPS/font.otf"), config.Defaults[limits.Limits]())
	if err != nil || doc.Markdown != "# Ebb\n\nFirst it fell.\n\n# Flood\n\nThen it rose." || doc.Title != "Tides" || doc.Author != "Keeper" {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func TestLockedChapter(t *testing.T) {
	if _, err := Convert(t.Context(), book("z.xhtml"), config.Defaults[limits.Limits]()); !fault.Is(err, fault.Encrypted) {
		t.Errorf("got %v", err)
	}
}
