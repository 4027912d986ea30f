package alert

import (
	"context"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/store"
)

// This file says which of care's rules on check-ins and weights are asked, and when.

// dayAlerts rest on scores and appetite, and are told in this order.
var dayAlerts = []store.AlertKind{store.NotEating, store.Declining, store.LowMood}

// ReviewDays settles what follows from a change to one day's check-in, and returns
// what that has raised. The ledger must have been opened before the day was read.
func (l *Ledger) ReviewDays(ctx context.Context, changed civil.Date) ([]Notice, error) {
	checkins, err := l.tx.Checkins(ctx, l.access.Subject(), changed.AddDays(-care.TrendDays), "")
	if err != nil {
		return nil, err
	}
	l.hold() // two days sent at once may be a run only together
	t := trends{store.DaysOf(checkins), l.access.Pet}
	return l.settle(ctx, func(told Alert) (Alert, bool) {
		if told.To < changed || !slices.Contains(dayAlerts, told.Kind) {
			return told, true
		}
		return t.find(told.Kind, told.To, told.To)
	}, t.current(civil.DateOf(l.now)))
}

// ReviewWeights is [Ledger.ReviewDays] for a change to one day's weight.
func (l *Ledger) ReviewWeights(ctx context.Context, changed civil.Date) ([]Notice, error) {
	return l.reviewWeights(ctx, changed, civil.DateOf(l.now))
}

// reviewWeights revises the losses that were told from one day on, and raises one
// that the last weighing up to another shows.
func (l *Ledger) reviewWeights(ctx context.Context, changed, day civil.Date) ([]Notice, error) {
	affected := func(told Alert) bool { return told.Kind == store.WeightLoss && told.To >= changed }
	first := day.AddDays(-care.MonthDays)
	for _, e := range l.episodes {
		if affected(toldIn(e)) && !e.Withdrawn {
			first = min(first, e.To)
		}
	}
	checkins, err := l.tx.Checkins(ctx, l.access.Subject(), first.AddDays(-care.YearDays), "")
	if err != nil {
		return nil, err
	}
	d, err := l.draft(ctx)
	if err != nil {
		return nil, err
	}
	weights, pet := care.Weights(d.Entries()).With(store.WeightsOf(checkins)), l.access.Pet
	return l.settle(ctx, func(told Alert) (Alert, bool) {
		if !affected(told) {
			return told, true
		}
		loss, holds := weights.Loss(told.To, told.To, pet.Type)
		return alertOf(store.WeightLoss, loss), holds
	}, lossAsOf(day, weights, pet))
}

// ReviewJob settles what follows from a change to a pet's weights outside a check-in, or
// to an emergency in its record.
func (s Service) ReviewJob(ctx context.Context, job store.Job) error {
	a, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	if err := s.update(ctx, a, func(l *Ledger) ([]Notice, error) { return s.reviewDangers(ctx, l) }); err != nil {
		return err
	}
	return s.update(ctx, a, func(l *Ledger) ([]Notice, error) { return l.ReviewWeights(ctx, "") })
}

// lossAsOf returns the loss, if any, that a weighing in the month up to a day shows.
func lossAsOf(day civil.Date, weights care.Readings, pet store.Pet) []Alert {
	if loss, lost := weights.Loss(day.AddDays(1-care.MonthDays), day, pet.Type); lost && Wanted(pet, store.WeightLoss) {
		return []Alert{alertOf(store.WeightLoss, loss)}
	}
	return nil
}

func alertOf(kind store.AlertKind, t care.Trend) Alert {
	return Alert{Kind: kind, From: t.From, To: t.To, Count: t.Count, Was: t.Was, Now: t.Now}
}

// trends finds the alerts in one pet's check-ins.
type trends struct {
	days care.Days
	pet  store.Pet
}

// current returns what a check-in made today may have to tell.
func (t trends) current(today civil.Date) []Alert {
	found := t.asOf(today, store.Declining, store.NotEating)
	for day := today; day >= today.AddDays(-care.WeekDays); day = day.AddDays(-1) {
		if low := t.asOf(day, store.LowMood); len(low) > 0 && t.days.ClosesWeek(day, today) {
			return append(found, low...)
		}
	}
	return found
}

// asOf returns the wanted alerts of these kinds as of a day.
func (t trends) asOf(day civil.Date, kinds ...store.AlertKind) (found []Alert) {
	for _, kind := range kinds {
		from := day.AddDays(1 - care.WeekDays)
		if kind == store.NotEating {
			from = day.AddDays(-1) // yesterday's check-in may be made after midnight
		}
		if al, ok := t.find(kind, from, day); ok && Wanted(t.pet, kind) {
			found = append(found, al)
		}
	}
	return found
}

// find applies the rule for one of dayAlerts to the days from one to another.
func (t trends) find(kind store.AlertKind, from, to civil.Date) (_ Alert, found bool) {
	var trend care.Trend
	switch kind {
	case store.LowMood:
		trend, found = t.days.LowWeek(to)
	case store.Declining:
		trend, found = t.days.Decline(from, to)
	default:
		trend, found = t.days.Fast(from, to, t.pet.Type)
	}
	return alertOf(kind, trend), found
}
