package pdf

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"porthole/internal/reader/document/blocks"
)

// Distances in this package are in points or, as here, in font sizes.
const (
	wordGap = 0.15 // anything narrower is kerning
	cellGap = 0.8  // anything wider may part two columns
)

// line is the words that share a baseline and are drawn one after another.
type line struct {
	cell
	// cells are the parts between wide gaps; there is at least one.
	cells []cell
	// depth and rise are the distances from the page's top and bottom.
	depth, rise float32
	// style has the size of most of the text, and its font is as lineFont says.
	style
	// level is that of a heading, or 0.
	level int
	// entry says that the line stands by itself: it is from a table of contents, an index or a form.
	entry bool
	// block is set if the line stands for a table or a figure.
	block *block
}

type cell struct {
	text        string
	left, right float32
}

func (c cell) width() float32 { return c.right - c.left }

func buildLines(text []byte, words []word, height func(turn int8) float32) (lines []line) {
	for len(words) > 0 {
		main, n := words[0], 1
		for ; n < len(words); n++ {
			w := words[n]
			leeway := 0.55 * min(max(w.size, main.size), 1.6*min(w.size, main.size)) // for raised and lowered text
			if w.right < words[n-1].left-2*w.size {
				leeway /= 3 // a step back is more likely to another column
			}
			if w.turn != main.turn || abs(w.depth-main.depth) > leeway {
				break
			}
			// The line takes after its longest word, or its first large one.
			if w.size > 1.1*main.size && w.end-w.start > 1 || w.size > 0.9*main.size && w.end-w.start > main.end-main.start {
				main = w
			}
		}
		l := buildLine(text, words[:n], main)
		l.rise = height(main.turn) - l.depth
		lines, words = append(lines, l), words[n:]
	}
	return lines
}

func buildLine(text []byte, words []word, main word) line {
	l := line{depth: main.depth, style: main.style}
	l.bold, l.mono = lineFont(words, main.size)
	scripts := scriptsOf(text, words, main)
	var out blocks.Runs
	var look blocks.Style
	current := cell{left: words[0].left, right: words[0].right}
	endCell := func() {
		current.text, out = out.String(), blocks.Runs{}
		l.cells = append(l.cells, current)
	}
	// A list's marker belongs to its item, however far it stands, and is not struck with it.
	hasMarker := len(words) > 1 && markerLength(string(text[words[0].start:words[0].end])+" ") > 0
	for i, w := range words {
		before := look
		look = blocks.Style{Struck: w.struck && (i > 0 || !hasMarker || !words[1].struck)}
		if scripts != nil {
			look.Script = scripts[i]
		}
		if i > 0 {
			previous := words[i-1]
			gap := gapBetween(previous, w)
			if gap > cellGap*l.size && !w.bound && (i > 1 || !hasMarker) {
				endCell()
				current = cell{left: w.left, right: w.right}
			}
			between := blocks.Style{Struck: look.Struck && before.Struck}
			if before.Script == look.Script {
				between.Script = look.Script
			}
			if before.Script == blocks.OnLine && look.Script != blocks.OnLine && gap < wordGap*previous.size {
				w.spaced = false // pdfium's guess
			}
			out.Add(separator(text, previous, w, gap, l.mono), between)
		}
		out.Add(string(text[w.start:w.end]), look)
		current.left, current.right = min(current.left, w.left), max(current.right, w.right)
	}
	endCell()
	if l.mono && scripts != nil {
		for i, c := range l.cells {
			l.cells[i].text = scriptsInCode(c.text)
		}
	}
	l.entry = slices.ContainsFunc(words, func(w word) bool { return w.filled })
	l.setText(joinCells(l.cells))
	return l
}

func joinCells(cells []cell) string {
	if len(cells) == 1 {
		return cells[0].text
	}
	var out strings.Builder
	for _, c := range cells {
		out.WriteString(c.text)
	}
	return out.String()
}

// lineFont is bold if nearly all the words are, and mono if all are but for
// small ones, such as the numbers beside a listing.
func lineFont(words []word, size float32) (bold, mono bool) {
	var heavy, plain, typed, small int
	for _, w := range words {
		switch length := w.end - w.start; {
		case w.mono:
			typed += length
		case w.size < 0.8*size:
			small += length
		case w.bold:
			heavy += length
		default:
			plain += length
		}
	}
	return heavy > 3*plain, heavy+plain == 0 && typed >= small
}

// setText also sets the line's extent, from its cells.
func (l *line) setText(text string) {
	l.cell = cell{text, l.cells[0].left, l.cells[0].right}
	for _, c := range l.cells {
		l.left, l.right = min(l.left, c.left), max(l.right, c.right)
	}
	if strings.Contains(text, ". . . .") || strings.Contains(text, ".....") {
		l.text, l.entry = leader.ReplaceAllString(text, " … "), true
	}
}

var leader = regexp.MustCompile(` ?(\. ?){4,}`)

// separator is what stands between two words of a line.
func separator(text []byte, previous, w word, gap float32, mono bool) string {
	const maxSpaces = 40
	touching := gap < wordGap*previous.size
	switch first, _ := utf8.DecodeRune(text[w.start:]); {
	case w.bound && !w.spaced:
		return ""
	case mono && !touching && !w.bound:
		return strings.Repeat(" ", min(max(1, int(gap/pitch(text, w)+0.5)), maxSpaces))
	case touching && !w.spaced:
		return ""
	case isUnspaced(first) && gap < 0.45*w.size:
		if last, _ := utf8.DecodeLastRune(text[:previous.end]); isUnspaced(last) {
			return "" // a stretched line
		}
	}
	return " "
}

// pitch is the width of a character in a monospaced word.
func pitch(text []byte, w word) float32 {
	return max((w.right-w.left)/float32(utf8.RuneCount(text[w.start:w.end])), 0.3*w.size)
}

// isUnspaced reports whether a character is of a script that puts no space between words.
func isUnspaced(r rune) bool {
	isPunctuationOrKana, isFullWidth := r >= '\u3000' && r <= '\u30ff', r >= '\uff01' && r <= '\uff60'
	return isPunctuationOrKana || isFullWidth || r >= '\u0e00' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

const bullets = "•◦▪▫■□●○‣⁃∙·➢➤►▶⮞⯈❖◆⬧⧫⬥⬩◾❍*-–"

// markerLength is the length, with its space, of the bullet or number that
// starts a list item, or 0.
func markerLength(text string) int {
	marker, _, found := strings.Cut(text[:min(len(text), len("(xviii) "))], " ")
	if !found || marker == "" {
		return 0
	}
	if isBullet(marker) || itemNumber.MatchString(marker) {
		return len(marker) + 1
	}
	return 0
}

func isBullet(marker string) bool {
	return utf8.RuneCountInString(marker) == 1 && strings.Contains(bullets, marker)
}

var itemNumber = regexp.MustCompile(`^(\(?(\d{1,3}|[a-z]|[ivx]+)[.)]|\[\d{1,3}\])$`)
