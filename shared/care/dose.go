package care

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// Dose is one time that a medicine or another reminder is due, or a mark that belongs
// to no such time. A scheduled one is "the second of 11 March", so moving its time
// moves it, given or not.
type Dose struct {
	Plan *Plan // nil for the mark of a reminder that is gone
	Slot
	Date    civil.Date
	Nth, Of int // from 1; 0 if it is not scheduled
	Due     time.Time
	Mark    Mark // zero if the log has nothing on it

	Times []string // of all that are due on its day
}

// Doses returns those of the days from one to another, in order of time.
func (b *Book) Doses(from, to civil.Date) []Dose {
	marks := map[*Plan][]Mark{}
	for _, m := range b.Log {
		if m.Date.Within(from, to) {
			p := b.About(m)
			marks[p] = append(marks[p], m)
		}
	}
	all := b.lay(nil, marks[nil])
	for _, p := range b.Plans {
		due := p.due(from, to, b.Zone)
		all = append(all, b.lay(due, marks[p])...)
	}
	slices.SortStableFunc(all, func(x, y Dose) int { return x.Due.Compare(y.Due) })
	return all
}

// Day returns the doses to show for a day: its own, and any that was put off into it.
func (b *Book) Day(day civil.Date) []Dose {
	if day > LastDay {
		return nil
	}
	return slices.DeleteFunc(b.Doses(day.AddDays(-LookBack), day.AddDays(LookBack)), func(d Dose) bool {
		return !d.Scheduled() && !d.Mark.Marked() || d.Date != day && (d.putOff().IsZero() || civil.DateOf(d.Due) != day)
	})
}

func (p *Plan) due(from, to civil.Date, zone *time.Location) (doses []Dose) {
	for _, s := range p.Stretches {
		for day := range s.Days(from, to) {
			for i, slot := range s.Slots {
				doses = append(doses, Dose{Plan: p, Slot: slot, Date: day, Nth: i + 1, Of: len(s.Slots), Due: day.At(slot.Time, zone), Times: s.Times})
			}
		}
	}
	return doses
}

// lay gives each mark of one plan to its dose. One that has none, or finds it taken,
// stands by itself.
func (b *Book) lay(doses []Dose, marks []Mark) []Dose {
	rank := map[Status]int{Done: 0, Skipped: 1, Unmarked: 2}
	guessed := func(m Mark) int {
		if d := claimedBy(doses, m); d != nil && d.Of == m.Of {
			return 0
		}
		return 1
	}
	slices.SortFunc(marks, func(m, n Mark) int {
		return cmp.Or(cmp.Compare(m.Date, n.Date), rank[m.Status]-rank[n.Status], guessed(m)-guessed(n), m.MarkedAt.Compare(n.MarkedAt), cmp.Compare(m.Key(), n.Key()))
	})
	var alone []Dose
	for _, m := range marks {
		if d := claimedBy(doses, m); d != nil && d.Mark.Status == "" {
			d.Mark = m
			if to := m.PutOff.In(b.Zone); !to.IsZero() && (m.Marked() || !d.StoppedBy(civil.DateOf(to))) {
				d.Due = to
			}
		} else if m.Marked() || len(m.TakenBack) > 0 {
			alone = append(alone, b.alone(m))
		}
	}
	return append(doses, alone...)
}

func (b *Book) alone(m Mark) Dose {
	return Dose{Plan: b.About(m), Slot: Slot{Time: m.Time, MemoryID: m.MemoryID}, Date: m.Date, Due: m.Date.At(m.Time, b.Zone), Mark: m}
}

// DoseOf returns the dose that a mark of the log is about.
func (b *Book) DoseOf(m Mark) Dose {
	for _, d := range b.Doses(m.Date, m.Date) {
		if d.Mark.Key() == m.Key() {
			return d
		}
	}
	return b.alone(m)
}

// claimedBy returns the scheduled dose that a mark is about, or nil. doses are in order of their days.
func claimedBy(doses []Dose, m Mark) *Dose {
	first, found := slices.BinarySearchFunc(doses, m.Date, func(d Dose, day civil.Date) int { return cmp.Compare(d.Date, day) })
	if !found || m.Extra {
		return nil
	}
	if m.Marked() && m.MarkedAt.Before(doses[first].Plan.Reminder.Since) && m.Of == len(doses[first].Times) {
		m.Of = 0 // it was numbered among other times
	}
	if nth := claim(doses[first].Times, m.Nth, m.Of, m.Time); nth > 0 {
		return &doses[first+nth-1]
	}
	return nil
}

// claim returns which of a day's times, from 1, stands for what was the nth of so many and
// due at clock: the same one of them, or if their number has changed, the nearest.
// It is 0 if that is in another part of the day, as the morning's dose is not the evening's.
func claim(times []string, nth, of int, clock string) int {
	switch {
	case of == len(times) && 0 < nth && nth <= of:
		return nth
	case of != 0 && OtherHalf([]string{clock}, times):
		return 0
	}
	return nearest(times, clock) + 1
}

// Status returns what has been done about d.
func (d Dose) Status() Status { return cmp.Or(d.Mark.Status, Unmarked) }

// Scheduled reports whether d is one of the times that its plan makes due.
func (d Dose) Scheduled() bool { return d.Nth > 0 }

// putOff returns when d is due if that is because it was put off, and otherwise zero.
func (d Dose) putOff() time.Time {
	if !d.Due.Equal(d.Mark.PutOff) {
		return time.Time{}
	}
	return d.Mark.PutOff
}

// StoppedBy reports whether d's medicine was stopped after d's own day, and by another.
func (d Dose) StoppedBy(day civil.Date) bool {
	return d.Plan.Medicine != nil && slices.ContainsFunc(d.Plan.Medicine.run, func(f *memory.Fact) bool {
		return f.Value.Stopped && f.OnRecord() && d.Date < f.Date && f.Date <= day
	})
}

// Reminded reports whether a reminder covers d.
func (d Dose) Reminded() bool {
	return d.Scheduled() && d.Plan.Reminds() && d.Date.Within(d.Plan.Reminder.Date, d.Plan.Reminder.Until)
}

// Overdue reports whether d is open, and fell due while its reminder ran.
func (d Dose) Overdue(now time.Time) bool {
	return d.Status() == Unmarked && d.Reminded() && !d.Due.After(now) &&
		d.Due.After(d.known) && d.Due.After(d.Plan.Reminder.CreatedAt) && d.Due.After(d.Plan.Reminder.Since)
}

// Amount returns the dose that was given or, while it is open, that is to be.
func (d Dose) Amount() string {
	if d.Mark.Marked() && d.Mark.ID != "" {
		return d.Mark.Dose
	}
	return d.Dose
}

// Label says what d is. Once it is marked, that never changes.
func (d Dose) Label(lang language.Lang) string {
	if d.Mark.Marked() || !d.Scheduled() {
		return d.Mark.Text
	}
	return d.Plan.Label(d.Dose, lang)
}

// Version changes whenever d's time, amount or mark does. It is above zero.
func (d Dose) Version() int {
	sum := crc32.ChecksumIEEE(fmt.Append(nil, d.Due.Unix(), "|", d.Amount(), "|", d.Status(), "|", d.Mark.MarkedAt.UnixMicro(), "|", len(d.Mark.TakenBack)))
	return int(sum%math.MaxInt32) + 1
}

// Unscheduled returns a further dose of p's medicine, given at a moment.
func (p *Plan) Unscheduled(at time.Time) Dose {
	day, clock := civil.DateOf(at), at.Format(civil.Clock)
	pr, _ := p.Medicine.Standing(day)
	d := Dose{Plan: p, Slot: Slot{Time: clock, Dose: pr.Value.Dose, MemoryID: pr.ID}, Date: day, Due: at}
	if doses := pr.Value.Doses.List(); len(doses) > 0 {
		d.Dose = doses[nearest(p.stretch(pr).Times, clock)]
	}
	return d
}

// Nearest returns the scheduled dose of p that a moment is most likely about: the
// nearest of that day, or of the evening before.
func (b *Book) Nearest(p *Plan, at time.Time) (nearest Dose, found bool) {
	const lateEvening = 6 * time.Hour
	day := civil.DateOf(at)
	for _, d := range b.Doses(day.AddDays(-LookBack), day) {
		off := at.Sub(d.Due).Abs()
		if d.Plan == p && d.Scheduled() && (d.Date == day || off < max(lateEvening, d.gap)) && (!found || off < at.Sub(nearest.Due).Abs()) {
			nearest, found = d, true
		}
	}
	return nearest, found
}

// Next returns the first dose of p after now that its reminder covers, and whether there is one.
func (b *Book) Next(p *Plan, now time.Time) (next Dose, found bool) {
	today := civil.DateOf(now.In(b.Zone))
	last := today
	for _, s := range p.Reminded() {
		if first := s.First(today.AddDays(1)); first != "" {
			last = first
			break
		}
	}
	marks := slices.DeleteFunc(slices.Clone(b.Log), func(m Mark) bool { return b.About(m) != p })
	for _, d := range b.lay(p.due(today.AddDays(-LookBack), last.AddDays(LookBack), b.Zone), marks) {
		if d.Reminded() && d.Due.After(now) && (!found || d.Due.Before(next.Due)) {
			next, found = d, true
		}
	}
	return next, found
}
