package server

import (
	"net/http"
	"slices"
	"time"
)

// A client has writeTimeout to take each writePiece bytes of its answer.
const (
	writeTimeout = time.Minute
	writePiece   = 256 << 10
)

// timedWriter drops a client that has stopped reading, whose answer would stay in the budget for ever.
// http.Server's WriteTimeout covers a whole answer, and so would also end long calls and large downloads.
type timedWriter struct{ http.ResponseWriter }

func (w timedWriter) Write(data []byte) (written int, err error) {
	if len(data) == 0 {
		return w.ResponseWriter.Write(data) // which sends the status
	}
	defer w.setDeadline(time.Time{})
	for piece := range slices.Chunk(data, writePiece) {
		w.setDeadline(time.Now().Add(writeTimeout))
		n, err := w.ResponseWriter.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// Flush implements http.Flusher.
func (w timedWriter) Flush() {
	w.setDeadline(time.Now().Add(writeTimeout))
	defer w.setDeadline(time.Time{})
	_ = http.NewResponseController(w.ResponseWriter).Flush() // a client that has left cancels its request
}

func (w timedWriter) setDeadline(at time.Time) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(at) // on a closed connection the write fails too
}
