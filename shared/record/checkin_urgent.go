package record

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"petlore/shared/alert"
	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/reading/rules"
	"petlore/shared/store"
	"petlore/shared/triage"
)

// This file sees to it that no failure of a check-in hides an emergency in it.

const urgentTimeout = 2 * time.Second // an emergency does not wait for a sick store

// CheckIn is [Record.CheckIn] by hand. It opens the account itself, since an emergency
// is answered even if the store is down. screen may refuse the entry for its words.
func (s Service) CheckIn(ctx context.Context, personID, petID string, day civil.Date, e Entry, screen func(context.Context, store.Access) error) (CheckedIn, error) {
	if s.emergency(store.Access{}, nil, day, e) != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, urgentTimeout)
		defer cancel()
	}
	a, err := s.Store.Open(ctx, personID, petID)
	if errors.Is(err, fault.NotFound) || errors.Is(err, fault.Unauthenticated) {
		return CheckedIn{}, err
	}
	var known *memory.Set
	if err == nil && e.Note != nil {
		known, err = s.Store.Memory(ctx, a.Subject())
	}
	urgent := s.emergency(a, known, day, e)
	if e.alarmed = urgent != nil; err == nil {
		err = screen(ctx, a)
	}
	var out CheckedIn
	if err == nil {
		out, err = doAs(ctx, s.Store, a, memory.FromCheckin, func(r *Record) (CheckedIn, error) { return r.CheckIn(ctx, day, e) })
	}
	if out.Urgent = urgent; err == nil || urgent == nil {
		return out, err
	}
	out = CheckedIn{Checkin: store.Checkin{Unscored: true}, Urgent: urgent, Alerts: []alert.Notice{}, Reason: "the check-in could not be stored; send it again"}
	voice := s.speaker(a)
	out.Receipt = store.Receipt{PetID: petID, Kind: checkingIn, Status: store.Refused, Text: voice.say("refused", "{what}", voice.say("sameCheckin", "{date}", string(day)))}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		out.Reason = refusal.Detail
	} else {
		slog.ErrorContext(ctx, "urgent check-in not saved", "error", err)
	}
	return out, nil
}

// emergency looks for one in e's note and readings, with whatever could be read of the pet.
func (s Service) emergency(a store.Access, known *memory.Set, date civil.Date, e Entry) *care.Warning {
	now := s.now(a)
	day, _ := civil.ParseDay(string(date)) // a bad one is refused later
	reading := e.warning(a, day, civil.DateOf(now))
	if e.Note == nil {
		return reading
	}
	note := language.Clip(*e.Note, maxNote)
	lang := language.Detect(note, a.Lang())
	found := triage.Assess(note, a.Patient(a.Pet, known, now), lang)
	noted := (*care.Warning)(found.Urgent)
	if day == civil.DateOf(now) && !found.Firm {
		for _, v := range readingsIn(a, note, now) {
			reading = cmp.Or(reading, care.Warn(v, a.Pet.Species(), lang))
		}
	}
	if noted == nil || reading == nil {
		return cmp.Or(noted, reading)
	}
	return &care.Warning{Reason: s.speaker(a).list([]string{noted.Reason, reading.Reason}), Advice: noted.Advice + "\n" + reading.Advice}
}

// readingsIn returns the figures that a note gives for its own day.
func readingsIn(a store.Access, note string, said time.Time) []memory.Value {
	p := passage.Of(a.Household(), a.Pet.ID)
	p.Messages = []passage.Message{{Text: note, Time: said}}
	return rules.Readings(p)
}
