package record

import (
	"cmp"
	"context"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
)

// This file works out which dose a person means.

// early is how far off a dose must be, not to be the one that someone has just given.
const early = 3 * time.Hour

// sameTelling is how near to a given dose one must be told, to be that one again.
const sameTelling = time.Hour

// findDose returns the dose that a marking is about, which may be a new, unscheduled one.
func (r *Record) findDose(ctx context.Context, id string, m Marking) (*care.Book, care.Dose, error) {
	at := cmp.Or(m.Due, m.At, r.moment()).In(r.now.Location())
	if at.Year() < 1900 || at.Year() > 2200 {
		return nil, care.Dose{}, fault.OutOfRange.At("due", "the time is not between 1900 and %s", care.LastDay)
	}
	b, err := r.book(ctx, civil.DateOf(at), civil.DateOf(at))
	if err != nil {
		return nil, care.Dose{}, err
	}
	p := cmp.Or(b.Plan(id), b.PlanOf(id), b.PlanOf(b.Reminders.Former[id])) // a marked row outlasts its reminder
	prescribed := p != nil && p.Medicine != nil && len(p.Medicine.Prescriptions) > 0
	if p == nil || !p.Reminds() && !prescribed && m.Status != care.Unmarked {
		return nil, care.Dose{}, errNoReminder
	}
	if d, found := r.meant(b, p, at, m); found {
		return b, d, nil
	}
	if m.Status == care.Done && prescribed && (m.Due.IsZero() || m.Extra || r.told()) {
		return b, p.Unscheduled(earliest(cmp.Or(m.At, m.Due, r.moment()), r.moment()).In(r.now.Location())), nil
	}
	reason := fault.NotAChoice
	if m.Version != 0 {
		reason = fault.Stale // it was there when they looked
	}
	return b, care.Dose{}, reason.At("due", "due: nothing of this is due at %s", at.Format(time.RFC3339)).Saying(r.say("noDose", "{what}", p.Label("", r.access.Lang())))
}

// meant returns the dose of p that a marking of a moment is about, if the book has it.
func (r *Record) meant(b *care.Book, p *care.Plan, at time.Time, m Marking) (care.Dose, bool) {
	day := civil.DateOf(at)
	doses := dosesAround(b, p, day)
	if d, found := nearestOf(doses, at, func(d care.Dose) bool { return m.RequestID != "" && d.Mark.RequestID == m.RequestID }); found {
		return d, true
	}
	if d, found := r.beforeSleep(b, p, m); found {
		return d, true
	}
	switch {
	case !m.Due.IsZero() && !r.told() && !m.Extra:
		return tapped(doses, m)
	case m.Status == care.Unmarked:
		return nearestOf(doses, at, func(d care.Dose) bool {
			return d.Mark.Marked() && (m.Due.IsZero() || d.Date == day && at.Sub(d.Due).Abs() < early)
		})
	case m.Extra && p.Medicine != nil:
		return care.Dose{}, false
	}
	d, found := b.Nearest(p, at)
	before, earlier := nearestOf(doses, at, func(o care.Dose) bool { return o.Scheduled() && o.Date == day && o.Due.Before(at) })
	if earlier && m.Due.IsZero() && d.Due.Sub(at) > early && (r.told() && m.Status == care.Done || !before.Mark.Marked()) {
		return before, true
	}
	return d, found
}

// beforeSleep returns yesterday's dose for words in the small hours, when "today" and "tonight"
// still mean the day that the person got up on. One that is left out or opened again may be
// the coming one, which the marks show.
func (r *Record) beforeSleep(b *care.Book, p *care.Plan, m Marking) (care.Dose, bool) {
	const night = 4 * time.Hour
	now := r.moment()
	today := civil.DateOf(now)
	if !m.Undated || m.Extra || now.Sub(today.Start(b.Zone)) >= night {
		return care.Dose{}, false
	}
	coming, _ := b.Nearest(p, cmp.Or(m.Due, m.At, now))
	if !m.Due.IsZero() {
		now = m.Due.AddDate(0, 0, -1)
	}
	past, found := nearestOf(dosesAround(b, p, today), now, func(d care.Dose) bool { return d.Scheduled() && d.Date == today.AddDays(-1) })
	ahead := m.Status == care.Skipped && past.Status() == care.Done || m.Status == care.Unmarked && coming.Mark.Marked()
	return past, found && !ahead && coming.Due.Sub(r.moment()) > night
}

// retold returns the given dose that words about d only tell again or correct, if there is one.
// In doubt they tell of another, since a dose that is missing from the log can be given twice.
func (r *Record) retold(b *care.Book, d care.Dose, m Marking) (care.Dose, bool) {
	if !r.told() || m.Status != care.Done || d.Scheduled() && d.Status() != care.Done {
		return d, false
	}
	at, doses := cmp.Or(m.At, r.moment()), dosesAround(b, d.Plan, d.Date)
	theirs := func(o care.Dose) bool { // two people who each say "I gave it" gave two
		return o.Status() == care.Done && (d.Plan.Medicine == nil || m.ByOther || o.Mark.ByOther || o.Mark.MarkedBy == r.signature())
	}
	within := func(span time.Duration, of time.Time, is func(care.Dose) bool) (care.Dose, bool) {
		return nearestOf(doses, of, func(o care.Dose) bool { return theirs(o) && is(o) && of.Sub(o.Mark.GivenAt(b.Zone)).Abs() < span })
	}
	switch named := !m.Due.IsZero() && d.Scheduled(); {
	case named && theirs(d):
		return d, true
	case named:
		return within(early, d.Due, func(o care.Dose) bool { return o.Mark.Doubled })
	case m.Extra:
		return within(sameTelling/4, at, func(o care.Dose) bool { return o.Mark.Extra && !m.At.IsZero() })
	}
	if o, found := within(sameTelling, at, theirs); found {
		return o, true
	}
	since := at.Sub(d.Mark.MarkedAt)
	if d.Mark.Dose != "" && otherAmount(m.Dose, d.Mark.Dose) {
		since = since.Abs()
	} else if m.At.IsZero() {
		since = 0 // the words hold nothing new
	}
	return d, theirs(d) && since < sameTelling
}

// tapped returns the row of a list that m names by its due. Where several share that, it
// is the one of m's version, else a scheduled one that m would change.
func tapped(doses []care.Dose, m Marking) (care.Dose, bool) {
	for _, is := range []func(care.Dose) bool{
		func(d care.Dose) bool { return d.Version() == m.Version },
		func(d care.Dose) bool { return d.Scheduled() && d.Mark.Marked() == (m.Status == care.Unmarked) },
		care.Dose.Scheduled,
		func(d care.Dose) bool { return d.Mark.Marked() },
	} {
		if i := slices.IndexFunc(doses, func(d care.Dose) bool { return d.Due.Equal(m.Due) && (d.Scheduled() || d.Mark.Marked()) && is(d) }); i >= 0 {
			return doses[i], true
		}
	}
	return care.Dose{}, false
}

// dosesAround returns the doses of p that are of a day or could be put off into it.
func dosesAround(b *care.Book, p *care.Plan, day civil.Date) []care.Dose {
	return slices.DeleteFunc(b.Doses(day.AddDays(-care.LookBack), day.AddDays(care.LookBack)), func(d care.Dose) bool { return d.Plan != p })
}

// nearestOf returns the dose that is nearest to a moment, of those that is accepts.
func nearestOf(doses []care.Dose, at time.Time, is func(care.Dose) bool) (best care.Dose, found bool) {
	for _, d := range doses {
		if is(d) && (!found || at.Sub(d.Due).Abs() <= at.Sub(best.Due).Abs()) {
			best, found = d, true
		}
	}
	return best, found
}
