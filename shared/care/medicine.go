package care

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// Medicine is one drug, through every dose, rename, stop and restart.
type Medicine struct {
	Name          string         // as last written; the entry's words, if it names no drug
	Prescriptions []Prescription // oldest first
	Question      *memory.Fact   // a stop or a change that waits for the owner's word, if any

	run memory.Run
}

// Prescription is what is given from one day until the next entry, or its own last day.
type Prescription struct {
	*memory.Fact
	Value    memory.Value // the entry's, with the schedule of the one before if it says nothing of when
	From, To civil.Date   // To is "" while no end is known, and before From if another replaced it on its first day
	Ended    civil.Date   // the day of the stop that followed it, or its own last day if it got there
}

// Covers reports whether p is in force on a day.
func (p Prescription) Covers(day civil.Date) bool {
	return p.From <= day && (p.To == "" || day <= p.To)
}

// State says whether something is to be given or done.
type State string

// The states of a medicine. A reminder is [Active] or [Over].
const (
	Current  State = "current"
	Upcoming State = "upcoming"
	Over     State = "over"
	Active   State = "active"
)

// Medicines returns what a pet takes, will take and has taken, in the order first recorded.
func Medicines(entries memory.Entries, zone *time.Location) []*Medicine {
	var all []*Medicine
	for _, run := range entries.Runs(memory.Medication) {
		m := medicineOf(run, zone)
		for _, f := range entries.Pending() {
			newer := func(p Prescription) bool { return p.CreatedAt.After(f.CreatedAt) }
			if m.Has(f.Replaces) && f.Proposes != memory.Update && !slices.ContainsFunc(m.Prescriptions, newer) {
				m.Question = f
			}
		}
		all = append(all, m)
	}
	first := func(m *Medicine) string {
		return slices.MinFunc(m.run, func(f, g *memory.Fact) int { return cmp.Compare(f.ID, g.ID) }).ID
	}
	slices.SortFunc(all, func(m, n *Medicine) int { return cmp.Compare(first(m), first(n)) })
	return all
}

func medicineOf(run memory.Run, zone *time.Location) *Medicine {
	m := &Medicine{run: run}
	for _, f := range run {
		if m.Name == "" || f.OnRecord() && (f.Value.Name != "" || !f.Value.Stopped) {
			m.Name = cmp.Or(f.Value.Name, f.Content)
		}
		if !f.OnRecord() {
			continue
		}
		from := f.Date.AddDays(0)
		v := m.continued(f.Value, from)
		if m.end(from, v.Stopped); !v.Stopped {
			last := min(v.Until.Last(), LastDay)
			m.Prescriptions = append(m.Prescriptions, Prescription{f, v, from, last, last})
		}
	}
	if at, retired := run.Retired(); retired {
		m.end(civil.DateOf(at.In(zone)), true)
	}
	return m
}

// continued gives words on the dose alone the schedule that holds until their day, so
// that "5 mg" cannot turn every other day into daily.
func (m *Medicine) continued(v memory.Value, day civil.Date) memory.Value {
	if n := len(m.Prescriptions); n > 0 && !SaysWhen(v) {
		if p := m.Prescriptions[n-1]; p.To == "" || p.To >= day.AddDays(-1) {
			was := p.Value
			v.PerDay, v.Times, v.EveryDays, v.Weekdays, v.AsNeeded = was.PerDay, was.Times, was.EveryDays, was.Weekdays, was.AsNeeded
			v.MinHours = cmp.Or(v.MinHours, was.MinHours)
		}
	}
	return v
}

// SaysWhen reports whether a prescription states any part of a schedule.
func SaysWhen(v memory.Value) bool {
	return v.PerDay > 0 || v.Times != "" || v.Doses != "" || v.EveryDays > 0 || v.Weekdays != "" || v.AsNeeded
}

// end has the last prescription give way on a day, to another or to a stop.
func (m *Medicine) end(day civil.Date, stop bool) {
	if len(m.Prescriptions) == 0 {
		return
	}
	if p := &m.Prescriptions[len(m.Prescriptions)-1]; p.To == "" || p.To >= day {
		if p.To, p.Ended = day.AddDays(-1), ""; stop {
			p.Ended = day
		}
	}
}

// Has reports whether the fact with this id is or was an entry of m.
func (m *Medicine) Has(memoryID string) bool {
	return slices.ContainsFunc(m.run, func(f *memory.Fact) bool { return f.ID == memoryID })
}

// On returns the prescription that is in force on a day.
func (m *Medicine) On(day civil.Date) (Prescription, bool) {
	i := slices.IndexFunc(m.Prescriptions, func(p Prescription) bool { return p.Covers(day) })
	if i < 0 {
		return Prescription{}, false
	}
	return m.Prescriptions[i], true
}

// After returns the prescriptions that start after a day, soonest first.
func (m *Medicine) After(day civil.Date) []Prescription {
	return slices.DeleteFunc(slices.Clone(m.Prescriptions), func(p Prescription) bool { return p.From <= day || !p.Covers(p.From) })
}

// Standing returns the state of m on a day, with the prescription that stands for it
// then: the one in force, else the next, else the last. That has no Fact if m has
// never had one.
func (m *Medicine) Standing(day civil.Date) (Prescription, State) {
	if p, ok := m.On(day); ok {
		return p, Current
	}
	if next := m.After(day); len(next) > 0 {
		return next[0], Upcoming
	}
	if len(m.Prescriptions) == 0 {
		return Prescription{}, Over
	}
	return m.Prescriptions[len(m.Prescriptions)-1], Over
}

// StoppedOnly stands for a medicine of which nothing is known but that it was stopped.
func (m *Medicine) StoppedOnly() Prescription {
	return Prescription{Fact: m.Last(), Value: m.Last().Value, Ended: m.Last().Date}
}

// Last returns the latest entry of m that counts, which may be a stop, or nil.
func (m *Medicine) Last() *memory.Fact {
	if run := m.run.OnRecord(); len(run) > 0 {
		return run[len(run)-1]
	}
	return nil
}

// startsNow reports whether p was entered with no date. Format 1 did not record that, so
// it must also be of the day on which it was entered, in whichever zone the owner was then.
func (p Prescription) startsNow() bool {
	const farthestEast, farthestWest = 14 * time.Hour, 12 * time.Hour
	into := p.CreatedAt.Sub(p.From.Start(time.UTC))
	return !p.Dated && -farthestEast <= into && into < oneDay+farthestWest
}

// Called reports whether a name is that of m, whole or in part: 胰岛素 is 甘精胰岛素.
func (m *Medicine) Called(name string) bool {
	return language.Key(name) != "" && (contains(m.Name, name) || contains(name, m.Name))
}

// doses returns the dose for each of n times a day.
func (p Prescription) doses(n int) []string {
	if doses := p.Value.Doses.List(); len(doses) == n {
		return doses
	}
	return slices.Repeat([]string{p.Value.Dose}, n)
}

// PerDay returns how many doses a day p states, or 0.
func (p Prescription) PerDay() int {
	v := p.Value
	n := cmp.Or(v.PerDay, len(v.Times.List()), len(v.Doses.List()))
	if v.EveryDays > 1 || v.Weekdays != "" {
		return max(n, 1) // "every other day" is once on that day
	}
	return n
}

// Rhythm returns the days that p states, which do not repeat if it states none.
func (p Prescription) Rhythm() Schedule {
	switch v := p.Value; {
	case v.Weekdays != "":
		return Schedule{Weekdays: v.Weekdays}
	case v.EveryDays > 0 || v.PerDay > 0:
		return Schedule{EveryDays: max(v.EveryDays, 1)}
	}
	return Schedule{}
}
