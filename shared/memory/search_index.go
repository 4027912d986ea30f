package memory

import (
	"encoding/binary"
	"slices"

	"petlore/shared/language"
)

// A document is what is searched.
type document struct {
	Content string
	Quote   string   // the words that it was drawn from
	Speaker string   // of Quote
	Cues    []string // a model's guess at when it will matter
	Topic   string   // one that it is on whatever its words, or ""
}

// searchIndex is an inverted index over documents, each known by its position. It only grows: a
// document that is put again gets a new entry, and its old one goes stale. Terms are kept as
// hashes, so it holds no text.
type searchIndex struct {
	lists    map[uint32]int32 // by the hash of a term: its place in postings
	postings []postings       // [0] stays empty, for unknown terms
	entries  []indexEntry
	entryAt  []int32 // by position: the document's current entry
	length   float32 // of all current entries
}

// postings say where a term occurs. Each occurrence is a varint: twice the step from the entry
// of the one before, plus its place. Most take a byte, and a packed index is searched as it is.
type postings struct {
	key   uint32
	last  int32 // entry
	steps []byte
}

// A place is the part of a document that a term is in.
type place uint64

const (
	inContent place = iota
	inCues
)

type indexEntry struct {
	pos    int32
	length float32 // in terms
}

// cueWeight is what a term counts for among a document's cues.
const cueWeight = 0.6

var placeWeights = [...]float32{inContent: 1, inCues: cueWeight}

// newSearchIndex returns an index of documents, at positions from 0.
func newSearchIndex(docs []document) *searchIndex {
	const newTermsEach = 2
	x := &searchIndex{
		lists:    make(map[uint32]int32, len(docs)*newTermsEach),
		postings: make([]postings, 1, 1+len(docs)*newTermsEach),
	}
	for pos, d := range docs {
		x.Put(pos, d)
	}
	return x
}

// MostlyStale reports whether a new index would be under half the size.
func (x *searchIndex) MostlyStale() bool { return len(x.entries) > 2*len(x.entryAt) }

// Put replaces the document at a position, or adds one after the last.
func (x *searchIndex) Put(pos int, d document) {
	at := int32(len(x.entries))
	if pos == len(x.entryAt) {
		x.entryAt = append(x.entryAt, at)
	} else {
		x.length -= x.entries[x.entryAt[pos]].length
		x.entryAt[pos] = at
	}
	length := x.addText(at, d.Content, inContent)
	if d.Quote != "" && d.Quote != d.Content {
		x.addQuote(at, d)
	}
	for _, cue := range d.Cues {
		x.addText(at, cue, inCues)
	}
	if d.Topic != "" {
		x.post(topicKey(d.Topic), at, inContent)
	}
	x.entries = append(x.entries, indexEntry{int32(pos), length})
	x.length += length
}

func (x *searchIndex) addText(at int32, text string, in place) (length float32) {
	terms, topics := language.Analyze(text)
	for _, term := range terms {
		x.post(termKey(term), at, in)
	}
	for _, topic := range topics {
		x.post(topicKey(topic), at, in)
	}
	return float32(len(terms))
}

// addQuote adds the terms that only the quote has. They count as cues, and only for its speaker,
// since nobody else may read it.
func (x *searchIndex) addQuote(at int32, d document) {
	known := language.Terms(d.Content)
	for _, term := range language.Terms(d.Quote) {
		if !slices.Contains(known, term) {
			x.post(quoteKey(d.Speaker, term), at, inCues)
			known = append(known, term)
		}
	}
}

func quoteKey(speaker, term string) uint32 { return termKey(speaker + `"` + term) }

func (x *searchIndex) post(key uint32, at int32, in place) {
	i := x.lists[key]
	if i == 0 {
		i = int32(len(x.postings))
		x.lists[key], x.postings = i, append(x.postings, postings{key: key})
	}
	p := &x.postings[i]
	p.steps, p.last = binary.AppendUvarint(p.steps, uint64(at-p.last)<<1|uint64(in)), at
}

// termKey is FNV-1a, which is the same in every process.
func termKey(term string) uint32 {
	key := uint32(2166136261)
	for i := range len(term) {
		key = (key ^ uint32(term[i])) * 16777619
	}
	return key
}

// topicKey keeps the topic "fish" apart from the word.
func topicKey(topic string) uint32 { return ^termKey(topic) }
