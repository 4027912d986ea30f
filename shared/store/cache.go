package store

import (
	"sync"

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
	lru      *simplelru.LRU[Subject, *memory.Set]
	lastPets *simplelru.LRU[string, string] // by owner: the pet last asked for
}

func newSetCache() *setCache {
	lru, _ := simplelru.NewLRU[Subject, *memory.Set](maxCachedSets, nil) // fails only on a size below 1
	lastPets, _ := simplelru.NewLRU[string, string](maxCachedSets, nil)
	return &setCache{lru: lru, lastPets: lastPets}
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
	return c.lru.Get(s)
}

func (c *setCache) remove(s Subject) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lru.Remove(s)
}

func (c *setCache) add(s Subject, set *memory.Set) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lru.Add(s, set)
	facts := 0
	for _, cached := range c.lru.Values() {
		facts += cached.Len()
	}
	for facts > maxCachedFacts && c.lru.Len() > minCachedSets {
		_, oldest, _ := c.lru.RemoveOldest()
		facts -= oldest.Len()
	}
}
