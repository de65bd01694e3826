package passage

import (
	"math"
	"slices"
)

// The signs that a source answers a query. A cover is a share of the query in which a term that the source lacks weighs most.
const (
	sAlways       = iota
	sCover        // of the best unit, with its heading, its term and the title
	sSectionCover // of the best section or entry
	sPageCover    // of the whole text
	sTitleCover
	sPhrase     // the share that the best unit has in the query's order
	sTerms      // how many the query has
	sSize       // of the text, as a long one covers more by chance
	sAbsentName // it lacks a name of the query

	sStretchLike // the best of each way of being like the query
	sUnitLike
	sStretchWordsLike
	sUnitWordsLike
	signCount
)

// Signs describe a source to the weights that say whether it answers.
type Signs [signCount]float32

// Verdict says how well a source answers.
type Verdict struct {
	// Confidence runs from 0 to 1. The weights are set so that under a half is weak.
	Confidence float64
	// Absent are the names in the question, such as max_retries, that the text does not have.
	Absent []string
	// Unused are its other words that the text does not have in any form.
	Unused []string

	coverage  coverage
	namesCode bool // the query does
	signs     Signs
}

// Weak reports whether nothing in the source answers well.
func (v Verdict) Weak() bool { return v.Confidence < 0.5 }

// add takes in the verdict on one more query. To answer any of them is enough.
func (v *Verdict) add(other Verdict, isQuestion bool) {
	if isQuestion {
		*v = other
	}
	v.Confidence = max(v.Confidence, other.Confidence)
}

// verdict judges a source by the odds of its units.
func (s *survey) verdict(w *Weights, scored []candidate, isQuestion bool) Verdict {
	total := 0.0
	for _, c := range scored {
		total += c.chance
	}
	var likeliest []int
	for _, c := range scored {
		if c.chance >= likely*total {
			likeliest = append(likeliest, c.unit)
		}
	}
	covers := s.coverWeights()
	v := Verdict{Absent: s.absent(s.typed), namesCode: slices.ContainsFunc(namesIn(s.typed), isCode),
		Unused: s.forms(s.subject &^ (s.found | s.topic | s.minor | s.grams | s.names))}
	if isQuestion && s.matches {
		v.coverage = s.coverageOf(covers, likeliest)
	}
	if len(scored) == 0 {
		return v
	}
	v.signs = s.signs(covers)
	v.signs[sAbsentName] = flag(len(v.Absent) > 0)
	weights := &w.WordSigns
	if s.likenesses.hasTokens {
		weights = &w.TokenSigns
	}
	v.Confidence = 1 / (1 + math.Exp(-Sum(weights[:], v.signs[:])))
	if slices.ContainsFunc(v.Absent, func(name string) bool { return asksAbout(s.typed, name) }) {
		v.Confidence = min(v.Confidence, absentConfidence)
	}
	return v
}

// absentConfidence is the most that a text earns which lacks the function or option that was asked about.
const absentConfidence = 0.05

func (s *survey) signs(covers *weighing) Signs {
	signs := Signs{
		sAlways: 1, sPageCover: covers.of(s.found | s.topic), sTitleCover: covers.of(s.topic),
		sTerms: float32(math.Log(float64(s.subject.len()))), sSize: float32(math.Log(float64(len(s.units)))) / 4,
	}
	for i, u := range s.units {
		signs[sCover] = max(signs[sCover], covers.of(s.inPlace(i)))
		signs[sPhrase] = max(signs[sPhrase], covers.of(u.phrase))
	}
	for _, section := range s.sections {
		signs[sSectionCover] = max(signs[sSectionCover], covers.of(section.has|s.topic))
	}
	for _, l := range s.likenesses.of {
		for way, cosine := range l.cosines {
			signs[sStretchLike+way] = max(signs[sStretchLike+way], cosine)
		}
	}
	return signs
}
