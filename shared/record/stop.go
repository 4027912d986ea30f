package record

import (
	"cmp"
	"context"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
)

// This file ends a medicine, which always waits for the owner's word.

// Stop ends the medicine that the target is an entry of, on the owner's word, from a
// date or for "" from today. Doses that were planned for later go with it.
func (r *Record) Stop(ctx context.Context, t Target, date string) (Memory, error) {
	return r.alter(ctx, stopping, t, func(f memory.Fact) (_ memory.Fact, text string, err error) {
		day, err := civil.ParseField("date", date)
		m := r.medicineOf(f.ID)
		if err = cmp.Or(err, r.storesText()); err != nil {
			return f, "", err
		} else if m == nil || m.Last() == nil {
			return f, "", fault.New(fault.NotFound, "there is no such medicine")
		}
		p, state := m.Standing(r.today())
		switch {
		case state == care.Over:
			return f, "", fault.Ended.At("", "the medicine ended on %s", cmp.Or(p.Ended, m.Last().Date))
		case day > r.today():
			return f, "", fault.InFuture.At("date", "date is in the future; give the medicine a last day with value.until")
		case day != "" && day.Last() < p.From:
			return f, "", fault.BeforeStart.At("date", "date is before the medicine's present dose began, on %s", p.From)
		case !t.Confirmed:
			return f, "", errSensitive.Saying(r.say("askSensitive", "{what}", r.describe(*p.Fact)))
		}
		stop := r.proposeStop(memory.Claim{Category: memory.Health, Slot: memory.Medication, Content: p.Content, Date: day, Confidence: 100}, m)[0]
		if day.IsMonth() {
			stop.Date = max(day.AddDays(0), p.From)
		}
		r.dropStops(m, nil)
		out, err := r.draft.Add(stop)
		if err != nil {
			return f, "", err
		}
		return r.confirmStop(out.Fact, m)
	})
}

// confirmStop accepts a pending stop of m, and drops what was planned for after it.
func (r *Record) confirmStop(stop memory.Fact, m *care.Medicine) (_ memory.Fact, text string, err error) {
	phrase := "stopped"
	for _, p := range m.Prescriptions {
		if p.From > stop.Date.AddDays(0) && !p.CreatedAt.After(stop.CreatedAt) {
			if _, err := r.draft.DeleteFor(p.ID, stop.ID); err != nil {
				return stop, "", err
			}
			phrase = "stoppedAhead"
		}
	}
	stop, err = r.draft.Confirm(stop.ID)
	return stop, r.sentences(r.say(phrase, "{name}", m.Name, "{date}", string(stop.Date)), r.holdsNow(stop)), err
}

// proposeStop returns the question whether m has been stopped, unless it is over.
func (r *Record) proposeStop(c memory.Claim, m *care.Medicine) []memory.Claim {
	p, state := m.Standing(r.today())
	if state == care.Over {
		return nil
	}
	r.dropStops(m, m.Question)
	if !c.Value.Stopped {
		c.Content = cmp.Or(care.Sentence(memory.Medication, memory.Value{Name: p.Value.Name, Stopped: true}, r.access.Lang()), c.Content)
	}
	c.Value, c.Vague, c.Proposed, c.Action, c.Target = memory.Value{Name: p.Value.Name, Stopped: true}, false, true, memory.Conflict, p.ID
	return []memory.Claim{c}
}

// dropStops puts away the pending stops of m, but for one. A later prescription has
// answered the others, and a new question must not be taken for a repeat of them.
func (r *Record) dropStops(m *care.Medicine, but *memory.Fact) {
	for _, f := range r.draft.Entries().Pending() {
		if f.Value.Stopped && m.Has(f.Replaces) && f != but {
			r.draft.Absorb(f.ID)
		}
	}
}
