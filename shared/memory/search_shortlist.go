package memory

import (
	"cmp"
	"slices"
)

// A shortlist keeps the positions of highest rank without sorting them all. Of equals it prefers the
// later, which is the newer.
type shortlist struct {
	Limit   int
	Floor   float32 // the least rank that can still make the list
	entries []ranked
}

type ranked struct {
	pos  int
	rank float32
}

// Admits reports whether something of this rank could make the list.
func (l *shortlist) Admits(rank float32) bool { return l.Limit > 0 && rank >= l.Floor }

// Add offers a position to the list.
func (l *shortlist) Add(pos int, rank float32) {
	if !l.Admits(rank) {
		return
	}
	if l.entries = append(l.entries, ranked{pos, rank}); len(l.entries)/2 >= l.Limit {
		l.trim()
		l.Floor = l.entries[l.Limit-1].rank
	}
}

func (l *shortlist) trim() {
	slices.SortFunc(l.entries, func(a, b ranked) int { return cmp.Or(cmp.Compare(b.rank, a.rank), b.pos-a.pos) })
	l.entries = l.entries[:min(len(l.entries), max(l.Limit, 0))]
}

// Positions returns the list, best first.
func (l *shortlist) Positions() []int {
	l.trim()
	out := make([]int, len(l.entries))
	for i, e := range l.entries {
		out[i] = e.pos
	}
	return out
}
