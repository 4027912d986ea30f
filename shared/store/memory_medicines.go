package store

import (
	"context"

	"petlore/shared/memory"
)

// maxCachedMedicines is in pets. Each has only a few facts there.
const maxCachedMedicines = 512

// medicines are a pet's entries of that slot after an event.
type medicines struct {
	seq     int64
	entries memory.Entries
}

// Medicines returns the entries of a pet's medicines as of now. Today asks this of
// every pet, so it reads a whole memory only if that has a medicine and has changed.
func (s *Store) Medicines(ctx context.Context, pet Subject) (memory.Entries, error) {
	h, _, _, err := get[head](ctx, s, memoryKey(pet, headRow))
	if err != nil || h.NoMedicine {
		return memory.Entries{}, err
	}
	if kept, ok := s.sets.medicines.Get(pet); ok && kept.seq == h.Seq {
		return kept.entries, nil
	}
	set, err := s.Memory(ctx, pet)
	if err != nil {
		return memory.Entries{}, err
	}
	read := medicines{set.Seq(), set.Entries().Medicines()} // in this order the entries are never the older
	s.sets.medicines.Add(pet, read)
	return read.entries, nil
}
