package activex

import "testing"

// box has a display style, a size, the value "1" in single bytes and the caption "Øy" in UTF-16.
const box = "\x00\x02\x00\x00" + "\x40\x01\xc0\x80\x00\x00\x00\x00" + "\x04\x00\x00\x00" + "\x01\x00\x00\x80\x04\x00\x00\x00" +
	"sizesize" + "1\x00\x00\x00" + "\xd8\x00y\x00"

func TestParse(t *testing.T) {
	if got, ok := parse([]byte(box)); !ok || got != (control{"1", "Øy"}) {
		t.Errorf("got %+v, %v", got, ok)
	}
	for end := range len(box) {
		if got, ok := parse([]byte(box[:end])); ok {
			t.Errorf("%d bytes gave %+v", end, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("a class's number" + box))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, _ := parse(contents(data)); len(got.value)+len(got.caption) > 3*len(data) {
			t.Errorf("%d bytes gave %+v", len(data), got)
		}
	})
}
