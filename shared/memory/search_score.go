package memory

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// A score is counted in rare words: sharing a word that no other document has is worth about 1,
// among ten documents as among ten thousand.
const (
	saturation    = 0.7  // BM25's k1
	lengthPenalty = 0.25 // BM25's b; low, since a longer document says more rather than rambles

	characterWeight = 0.4 // a lone Chinese character is only part of a word
)

// priorDocuments are imagined beside the real ones, and share nothing with any question. Without
// them no word would be rare among three documents.
const priorDocuments = 20

// A hit is a document that has a term or a topic.
type hit struct {
	Pos   int32
	Score float32
}

// Term appends to buf the documents that have a term of [language.Analyze], scored by BM25.
func (x *searchIndex) Term(buf []hit, term, speaker string) []hit {
	all := x.counts(x.counts(buf, termKey(term)), quoteKey(speaker, term))
	hits := all[len(buf):]
	weight, meanLength := x.Rarity(len(hits)), max(x.length/float32(max(len(x.entryAt), 1)), 1)
	if utf8.RuneCountInString(term) == 1 {
		weight *= characterWeight
	}
	for i, h := range hits {
		norm := 1 - lengthPenalty + lengthPenalty*x.entries[x.entryAt[h.Pos]].length/meanLength
		hits[i].Score = weight * h.Score * (saturation + 1) / (h.Score + saturation*norm)
	}
	return all
}

// Topic appends to buf the documents that are on a topic. Each scores 1, or less if
// only one cue is on it.
func (x *searchIndex) Topic(buf []hit, topic string) []hit {
	all := x.counts(buf, topicKey(topic))
	for i := len(buf); i < len(all); i++ {
		all[i].Score = min(all[i].Score, 1)
	}
	return all
}

// Rarity is the inverse document frequency of something that n documents have, scaled to be 1 when n is.
func (x *searchIndex) Rarity(n int) float32 {
	idf := func(n int) float64 { return math.Log(float64(len(x.entryAt)+priorDocuments+1) / (float64(n) + 0.5)) }
	return float32(idf(n) / idf(1))
}

// counts appends to buf the documents that have a key, scored by how often.
func (x *searchIndex) counts(buf []hit, key uint32) []hit {
	start, at := len(buf), int32(0)
	for steps := x.postings[x.lists[key]].steps; len(steps) > 0; {
		step, n := binary.Uvarint(steps)
		steps, at = steps[n:], at+int32(step>>1)
		switch pos, count := x.entries[at].pos, placeWeights[step&1]; {
		case x.entryAt[pos] != at:
		case len(buf) > start && buf[len(buf)-1].Pos == pos:
			buf[len(buf)-1].Score += count
		default:
			buf = append(buf, hit{pos, count})
		}
	}
	return buf
}
