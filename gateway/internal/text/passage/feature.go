package passage

import (
	"math"
	"strings"

	"porthole/internal/text/window"
)

// The features of a unit. A share is the weight of some terms, from 0 to 1.
const (
	fShare        = iota // of the terms that it has
	fShareSquared        // which rewards having all of them
	fStems               // of those that it has by their stem
	fExact
	fTwice
	fPhrase
	fNear
	fCount    // the fraction of the terms, whatever their weight
	fRare     // it has a term that few units have
	fDensity  // the fraction of its words that are terms
	fRelative // its share beside the best in the document
	fSpecific // its share of the terms that are not the document's topic

	fBefore     // what the previous unit adds
	fAfter      // what the next unit adds
	fPrevious   // the previous unit's own share
	fNext       // the next unit's own share
	fAround     // what the units further back add
	fBlock      // its paragraph's share
	fSection    // its section's share
	fContext    // its share with its headings, header and the previous unit
	fHeading    // the nearest heading's share
	fHeadingFit // how much of that heading is in the query
	fPath       // what headings and header add
	fAsked      // the share of a heading, question or lead-in that it follows

	fTerm         // the share of the term that it defines
	fTermFit      // how much of that term is in the query
	fTermNamed    // the query spells a whole name that the term has
	fEntry        // the share of its entry, or without one its section
	fEntryOpens   // it is the first sentence of its entry
	fHeadingOpens // it is the first sentence under its heading
	fOpensEntryShare
	fOpensHeadingShare
	fEntryEarly
	fEntryLength
	fIsTerm
	fIsLeadIn
	fAfterLeadIn
	fBlockSize

	fLength
	fEarly        // it is near the start of the document
	fEarlyTopical // and the query is about the document's topic
	fLead         // it is in the introduction of a document with sections
	fLeadTopical
	fOpensBlock
	fIsHeading
	fIsRow
	fIsItem
	fIsCode
	fIsQuestion
	fLinks
	fNumbers
	fAppendix // it is under a heading such as "References"

	fQuantity // it has the kind of answer that is asked for
	fTime
	fName
	fCue
	fMethod

	fRead // the embedding model has read it; the rest are beside the mean of all that it has read
	fStretchLike
	fUnitLike
	fStretchWordsLike
	fUnitWordsLike
	fUnitBehind
	featureCount
)

// Features describe a unit to the weights.
type Features [featureCount]float32

// survey is what the features need to know of a whole document.
type survey struct {
	*reading
	*layout
	likenesses likenesses
	title      string
	found      set
	// matches says that the text has something to do with the query's words.
	matches  bool
	topic    set     // the terms of its title
	topical  float32 // the fraction of the query that they make up
	best     float32
	leadEnd  int
	sections map[int32]section // by the unit of the heading or term
}

type section struct {
	has      set
	units    int
	appendix bool
}

// appendices are headings under which a document cites rather than says.
const appendices = "|references|notes|footnotes|citations|sources|bibliography|further reading|external links|see also|contents|table of contents|acknowledgments|acknowledgements|einzelnachweise|weblinks|literatur|références|referencias|примечания|参考文献|"

func (r *reading) survey(l *layout, title string, like likenesses) *survey {
	s := &survey{reading: r, layout: l, likenesses: like, title: title, topic: r.gather(title).has, sections: map[int32]section{}}
	var current section
	heading, prose := int32(-1), false
	for i := range l.units {
		u := &l.units[i]
		s.best, s.found = max(s.best, r.weights.of(u.has)), s.found|u.has
		if l.kind(i) == window.KindHeading {
			s.sections[heading] = current
			name := strings.ToLower(strings.Trim(l.md[u.start:u.end], "#*_=-: \n"))
			heading, current = int32(i), section{appendix: strings.Contains(appendices, "|"+name+"|") || s.sections[u.heading].appendix}
			if prose && s.leadEnd == 0 && l.blocks[u.block].Level > 1 {
				s.leadEnd = i
			}
		} else if u.words > 12 && l.kind(i) == window.KindText {
			if !prose && title == "" && l.kind(0) != window.KindHeading {
				s.topic = u.has // without a title, the opening sentence names the topic
			}
			prose = true
		}
		current.has |= u.has
		current.units++
		if u.term >= 0 {
			entry := s.sections[u.term]
			s.sections[u.term] = section{has: entry.has | u.has, units: entry.units + 1}
		}
	}
	s.sections[heading] = current
	if title == "" && len(l.units) > 0 && l.kind(0) == window.KindHeading {
		s.topic = l.units[0].has
	}
	s.matches = s.best > 0 && r.answered(r.spelled&r.tally.found)
	s.topical = float32((s.topic & r.subject).len()) / float32(r.subject.len())
	return s
}

// reach is how many units back a term still counts as context.
const reach = 4

// describe fills f for unit i, and reports whether the query has any bearing on it.
func (s *survey) describe(i int, f *Features) bool {
	u, share := &s.units[i], s.weights.of
	b := &s.blocks[u.block]
	var previous, next, around, path set
	for j := max(0, i-reach); j < i; j++ {
		if s.units[j].heading == u.heading && s.units[j].term == u.term || int32(j) == u.heading {
			around, previous = around|previous, s.units[j].has
		}
	}
	if i+1 < len(s.units) && s.kind(i+1) != window.KindHeading && !s.isTerm(i+1) {
		next = s.units[i+1].has
	}
	for h := u.heading; h >= 0; h = s.units[h].heading {
		path |= s.units[h].has
	}
	if u.term >= 0 {
		path |= s.units[u.term].has
	}
	paragraph := b.has
	if b.Kind == window.KindTable {
		path, paragraph = path|s.units[b.first].has, u.has
	}
	like, isRead := s.likenesses.of[i]
	hasBearing := s.matches && (u.has|previous|next|around|path|paragraph|s.topic)&s.subject != 0
	if !hasBearing && !isRead || u.words == 0 {
		return false
	}
	// A header comes with its rows, and a heading that does not match says nothing alone.
	if s.isHeader(i) || b.Kind == window.KindHeading && u.has&s.subject == 0 {
		return false
	}

	own := share(u.has)
	*f = Features{
		fShare: own, fShareSquared: own * own, fStems: share(u.same), fExact: share(u.exact), fTwice: share(u.twice),
		fPhrase: s.all.of(u.phrase), fNear: share(u.near),
		fCount:    float32((u.has & s.subject).len()) / float32(s.subject.len()),
		fRare:     flag(u.same&s.rare != 0),
		fDensity:  float32(u.matched) / (float32(u.words) + 5),
		fRelative: own / max(s.best, 0.01),
		fSpecific: share(u.has&^s.topic) / max(share(^s.topic), 0.1),

		fBefore: share(previous &^ u.has), fAfter: share(next &^ u.has), fPrevious: share(previous), fNext: share(next),
		fAround: share(around &^ (u.has | previous)), fBlock: share(paragraph), fSection: share(s.sections[u.heading].has),
		fContext: share(u.has | previous | path | s.topic), fPath: share(path &^ (u.has | s.topic)),
	}
	s.describePlace(i, f)
	s.describeEntry(i, f)
	s.describeAnswer(i, f)
	if isRead {
		s.likenesses.describe(like, f)
	}
	return true
}

func (s *survey) describePlace(i int, f *Features) {
	u := &s.units[i]
	b := &s.blocks[u.block]
	if u.heading >= 0 {
		h := &s.units[u.heading]
		f[fHeading] = s.weights.of(h.has &^ s.topic)
		f[fHeadingFit] = flag(f[fHeading] > 0) * float32(h.matched) / float32(max(h.words, 1))
	}
	if j := int(b.first) - 1; j >= 0 {
		if last := s.md[s.units[j].end-1]; s.kind(j) == window.KindHeading || last == '?' || last == ':' {
			f[fAsked] = s.weights.of(s.units[j].has&^s.topic) / float32(1+min(i-j-1, 8)/2)
		}
	}
	words := float32(u.words) + 5
	f[fLength] = float32(math.Log(float64(min(words, 80)))) / 2
	f[fEarly] = 1 / (1 + float32(u.start)/2000)
	f[fLead] = flag(i < s.leadEnd)
	f[fEarlyTopical], f[fLeadTopical] = f[fEarly]*s.topical, f[fLead]*s.topical
	f[fOpensBlock] = flag(int(b.first) == i)
	f[fIsHeading], f[fIsRow] = flag(b.Kind == window.KindHeading), flag(b.Kind == window.KindTable)
	f[fIsItem], f[fIsCode] = flag(b.Kind == window.KindItem), flag(b.Kind == window.KindCode)
	f[fIsQuestion] = flag(s.md[u.end-1] == '?')
	f[fLinks], f[fNumbers] = min(1, 4*float32(u.links)/words), min(1, 2*float32(u.numbers)/words)
	f[fAppendix] = flag(s.sections[u.heading].appendix)
}

func (s *survey) describeEntry(i int, f *Features) {
	u := &s.units[i]
	opening := max(u.term, u.heading)
	entry := s.sections[opening]
	f[fEntry], f[fEntryLength] = s.weights.of(entry.has), float32(math.Log(float64(entry.units+1)))/4
	f[fEntryEarly] = 2 / float32(1+max(1, i-int(opening)))
	opens := flag(i == int(opening)+1)
	if u.term >= 0 {
		t := &s.units[u.term]
		f[fTerm] = s.weights.of(t.has &^ s.topic)
		f[fTermFit] = flag(f[fTerm] > 0) * float32(t.matched) / float32(max(t.words, 1))
		f[fTermNamed] = flag(t.exact&s.names != 0)
		f[fEntryOpens], f[fOpensEntryShare] = opens, opens*f[fEntry]
	} else {
		f[fHeadingOpens], f[fOpensHeadingShare] = opens, opens*f[fHeading]
	}
	f[fIsTerm], f[fIsLeadIn] = flag(s.isTerm(i)), flag(s.isLeadIn(i))
	f[fAfterLeadIn] = flag(i > 0 && s.isLeadIn(i-1))
	f[fBlockSize] = float32(math.Log(float64(u.end-u.start)+20)) / 6
}

func (s *survey) describeAnswer(i int, f *Features) {
	u := &s.units[i]
	found := flag(u.answers > 0)
	switch s.asks {
	case aQuantity:
		f[fQuantity] = found
	case aTime:
		f[fTime] = found
	case aName:
		f[fName] = float32(min(u.answers, 3)) / 3
	case aMethod:
		f[fMethod] = flag(s.kind(i) == window.KindCode || strings.Contains(s.md[u.start:u.end], "`"))
	default:
		f[fCue] = found
	}
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}
