package record

import (
	"context"
	"fmt"
	"slices"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const importBatch = 40 // days in one commit, each with a fact if it has a weight

// ValidateCheckin says why ImportCheckins would refuse c, if it would.
func (s Service) ValidateCheckin(a store.Access, c store.Checkin) error {
	e := importedEntry(c)
	if _, err := e.check(a, c.Date, civil.DateOf(s.now(a))); err != nil {
		return err
	}
	_, _, err := e.figures()
	return err
}

func importedEntry(c store.Checkin) Entry {
	return Entry{Score: scoreOf(c), Unscored: c.Unscored, Appetite: &c.Appetite, Note: &c.Note, WeightKg: &c.WeightKg, Confirmed: true}
}

// ImportCheckins stores past check-ins, raises nothing, and returns how many it added.
// It stores none unless all are valid. A day that has a check-in keeps it, so an
// import can be run again. A weight becomes a fact, unless its MemoryID says that
// it is one already or memory has a weight for that day.
func (s Service) ImportCheckins(ctx context.Context, a store.Access, checkins []store.Checkin) (added int, err error) {
	for i, c := range checkins {
		if err := s.ValidateCheckin(a, c); err != nil {
			return 0, fmt.Errorf("checkins[%d]: %w", i, err)
		}
	}
	for batch := range slices.Chunk(checkins, importBatch) {
		n, err := doAs(ctx, s.Store, a, memory.FromImport, func(r *Record) (int, error) { return r.importCheckins(ctx, batch) })
		if err != nil {
			return added, err
		}
		added += n
	}
	return added, nil
}

func (r *Record) importCheckins(ctx context.Context, batch []store.Checkin) (added int, err error) {
	for _, c := range batch {
		c.Date, _ = civil.ParseDay(string(c.Date)) // it has been validated
		_, known, err := r.tx.Checkin(ctx, r.access.Subject(), c.Date)
		if err != nil {
			return 0, err
		} else if known {
			continue
		}
		c.WeightKg = figuresOf(r.draft.Entries()).weight(c).Amount
		if _, err := r.CheckIn(ctx, c.Date, importedEntry(c)); err != nil {
			return 0, err
		}
		added++
	}
	return added, nil
}
