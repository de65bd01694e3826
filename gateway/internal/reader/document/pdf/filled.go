package pdf

import (
	"bytes"
	"slices"
)

const (
	// maxLabels bounds the search for values that a page draws after all its labels.
	maxLabels = 500
	// maxLateValue, in bytes, is where the further lines of such a value stay as they are drawn.
	maxLateValue = 1000
)

// takeLateValues takes out, as fields, the values of a form that was flattened or typed over.
// It knows one by its end: most of the last things drawn stand right after a colon or in a blank.
func (r *pageReader) takeLateValues() (fields []field) {
	values := r.lateValues()
	if len(values) < 2 {
		return nil
	}
	first := slices.Min(values)
	for first > 0 && r.isTick(first-1) {
		first--
	}
	kept, others := slices.Clone(r.words[:first]), 0
	var last word // the start of the latest value's last line
	for start, end := first, 0; start < len(r.words); start = end {
		end = r.phraseEnd(start)
		w := r.words[start]
		f := field{box: box{w.left, w.depth - w.size, r.words[end-1].right, w.depth + w.size/4}, tick: r.isTick(start) && end == start+1}
		f.value = buildLine(r.text, r.words[start:end], w).text
		switch step := w.depth - last.depth; {
		case f.tick || slices.Contains(values, start):
			fields, last = append(fields, f), w
		case len(fields) > 0 && abs(w.left-last.left) < 1 && step > 0 && step < 1.5*w.size && len(fields[len(fields)-1].value) < maxLateValue:
			if r.neighbours(f).left >= 0 {
				return nil // a column of prose
			}
			fields[len(fields)-1].value, last = fields[len(fields)-1].value+" "+f.value, w
		default:
			kept, others = append(kept, r.words[start:end]...), others+1
		}
		if others > len(values) {
			return nil
		}
	}
	r.words = kept
	return fields
}

func (r *pageReader) isTick(i int) bool {
	w := r.words[i]
	return w.end-w.start == len("✓") && bytes.ContainsAny(r.text[w.start:w.end], "✓✔✗✘✕") && r.startsPhrase(i)
}

// lateValues gives the first word of each phrase that stands after a label, but is drawn after the next label too.
func (r *pageReader) lateValues() (values []int) {
	var labels []int
	for i, w := range r.words {
		if last := r.text[w.end-1]; (last == ':' || last == '_') && w.turn == r.turn && !w.mono && len(labels) < maxLabels && (i+1 == len(r.words) || r.startsPhrase(i+1)) {
			labels = append(labels, i)
		}
	}
	if len(labels) < 2 {
		return nil
	}
	for _, i := range labels {
		label, nearest := r.words[i], -1
		for j, w := range r.words {
			if abs(w.depth-label.depth) < label.size/2 && w.left > label.left && w.turn == r.turn && (nearest < 0 || w.left < r.words[nearest].left) {
				nearest = j
			}
		}
		if nearest > labels[len(labels)-1] && nearest > i+1 && r.startsPhrase(nearest) {
			values = append(values, nearest)
		}
	}
	return values
}
