package memory

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"math"
	"slices"
)

// A packed set is its facts, index and vectors in a form that takes next to no work to read:
//
//	checksum  seq  facts  index  readings  vectors
//
// It is never migrated. The checksum starts from packVersion, so to any other version the bytes
// are damaged, and are packed again.

// packVersion is raised whenever the same facts would pack differently: with a new field of [Fact],
// or a change in how words are indexed. TestPackVersion says when.
const packVersion = 3

func checksum(version uint32, body []byte) uint32 {
	return crc32.Update(version, crc32.IEEETable, body)
}

// Pack returns s as [Unpack] reads it.
func (s *Set) Pack() []byte {
	s.mu.RLock()
	defer s.mu.RUnlock()
	facts := slices.SortedFunc(slices.Values(s.facts), func(a, b *Fact) int { return cmp.Compare(a.ID, b.ID) })

	w := packer{Buf: make([]byte, crc32.Size)}
	w.Number(int(s.seq))
	packStructs(&w, facts)
	packIndex(&w, documents(facts))
	packStructs(&w, slices.SortedFunc(maps.Values(s.readings), InOrder))
	for _, f := range facts {
		v := s.vectors[s.byID[f.ID]]
		if w.Text(v.Model); v.Model != "" {
			w.Bytes(v.Values)
			w.Uint32(math.Float32bits(v.Scale))
		}
	}
	binary.LittleEndian.PutUint32(w.Buf, checksum(packVersion, w.Buf[crc32.Size:]))
	return w.Buf
}

// Unpack returns the set that was packed, which goes on using data. It returns false if data is
// damaged, or was packed by another version.
func Unpack(data []byte) (*Set, bool) {
	r := unpacker{Buf: data}
	if len(data) <= crc32.Size || r.Uint32() != checksum(packVersion, data[crc32.Size:]) {
		return nil, false
	}
	s := &Set{seq: int64(r.Number()), facts: unpackStructs[Fact](&r), index: unpackIndex(&r)}
	readings := unpackStructs[Fact](&r)
	s.readings, s.entries = make(map[string]*Fact, len(readings)), entriesOf(s.facts, readings)
	for _, f := range readings {
		s.readings[f.ID] = f
	}
	s.vectors, s.byID = make([]Vector, len(s.facts)), make(map[string]int, len(s.facts))
	for pos, f := range s.facts {
		s.byID[f.ID] = pos
		if model := r.Text(); model != "" {
			s.vectors[pos] = Vector{model, r.Bytes(), math.Float32frombits(r.Uint32())}
		}
	}
	return s, true
}
