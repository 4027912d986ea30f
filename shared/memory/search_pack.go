package memory

// packIndex writes a new index of docs, in which each entry has the number of its position.
func packIndex(w *packer, docs []document) {
	x := newSearchIndex(docs)
	w.Number(len(x.entries))
	for _, e := range x.entries {
		w.Number(int(e.length))
	}
	w.Number(len(x.postings))
	for _, list := range x.postings[1:] {
		w.Uint32(list.key)
		w.Number(int(list.last))
		w.Bytes(list.steps)
	}
}

// unpackIndex reads what [packIndex] wrote. The index goes on using the reader's bytes.
func unpackIndex(r *unpacker) *searchIndex {
	n := r.Number()
	x := &searchIndex{entries: make([]indexEntry, n), entryAt: make([]int32, n)}
	for pos := range int32(n) {
		x.entries[pos], x.entryAt[pos] = indexEntry{pos, float32(r.Number())}, pos
		x.length += x.entries[pos].length
	}
	x.postings = make([]postings, r.Number())
	x.lists = make(map[uint32]int32, len(x.postings))
	for i := 1; i < len(x.postings); i++ {
		x.postings[i] = postings{r.Uint32(), int32(r.Number()), r.Bytes()}
		x.lists[x.postings[i].key] = int32(i)
	}
	return x
}
