package search

import (
	"slices"
	"strings"

	"github.com/RadhiFadlillah/whatlanggo"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/passage"
	"porthole/internal/upstream/searxng"
)

const (
	// maxJudged bounds the work; hits beyond it are too far down to matter.
	maxJudged = 200
	// judgedLength is how many code points of a hit are read.
	judgedLength = 500
	// minEvidence is the bytes of text below which sharing no word proves nothing.
	minEvidence = 30
	// minOffTopic keeps one odd hit from counting against an engine that found few.
	minOffTopic = 2
	// weakShare is the part of a good hit's match below which a hit has little to do with the query.
	weakShare = 1.0 / 3
	// foreignConfidence is how sure the detector must be that a hit is in another language.
	foreignConfidence = 0.3
)

// offTopic finds the hits of engines that answer some other query, as bing does when
// it suspects a robot. A good result may well use other words than the query,
// so a hit is moved down only if no other engine found it, and at least half of its
// engine's hits match far worse than the other engines' do.
func offTopic(query string, hits []*searxng.Hit) map[*searxng.Hit]bool {
	hits = hits[:min(len(hits), maxJudged)]
	suspects := mostlyAlone(hits)
	if len(suspects) == 0 {
		return nil
	}
	j := judge{hits: hits, words: make([]string, len(hits))}
	withAddresses := make([]string, len(hits))
	for i, hit := range hits {
		j.words[i] = untrusted.Clip(hit.Words(), judgedLength)
		withAddresses[i] = j.words[i] + " " + untrusted.Clip(hit.URL, judgedLength)
	}
	j.match = passage.Rank(query, withAddresses)
	demoted := map[*searxng.Hit]bool{}
	for _, engine := range suspects {
		for _, i := range j.offTopicOf(engine) {
			demoted[hits[i]] = true
		}
	}
	return demoted
}

// mostlyAlone are the engines that alone found at least half of their hits. Pictures
// are not judged by their captions.
func mostlyAlone(hits []*searxng.Hit) (engines []string) {
	alone := map[string]int{} // less those found with others
	for _, hit := range hits {
		for _, engine := range hit.Engines {
			if len(hit.Engines) == 1 && hit.Image == "" {
				alone[engine]++
			} else {
				alone[engine]--
			}
		}
	}
	for engine, n := range alone {
		if n >= 0 && len(alone) > 1 {
			engines = append(engines, engine)
		}
	}
	return engines
}

// judge holds each hit's words and how well they match the query.
type judge struct {
	hits  []*searxng.Hit
	words []string
	match []float64
}

// offTopicOf gives the indexes of the engine's hits that should be moved down.
func (j *judge) offTopicOf(engine string) []int {
	var own []int
	var others []float64
	for i, hit := range j.hits {
		if slices.Contains(hit.Engines, engine) {
			own = append(own, i)
		} else {
			others = append(others, j.match[i])
		}
	}
	if len(others) == 0 {
		return nil
	}
	// The upper quartile, since a second engine may be off topic too.
	slices.Sort(others)
	good := others[len(others)*3/4]
	enough := max((len(own)+1)/2, minOffTopic)
	weak := slices.DeleteFunc(own, func(i int) bool {
		return j.match[i] >= weakShare*good || len(j.hits[i].Engines) > 1 || len(j.words[i]) < minEvidence
	})
	if len(weak) < enough {
		return nil
	}
	usual := j.language(good)
	weak = slices.DeleteFunc(weak, func(i int) bool { return isForeign(j.words[i], usual) })
	if len(weak) < minOffTopic {
		return nil
	}
	return weak
}

// language is that of the hits that match well: a query is too short to tell its own.
func (j *judge) language(good float64) whatlanggo.Info {
	var sample strings.Builder
	for i, words := range j.words {
		if j.match[i] >= good && sample.Len() < 4*judgedLength {
			sample.WriteString(words + " ")
		}
	}
	return whatlanggo.Detect(sample.String())
}

// isForeign asks twice. Among dozens of languages a snippet is often taken for a
// wrong one, but seldom by a clear margin over the right one.
func isForeign(text string, usual whatlanggo.Info) bool {
	guess := whatlanggo.Detect(text)
	if guess.Script != usual.Script || guess.Lang == usual.Lang {
		return guess.Script != usual.Script
	}
	betweenTwo := whatlanggo.DetectWithOptions(text, whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{guess.Lang: true, usual.Lang: true}})
	return betweenTwo.Confidence >= foreignConfidence
}
