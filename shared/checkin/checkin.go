// Package checkin keeps how a pet is from day to day, and finds the trends that
// its owner should hear of.
package checkin

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"petlore/shared/alert"
	"petlore/shared/civil"
	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/store"
	"petlore/shared/triage"
)

const urgentTimeout = 2 * time.Second // an emergency does not wait for a sick store

// Service works on the check-ins and mood readings of the pet that an Access is
// open on.
type Service struct {
	Store *store.Store

	// Screen, if set, may refuse an entry for its words. It is asked after triage.
	Screen func(context.Context, store.Access, Entry) error
}

// Result is a check-in and what came of it.
type Result struct {
	store.Checkin
	Urgent *triage.Urgent `json:"urgent"`
	Alerts []alert.Notice `json:"alerts" doc:"Those that this check-in raised"`
	Saved  bool           `json:"saved" doc:"False only beside urgent, which no failure hides"`
	Reason string         `json:"reason,omitempty" doc:"Why it was not saved"`
}

// MarshalJSON leaves out a score that was not given.
func (r Result) MarshalJSON() ([]byte, error) {
	type plain Result
	return json.Marshal(struct {
		plain
		Score *int `json:"score,omitempty"`
	}{plain(r), scoreOf(r.Checkin)})
}

// Put makes or corrects a day's check-in. It opens the account itself, since an
// emergency in the note is answered even if the store is down.
func (s Service) Put(ctx context.Context, ownerID, petID, date string, e Entry) (Result, error) {
	if s.assess(e, store.Access{}, nil) != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, urgentTimeout)
		defer cancel()
	}
	r := Result{Saved: true}
	a, err := s.Store.Open(ctx, ownerID, petID)
	if errors.Is(err, fault.NotFound) || errors.Is(err, fault.Unauthenticated) {
		return Result{}, err
	}
	var record *memory.Set
	if err == nil && e.Note != nil {
		record, err = s.Store.Memory(ctx, a.Subject())
	}
	if r.Urgent = s.assess(e, a, record); err == nil && s.Screen != nil {
		err = s.Screen(ctx, a, e)
	}
	if err == nil {
		e.Confirmed = e.Confirmed || r.Urgent != nil // no time for a question
		r.Checkin, r.Alerts, err = s.save(ctx, a, date, e)
	}
	if err == nil || r.Urgent == nil {
		return r, err
	}
	r = Result{Checkin: store.Checkin{Unscored: true}, Urgent: r.Urgent, Alerts: []alert.Notice{}, Reason: "the check-in could not be stored; send it again"}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		r.Reason = refusal.Detail
	} else {
		slog.ErrorContext(ctx, "urgent check-in not saved", "error", err)
	}
	return r, nil
}

// assess looks for an emergency in e's note, with whatever could be read of the pet.
func (s Service) assess(e Entry, a store.Access, record *memory.Set) *triage.Urgent {
	if e.Note == nil {
		return nil
	}
	note := language.Clip(*e.Note, maxNote)
	lang := language.Detect(note, a.Lang())
	return triage.Assess(note, a.Patient(a.Pet, record, s.Store.Now().In(a.Zone())), lang).Urgent
}

func (s Service) save(ctx context.Context, a store.Access, date string, e Entry) (c store.Checkin, raised []alert.Notice, err error) {
	day, err := civil.ParseDay(date)
	if err != nil {
		return c, nil, fault.NotADate.At("date", "date: %v", err)
	}
	if e, err = e.read(a); err != nil {
		return c, nil, err
	}
	if unit, ok := language.WeightUnitOf(e.WeightUnit); ok && e.WeightKg != nil {
		a.WeightUnit = unit // for the alert that this very weight may raise
	}
	err = alert.Update(ctx, s.Store, a, func(tx *store.Tx, ledger *alert.Ledger) (err error) {
		c, raised, err = s.write(ctx, tx, ledger, a, day, e)
		return err
	})
	return c, raised, err
}

// write lays e over a day's check-in, and settles all that follows from it.
func (s Service) write(ctx context.Context, tx *store.Tx, ledger *alert.Ledger, a store.Access, day civil.Date, e Entry) (c store.Checkin, raised []alert.Notice, err error) {
	days, err := s.series(ctx, a, span{from: day.AddDays(-lookBack)})
	if err != nil {
		return c, nil, err
	}
	i, correcting := days.position(day)
	if !correcting {
		days = slices.Insert(days, i, store.Checkin{Date: day, Unscored: true})
		if e.Weight == nil && e.WeightKg != nil && *e.WeightKg == 0 {
			e.WeightKg = nil // a blank in a new check-in, not a word on a weight told in chat
		}
	}
	today := s.today(a)
	if c = e.over(days[i]); e.Note != nil {
		c = s.note(tx, a, c, *e.Note)
	}
	if c, err = clean(c, today); err != nil {
		return c, nil, err
	}
	d, err := ledger.Draft(ctx)
	if err != nil {
		return c, nil, err
	}
	if err := measure(d, a, day, e.measurements()); err != nil {
		return c, nil, err
	}
	var lost []alert.Notice
	if e.WeightKg != nil {
		if err := tx.NoteWeightUnit(ctx, e.WeightUnit); err != nil {
			return c, nil, err
		}
		if lost, err = s.reweigh(ctx, ledger, a, &c, *e.WeightKg, e.Confirmed); err != nil {
			return c, nil, err
		}
	}
	days[i] = c
	tx.PutCheckin(c)
	tx.NoteCheckedIn(s.Store.Now().Add(watchedFor))
	raised, err = days.review(ctx, ledger, a.Pet, day, today)
	return readingsOf(seriesOf(d.Entries())).day(a.ViewCheckin(c)).Checkin, append(raised, lost...), err
}

// note makes text the person's note in c, and has it read into memory if it is new
// and has priority. Its 昨天 counts from the day of the check-in, however late that
// is filled in.
func (s Service) note(tx *store.Tx, a store.Access, c store.Checkin, text string) store.Checkin {
	c, changed := a.WithNote(c, text)
	if !changed {
		return c
	}
	now := s.Store.Now().In(a.Zone())
	said := now
	if c.Date < civil.DateOf(now) {
		said = c.Date.Start(a.Zone())
	}
	extract.EnqueueNote(tx, a, memory.FromCheckin, passage.Message{Text: text, Time: said}, now)
	return c
}

// review settles what follows from a change to one day.
func (s series) review(ctx context.Context, ledger *alert.Ledger, pet store.Pet, changed, today civil.Date) ([]alert.Notice, error) {
	ledger.Hold() // two days sent at once may be a run only together
	return ledger.Settle(ctx, s.recheck(changed, pet.Type), s.current(today, pet))
}

func (s Service) series(ctx context.Context, a store.Access, in span) (series, error) {
	page, err := s.Store.Checkins(ctx, a.Subject(), in.from, in.to, store.Paging{})
	return page.Items, err
}

func (s Service) today(a store.Access) civil.Date { return civil.DateOf(s.Store.Now().In(a.Zone())) }
