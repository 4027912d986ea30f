package memory

import (
	"hash/maphash"
	"slices"

	"petlore/shared/language"
)

// index is an inverted index over the facts of a Set. It only grows: a reworded fact becomes a new
// document, and its old one goes stale. Terms are kept as hashes, so it holds no text.
type index struct {
	seed     maphash.Seed
	lists    map[uint64]int32 // by the hash of a term: its place in postings
	postings [][]posting      // [0] stays empty, for unknown terms
	docs     []document
	docAt    []int32 // by position: the fact's current document
	length   float32 // of all current documents
}

// A posting says that a term occurs in a document.
type posting struct {
	doc   int32
	count float32
}

type document struct {
	pos    int32
	length float32 // in terms
}

// cueWeight is what a term counts for among a fact's cues, which are a model's guess.
const cueWeight = 0.6

// slotTopics lets "鸡肉", filed under allergies, answer a question about allergies.
var slotTopics = map[Slot]string{
	Allergy: "allergy", ChronicDisease: "chronic disease", Medication: "medication", Spayed: "neutering",
	DietBrand: "brand", Weight: "weight", VaccineDate: "vaccine", DewormDate: "deworming",
}

func newIndex(facts []*Fact) *index {
	const newTermsPerFact = 2
	x := &index{
		seed:     maphash.MakeSeed(),
		lists:    make(map[uint64]int32, len(facts)*newTermsPerFact),
		postings: make([][]posting, 1, 1+len(facts)*newTermsPerFact),
	}
	for pos, f := range facts {
		x.add(pos, f)
	}
	return x
}

// rlockIndexed takes the read lock, having first built the index if there is none.
func (s *Set) rlockIndexed() {
	for s.mu.RLock(); s.index == nil; s.mu.RLock() {
		s.mu.RUnlock()
		s.mu.Lock()
		if s.index == nil {
			s.index = newIndex(s.facts)
		}
		s.mu.Unlock()
	}
}

// reindex keeps the index, if there is one yet, in step with f taking a position. The caller holds
// the write lock and has not stored f.
func (s *Set) reindex(pos int, f *Fact) {
	switch {
	case s.index == nil:
	case pos < len(s.facts) && indexedAlike(s.facts[pos], f):
	case len(s.index.docs) > 2*len(s.facts):
		s.index = nil // mostly stale: the next search starts afresh
	default:
		s.index.add(pos, f)
	}
}

func indexedAlike(a, b *Fact) bool {
	return a.Content == b.Content && a.Slot == b.Slot && slices.Equal(a.Cues, b.Cues)
}

func (x *index) add(pos int, f *Fact) {
	doc := int32(len(x.docs))
	if pos == len(x.docAt) {
		x.docAt = append(x.docAt, doc)
	} else {
		x.length -= x.docs[x.docAt[pos]].length
		x.docAt[pos] = doc
	}
	length := x.addText(doc, f.Content, 1)
	for _, cue := range f.Cues {
		x.addText(doc, cue, cueWeight)
	}
	if topic, ok := slotTopics[f.Slot]; ok {
		x.post(x.topicKey(topic), doc, 1)
	}
	x.docs = append(x.docs, document{int32(pos), length})
	x.length += length
}

func (x *index) addText(doc int32, text string, weight float32) (length float32) {
	terms, topics := language.Analyze(text)
	for _, term := range terms {
		x.post(x.termKey(term), doc, weight)
	}
	for _, topic := range topics {
		x.post(x.topicKey(topic), doc, weight)
	}
	return float32(len(terms))
}

func (x *index) post(key uint64, doc int32, count float32) {
	i := x.lists[key]
	if i == 0 {
		i = int32(len(x.postings))
		x.lists[key], x.postings = i, append(x.postings, nil)
	}
	if list := x.postings[i]; len(list) > 0 && list[len(list)-1].doc == doc {
		list[len(list)-1].count += count
		return
	}
	x.postings[i] = append(x.postings[i], posting{doc, count})
}

func (x *index) termKey(term string) uint64 { return maphash.String(x.seed, term) }

// topicKey keeps the topic "fish" apart from the word.
func (x *index) topicKey(topic string) uint64 { return ^x.termKey(topic) }

// An occurrence is a posting of a current document.
type occurrence struct {
	document
	count float32
}

// occurrences appends those of a term or topic to buf.
func (x *index) occurrences(buf []occurrence, key uint64) []occurrence {
	for _, p := range x.postings[x.lists[key]] {
		if d := x.docs[p.doc]; x.docAt[d.pos] == p.doc {
			buf = append(buf, occurrence{d, p.count})
		}
	}
	return buf
}
