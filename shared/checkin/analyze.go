package checkin

import (
	"context"
	"math"

	"petlore/shared/alert"
	"petlore/shared/fault"
	"petlore/shared/store"
)

// Request names the pet to analyse.
type Request struct {
	PetID string `json:"petId,omitempty" doc:"May be left out by an owner of one pet"`
}

// Trend is what the last seven days amount to, today included.
type Trend struct {
	Checkins int            `json:"checkins"`
	Average  *float64       `json:"average"`
	Alerts   []alert.Notice `json:"alerts"`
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
	days, err := s.series(ctx, a, daysEnding(today, lookBack))
	if err != nil {
		return Trend{}, err
	}
	all, err := s.Series(ctx, a)
	week := days.within(daysEnding(today, weekDays))
	t := Trend{Checkins: len(week), Alerts: []alert.Notice{}}
	if scored := week.scored(); len(scored) > 0 {
		t.Average = new(math.Round(scored.mean()*100) / 100)
	}
	for _, al := range days.alerts(today, a.Pet, dayAlerts...) {
		t.Alerts = append(t.Alerts, al.Notice(a))
	}
	if al, lost := readingsOf(all).weights.loss(daysEnding(today, lossDays), a.Pet.Type); lost && alert.Wanted(a.Pet, al.Kind) {
		t.Alerts = append(t.Alerts, al.Notice(a))
	}
	return t, err
}
