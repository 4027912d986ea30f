package alert

import (
	"context"
	"math"

	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/store"
)

// Request names the pet to analyse.
type Request struct {
	PetID string `json:"petId,omitempty" doc:"May be left out by an owner of one pet"`
}

// Trend is what the last seven days amount to, today included.
type Trend struct {
	Checkins int      `json:"checkins"`
	Average  *float64 `json:"average"`
	Alerts   []Notice `json:"alerts"`
}

// Analyze applies every rule to one pet. It only reads.
func (s Service) Analyze(ctx context.Context, a store.Access, req Request) (Trend, error) {
	a, err := a.OpenDefault(req.PetID)
	if err != nil {
		return Trend{}, err
	}
	if a.Pet.ID == "" {
		return Trend{}, fault.Required.At("petId", "petId is needed, as the owner has %d pets", len(a.Pets))
	}
	today := s.today(a)
	page, err := s.Store.Checkins(ctx, a.Subject(), today.AddDays(-care.MonthDays-care.YearDays), today, store.Paging{})
	if err != nil {
		return Trend{}, err
	}
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return Trend{}, err
	}
	days := store.DaysOf(page.Items)
	t := Trend{Checkins: len(days.Week(today)), Alerts: []Notice{}}
	if mean, scored := days.Week(today).Mean(); scored {
		t.Average = new(math.Round(mean*100) / 100)
	}
	weights := care.Weights(set.Entries()).With(store.WeightsOf(page.Items))
	for _, al := range append(trends{days, a.Pet}.asOf(today, dayAlerts...), lossAsOf(today, weights, a.Pet)...) {
		t.Alerts = append(t.Alerts, al.Notice(a))
	}
	return t, nil
}
