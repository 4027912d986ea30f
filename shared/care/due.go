package care

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
)

// This file works out when vaccines, dewormings and birthdays come round.

// The ages, in days, at which a puppy's or kitten's care changes pace.
const (
	threeMonths  = 91
	sixteenWeeks = 112
	sixMonths    = 182
)

// A reminder comes a day early for each month of its interval, up to a week.
const maxLeadDays = 7

// usualDays is the interval of each kind of care for an adult.
var usualDays = map[memory.Kind]int{
	memory.CoreVaccine:    365,
	memory.RabiesVaccine:  365,
	memory.OtherVaccine:   365,
	memory.InternalDeworm: 90,
	memory.ExternalDeworm: 30,
}

// Routine is one vaccine or deworming, through all the times that it is given.
type Routine struct {
	Kind memory.Kind
	Name string // of a vaccine of the kind "other"
}

// Due is one time that a routine was given, and when the next is due.
type Due struct {
	Routine
	Fact memory.Fact
	Done civil.Date
	Next civil.Date // "" if the fact has neither a date nor a due date
}

// RemindOn returns the first day on which to tell of d.
func (d Due) RemindOn() civil.Date {
	return d.Next.AddDays(-min(max(d.Done.DaysUntil(d.Next), 0)/MonthDays, maxLeadDays))
}

// Pace is what a pet's intervals depend on.
type Pace struct {
	Species  string
	Birthday civil.Date
	Days     map[string]int // the owner's own intervals, by kind
}

// Due returns what follows from a vaccination or deworming, and false for any other
// fact. What was stated with it beats the pet's own interval, which beats the usual one.
func (p Pace) Due(f memory.Fact) (Due, bool) {
	v := f.Value
	if v.None || f.Slot != memory.VaccineDate && f.Slot != memory.DewormDate {
		return Due{}, false
	}
	d := Due{Routine: Routine{Kind: f.Care()}, Fact: f, Done: cmp.Or(v.Date, f.Date)}
	if d.Kind == memory.OtherVaccine {
		d.Name = v.Name
	}
	switch {
	case v.Due != "":
		d.Next = v.Due.AddDays(0) // the first day, if it is a month
	case v.Date == "":
	case v.EveryDays > 0 && v.EveryDays%YearDays == 0: // "three years" runs to the same date
		d.Next = v.Date.AddMonths(v.EveryDays / YearDays * 12)
	default:
		d.Next = v.Date.AddDays(cmp.Or(v.EveryDays, p.Days[string(d.Kind)], p.youngDays(d.Kind, v.Date), usualDays[d.Kind]))
	}
	return d, true
}

// Given returns every vaccination and deworming on record.
func (p Pace) Given(entries memory.Entries) (all []Due) {
	for _, run := range slices.Concat(entries.Runs(memory.VaccineDate), entries.Runs(memory.DewormDate)) {
		for _, f := range run {
			if d, ok := p.Due(entries.Placed(f)); ok {
				all = append(all, d)
			}
		}
	}
	return all
}

// Latest returns the last time that each routine was given.
func (p Pace) Latest(entries memory.Entries, now time.Time) []Due {
	return slices.DeleteFunc(p.Given(entries), func(d Due) bool { return !d.Fact.Holds(now) })
}

// youngDays returns the shorter interval after care that a puppy or kitten had on
// a day, or 0 if the usual one applies.
func (p Pace) youngDays(kind memory.Kind, done civil.Date) int {
	if p.Birthday == "" || p.Species != "cat" && p.Species != "dog" {
		return 0
	}
	switch age := p.Birthday.DaysUntil(done); {
	case kind == memory.CoreVaccine && age < sixteenWeeks:
		return 21
	case kind == memory.CoreVaccine && age < sixMonths-MonthDays:
		return sixMonths - age // the booster
	case kind == memory.InternalDeworm && age < threeMonths:
		return 14
	case kind == memory.InternalDeworm && age < sixMonths:
		return MonthDays
	}
	return 0
}

// Birthday is the day on which a pet reaches an age.
type Birthday struct {
	Date civil.Date
	Age  int
}

// Birthdays returns this year's unless it is past, and next year's.
func Birthdays(born, today civil.Date) (all []Birthday) {
	if born == "" || born.IsMonth() {
		return nil
	}
	birth := born.Start(time.UTC)
	thisYear := today.Start(time.UTC).Year() - birth.Year()
	for _, age := range []int{thisYear, thisYear + 1} {
		if day := civil.DateOf(birth.AddDate(age, 0, 0)); age > 0 && day >= today {
			all = append(all, Birthday{day, age})
		}
	}
	return all
}
