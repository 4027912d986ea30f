package store

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"petlore/shared/memory"
)

// The cache's bounds. The latest subjects stay whatever their size.
const (
	maxCachedSets  = 2048
	maxCachedFacts = 12_000
	minCachedSets  = 2 // a turn's pet and owner
)

// setCache keeps the most recently used memories, with their search indexes.
type setCache struct {
	mu       sync.Mutex
	lru      *simplelru.LRU[Subject, *cachedSet]
	facts    int                              // the sum of their sizes
	lastPets *simplelru.LRU[string, string]   // by owner: the pet last asked for
	sharers  *simplelru.LRU[string, []string] // by person: who shared a pet with them when last read

	medicines *lru.Cache[Subject, medicines] // outlast their sets, being small; it has its own lock
}

type cachedSet struct {
	*memory.Set
	size int // in facts, when it was last used
}

func newSetCache() *setCache {
	c := &setCache{}
	c.lru, _ = simplelru.NewLRU(maxCachedSets, func(_ Subject, set *cachedSet) { c.facts -= set.size }) // fails only on a size below 1
	c.lastPets, _ = simplelru.NewLRU[string, string](maxCachedSets, nil)
	c.sharers, _ = simplelru.NewLRU[string, []string](maxCachedSets, nil)
	c.medicines, _ = lru.New[Subject, medicines](maxCachedMedicines)
	return c
}

// sharersOf guesses whose accounts to read beside a person's. It grants nothing.
func (c *setCache) sharersOf(personID string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	ownerIDs, _ := c.sharers.Get(personID)
	return slices.Clone(ownerIDs)
}

func (c *setCache) noteSharers(personID string, ownerIDs []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(ownerIDs) == 0 {
		c.sharers.Remove(personID)
	} else {
		c.sharers.Add(personID, ownerIDs)
	}
}

// LastPet returns the id of the owner's pet whose memory this store read last, or
// "". It is a guess at which will be wanted next; the pet may since be erased.
func (s *Store) LastPet(ownerID string) string {
	s.sets.mu.Lock()
	defer s.sets.mu.Unlock()
	petID, _ := s.sets.lastPets.Get(ownerID)
	return petID
}

func (c *setCache) get(s Subject) (*memory.Set, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.PetID != "" {
		c.lastPets.Add(s.OwnerID, s.PetID)
	}
	cached, ok := c.lru.Get(s)
	if !ok {
		return nil, false
	}
	c.measure(cached)
	return cached.Set, true
}

func (c *setCache) measure(set *cachedSet) {
	size := set.Len()
	c.facts, set.size = c.facts+size-set.size, size
}

func (c *setCache) remove(s Subject) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lru.Remove(s)
	c.medicines.Remove(s)
}

func (c *setCache) add(s Subject, set *memory.Set) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached := &cachedSet{Set: set}
	c.lru.Remove(s)
	c.lru.Add(s, cached)
	c.measure(cached)
	for c.facts > maxCachedFacts && c.lru.Len() > minCachedSets {
		c.lru.RemoveOldest()
	}
}
