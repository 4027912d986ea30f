package extract

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/reading/passage"
	"petlore/shared/record"
	"petlore/shared/store"
)

// allows reports whether words of the chunk's origin may do a. An imported chat was
// another app's to act on, and the note of a check-in yields to its form.
func (ch chunk) allows(a reading.Action) bool {
	_, checksIn := a.Deed.(reading.Checkin)
	_, reminds := a.Deed.(reading.Remind)
	origin := ch.conversation.Origin
	return reminds || origin != memory.FromImport && (origin != memory.FromCheckin || !checksIn)
}

// acting puts an action to the operation of the record that a tap on the page would run.
func (ch chunk) acting(turn unreadTurn, a reading.Action) step {
	s := step{turn: turn, petID: a.PetID, kind: a.Kind(), what: a.Quote}
	if _, checksIn := a.Deed.(reading.Checkin); checksIn {
		s.rows = rowsPerCheckin
	}
	s.do = func(ctx context.Context, w *writer, r *record.Record) ([]store.Receipt, error) {
		receipt, err := w.act(ctx, r, turn, a)
		return []store.Receipt{receipt}, err
	}
	return s
}

func (w *writer) act(ctx context.Context, r *record.Record, turn unreadTurn, a reading.Action) (store.Receipt, error) {
	pet, _ := w.access.Open(a.PetID) // its record is open
	said := turn.at.In(pet.Zone())
	if turn.untimed && needsItsDay(a) {
		return w.decline(a), nil
	}
	switch d := a.Deed.(type) {
	case reading.Remind:
		c := changeOf(d.Schedule)
		c.Text, c.MemoryID = &d.Text, given(d.MemoryID)
		set, err := r.Remind(ctx, c)
		if err == nil {
			w.learn(store.Learned{ReminderID: set.ID, Subject: memory.Pet, PetID: a.PetID, Action: memory.Append})
		}
		return set.Receipt, err
	case reading.Mark:
		m, err := markingOf(d, a.Quote, said)
		if err != nil {
			return store.Receipt{}, err
		}
		// A message too long for one commit is read again if its run dies midway.
		m.RequestID = ids.Of(w.conversation.ID, fmt.Sprint(turn.n, d.Status, d.Date, d.Due, d.Time, d.Extra))
		marked, err := r.Mark(ctx, d.ID(), m)
		marked.Receipt.Urgent = marked.Urgent
		return marked.Receipt, err
	case reading.Move:
		return w.move(ctx, r, a.PetID, d, said)
	case reading.Cancel:
		cancelled, err := r.Cancel(ctx, d.ID(), false)
		return cancelled.Receipt, err
	case reading.Checkin:
		day, err := r.CheckIn(ctx, cmp.Or(d.Date, civil.DateOf(said)), record.Entry{Appetite: new(store.Appetite(d.Appetite))})
		return day.Receipt, err
	case reading.Forget:
		forgotten, err := r.Forget(ctx, d.MemoryID, a.Quote)
		return forgotten.Receipt, err
	case reading.Nickname:
		return r.Nickname(ctx, d.Name)
	}
	return w.decline(a), nil
}

// needsItsDay reports whether a would do harm if it was in fact said on an earlier day.
func needsItsDay(a reading.Action) bool {
	switch a.Deed.(type) {
	case reading.Mark, reading.Move, reading.Cancel, reading.Checkin:
		return true
	}
	return false
}

func (w *writer) decline(a reading.Action) store.Receipt {
	return store.Receipt{PetID: a.PetID, Kind: a.Kind(), Status: store.Refused, Text: w.say(texts().Declined, "{what}", a.Quote)}
}

// markingOf gives the days and times of a mark their moments.
func markingOf(d reading.Mark, quote string, said time.Time) (record.Marking, error) {
	const lastNight = 12 * time.Hour
	m := record.Marking{Status: care.Status(d.Status), Dose: d.Dose, Note: d.Note, Extra: d.Extra, ByOther: d.ByOther}
	today := civil.DateOf(said)
	day := cmp.Or(d.Date, today)
	if day.IsMonth() || day > today && m.Status == care.Done {
		return m, fault.InFuture.At("date", "a dose can be given only on one day that has come")
	}
	m.Undated = d.Date == "" || day == today && m.Status == care.Done
	if m.Undated && d.Time != "" && day.At(d.Time, said.Location()).Sub(said) > lastNight {
		day = today.AddDays(-1) // "at eleven", told after midnight
	}
	switch {
	case m.Status != care.Done:
	case d.Time != "":
		m.At = day.At(d.Time, said.Location())
	case d.Due == "" && day == today && language.JustNow.In(quote):
		m.At = said
	}
	if d.Due != "" || day != today && m.At.IsZero() {
		m.Due = day.At(cmp.Or(d.Due, said.Format(civil.Clock)), said.Location())
	}
	return m, nil
}

// move changes a reminder, or puts off one occurrence of one that repeats.
func (w *writer) move(ctx context.Context, r *record.Record, petID string, d reading.Move, said time.Time) (store.Receipt, error) {
	var was care.Schedule
	if b := w.chunk.books[petID]; b != nil {
		if p := cmp.Or(b.Plan(d.ID()), b.PlanOf(d.ID())); p != nil {
			was, _ = p.On(civil.DateOf(said))
		}
	}
	if d.Once && (was.Repeats() || len(was.Times) > 1) {
		return putOff(ctx, r, d, was, said)
	}
	if i := slices.Index(was.Times, d.Due); i >= 0 && len(d.Times) == 1 { // "nine instead of eight" leaves the day's other times
		d.Times = slices.Replace(slices.Clone(was.Times), i, i+1, d.Times[0])
	}
	moved, err := r.Move(ctx, d.ID(), changeOf(d.Schedule))
	return moved.Receipt, err
}

func putOff(ctx context.Context, r *record.Record, d reading.Move, was care.Schedule, said time.Time) (store.Receipt, error) {
	today, zone := civil.DateOf(said), said.Location()
	if d.Due == "" && len(was.Times) == 1 {
		d.Due = was.Times[0]
	}
	clocks := slices.DeleteFunc(slices.Clone(d.Times), func(clock string) bool { return len(d.Times) > 1 && slices.Contains(was.Times, clock) })
	clock := cmp.Or(append(clocks, d.Due)...)
	if clock == "" || d.Date.IsMonth() {
		return store.Receipt{}, fault.Required.At("times", "it does not say until when")
	}
	day := cmp.Or(d.Date, today)
	delay := record.Delay{To: day.At(clock, zone)}
	if d.Due != "" {
		// "Tomorrow's eight at nine" moves tomorrow's, and "tonight's, tomorrow morning" today's.
		delay.Due = today.At(d.Due, zone)
		if own := day.At(d.Due, zone); was.First(day) == day && clock != d.Due && delay.To.Sub(own).Abs() < delay.To.Sub(delay.Due).Abs() {
			delay.Due = own
		}
	}
	delayed, err := r.PutOff(ctx, d.ID(), delay)
	return delayed.Receipt, err
}

// changeOf names the parts of a schedule that are set.
func changeOf(s passage.Schedule) record.ReminderChange {
	return record.ReminderChange{
		Date: given(string(s.Date)), Until: given(string(s.Until)), Times: s.Times,
		EveryDays: given(s.EveryDays), Weekdays: given(s.Weekdays), EveryMonths: given(s.EveryMonths),
	}
}

// given returns nil for a zero value.
func given[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}
