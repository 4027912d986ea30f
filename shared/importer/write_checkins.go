package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"petlore/shared/civil"
	"petlore/shared/fault"
	records "petlore/shared/record"
	"petlore/shared/store"
)

// lowScale is the top of the rating scales that a score may be mistaken for.
const lowScale = 10

// checkins stores a pet's days. ids gives the new id of each exported fact.
func (w writer) checkins(ctx context.Context, a store.Access, s *subject, ids map[string]string) error {
	service := records.Service(w.Records)
	var (
		days         []store.Checkin
		byDate       = map[civil.Date]located[store.Checkin]{}
		valid, score int
	)
	for _, c := range s.checkins {
		c.value.MemoryID = ids[c.value.MemoryID]
		err := service.ValidateCheckin(a, c.value)
		earlier, twice := byDate[c.value.Date]
		switch {
		case errors.Is(err, fault.ConsentRequired):
			w.problem(c.at, in("a check-in with a note", w.mayStoreText(a)))
		case err != nil:
			w.problem(c.at, err)
		case twice && !reflect.DeepEqual(earlier.value, c.value):
			w.problem(c.at, fmt.Errorf("the pet has another check-in for %s at %s, which is kept", c.value.Date, earlier.at))
		case twice:
			valid++
		default:
			days, byDate[c.value.Date] = append(days, c.value), c
			valid, score = valid+1, max(score, c.value.Score)
		}
	}
	if len(days) == 0 {
		return nil
	}
	if score <= lowScale {
		w.note(place{file: s.checkins[0].at.file}, "a pet has no score over %d: scores are read as from 0 to 100", lowScale)
	}
	added, err := service.ImportCheckins(ctx, a, days)
	if err == nil {
		w.count(&w.report.Checkins, Tally{Added: added, Known: valid - added})
	}
	return err
}

func (w writer) moods(ctx context.Context, a store.Access, s *subject) error {
	service := records.Service(w.Records)
	var moods []store.Mood
	for _, m := range s.moods {
		if err := service.ValidateMood(m.value); err != nil || m.value.Time.IsZero() {
			w.problem(m.at, in("mood", cmp.Or(err, errors.New("time is empty"))))
		} else {
			moods = append(moods, m.value)
		}
	}
	if len(moods) == 0 {
		return nil
	}
	added, err := service.ImportMoods(ctx, a, moods)
	if err == nil {
		w.count(&w.report.Moods, Tally{Added: added, Known: len(moods) - added})
	}
	return err
}
