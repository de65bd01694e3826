package budget

import (
	"bytes"
	"context"
	"io"
)

const (
	// ordinaryWeight, in bytes, is too little for the budget to count.
	ordinaryWeight = 128 << 10
	readStep       = 32 << 10
	// What decoding takes beyond the text: for each value, and for each object, which becomes a map.
	valueWeight, objectWeight = 100, 350
)

// ReadJSON reads a body to its end. As the bytes arrive, it has the call keep room
// for so many copies of them and for their decoded values; a refusal is a *fault.Error.
func ReadJSON(ctx context.Context, body io.Reader, copies int64) ([]byte, error) {
	var read bytes.Buffer
	var uncounted int64
	for {
		n, readErr := read.ReadFrom(io.LimitReader(body, readStep))
		piece := read.Bytes()[read.Len()-int(n):]
		count := func(c byte) int64 { return int64(bytes.Count(piece, []byte{c})) }
		uncounted += copies*n + valueWeight*(count(',')+count('[')) + objectWeight*count('{')
		if uncounted > ordinaryWeight {
			if err := Keep(ctx, uncounted); err != nil {
				return nil, err
			}
			uncounted = 0
		}
		if readErr != nil || n < readStep {
			return read.Bytes(), readErr
		}
	}
}
