package ole

import (
	"os"
	"testing"
)

func FuzzOpen(f *testing.F) {
	saved, err := os.ReadFile("../testdata/stock.xls")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(saved)
	f.Fuzz(func(t *testing.T, body []byte) {
		streams, _ := Open(body)
		size := len(streams.Metadata().Date)
		for _, stream := range streams {
			size += len(stream)
		}
		if size > len(body) {
			t.Errorf("%d bytes gave %d", len(body), size)
		}
	})
}
