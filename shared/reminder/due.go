package reminder

import (
	"cmp"
	"context"
	"slices"
	"time"

	"petlore/shared/alert"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// The ages, in days, at which a puppy's or kitten's care changes pace.
const (
	threeMonths  = 91
	sixteenWeeks = 112
	sixMonths    = 182
)

// A reminder comes a day early for each month of its interval, up to a week.
const (
	monthDays   = 30
	yearDays    = 365
	maxLeadDays = 7
)

// usualDays is the interval of each kind of care for an adult.
var usualDays = map[memory.Kind]int{
	memory.CoreVaccine:    365,
	memory.RabiesVaccine:  365,
	memory.OtherVaccine:   365,
	memory.InternalDeworm: 90,
	memory.ExternalDeworm: 30,
}

// notice is an alert and the day from which it may be raised.
type notice struct {
	alert.Alert
	on civil.Date
}

// upcoming returns a pet's notices, overdue care included.
func upcoming(pet store.Pet, set *memory.Set, now time.Time) []notice {
	all := birthdays(pet.Birthday, civil.DateOf(now))
	for _, f := range lastCare(set, now) {
		if al, ok := Due(pet, f); ok {
			lead := min(max(doneOn(f).DaysUntil(al.To), 0)/monthDays, maxLeadDays)
			all = append(all, notice{al, al.To.AddDays(-lead)})
		}
	}
	return all
}

// lastCare returns the latest fact of each vaccine and deworming. Care of no named
// kind counts as the usual one, so two facts may speak of the same.
func lastCare(set *memory.Set, now time.Time) []memory.Fact {
	facts := set.Select(func(f *memory.Fact) bool { return careOf(*f).Kind != "" && f.Holds(now) })
	dated := func(f memory.Fact) bool { return f.Value.Date != "" || f.Value.Due != "" }
	return slices.DeleteFunc(slices.Clone(facts), func(f memory.Fact) bool {
		return slices.ContainsFunc(facts, func(g memory.Fact) bool {
			return careOf(g) == careOf(f) && dated(g) && (!dated(f) || doneOn(g) > doneOn(f))
		})
	})
}

// recheckCare judges the due dates that were told. One stands while the record
// still gives it, and for good once the care that it counted from has been repeated.
func recheckCare(pet store.Pet, set *memory.Set, now time.Time) alert.Recheck {
	given := set.Select(func(f *memory.Fact) bool {
		return careOf(*f).Kind != "" && f.OnRecord()
	})
	last := lastCare(set, now)
	return func(told alert.Alert) (alert.Alert, bool) {
		return told, told.Care == "" || slices.ContainsFunc(given, func(f memory.Fact) bool {
			al, ok := Due(pet, f)
			repeated := slices.ContainsFunc(last, func(g memory.Fact) bool { return careOf(g) == careOf(f) && doneOn(g) > doneOn(f) })
			return ok && al.Care == told.Care && al.Name == told.Name && (al.To == told.To || repeated && al.From == told.From)
		})
	}
}

func doneOn(f memory.Fact) civil.Date { return cmp.Or(f.Value.Date, f.Date) }

// careOf returns the alert, without its dates, that a vaccination or deworming
// leads to. It is zero for any other fact.
func careOf(f memory.Fact) alert.Alert {
	switch {
	case f.Value.None:
	case f.Slot == memory.VaccineDate && f.Value.Kind == memory.OtherVaccine:
		return alert.Alert{Kind: store.VaccineDue, Care: memory.OtherVaccine, Name: f.Value.Name}
	case f.Slot == memory.VaccineDate:
		return alert.Alert{Kind: store.VaccineDue, Care: cmp.Or(f.Value.Kind, memory.CoreVaccine)}
	case f.Slot == memory.DewormDate:
		return alert.Alert{Kind: store.DewormDue, Care: cmp.Or(f.Value.Kind, memory.InternalDeworm)}
	}
	return alert.Alert{}
}

// Due returns the alert that follows a vaccination or deworming, if it has a date
// or a due date. It runs from that care to the day on which the next is due. What
// was stated with the fact beats the pet's own interval, which beats the usual one.
func Due(pet store.Pet, f memory.Fact) (alert.Alert, bool) {
	al, v := careOf(f), f.Value
	switch {
	case al.Kind == "" || v.Date == "" && v.Due == "":
		return alert.Alert{}, false
	case v.Due != "":
		al.To = v.Due.AddDays(0) // the first day, if it is a month
	case v.EveryDays > 0 && v.EveryDays%yearDays == 0: // "three years" runs to the same date
		al.To = v.Date.AddMonths(v.EveryDays / yearDays * 12)
	default:
		al.To = v.Date.AddDays(cmp.Or(v.EveryDays, pet.ReminderDays[string(al.Care)], youngDays(pet, al.Care, v.Date), usualDays[al.Care]))
	}
	al.From = doneOn(f)
	return al, true
}

// Care is a vaccine or deworming that comes round again.
type Care struct {
	MemoryID string      `json:"memoryId"`
	Kind     memory.Kind `json:"kind" enum:"core,rabies,other,internal,external"`
	Name     string      `json:"name" doc:"In the owner's language"`
	Due      civil.Date  `json:"due,omitempty" doc:"Absent if the memory has no date, and then nobody is reminded"`
}

// CareDue returns when each of a pet's vaccines and dewormings is next due, the
// undated first and then the soonest.
func (s Service) CareDue(ctx context.Context, a store.Access) ([]Care, error) {
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil || a.Pet.Deceased {
		return nil, err
	}
	var all []Care
	for _, f := range lastCare(set, s.now(a)) {
		care := careOf(f)
		next, _ := Due(a.Pet, f)
		all = append(all, Care{f.ID, care.Care, care.CareName(a.Lang()), next.To})
	}
	slices.SortStableFunc(all, func(x, y Care) int { return cmp.Compare(x.Due, y.Due) })
	return all, nil
}

// youngDays returns the shorter interval after care that a puppy or kitten had on
// a day, or 0 if the usual one applies.
func youngDays(pet store.Pet, care memory.Kind, done civil.Date) int {
	if pet.Birthday == "" || pet.Type != "cat" && pet.Type != "dog" {
		return 0
	}
	switch age := pet.Birthday.DaysUntil(done); {
	case care == memory.CoreVaccine && age < sixteenWeeks:
		return 21
	case care == memory.CoreVaccine && age < sixMonths-monthDays:
		return sixMonths - age // the booster
	case care == memory.InternalDeworm && age < threeMonths:
		return 14
	case care == memory.InternalDeworm && age < sixMonths:
		return monthDays
	}
	return 0
}

// birthdays returns this year's unless it is past, and next year's.
func birthdays(born, today civil.Date) []notice {
	if born == "" || born.IsMonth() {
		return nil
	}
	var all []notice
	birth := born.Start(time.UTC)
	thisYear := today.Start(time.UTC).Year() - birth.Year()
	for _, age := range []int{thisYear, thisYear + 1} {
		if day := civil.DateOf(birth.AddDate(age, 0, 0)); age > 0 && day >= today {
			all = append(all, notice{alert.Alert{Kind: store.Birthday, From: day, To: day, Count: age}, day})
		}
	}
	return all
}
