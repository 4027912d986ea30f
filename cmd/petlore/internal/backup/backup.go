// Package backup reads and writes backup files.
//
// A backup is gzipped JSON, one value a line: a [Header], a line for each row of
// every table, and a last line that counts the rows.
package backup

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"petlore/shared/store/table"
)

// Header opens a backup.
type Header struct {
	Format  int       `json:"petloreBackup"` // the table.Format of its rows
	ID      string    `json:"id"`
	TakenAt time.Time `json:"takenAt"`

	// No account can be found again without the identity key. If it signs tokens
	// too, as on a stack with no IDENTITY_KEY, the backup holds only its hash.
	IdentityKey string `json:"identityKey,omitempty"`
	KeyHash     string `json:"identityKeyHash,omitempty"`
}

// SetKey notes the identity key, unless a reader could then sign tokens.
func (h *Header) SetKey(identityKey, tokenSecret string) {
	if identityKey == tokenSecret {
		h.KeyHash = hashOf(identityKey)
	} else {
		h.IdentityKey = identityKey
	}
}

// MadeUnder reports whether key is the backup's identity key.
func (h Header) MadeUnder(key string) bool {
	return key != "" && (key == h.IdentityKey || hashOf(key) == h.KeyHash)
}

// hashOf is no plain SHA-256, which HMAC would take in place of a long key.
func hashOf(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte("backup:"+key))) }

// line is a row, or the last line.
type line struct {
	Table     table.Name      `json:"table,omitempty"`
	Partition string          `json:"partition,omitempty"`
	Sort      string          `json:"sort,omitempty"`
	Version   string          `json:"version,omitempty"`
	Due       string          `json:"due,omitempty"`
	Expires   time.Time       `json:"expires,omitzero"`
	Counter   bool            `json:"counter,omitempty"`
	Data      json.RawMessage `json:"data,omitempty"`

	Rows *int `json:"rows,omitempty"`
}

// Writer writes a backup. It is whole only once Finish has returned.
type Writer struct {
	zip  *gzip.Writer
	json *json.Encoder
	rows int
}

// NewWriter begins a backup.
func NewWriter(to io.Writer, h Header) (*Writer, error) {
	w := &Writer{zip: gzip.NewWriter(to)}
	w.json = json.NewEncoder(w.zip)
	w.json.SetEscapeHTML(false)
	h.Format = table.Format
	return w, w.json.Encode(h)
}

// Add writes a row.
func (w *Writer) Add(it table.Item) error {
	w.rows++
	return w.json.Encode(line{
		Table: it.Table, Partition: it.Partition, Sort: it.Sort,
		Version: it.Version, Due: it.Due, Expires: it.Expires, Counter: it.Counter, Data: it.Data,
	})
}

// Rows returns how many rows have been added.
func (w *Writer) Rows() int { return w.rows }

// Finish ends the backup.
func (w *Writer) Finish() error {
	if err := w.json.Encode(line{Rows: &w.rows}); err != nil {
		return err
	}
	return w.zip.Close()
}

var errNotBackup = errors.New("it is not a file that petlore backup wrote")

// File is a backup that has been read through and found whole.
type File struct {
	Header
	Count int // of rows

	source io.ReaderAt
}

// Open reads a backup to its end, and refuses one that is cut short or damaged.
func Open(source io.ReaderAt) (*File, error) {
	f := &File{source: source}
	var err error
	if f.Header, _, err = f.begin(); err != nil {
		return nil, err
	}
	for _, err := range f.Rows {
		if err != nil {
			return nil, err
		}
		f.Count++
	}
	return f, nil
}

func (f *File) begin() (h Header, lines *json.Decoder, err error) {
	zip, err := gzip.NewReader(io.NewSectionReader(f.source, 0, math.MaxInt64))
	if err != nil {
		return h, nil, damage(err)
	}
	lines = json.NewDecoder(zip)
	switch err := lines.Decode(&h); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return h, nil, damage(err)
	case err != nil || h.Format == 0:
		return h, nil, errNotBackup
	case h.Format > table.Format:
		return h, nil, table.ErrNewerFormat
	}
	return h, lines, nil
}

// Rows yields the rows from the start, each time that it is ranged over.
func (f *File) Rows(yield func(table.Item, error) bool) {
	_, lines, err := f.begin()
	for n := 0; err == nil; n++ {
		var l line
		switch err = lines.Decode(&l); {
		case err != nil:
			err = damage(err)
		case l.Rows != nil:
			if err = end(lines, n, *l.Rows); err == nil {
				return
			}
		case !slices.Contains(table.Names(), l.Table):
			err = fmt.Errorf("%w: it has a table %.40q", table.ErrNewerFormat, l.Table)
		case !yield(l.item(), nil):
			return
		}
	}
	yield(table.Item{}, err)
}

func (l line) item() table.Item {
	return table.Item{
		Key:     table.Key{Table: l.Table, Partition: l.Partition, Sort: l.Sort},
		Version: l.Version, Due: l.Due, Expires: l.Expires, Counter: l.Counter, Data: l.Data,
	}
}

// end reads past the last line, which is when gzip compares its checksum.
func end(lines *json.Decoder, read, counted int) error {
	switch err := lines.Decode(new(line)); {
	case err == nil:
		return errors.New("it goes on after its last line")
	case !errors.Is(err, io.EOF):
		return damage(err)
	case read != counted:
		return fmt.Errorf("it is damaged: it has %d rows, and should have %d", read, counted)
	}
	return nil
}

func damage(err error) error {
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is truncated: it ends before its last line")
	case errors.Is(err, gzip.ErrHeader):
		return errNotBackup
	}
	return fmt.Errorf("it is damaged, or cannot be read: %w", err)
}
