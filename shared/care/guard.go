package care

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
)

// gap returns how far apart two doses of p's medicine must be on a day: half its
// interval, or its minHours.
func (p *Plan) gap(day civil.Date) time.Duration {
	pr, _ := p.Medicine.Standing(day)
	if pr.Fact == nil {
		return 0
	}
	if s := p.stretch(pr); len(s.Slots) > 0 {
		return s.Slots[0].gap
	}
	if n := pr.PerDay(); n > 0 {
		return max(pr.minGap(), oneDay/time.Duration(2*n))
	}
	return cmp.Or(pr.minGap(), usualGap)
}

// TooSoon returns the given dose, if there is one, that d would come too close to if it
// were given at a moment. This one rule covers a moved time, a new zone, a second
// carer and a changed frequency.
func (b *Book) TooSoon(d Dose, at time.Time) (other Mark, found bool) {
	if d.Plan == nil || d.Plan.Medicine == nil {
		return other, false
	}
	gap := d.Plan.gap(d.Date)
	nearest := gap
	for _, m := range b.Log {
		off := at.Sub(m.GivenAt(b.Zone)).Abs()
		if m.Status == Done && off < nearest && m.Key() != d.Mark.Key() && b.About(m) == d.Plan && off < d.gapTo(m, gap) {
			other, nearest, found = m, off, true
		}
	}
	return other, found
}

// gapTo narrows the usual gap between d and another dose that it is prescribed to follow closely.
// The last dose of a taper's step keeps that step's gap. Times such as 08:00 and 12:00 need half
// of what lies between them, if they stood so when the other was marked, but never under half
// the usual gap, since 08:30 may be a slip for 20:30.
func (d Dose) gapTo(m Mark, usual time.Duration) time.Duration {
	if !d.Scheduled() || m.Nth <= 0 || m.Date == d.Date && m.Nth == d.Nth {
		return usual
	}
	gap := usual
	if m.Times == memory.TimesOf(d.Times...) && m.Nth <= len(d.Times) {
		planned := d.Date.At(d.Time, time.UTC).Sub(m.Date.At(d.Times[m.Nth-1], time.UTC)).Abs()
		gap = max(planned/2, usual/2)
	}
	if _, taken := d.Plan.Medicine.On(m.Date); taken && m.Date < d.Date {
		gap = min(gap, d.Plan.gap(m.Date))
	}
	pr, _ := d.Plan.Medicine.Standing(d.Date)
	return max(gap, pr.minGap())
}

// Strays reports whether a moment is too far from d to be when that dose of a medicine was
// given. The log is read by the days of its doses, so [Book.TooSoon] would not see it.
func (d Dose) Strays(at time.Time) bool {
	return d.gap > 0 && at.Sub(d.Due).Abs() > max(d.gap, Furthest)
}

// LastGiven returns the latest dose of p that the log has as given.
func (b *Book) LastGiven(p *Plan) (last Mark, found bool) {
	for _, m := range b.Log {
		if m.Status == Done && (!found || m.GivenAt(b.Zone).After(last.GivenAt(b.Zone))) && b.About(m) == p {
			last, found = m, true
		}
	}
	return last, found
}

// InUse reports whether someone goes by the medicine that has an entry with this id: it has a
// reminder, or a mark in the log.
func (b *Book) InUse(memoryID string) bool {
	p := b.PlanOf(memoryID)
	return p != nil && (p.Reminds() || slices.ContainsFunc(b.Log, func(m Mark) bool { return b.About(m) == p }))
}

// Reach returns how many days of the log, before and after a day, bear on it.
func (b *Book) Reach(day civil.Date) int {
	const lastGivenDays = 14 // for a medicine with no reminder, whose last dose is shown
	days := LookBack
	for _, p := range b.Medicines() {
		if _, taken := p.Medicine.On(day); taken {
			if days = max(days, LookBack+int(p.gap(day)/oneDay)); p.OnHand(day) {
				days = max(days, lastGivenDays)
			}
		}
	}
	return days
}

// OnHand reports whether p is a medicine that is taken on a day but that no reminder
// asks for, such as one given as needed.
func (p *Plan) OnHand(day civil.Date) bool {
	if p.Medicine == nil {
		return false
	}
	pr, taken := p.Medicine.On(day)
	return taken && (pr.Value.AsNeeded || !p.Reminds() || !day.Within(p.Reminder.Date, p.Reminder.Until))
}
