package memory

import (
	"encoding/binary"
)

// A packer appends values to Buf.
type packer struct {
	Buf   []byte
	known map[string]int // the texts so far, numbered from 0
}

// An unpacker takes values off the front of Buf, in the order in which they were written. It checks
// nothing, and panics on bytes that a packer of the same version did not write.
type unpacker struct {
	Buf   []byte
	known []string
}

// Text writes how many texts ago s was new, or 0 and s itself.
func (w *packer) Text(s string) {
	if i, ok := w.known[s]; ok {
		w.Number(len(w.known) - i)
		return
	}
	if w.known == nil {
		w.known = map[string]int{}
	}
	w.known[s] = len(w.known)
	w.Number(0)
	w.Bytes([]byte(s))
}

// Text reads a text. Equal ones share their memory.
func (r *unpacker) Text() string {
	if ago := r.Number(); ago > 0 {
		return r.known[len(r.known)-ago]
	}
	r.known = append(r.known, string(r.Bytes()))
	return r.known[len(r.known)-1]
}

// Bytes writes b after its length.
func (w *packer) Bytes(b []byte) {
	w.Number(len(b))
	w.Buf = append(w.Buf, b...)
}

// Bytes returns a part of Buf, not a copy. Appending to it is safe.
func (r *unpacker) Bytes() []byte { return r.take(r.Number()) }

// Uint32 writes n in four bytes.
func (w *packer) Uint32(n uint32) { w.Buf = binary.LittleEndian.AppendUint32(w.Buf, n) }

// Uint32 reads four bytes.
func (r *unpacker) Uint32() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }

// Number writes n in as few bytes as it needs.
func (w *packer) Number(n int) { w.Buf = binary.AppendUvarint(w.Buf, uint64(n)) }

// Number reads a number.
func (r *unpacker) Number() int { return int(r.uvarint()) }

func (r *unpacker) uvarint() uint64 {
	v, n := binary.Uvarint(r.Buf)
	r.Buf = r.Buf[n:]
	return v
}

func (r *unpacker) take(n int) (b []byte) {
	b, r.Buf = r.Buf[:n:n], r.Buf[n:]
	return b
}
