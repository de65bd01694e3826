package archive

import (
	"bufio"
	"io"
	"iter"
)

// logStep is about the most bytes that Log holds before it writes them.
const logStep = 256 << 10

// Trail reads the crawler's own notes. They are expendable: without them, pages are downloaded again.
func Trail[T any](w *Writer, trailName string, take func(T)) error {
	return explain(readLines(w.root, workDir+"/"+trailName, take))
}

// Begin records that the pass is under way, with the trail that it starts from.
func Begin[T any](w *Writer, trailName string, trail iter.Seq[T]) error {
	// In this order, a kill between any two steps begins the pass anew.
	err := w.replace(workDir+"/"+trailName, func(to io.Writer) error {
		out := bufio.NewWriter(to)
		for value := range trail {
			_, _ = out.Write(lineOf(value)) // Flush has the error
		}
		return out.Flush()
	})
	if err != nil {
		return err
	}
	if err := w.checkpoint(); err != nil {
		return err
	}
	return explain(w.root.RemoveAll(endedFile))
}

// Log adds to the trail.
func Log[T any](w *Writer, trailName string, more iter.Seq[T]) error {
	var text []byte
	flush := func() error {
		defer func() { text = text[:0] }()
		if len(text) == 0 {
			return nil
		}
		return w.append(workDir+"/"+trailName, text)
	}
	for value := range more {
		text = append(text, lineOf(value)...)
		if len(text) < logStep {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	return flush()
}
