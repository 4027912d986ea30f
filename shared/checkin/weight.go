package checkin

import (
	"cmp"
	"context"
	"slices"

	"petlore/shared/alert"
	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const weightUnit = "kg"

// Series returns the series in a pet's memory, weight first. Its weights include
// those that check-ins hold outside memory, whose points have no MemoryID.
func (s Service) Series(ctx context.Context, a store.Access) ([]care.Series, error) {
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return nil, err
	}
	known := readingsOf(seriesOf(set.Entries()))
	rows, err := s.series(ctx, a, span{})
	all := []care.Series{}
	if points := known.weights.with(rows); len(points) > 0 {
		all = append(all, care.Series{Name: string(memory.Weight), Unit: weightUnit, Points: points})
	}
	return append(all, known.measured...), err
}

// unremembered returns the weight of a stored check-in if that never became a
// fact: there was no consent or no room, or an import of format 1 passed it over.
func unremembered(c store.Checkin) float64 {
	if c.MemoryID != "" {
		return 0
	}
	return c.WeightKg
}

// with adds the unremembered weights of check-ins, on days that have no other.
func (w weights) with(rows series) weights {
	all := slices.Clone(w)
	for _, c := range rows {
		if kg := unremembered(c); kg > 0 && len(pointsOn(w, c.Date)) == 0 {
			all = append(all, care.Point{Date: c.Date, Amount: kg})
		}
	}
	slices.SortStableFunc(all, func(p, q care.Point) int { return cmp.Compare(p.Date, q.Date) })
	return all
}

// reweigh makes kg, or for 0 nothing, the weight of c's day, and returns the alerts
// that this raises.
func (s Service) reweigh(ctx context.Context, ledger *alert.Ledger, a store.Access, c *store.Checkin, kg float64, confirmed bool) ([]alert.Notice, error) {
	d, err := ledger.Draft(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := s.series(ctx, a, span{})
	known := readingsOf(seriesOf(d.Entries()))
	if err != nil || kg == known.day(*c).WeightKg {
		return nil, err
	}
	rows = rows.where(func(other store.Checkin) bool { return other.Date != c.Date })
	if kg > 0 && !confirmed {
		if doubt := known.weights.with(rows).doubt(care.Point{Date: c.Date, Amount: kg}, a.Pet.Type); doubt != "" {
			return nil, fault.Unlikely.At("weight", "weight: %s; if it is right, repeat with ?confirm=true", doubt)
		}
	}
	withdraw(d, pointsOn(known.weights, c.Date), nil)
	c.WeightKg, c.MemoryID = kg, ""
	if err := remember(ctx, ledger, a, c); err != nil {
		return nil, err
	}
	return readingsOf(seriesOf(d.Entries())).weights.with(append(rows, *c)).review(ctx, ledger, a.Pet.Type, s.today(a))
}

// remember moves the weight of c into memory, if memory can take it.
func remember(ctx context.Context, ledger *alert.Ledger, a store.Access, c *store.Checkin) (err error) {
	if kg := unremembered(*c); kg > 0 {
		content := texts().Weight.In(a.Lang(), "{kg}", number(kg))
		c.MemoryID, err = ledger.Remember(ctx, readingClaim(c.Date, content, memory.Weight, memory.Value{Kg: kg}))
	}
	if c.MemoryID != "" {
		c.WeightKg = 0
	}
	return err
}

// WeighJob settles what follows from a change to a pet's weights in memory, or from an appetite told in chat.
func (s Service) WeighJob(ctx context.Context, job store.Job) error {
	a, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	return cmp.Or(s.reviewWeights(ctx, a, s.today(a)), s.reviewAppetite(ctx, a, s.today(a)))
}

func (s Service) reviewAppetite(ctx context.Context, a store.Access, today civil.Date) error {
	return alert.Update(ctx, s.Store, a, func(_ *store.Tx, ledger *alert.Ledger) error {
		days, err := s.series(ctx, a, span{from: today.AddDays(-lookBack)})
		if err == nil {
			_, err = ledger.Settle(ctx, days.recheck(today.AddDays(-weekDays), a.Pet.Type), days.alerts(today, a.Pet, store.NotEating))
		}
		return err
	})
}

func (s Service) reviewWeights(ctx context.Context, a store.Access, day civil.Date) error {
	return alert.Update(ctx, s.Store, a, func(_ *store.Tx, ledger *alert.Ledger) error {
		all, err := s.Series(ctx, a)
		if err == nil {
			_, err = readingsOf(all).weights.review(ctx, ledger, a.Pet.Type, day)
		}
		return err
	})
}

// review revises the alerts that w no longer bears out, and raises a loss that the
// last weighing up to a day shows.
func (w weights) review(ctx context.Context, ledger *alert.Ledger, species string, day civil.Date) ([]alert.Notice, error) {
	var current []alert.Alert
	if al, lost := w.loss(daysEnding(day, lossDays), species); lost {
		current = append(current, al)
	}
	return ledger.Settle(ctx, func(told alert.Alert) (alert.Alert, bool) {
		if told.Kind != store.WeightLoss {
			return told, true
		}
		return w.loss(span{told.To, told.To}, species)
	}, current)
}
