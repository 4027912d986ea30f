package memory

import (
	"maps"
	"slices"
	"sync"

	"petlore/shared/language"
)

// Set holds every fact of one subject, as of some event. It is safe for
// concurrent use.
type Set struct {
	mu      sync.RWMutex
	seq     int64
	facts   []*Fact          // a fact keeps its position; it is replaced, never modified
	vectors []Vector         // by position
	byID    map[string]int   // positions
	byKey   map[string][]int // the positions that have had a content, as it is compared; built by the first claim
	index   *searchIndex     // built by the first search
	entries Entries

	// readings are by id, and apart from facts, so that their number slows no search or turn.
	readings map[string]*Fact
	removed  map[string]*Fact // those of them that are not on record
}

// NewSet returns the set that holds these facts after event seq.
func NewSet(seq int64, facts []*Fact, embeddings []Embedding) *Set {
	s := &Set{seq: seq, byID: make(map[string]int, len(facts)), readings: map[string]*Fact{}, removed: map[string]*Fact{}, entries: entriesOf(facts)}
	for _, f := range facts {
		s.keep(f)
	}
	s.embed(embeddings)
	return s
}

// Seq returns the number of the last event applied.
func (s *Set) Seq() int64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.seq
}

// Len returns the number of facts, whatever their status.
func (s *Set) Len() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.facts) + len(s.readings)
}

// Get returns the fact with this id, whatever its status.
func (s *Set) Get(id string) (Fact, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	f := s.stored(id)
	if f == nil {
		return Fact{}, false
	}
	return *s.entries.placed(f), true
}

// stored returns a fact as it is stored, or nil. The caller holds a lock.
func (s *Set) stored(id string) *Fact {
	if pos, ok := s.byID[id]; ok {
		return s.facts[pos]
	}
	return s.readings[id]
}

// Entries returns the entries as they are now.
func (s *Set) Entries() Entries {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.entries
}

// Select returns the facts that keep accepts. Of the readings it offers only the
// latest of each series. keep must not modify its argument or use the set.
func (s *Set) Select(keep func(*Fact) bool) []Fact {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.selectWith(s.entries.latestReadings(1, s.apart), keep)
}

// SelectAll is [Set.Select] with every reading.
func (s *Set) SelectAll(keep func(*Fact) bool) []Fact {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.selectWith(slices.Collect(maps.Values(s.readings)), keep)
}

func (s *Set) selectWith(readings []*Fact, keep func(*Fact) bool) (out []Fact) {
	for _, list := range [][]*Fact{s.facts, readings} {
		for _, f := range list {
			if f.Slot != "" {
				f = s.entries.placed(f)
			}
			if keep(f) {
				out = append(out, *f)
			}
		}
	}
	return out
}

// apart reports whether f is kept among the readings. One that was first stored as
// something else keeps its position among the facts.
func (s *Set) apart(f *Fact) bool { return s.readings[f.ID] != nil }

// Unembedded returns up to limit searchable facts that have no vector from model.
func (s *Set) Unembedded(model string, limit int) []Fact {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var out []Fact
	for pos, f := range slices.Backward(s.facts) {
		if len(out) == limit {
			break
		}
		if s.vectors[pos].Model != model && !f.Withdrawn() {
			out = append(out, *f)
		}
	}
	return out
}

func (s *Set) position(id string) (int, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	pos, ok := s.byID[id]
	return pos, ok
}

func (s *Set) reading(id string) *Fact {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.readings[id]
}

func (s *Set) removedReadings() []*Fact {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.removed))
}

// positionsOf returns those of the facts whose content has this key, and of some
// whose content once had.
func (s *Set) positionsOf(key string) []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil {
		s.byKey = make(map[string][]int, len(s.facts))
		for pos, f := range s.facts {
			s.fileKey(pos, f)
		}
	}
	return s.byKey[key]
}

// fileKey keeps byKey, if there is one yet, in step with f taking a position.
func (s *Set) fileKey(pos int, f *Fact) {
	if s.byKey != nil {
		key := language.Key(f.Content)
		s.byKey[key] = append(s.byKey[key], pos)
	}
}

// put adds or replaces a fact. The caller holds the write lock.
func (s *Set) put(f *Fact) {
	s.entries = s.entries.with(s.stored(f.ID), f)
	s.keep(f)
}

func (s *Set) keep(f *Fact) {
	pos, ok := s.byID[f.ID]
	delete(s.removed, f.ID)
	if !ok && f.measured() && f.Status != Pending {
		if s.readings[f.ID] = f; !f.OnRecord() {
			s.removed[f.ID] = f
		}
		return
	}
	delete(s.readings, f.ID)
	if !ok {
		s.reindex(len(s.facts), f)
		s.fileKey(len(s.facts), f)
		s.byID[f.ID] = len(s.facts)
		s.facts = append(s.facts, f)
		s.vectors = append(s.vectors, Vector{})
		return
	}
	if s.facts[pos].Content != f.Content {
		s.vectors[pos] = Vector{}
		s.fileKey(pos, f)
	}
	s.reindex(pos, f)
	s.facts[pos] = f
}

func (s *Set) embed(embeddings []Embedding) {
	for _, e := range embeddings {
		if pos, ok := s.byID[e.FactID]; ok {
			s.vectors[pos] = e.Vector
		}
	}
}
