package store

import (
	"context"
	"iter"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

// visitHour is when, in Beijing, upkeep visits the subjects that are due.
const visitHour = 3

// NextVisit returns the first time of the daily visit after t.
func NextVisit(t time.Time) time.Time {
	const offset = visitHour * time.Hour
	return civil.DateOf(t.In(civil.Beijing).Add(-offset)).AddDays(1).Start(civil.Beijing).Add(offset)
}

// oweVisit has upkeep visit a subject tonight.
func (tx *Tx) oweVisit(subject Subject) {
	tx.Enqueue(Job{Kind: Visit, OwnerID: subject.OwnerID, PetID: subject.PetID, Due: NextVisit(tx.store.Now())})
}

// lastVisit returns the latest time of the daily visit. What has happened since
// has owed the next one already, which spares later commits that write.
func (tx *Tx) lastVisit() time.Time { return NextVisit(tx.store.Now()).AddDate(0, 0, -1) }

func (tx *Tx) oweVisitFor(d openDraft) {
	if e := d.Event(); len(e.Changes) == 0 || e.Origin == memory.FromUpkeep {
		return
	}
	since := tx.lastVisit()
	if len(d.set.Select(func(f *memory.Fact) bool { return f.CreatedAt.After(since) })) == 0 {
		tx.oweVisit(d.subject)
	}
}

// EventsSince yields a subject's events after a moment, newest first.
func (s *Store) EventsSince(ctx context.Context, subject Subject, since time.Time) iter.Seq2[memory.Event, error] {
	const pageSize = 50
	q := table.Query{Table: table.MemoryEvents, Partition: subject.partition(), Descending: true, Limit: pageSize}
	return func(yield func(memory.Event, error) bool) {
		for e, err := range each[memory.Event](ctx, s, q) {
			if err == nil && !e.At.After(since) || !yield(e, err) {
				return
			}
		}
	}
}
