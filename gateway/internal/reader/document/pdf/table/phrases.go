package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	wideGap   = 0.8  // parts two cells
	narrowGap = 0.45 // does so only where other lines agree
	// proseWidth is that of a narrow column of running text.
	proseWidth = 13
)

// phrase is words drawn one after another on a baseline, with no wide gap.
type phrase struct {
	Box
	words       []Word
	first       int // the index of words[0] on the page
	depth, size float32
	// led says that leader dots follow. They are among its words, but not in its box.
	led   bool
	taken bool
	// from and to are the columns that it covers.
	from, to int
}

func (f *finder) readPhrases() {
	for at, end := 0, 0; at < len(f.Words); {
		if f.owned[at] {
			at++
			continue
		}
		for end = max(end, at); end < len(f.Words) && !f.owned[end]; {
			end++
		}
		p := newPhrase(f.Words[at:end], at, func(p *phrase, w *Word) bool {
			gap := max(w.Left-p.Right, p.Left-w.Right)
			if len(p.words) == 1 && isPrefix(&p.words[0], w) {
				return gap > 8*p.size
			}
			return gap > wideGap*p.size && (!w.Mono || gap > 1.1*p.size) && w.Text != "%"
		})
		at += len(p.words)
		if every(p.words, isTypedRule) && p.Width() > 8*p.size {
			f.typed = append(f.typed, p)
		} else {
			f.phrases = append(f.phrases, p)
		}
	}
	f.joinStretched()
}

// joinStretched makes one phrase of a justified line whose spaces are wide. Its ends are those of the prose before or after it.
func (f *finder) joinStretched() {
	all := f.phrases
	f.phrases = all[:0]
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].follows(all[n-1]) && abs(all[n].depth-all[0].depth) < 1 && abs(all[n].Left-all[n-1].Right) < 3*all[0].size {
			n++
		}
		parts, box := all[:n], line(all[:n]).box()
		isLike := func(o *phrase) bool {
			return o.isProse() && abs(o.depth-parts[0].depth) < 2*o.size && abs(o.Right-box.Right) < 0.3*o.size && abs(o.Left-box.Left) < 3*o.size
		}
		if n > 1 && (len(f.phrases) > 0 && isLike(last(f.phrases)) || n < len(all) && isLike(all[n])) && slices.ContainsFunc(parts, (*phrase).startsLower) {
			p := parts[0]
			p.Box, p.words, parts = box, f.Words[p.first:last(parts).first+len(last(parts).words)], parts[:1]
		}
		f.phrases, all = append(f.phrases, parts...), all[n:]
	}
}

// newPhrase takes words until the baseline changes, leader dots end, or parts says so.
func newPhrase(words []Word, first int, parts func(p *phrase, next *Word) bool) *phrase {
	p := &phrase{Box: words[0].Box(), first: first, depth: words[0].Depth, size: words[0].Size}
	for n := range words {
		w := &words[n]
		dots := isLeader(words[n:], p.led)
		if n > 0 && (w.Sideways || words[0].Sideways || abs(w.Depth-p.depth) > 0.55*max(w.Size, p.size) || !dots && (p.led || !w.Bound && parts(p, w))) {
			break
		}
		p.words = words[:n+1]
		if dots && n > 0 {
			p.led = true
			continue
		}
		box := w.Box()
		if strings.HasSuffix(w.Text, "...") || strings.HasSuffix(w.Text, "……") {
			box.Right, p.led = endBeforeDots(w)
		}
		if n == 0 {
			p.Box = box
		}
		p.Box = p.Union(box)
		if w.Size > 1.1*p.size && len(w.Text) > 1 {
			p.depth, p.size = w.Depth, w.Size
		}
	}
	return p
}

const leaderDots = ".…·"

func isDots(w Word) bool { return strings.Trim(w.Text, leaderDots) == "" }

// isLeader tells dots that lead the eye from the two or three that stand for a missing value.
func isLeader(words []Word, begun bool) bool {
	if c := words[0].Text[0]; c != '.' && c < utf8.RuneSelf || !isDots(words[0]) {
		return false
	}
	if dots := utf8.RuneCountInString(words[0].Text); dots > 1 || words[0].Text == "…" {
		return dots > 3
	}
	return begun || len(words) > 3 && every(words[:4], isDots) && words[3].Left-words[0].Left < 3*words[0].Size
}

func endBeforeDots(w *Word) (right float32, led bool) {
	letters := float32(utf8.RuneCountInString(strings.TrimRight(w.Text, leaderDots)))
	dots := float32(utf8.RuneCountInString(w.Text)) - letters
	if dots < 4 {
		return w.Right, false
	}
	if !w.Mono && w.Text[len(w.Text)-1] == '.' {
		dots /= 2
	}
	return w.Left + (w.Right-w.Left)*letters/(letters+dots), true
}

func isTypedRule(w Word) bool { return len(w.Text) > 2 && strings.Trim(w.Text, "-_=─—+") == "" }

// isPrefix reports whether a bullet or a currency's sign belongs to the next word, however far that stands.
func isPrefix(w, next *Word) bool {
	r, size := utf8.DecodeRuneInString(w.Text)
	if size != len(w.Text) || next.Text == w.Text {
		return false
	}
	return unicode.Is(unicode.Sc, r) && isFigure(next.Text) ||
		strings.ContainsRune("•◦▪▫‣⁃∙·➢►", r) && next.Left-w.Right < 3*w.Size
}

// isFigure holds for amounts and dates, and the dashes that stand for none.
func isFigure(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > 0 && letters == 0 || digits > 1 && letters == 1 && !unicode.IsLetter(firstRune(text)) ||
		letters == 0 && strings.Trim(text, "-–—−:.…") == ""
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// isNumeric lets figures have signs and footnotes' marks beside them.
func (p *phrase) isNumeric() bool {
	figures := 0
	for i := range p.words {
		switch w := &p.words[i]; {
		case p.led && isDots(*w):
		case isFigure(w.Text):
			figures++
		case w.Size > 0.85*p.size && strings.ContainsFunc(w.Text, unicode.IsLetter):
			return false
		}
	}
	return figures > 0
}

var period = regexp.MustCompile(`^(\d\d?[/.]\d\d?[/.])?(19|20)\d\d([-–/]\d{2,4})?\D{0,3}$`)

// isValue is isNumeric less years and dates, which head columns too.
func (p *phrase) isValue() bool { return p.isNumeric() && !period.MatchString(p.words[0].Text) }

func (p *phrase) isProse() bool {
	return p.Width() > proseWidth*p.size && (len(p.words) > 3 || firstRune(p.words[0].Text) > unicode.MaxLatin1) && !p.isNumeric()
}

func (p *phrase) isBold() bool      { return p.words[0].Bold && last(p.words).Bold }
func (p *phrase) startsLower() bool { return unicode.IsLower(firstRune(p.words[0].Text)) }

// follows reports whether p is drawn straight after o.
func (p *phrase) follows(o *phrase) bool { return p.first == o.first+len(o.words) }

func (p *phrase) overlaps(o *phrase) bool { return p.Left < o.Right && o.Left < p.Right }

func (p *phrase) indexes() []int {
	all := make([]int, len(p.words))
	for i := range all {
		all[i] = p.first + i
	}
	return all
}

// line is the phrases on one baseline, from left to right.
type line []*phrase

func linesOf(phrases []*phrase) (lines []line) {
	phrases = slices.Clone(phrases)
	slices.SortStableFunc(phrases, func(a, b *phrase) int { return cmp.Compare(a.depth, b.depth) })
	for len(phrases) > 0 {
		n := 1
		for n < len(phrases) && phrases[n].depth-phrases[0].depth < 0.4*max(phrases[n].size, phrases[0].size) {
			n++
		}
		slices.SortStableFunc(phrases[:n], func(a, b *phrase) int { return cmp.Compare(a.Left, b.Left) })
		lines, phrases = append(lines, phrases[:n:n]), phrases[n:]
	}
	return lines
}

func (l line) box() Box {
	box := l[0].Box
	for _, p := range l[1:] {
		box = box.Union(p.Box)
	}
	return box
}

func (l line) depth() float32 { return max(l[0].depth, last(l).depth) }
func (l line) size() float32  { return max(l[0].size, last(l).size) }

// isSentence reports whether a line is a few words alone, from a capital to a full stop.
func (l line) isSentence() bool {
	p := l[0]
	return len(l) == 1 && len(p.words) > 2 && !p.led && unicode.IsUpper(firstRune(p.words[0].Text)) && lastRune(p.text()) == '.'
}

var (
	caption = regexp.MustCompile(`(?i)^(tab(le|elle|leau|la|ella|\.)|exhibit|fig(ure|ura|\.)|chart|graph|abbildung|cuadro|таблица|表|図|图) ?([A-Z]{0,3}[-.]?\d|[IVX]+\b|[A-Z][.:])`)
	note    = regexp.MustCompile(`(?i)^((sources?|notes?|nb|abbreviations?|quelle) ?[:.])`)
)

// StartsCaption reports whether text begins as "Table 3" or "Source:" does.
func StartsCaption(text string) bool { return caption.MatchString(text) || note.MatchString(text) }

func (l line) isCaption() bool {
	text := l[0].words[0].Text
	if len(l[0].words) > 1 {
		text += " " + l[0].words[1].Text
	}
	return StartsCaption(text)
}
