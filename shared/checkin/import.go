package checkin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"petlore/shared/alert"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/store"
)

const importBatch = 40 // days in one commit, each with a fact if it has a weight

// Validate says why Import would refuse c, if it would.
func (s Service) Validate(a store.Access, c store.Checkin) error {
	_, err := s.imported(a, c)
	return err
}

func (s Service) imported(a store.Access, c store.Checkin) (_ store.Checkin, err error) {
	if c.Date, err = civil.ParseDay(string(c.Date)); err != nil {
		return c, fault.NotADate.At("date", "date: %v", err)
	}
	if c.Note != "" && !a.Consents() {
		return c, store.ErrNoConsent
	}
	c.Notes = nil // their writers are not imported
	return clean(c, s.today(a))
}

// Import stores past check-ins, raises nothing, and returns how many it added.
// It stores none unless all are valid. A day that has a check-in keeps it, so an
// import can be run again. A weight becomes a fact, unless its MemoryID says that
// it is one already or memory has a weight for that day.
func (s Service) Import(ctx context.Context, a store.Access, checkins []store.Checkin) (added int, err error) {
	days := make(series, len(checkins))
	for i, c := range checkins {
		if days[i], err = s.imported(a, c); err != nil {
			return 0, fmt.Errorf("checkins[%d]: %w", i, err)
		}
	}
	slices.SortStableFunc(days, func(p, q store.Checkin) int { return cmp.Compare(p.Date, q.Date) })
	days = slices.CompactFunc(days, func(p, q store.Checkin) bool { return p.Date == q.Date })
	for batch := range slices.Chunk(days, importBatch) {
		n, err := s.importDays(ctx, a, batch)
		if err != nil {
			return added, err
		}
		added += n
	}
	return added, nil
}

func (s Service) importDays(ctx context.Context, a store.Access, batch series) (int, error) {
	var fresh series
	err := alert.Update(ctx, s.Store, a, func(tx *store.Tx, ledger *alert.Ledger) error {
		known, err := s.series(ctx, a, span{batch[0].Date, batch.last().Date})
		fresh = batch.where(func(c store.Checkin) bool {
			_, found := known.position(c.Date)
			return !found
		})
		if err != nil || len(fresh) == 0 {
			return err
		}
		d, err := ledger.Draft(ctx)
		if err != nil {
			return err
		}
		remembered := readingsOf(seriesOf(d.Entries())).weights
		for _, c := range fresh {
			if points := pointsOn(remembered, c.Date); len(points) > 0 && c.WeightKg > 0 {
				c.MemoryID = points[0].MemoryID
			}
			if err := remember(ctx, ledger, a, &c); err != nil {
				return err
			}
			tx.PutCheckin(c)
		}
		if fresh.last().Date >= s.today(a).AddDays(-weekDays) {
			tx.NoteCheckedIn(s.Store.Now().Add(watchedFor))
		}
		ledger.Hold()
		return nil
	})
	return len(fresh), err
}
