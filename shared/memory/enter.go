package memory

import (
	"slices"
	"time"

	"petlore/shared/language"
)

// sameReading is how soon the same figure must be told again to be the same reading,
// when nothing else tells two apart.
const sameReading = time.Hour

// enter adds an entry, unless it is there already. It changes no other.
func (d *Draft) enter(f Fact, c Claim) (Outcome, error) {
	if twin := d.sameEntry(&f, c); twin != nil && (twin.Status != Pending || c.Proposed) {
		return Outcome{Renew, d.Repeat(twin.ID)}, nil
	} else if twin != nil {
		f.ID = twin.ID // the owner has now said what was only proposed
	} else if err := d.admit(&f); err != nil {
		return Outcome{}, err
	}
	if c.Proposed {
		f.Status, f.Replaces, f.Proposes = Pending, c.Target, c.Action
	} else if f.Value.Stopped && f.Value.Name == "" {
		f.Replaces = c.Target
	}
	return Outcome{Append, d.save(Append, f, "")}, nil
}

// Repeat counts that a fact has been said again, which changes nothing else, and returns it.
func (d *Draft) Repeat(id string) Fact {
	if d.event.ConversationID != "" {
		d.Mention(id)
	}
	f, _ := d.Get(id) // the caller has just found it
	return f
}

// sameEntry returns the entry that f tells again, if there is one.
func (d *Draft) sameEntry(f *Fact, c Claim) *Fact {
	run := d.entries.RunOf(*f)
	if f.measured() {
		run = run.Between(f.Date, f.Date)
	} else if f.Slot == Medication && f.Value.Name == "" {
		run = d.saying(f.Content)
	}
	for _, old := range slices.Backward(slices.Concat(run, d.entries.Pending())) {
		v, was := f.Value, old.Value
		v.Name, v.Unit, v.Date = was.Name, was.Unit, was.Date // their runs and dates are compared apart
		switch {
		case old.Slot != f.Slot || v != was || old.Status != Pending && !old.OnRecord():
		case old.Status == Pending:
			if f.sameThing(old) && (old.Replaces == c.Target || !c.Proposed) && (f.Date == old.Date || !f.measured()) {
				return old
			}
		case f.measured():
			told := f.CreatedAt.Sub(old.CreatedAt).Abs() < sameReading || f.Slot == Weight || v.Time != "" || f.Dated && f.Quote != ""
			if told && !c.Another {
				return old
			}
		case f.sameThing(old) && d.restates(f, old):
			return old
		}
	}
	return nil
}

// sameThing reports whether two entries of a slot have one name or, with none, the same words.
func (f *Fact) sameThing(old *Fact) bool {
	if f.Value.Name == "" && !f.recurs() && !f.measured() {
		return language.Key(f.Content) == language.Key(old.Content)
	}
	return SeriesKey(f.Value.Name) == SeriesKey(old.Value.Name) && UnitKey(f.Value.Unit) == UnitKey(old.Value.Unit)
}

// restates reports whether f adds nothing to an entry of the same value: that is the
// last of the same date, or f has no date and that one holds.
func (d *Draft) restates(f, old *Fact) bool {
	placed := d.entries.placed(old)
	if f.Dated {
		return f.runDate() == old.runDate() && (f.Slot != Medication || placed.Ends != old.Date)
	}
	if f.Slot == Medication && f.Value.Stopped && placed.Ends != "" {
		return false // it is about the restart that is planned
	}
	return placed.Status == Active && !placed.followed(d.now) && !placed.Ahead(d.now)
}
