package pdf

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"porthole/internal/reader/document/blocks"
)

// scriptGap, in font sizes, is the farthest that raised or lowered text stands from its neighbour.
const scriptGap = 0.45

// scriptsOf says which words of a line are raised or lowered. It gives nil if none is.
func scriptsOf(text []byte, words []word, main word) (scripts []blocks.Script) {
	base, last := 0, blocks.OnLine // the latest word on the line, and the place of the one before this
	for i, w := range words {
		script := blocks.OnLine
		content := text[w.start:w.end]
		if i > 0 && isNear(words[i-1], w, words[base].size) && (base > 0 || !isBullet(string(text[words[0].start:words[0].end]))) {
			script = scriptBeside(w, words[base], content)
		}
		if script == blocks.OnLine && i+1 < len(words) && w.size < words[i+1].size && isNear(w, words[i+1], words[i+1].size) {
			script = scriptBeside(w, words[i+1], content) // it leads its word, as in ¹⁴C
		}
		if script != blocks.OnLine && (script != last && !bytes.ContainsFunc(content, startsScript) || abs(w.depth-main.depth) < 0.1 && w.size >= main.size) {
			script = blocks.OnLine
		}
		if last = script; script == blocks.OnLine {
			base = i
			continue
		}
		if scripts == nil {
			scripts = make([]blocks.Script, len(words))
		}
		scripts[i] = script
		if base == i {
			base = i + 1
		}
	}
	return scripts
}

// placeLateScripts moves raised and lowered words that are drawn after their line into the gaps left for them.
func (r *pageReader) placeLateScripts() {
	const farthest = 40 // words
	for i := 1; i < len(r.words); i++ {
		w, at := r.words[i], i
		isAfter := func(o word) bool {
			return o.left > w.left && o.turn == w.turn && abs(o.depth-w.depth) < 0.55*o.size && !o.bound
		}
		for at > max(1, i-farthest) && isAfter(r.words[at-1]) {
			at--
		}
		base := r.words[at-1]
		if at < i && !w.bound && abs(w.left-base.right) < wordGap*base.size && w.size < 0.9*base.size && abs(base.depth-w.depth) < 0.55*base.size {
			copy(r.words[at+1:i+1], r.words[at:i])
			r.words[at] = w
		}
	}
}

func gapBetween(a, b word) float32 { return max(b.left-a.right, a.left-b.right) }

func isNear(a, b word, size float32) bool { return gapBetween(a, b) < scriptGap*size }

// startsScript leaves out bullets, primes and the like, which mean the same on the line.
func startsScript(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("+-−–(∞", c)
}

func scriptBeside(w, base word, content []byte) blocks.Script {
	rise, ratio := (base.depth-w.depth)/base.size, w.size/base.size
	switch {
	case w.guessed, ratio < 0.4, ratio > 1.05: // the first letter of a chapter is larger still
	case ratio < 0.9 && rise > 0.15:
		return blocks.Raised
	case ratio < 0.9 && rise < -0.06:
		return blocks.Lowered
	case abs(rise) < 0.2, w.spaced && gapBetween(base, w) > wordGap*w.size, len(bytes.TrimLeft(content, "+-−–0123456789")) > 0:
	case rise > 0: // a number in full size, as a typewriter sets it
		return blocks.Raised
	default:
		return blocks.Lowered
	}
	return blocks.OnLine
}

var scriptMarks = regexp.MustCompile(`<su[pb]>.*?</su[pb]>`)

// scriptsInCode writes raised and lowered text as plain text does, since a code block shows tags as they are.
func scriptsInCode(text string) string {
	return scriptMarks.ReplaceAllStringFunc(text, func(marked string) string {
		sign, inner := "^", bare(marked)
		if strings.HasPrefix(marked, "<sub>") {
			sign = "_"
		}
		if strings.ContainsAny(strings.TrimLeft(inner, "-−"), " +-−*/") {
			inner = "(" + inner + ")"
		}
		return sign + inner
	})
}

var marks = strings.NewReplacer("<sup>", "", "</sup>", "", "<sub>", "", "</sub>", "", "~~", "")

// bare is a line's text without the marks of raised, lowered and struck text.
func bare(text string) string {
	if !strings.ContainsAny(text, "<~") {
		return text
	}
	return marks.Replace(text)
}
