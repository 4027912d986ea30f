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
	mu  sync.Mutex
	lru *simplelru.LRU[Subject, *memory.Set]
}

func newSetCache() *setCache {
	lru, _ := simplelru.NewLRU[Subject, *memory.Set](maxCachedSets, nil) // fails only on a size below 1
	return &setCache{lru: lru}
}

func (c *setCache) get(s Subject) (*memory.Set, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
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
