package memory

import (
	"slices"
)

// This file keeps a Set's search index in step with its facts.

func (f *Fact) document() document {
	return document{Content: f.Content, Quote: f.Quote, Speaker: f.MemberID, Cues: f.Cues, Topic: f.Slot.rule().Topic}
}

func documents(facts []*Fact) []document {
	docs := make([]document, len(facts))
	for pos, f := range facts {
		docs[pos] = f.document()
	}
	return docs
}

// rlockIndexed takes the read lock, having first built the index if there is none.
func (s *Set) rlockIndexed() {
	for s.mu.RLock(); s.index == nil; s.mu.RLock() {
		s.mu.RUnlock()
		s.mu.Lock()
		if s.index == nil {
			s.index = newSearchIndex(documents(s.facts))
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
	case s.index.MostlyStale():
		s.index = nil // the next search starts afresh
	default:
		s.index.Put(pos, f.document())
	}
}

func indexedAlike(a, b *Fact) bool {
	return a.Content == b.Content && a.Quote == b.Quote && a.MemberID == b.MemberID && a.Slot == b.Slot && slices.Equal(a.Cues, b.Cues)
}
