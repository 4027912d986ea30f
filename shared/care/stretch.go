package care

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/civil"
)

const (
	// stillDue is how long after its time a dose may yet be given. A change of dose
	// that is told within it applies to that dose too.
	stillDue = 90 * time.Minute

	usualGap = 4 * time.Hour // between doses that have no schedule and no minHours
	oneDay   = 24 * time.Hour
)

// Stretch is days on which the same things are due at the same times.
type Stretch struct {
	Schedule
	Slots []Slot // one for each of Times
}

// Slot is one of a day's times.
type Slot struct {
	Time     string
	Dose     string
	MemoryID string // of the prescription

	known time.Time     // since when something was to be due at this time
	gap   time.Duration // a dose nearer to another than this is too soon
}

// stretches lays a plan out over the days.
func (p *Plan) stretches(zone *time.Location) []Stretch {
	r := p.Reminder
	if p.Medicine == nil {
		s := Stretch{Schedule: r.Schedule}
		for _, clock := range r.Times {
			s.Slots = append(s.Slots, Slot{Time: clock})
		}
		if !r.Since.IsZero() {
			return s.from(civil.DateOf(r.Since.In(zone)))
		}
		return s.from(s.Date)
	}
	var (
		all  []Stretch
		last Stretch // of the prescription before, as if nothing had followed it
	)
	for i, pr := range p.Medicine.Prescriptions {
		s, start := p.stretch(pr), pr.From
		if i > 0 && p.Medicine.Prescriptions[i-1].Ended == "" { // it takes over from that one
			s.inherit(last)
			if pr.startsNow() {
				s.keepRhythm(last)
				all, start = changeDuringDay(all, s, pr.From, pr.CreatedAt.In(zone)), pr.From.AddDays(1)
			}
		}
		all = append(until(all, start.AddDays(-1)), s.from(start)...)
		if pr.Ended != "" {
			all = until(all, pr.To)
		}
		last = s
	}
	return all
}

// stretch returns what a prescription makes due until its own last day. It has no
// slots if it is given as needed, or if neither it nor a reminder says when.
func (p *Plan) stretch(pr Prescription) Stretch {
	r, s := p.Reminder, Stretch{Schedule: pr.Rhythm()}
	perDay := cmp.Or(pr.PerDay(), len(r.Times))
	if s.Repeats() {
		perDay = max(perDay, 1)
	}
	if pr.Value.AsNeeded || perDay == 0 {
		return Stretch{}
	}
	if !s.Repeats() {
		s.EveryDays, s.Weekdays, s.EveryMonths = r.EveryDays, r.Weekdays, r.EveryMonths
	}
	if !s.Repeats() {
		s.EveryDays = 1
	}
	s.Date, s.Until = pr.From, min(pr.Value.Until.Last(), LastDay)
	if s.SameRhythm(r.Schedule) && s.EveryDays != 1 && (r.Date > s.Date || !pr.Rhythm().Repeats()) && (pr.To == "" || r.Date <= pr.To) {
		s.Date = r.Date // the reminder says on which of the days it falls
	}
	s.Times = Moved(Moved(usualTimes(perDay), r.Times), pr.Value.Times.List())
	gap := max(s.interval()/2, pr.minGap())
	for i, dose := range pr.doses(perDay) {
		s.Slots = append(s.Slots, Slot{s.Times[i], dose, pr.ID, pr.CreatedAt, gap})
	}
	return s
}

func (p Prescription) minGap() time.Duration {
	return time.Duration(p.Value.MinHours * float64(time.Hour))
}

// interval returns the time from one dose to the next, if they were evenly spread.
func (s Stretch) interval() time.Duration {
	if len(s.Times) > 1 {
		return oneDay / time.Duration(len(s.Times))
	}
	days := s.EveryDays + 30*s.EveryMonths
	if s.Weekdays != "" {
		days = s.fewestDaysApart()
	}
	return oneDay * time.Duration(days)
}

// fewestDaysApart returns the shortest step from one of the weekdays of s to the next.
func (s Stretch) fewestDaysApart() int {
	const week = 7
	fewest, last := week, -week
	for day := range 2 * week {
		if s.Weekdays.Has(time.Weekday(day % week)) {
			fewest, last = min(fewest, day-last), day
		}
	}
	return fewest
}

// inherit notes which doses of s were due already under the prescription before.
func (s *Stretch) inherit(before Stretch) {
	for i, slot := range s.Slots {
		j := slices.Index(before.Times, slot.Time)
		if len(before.Slots) == len(s.Slots) {
			j = i
		}
		if j >= 0 && before.Slots[j].known.Before(slot.known) {
			s.Slots[i].known = before.Slots[j].known
		}
	}
}

// keepRhythm keeps a dose that changes on a day off from being due on two days running.
func (s *Stretch) keepRhythm(before Stretch) {
	if s.SameRhythm(before.Schedule) {
		s.Date = before.Date
	}
}

// changeDuringDay gives the day on which a prescription starts "now" a stretch of its
// own. Doses that were over by then stay as they were, and count among the day's,
// but not in the place of one that both prescriptions have still to come.
func changeDuringDay(all []Stretch, next Stretch, day civil.Date, now time.Time) []Stretch {
	over := func(s Slot) bool { return !day.At(s.Time, now.Location()).After(now.Add(-stillDue)) }
	mixed := Stretch{Schedule: Schedule{Date: day}}
	before := slotsOn(all, day)
	mixed.Slots = slices.DeleteFunc(slices.Clone(before), func(s Slot) bool { return !over(s) })
	kept := len(mixed.Slots)
	for i, slot := range next.Slots {
		toCome := !over(slot) && len(next.Slots)-i <= len(before)-kept && kept > 0 && OtherHalf([]string{slot.Time}, []string{mixed.Slots[kept-1].Time})
		if next.First(day) == day && (i >= kept || toCome) && (kept == 0 || slot.Time > mixed.Slots[kept-1].Time) {
			mixed.Slots = append(mixed.Slots, slot)
		}
	}
	for _, slot := range mixed.Slots {
		mixed.Times = append(mixed.Times, slot.Time)
	}
	return append(until(all, day.AddDays(-1)), mixed.from(day)...)
}

func slotsOn(all []Stretch, day civil.Date) []Slot {
	for _, s := range all {
		if s.First(day) == day {
			return s.Slots
		}
	}
	return nil
}

// from returns what is left of s from a day on.
func (s Stretch) from(day civil.Date) []Stretch {
	if len(s.Slots) == 0 {
		return nil
	}
	first := s.First(day)
	switch {
	case first == "":
		return nil
	case s.EveryMonths > 0 && first[len(first)-2:] != s.Date[len(s.Date)-2:]: // a short month has clipped it
		once := Stretch{Schedule{Date: first, Times: s.Times}, s.Slots}
		return append([]Stretch{once}, s.from(first.AddDays(1))...)
	}
	s.Date = first
	return []Stretch{s}
}

// until returns what is left of stretches up to a day.
func until(all []Stretch, day civil.Date) (left []Stretch) {
	for _, s := range all {
		if s.Repeats() {
			s.Until = min(cmp.Or(s.Until, day), day)
		}
		if s.Date <= day {
			left = append(left, s)
		}
	}
	return left
}

// On returns the schedule and the doses that stand for p on a day.
func (p *Plan) On(day civil.Date) (s Schedule, doses []string) {
	if s = p.Reminder.Schedule; p.Medicine == nil {
		return s, nil
	}
	pr, _ := p.Medicine.Standing(day)
	if pr.Fact == nil {
		return s, nil
	}
	own := p.stretch(pr)
	if len(own.Slots) > 0 {
		s.Times, s.EveryDays, s.Weekdays, s.EveryMonths = own.Times, own.EveryDays, own.Weekdays, own.EveryMonths
	}
	return s, slices.Compact(pr.doses(max(len(own.Slots), 1)))
}

// Reminded returns the stretches of p that lie within its reminder's own days.
func (p *Plan) Reminded() (all []Stretch) {
	if !p.Reminds() {
		return nil
	}
	for _, s := range p.Stretches {
		all = append(all, s.from(p.Reminder.Date)...)
	}
	if p.Reminder.Until != "" {
		return until(all, min(p.Reminder.Until, LastDay))
	}
	return all
}
