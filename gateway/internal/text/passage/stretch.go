package passage

import (
	"cmp"
	"slices"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/window"
)

// stretch is about a paragraph of one entry or section, as the model reads it.
type stretch struct {
	source int
	// first and end bound its units.
	first, end int
	size       int
	chance     float64
	// text has its heading and term, then each unit from one of bounds to the next.
	text   string
	bounds []int
}

// Sizes in bytes. Four are about a token.
const (
	stretchSize = 450
	// stretchCost is what a heading and a start add to a stretch's time in the model.
	stretchCost = 150
	// The most that the model reads of each part.
	maxHeadingRead, maxTermRead, maxOpeningRead, maxCodeRead, maxUnitRead = 80, 80, 100, 250, 400
	// A call's pages get pageAllowance each and callAllowance together, but no less than leastAllowance.
	leastAllowance, pageAllowance, callAllowance = 3_500, 16_000, 32_000
)

const (
	// sureChance, by words, is enough for the stretches to have together. The rest are then not read.
	sureChance = 0.96
	// firstStretches of each source are always read, so that each is judged by its meaning.
	firstStretches = 2
)

// shortlist gives the stretches that are most worth the model's time. The built-in model reads only English.
func (j *judging) shortlist(onlyEnglish bool) []stretch {
	if len(j.surveys) == 0 {
		return nil
	}
	var firsts, others []stretch
	for n, l := range j.layouts {
		if l.md == "" {
			continue
		}
		if onlyEnglish && !isEnglish(j.Queries[0], l.sample()) {
			return nil
		}
		all := l.stretches(n, j.chances[n])
		sortStretches(all)
		cut := min(len(all), firstStretches)
		firsts, others = append(firsts, all[:cut]...), append(others, all[cut:]...)
	}
	sortStretches(others)
	allowance := max(leastAllowance, min(pageAllowance*len(j.sources), callAllowance/max(j.Batch, 1)))
	var listed []stretch
	unread := slices.Concat(firsts, others)
	for used, chance := 0, 0.0; len(unread) > 0; unread = unread[1:] {
		isSure := chance >= sureChance && used >= leastAllowance
		if len(listed) >= len(firsts) && (used >= allowance || isSure) {
			break
		}
		s := unread[0]
		j.layouts[s.source].writeStretch(&s, maxUnitRead)
		listed, used, chance = append(listed, s), used+len(s.text), chance+s.chance
	}
	return append(listed, j.openings(unread, allowance/openingsShare)...)
}

// openingsShare is the part of the allowance that is added for the openings of sections.
const openingsShare = 5

// openings gives the first sentence of the sections that the model would otherwise not see. The words
// cannot tell that "Reversing migrations" answers "roll back", but a heading costs little to read.
func (j *judging) openings(unread []stretch, allowance int) (listed []stretch) {
	for _, s := range unread {
		l := j.layouts[s.source]
		if allowance > 0 && s.first > 0 && l.kind(s.first-1) == window.KindHeading {
			s.end = s.first + 1
			l.writeStretch(&s, maxOpeningRead)
			listed, allowance = append(listed, s), allowance-len(s.text)
		}
	}
	return listed
}

func sortStretches(stretches []stretch) {
	slices.SortStableFunc(stretches, func(a, b stretch) int {
		return cmp.Compare(b.chance/float64(b.size+stretchCost), a.chance/float64(a.size+stretchCost))
	})
}

// stretches covers the units but for the headings. Those that open a section or an entry come
// first, since they say most about a text in which the words find nothing.
func (l *layout) stretches(source int, chances []float64) []stretch {
	var openings, others []stretch
	for i := 0; i < len(l.units); {
		if l.kind(i) == window.KindHeading {
			i++
			continue
		}
		s := stretch{source: source, first: i}
		for ; i == s.first || i < len(l.units) && l.extends(s, i); i++ {
			s.size += l.shown.SpanBytes(int(l.units[i].start), int(l.units[i].end))
			s.chance += chances[i]
		}
		s.end = i
		if s.first == 0 || l.kind(s.first-1) == window.KindHeading || l.isTerm(s.first) {
			openings = append(openings, s)
		} else {
			others = append(others, s)
		}
	}
	return append(openings, others...)
}

// extends reports whether unit i belongs to the stretch before it.
func (l *layout) extends(s stretch, i int) bool {
	u, previous := &l.units[i], &l.units[i-1]
	switch {
	case l.kind(i) == window.KindHeading || u.term != previous.term:
		return false
	case l.isTerm(i - 1):
		return true
	case u.block != previous.block && 5*s.size > 3*stretchSize && !l.isLeadIn(i-1):
		return false
	}
	return 4*s.size <= stretchSize || s.size+l.shown.SpanBytes(int(u.start), int(u.end)) <= stretchSize
}

func (l *layout) writeStretch(s *stretch, most int) {
	var text strings.Builder
	first := l.units[s.first]
	if first.heading >= 0 {
		text.WriteString(l.readable(int(first.heading), maxHeadingRead) + ". ")
	}
	if first.term >= 0 && !l.isTerm(s.first) {
		text.WriteString(l.readable(int(first.term), maxTermRead) + ": ")
	}
	for i := s.first; i < s.end; i++ {
		limit := most
		if l.isTerm(i) {
			limit = maxTermRead
		} else if l.kind(i) == window.KindCode {
			limit = maxCodeRead
		}
		s.bounds = append(s.bounds, text.Len())
		text.WriteString(l.readable(i, min(limit, most)) + " ")
	}
	s.text, s.bounds = text.String(), append(s.bounds, text.Len())
}

var marks = strings.NewReplacer("`", "", "*", "", `\`, "", "|", "", "#", "")

// readable is the start of a unit without Markdown's marks, each of which would cost a token.
func (l *layout) readable(i, limit int) string {
	const slack = 20 // for marks and addresses
	start, end := int(l.units[i].start), int(l.units[i].end)
	text := l.shown.Span(start, min(end, start+slack*limit))
	return untrusted.Clip(untrusted.Line(marks.Replace(strings.ToValidUTF8(text, ""))), limit)
}
