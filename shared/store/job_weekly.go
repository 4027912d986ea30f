package store

import (
	"context"
	"strings"
	"time"

	"petlore/shared/store/table"
)

// watchedFor is how long after a check-in the weekly job visits its pet: a week
// until the run, a week by which that may be late, and a day for the zones.
const watchedFor = 15 * 24 * time.Hour

// NoteCheckedIn lets the weekly job find a pet for a while. The row has no due time,
// so the sweep never sees it.
func (tx *Tx) NoteCheckedIn(pet Subject) {
	j := Job{Kind: CheckedIn, OwnerID: pet.OwnerID, PetID: pet.PetID}
	tx.put(table.Item{Key: j.key(), Expires: tx.store.Now().Add(watchedFor)}, j)
}

// CheckedInPets lists the pets of a shard that have checked in lately. A page
// may be empty and still not the last. Only keys are read, so a damaged row
// cannot hide the pets after it.
func (s *Store) CheckedInPets(ctx context.Context, shard int, p Paging) (Page[Subject], error) {
	rows, err := s.driver.Query(ctx, table.Query{Table: table.Jobs, Partition: jobPartition(CheckedIn, shard), After: p.Cursor, Limit: p.Limit})
	page := Page[Subject]{NextCursor: rows.Next}
	for _, item := range rows.Items {
		if ownerID, rest, _ := strings.Cut(item.Sort, "#"); !s.expired(item) {
			page.Items = append(page.Items, Subject{ownerID, strings.TrimSuffix(rest, "#")})
		}
	}
	return page, err
}

// ClaimWeeklyRun reports whether at is later than every run claimed before, and
// if so records it.
func (tx *Tx) ClaimWeeklyRun(ctx context.Context, at time.Time) (bool, error) {
	type run struct {
		At time.Time `json:"at"`
	}
	key := Job{Kind: Weekly, Ref: "latest"}.key()
	latest, _, err := load[run](ctx, tx, key)
	if err != nil || !at.After(latest.At) {
		return false, err
	}
	tx.put(table.Item{Key: key}, run{at.UTC()})
	return true, nil
}
