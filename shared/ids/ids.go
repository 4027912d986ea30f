// Package ids makes the fixed-length identifiers that are the only thing
// Petlore ever puts in a storage key.
package ids

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"strings"
	"time"
)

const (
	alphabet = "0123456789abcdefghjkmnpqrstvwxyz" // in ASCII order, so ids sort as their bytes do
	size     = 15                                 // bytes
	length   = size * 8 / 5                       // characters
)

var encoding = base32.NewEncoding(alphabet).WithPadding(base32.NoPadding)

// New returns a random id.
func New() string { return encoding.EncodeToString(random()) }

// At returns a random id that sorts after those made for earlier times.
func At(t time.Time) string {
	b := random()
	copy(b, binary.BigEndian.AppendUint64(nil, uint64(t.UnixMicro()))[1:])
	return encoding.EncodeToString(b)
}

// Of returns the id that these parts always have.
func Of(parts ...string) string {
	h := sha256.New()
	for _, p := range parts {
		_, _ = fmt.Fprintf(h, "%d:%s", len(p), p) // a hash never fails to write
	}
	return encoding.EncodeToString(h.Sum(nil)[:size])
}

// Valid reports whether s has the shape of an id.
func Valid(s string) bool {
	return len(s) == length && strings.Trim(s, alphabet) == ""
}

func random() []byte {
	b := make([]byte, size)
	_, _ = rand.Read(b) // never fails
	return b
}
