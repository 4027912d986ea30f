package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// A checkpoint is a subject's memory as of some event, packed. A store that has
// not seen the subject reads it and the events after it, in place of a row for each
// fact. It is disposable: if it is missing or cannot be used, the rows are read.

const (
	checkpointRows = "#checkpoint#" // sorts before the head
	partBytes      = 250_000        // in base64, three fill a page of a query

	smallMemory = 32       // rows: up to here a memory has no checkpoint
	maxTail     = 32 << 10 // bytes of events after a checkpoint, beyond which a new one pays
)

// part is one row of a checkpoint.
type part struct {
	Of         int    `json:"of"`                   // parts
	EmbedModel string `json:"embedModel,omitempty"` // without one, the set was read without its vectors
	Bytes      []byte `json:"bytes"`
}

// Derived reports whether a row holds only what can be worked out from others.
func Derived(key table.Key) bool {
	return strings.HasPrefix(key.Sort, vectorRows) || strings.HasPrefix(key.Sort, checkpointRows)
}

// readCheckpoint returns the set that a subject's checkpoint holds, or nil, and
// the keys of the rows it saw. An old checkpoint is as right as a new one, and parts
// of two fail the checksum, so the read may lag.
func (s *Store) readCheckpoint(ctx context.Context, subject Subject) (*memory.Set, []table.Key) {
	q := prefixed(table.Memories, subject.partition(), checkpointRows)
	q.Eventual = true
	var (
		keys []table.Key
		data []byte
		p    part // each is decoded into the room of the last
	)
	for item, err := range s.rows(ctx, q) {
		if err != nil {
			return nil, keys
		}
		keys = append(keys, item.Key)
		if p.EmbedModel = ""; json.Unmarshal(item.Data, &p) == nil && p.EmbedModel == s.opts.EmbedModel {
			if data == nil {
				data = make([]byte, 0, len(p.Bytes)*min(max(p.Of, 1), table.MaxWrites))
			}
			data = append(data, p.Bytes...)
		}
	}
	set, _ := memory.Unpack(data)
	return set, keys
}

// Checkpoint packs a subject's memory anew if that is worth its writes: the
// memory is not small, and its checkpoint is of no use or has fallen far behind.
func (s *Store) Checkpoint(ctx context.Context, subject Subject) error {
	set, err := s.Memory(ctx, subject)
	if err != nil {
		return err
	}
	rows := set.Len()
	if s.opts.EmbedModel != "" {
		rows *= 2
	}
	if rows < smallMemory {
		return nil
	}
	old, stale := s.readCheckpoint(ctx, subject)
	if old != nil && old.Seq() <= set.Seq() && s.shortTail(ctx, subject, old.Seq()) {
		return nil
	}

	parts := slices.Collect(slices.Chunk(set.Pack(), partBytes))
	for i, bytes := range parts { // a commit could not hold them all
		key := memoryKey(subject, fmt.Sprintf("%s%03d", checkpointRows, i))
		stale = slices.DeleteFunc(stale, func(k table.Key) bool { return k == key })
		err := s.Update(ctx, Scope{OwnerID: subject.OwnerID, PetID: subject.PetID}, func(tx *Tx) error {
			tx.put(table.Item{Key: key}, part{len(parts), s.opts.EmbedModel, bytes})
			return nil
		})
		if err != nil {
			return err
		}
	}
	return s.driver.DeleteAll(ctx, stale)
}

// shortTail reports whether the events after seq are known to be few.
func (s *Store) shortTail(ctx context.Context, subject Subject, seq int64) bool {
	size := 0
	for item, err := range s.rows(ctx, eventsAfter(subject, seq)) {
		if size += len(item.Data); err != nil || size > maxTail {
			return false
		}
	}
	return true
}
