package doc

import (
	"encoding/binary"
	"os"
	"testing"

	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/reader/document/older/ole"
	"porthole/internal/testkit"
)

var testLimits = limits.Limits{Unpacked: 1_000_000}

// Word, unlike LibreOffice, stores pieces out of order and in one byte a character, and changes their properties in place.
func TestQuickSave(t *testing.T) {
	main := make(ole.Bytes, 1024)
	copy(main[900:], "t\x00w\x00o\x00 gone \x93one\x94")
	table, _ := binary.Append(nil, binary.LittleEndian, struct {
		Kind   uint8
		Size   uint32
		Places [3]uint32
		Pieces [2][4]uint16
	}{2, 28, [3]uint32{0, 5, 8}, [2][4]uint16{{0, 2 * 912, 0x4000, 0}, {0, 900, 0, 0x41<<1 | 1<<8}}})
	main[158+8*pieceTable] = byte(len(table))
	r := &reader{main: main, table: table}
	if err := r.readText(testLimits); err != nil || codepage.Wide(r.text) != "“one”two" {
		t.Fatalf("got %q, %v", codepage.Wide(r.text), err)
	}
	var c character
	_, changes, _ := r.propertiesAt(5, nil)
	if r.applyToCharacter(&c, changes); !c.Deleted {
		t.Error("the second piece is not deleted")
	}
}

func TestStyleKeepsADeletion(t *testing.T) {
	var c character
	if (&reader{}).applyToCharacter(&c, ole.Bytes("\x00\x08\x81\x37\x08\x01\x30\x4a\x0a\x00")); !c.Deleted || c.Struck {
		t.Errorf("got %+v", c.Format)
	}
}

func FuzzRewrite(f *testing.F) {
	saved, _ := os.ReadFile("../testdata/lease.doc") // Open then fails
	streams, err := ole.Open(saved)
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(streams["worddocument"]), []byte(streams["1table"]), []byte(streams["data"]))
	f.Fuzz(func(t *testing.T, main, table, data []byte) {
		if file, err := rewrite(ole.Streams{"worddocument": main, "1table": table, "data": data}, testLimits); err == nil {
			testkit.WellFormed(t, file.Body)
		}
	})
}
