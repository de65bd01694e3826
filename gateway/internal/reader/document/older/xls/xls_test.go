package xls

import (
	"os"
	"testing"

	"porthole/internal/reader/document/older/ole"
	"porthole/internal/testkit"
)

func TestTextGoesOnInAnotherWidth(t *testing.T) {
	r := &record{Bytes: ole.Bytes("\x04\x00\x08\x01\x00ab"), more: []ole.Bytes{ole.Bytes("\x01\x16\x04c\x00\x02\x00"), ole.Bytes("\x05\x00")}}
	if got := (&book{}).readText(r, 2); got.String() != "abЖc" || string(got.runs) != "\x02\x00\x05\x00" || r.cut || !r.ended() {
		t.Errorf("got %q with runs %x, and %+v is left", got, got.runs, r)
	}
}

func TestExcel95HasACodePage(t *testing.T) {
	if got := (&book{isExcel95: true, page: 1251}).readText(&record{Bytes: ole.Bytes("\x03\xcc\xe8\xf0")}, 1); got.String() != "Мир" {
		t.Errorf("got %q", got)
	}
}

func TestShortNumber(t *testing.T) {
	for bits, want := range map[int]string{0x3FF00000: "1", 0x3FF00001: "0.01", 0xFFFFFFF2: "-4", 1234<<2 | 3: "12.34"} {
		if got := shortNumber(bits); got != want {
			t.Errorf("%x: got %s, want %s", bits, got, want)
		}
	}
}

func TestWhatIsNotReadIsNoted(t *testing.T) {
	s := &sheet{book: &book{}, rows: map[int][]cell{}}
	s.read(&record{kind: objectRecord, Bytes: ole.Bytes("\x15\x00\x12\x00\x0b\x00")})
	s.read(&record{kind: formulaRecord, Bytes: make(ole.Bytes, 20)})
	if notes := s.notes(); len(notes) != 2 {
		t.Errorf("got %q", notes)
	}
	s.read(&record{kind: formulaRecord, Bytes: ole.Bytes("\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xf0\x3f")})
	if notes := s.notes(); len(notes) != 1 {
		t.Errorf("with a result: got %q", notes)
	}
}

func TestSheetWithoutAnEnd(t *testing.T) {
	const begin, end = "\x09\x08\x02\x00\x00\x06", "\x0a\x00\x00\x00"
	const book = begin + "\x85\x00\x09\x00\x17\x00\x00\x00\x00\x00\x01\x00A" + end + begin + "\x7e\x02\x0a\x00\x00\x00\x00\x00\x00\x00\x06\x00\x00\x00"
	if file, err := rewrite(ole.Streams{"workbook": ole.Bytes(book)}); err != nil || len(file.Notes) != 1 {
		t.Errorf("got %q, %v", file.Notes, err)
	}
	if _, err := rewrite(ole.Streams{"workbook": ole.Bytes(book[:len(book)-2])}); err == nil {
		t.Error("half a number was read")
	}
}

func FuzzRewrite(f *testing.F) {
	saved, _ := os.ReadFile("../testdata/stock.xls") // Open then fails
	streams, err := ole.Open(saved)
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(streams["workbook"]))
	f.Fuzz(func(t *testing.T, stream []byte) {
		if file, err := rewrite(ole.Streams{"workbook": stream}); err == nil {
			testkit.WellFormed(t, file.Body)
		}
	})
}
