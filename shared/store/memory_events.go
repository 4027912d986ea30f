package store

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// LogEntry is one change in the log as owners see it.
type LogEntry struct {
	Seq            int64         `json:"seq"`
	At             time.Time     `json:"at"`
	Origin         memory.Origin `json:"origin"`
	ConversationID string        `json:"conversationId,omitempty"`
	MemberID       string        `json:"memberId,omitempty" doc:"Of whoever made the change, if not the owner"`
	By             string        `json:"by,omitempty" doc:"Their nickname, while the pet is shared and they have not left"`
	MemoryID       string        `json:"memoryId"`
	Correction     bool          `json:"correction"`
	memory.Change
}

// Event reads one event of a subject's log; it is empty if there is none.
func (s *Store) Event(ctx context.Context, subject Subject, seq int64) (memory.Event, error) {
	e, _, _, err := get[memory.Event](ctx, s, eventKey(subject, seq))
	return e, err
}

// history yields the events that changed one fact, newest first, from seq or for 0 its
// latest. Each version names the event that made it, so no other is read.
func (s *Store) history(ctx context.Context, subject Subject, id string, seq int64) iter.Seq2[memory.Event, error] {
	return func(yield func(memory.Event, error) bool) {
		if seq == 0 && ids.Valid(id) {
			f, _, _, err := get[memory.Fact](ctx, s, memoryKey(subject, factRows+id))
			if seq = f.Seq; err != nil {
				yield(memory.Event{}, err)
			}
		}
		for seq > 0 {
			e, err := s.Event(ctx, subject, seq)
			i := slices.IndexFunc(e.Changes, func(c memory.Change) bool { return c.After.ID == id })
			if !yield(e, err) || i < 0 || e.Changes[i].Before == nil {
				return
			}
			seq = min(e.Changes[i].Before.Seq, seq-1)
		}
	}
}

// Log returns a page of the changes that keep accepts, newest first: those of one
// fact, or for "" of all.
func (s *Store) Log(ctx context.Context, subject Subject, factID string, p Paging, keep func(LogEntry) bool) (Page[LogEntry], error) {
	page := Page[LogEntry]{Items: []LogEntry{}}
	q := table.Query{Table: table.MemoryEvents, Partition: subject.partition(), Descending: true, Limit: 2 * p.Limit}

	// An event may hold more changes than a page, so a cursor names a change.
	seq, index := int64(0), math.MaxInt
	if p.Cursor != "" {
		if _, err := fmt.Sscanf(p.Cursor, "%d-%d", &seq, &index); err != nil || seq < 1 {
			return page, ErrBadCursor
		}
		q.To = eventKey(subject, seq).Sort
	}
	events := each[memory.Event](ctx, s, q)
	if factID != "" {
		events = s.history(ctx, subject, factID, seq)
	}
	for e, err := range events {
		if err != nil {
			return page, err
		}
		for i, c := range slices.Backward(e.Changes) {
			entry := LogEntry{e.Seq, e.At, e.Origin, e.ConversationID, e.MemberID, "", c.After.ID, c.Correction(), c}
			if e.Seq == seq && i > index || factID != "" && factID != c.After.ID || !keep(entry) {
				continue
			}
			if len(page.Items) == p.Limit {
				page.NextCursor = fmt.Sprintf("%d-%d", e.Seq, i)
				return page, nil
			}
			page.Items = append(page.Items, entry)
		}
	}
	return page, nil
}
