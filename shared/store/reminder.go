package store

import (
	"context"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/store/table"
)

const (
	remindersRow = "reminders"
	markRows     = "occurrence#"
)

// The kinds of record that reminders leave in an export.
const (
	RemindersRecord  RecordKind = "reminders"  // a care.Reminders
	OccurrenceRecord RecordKind = "occurrence" // a care.Mark
)

// Reminders returns a pet's reminders.
func (s *Store) Reminders(ctx context.Context, pet Subject) (care.Reminders, error) {
	all, _, _, err := get[care.Reminders](ctx, s, checkinKey(pet, remindersRow))
	return all, err
}

// Reminders reads the reminders of the scope's pet, or of one that has a draft. Whoever
// writes a mark writes them too, so writing them fails if the log has changed since.
func (tx *Tx) Reminders(ctx context.Context, pet Subject) (care.Reminders, error) {
	all, _, err := load[care.Reminders](ctx, tx, checkinKey(pet, remindersRow))
	return all, err
}

// PutReminders writes the reminders that [Tx.Reminders] has read, and marks for the pet's log.
func (tx *Tx) PutReminders(pet Subject, all care.Reminders, marks ...care.Mark) {
	tx.put(table.Item{Key: checkinKey(pet, remindersRow)}, all)
	for _, m := range marks {
		tx.put(table.Item{Key: checkinKey(pet, markRows+m.Key())}, m)
	}
}

// ResetTimer has a pet's next dose worked out anew. A change to its medicines or its
// profile does that by itself.
func (tx *Tx) ResetTimer(pet Subject) {
	tx.Enqueue(Job{Kind: Timer, OwnerID: pet.OwnerID, PetID: pet.PetID})
}

// Marks returns a pet's log from one date to another, oldest first. Both are included,
// and an empty one is open.
func (s *Store) Marks(ctx context.Context, pet Subject, from, to civil.Date) ([]care.Mark, error) {
	page, err := s.PageOfMarks(ctx, pet, from, to, Paging{}, nil)
	return page.Items, err
}

// PageOfMarks is [Store.Marks] by the page, of those that keep accepts if it is given.
func (s *Store) PageOfMarks(ctx context.Context, pet Subject, from, to civil.Date, p Paging, keep func(care.Mark) bool) (Page[care.Mark], error) {
	q := table.Query{Table: table.Checkins, Partition: pet.partition(), From: markRows + string(from), To: markRows + string(to) + "~"}
	return list(ctx, s, q, p, keep)
}
