package reminder

import (
	"cmp"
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
	maxLeadDays = 7
)

// usualDays is the interval of each kind of care for an adult.
var usualDays = map[memory.Kind]int{
	memory.CoreVaccine:    365,
	memory.RabiesVaccine:  365,
	memory.InternalDeworm: 90,
	memory.ExternalDeworm: 30,
}

// reminder is an alert and the day from which it may be raised.
type reminder struct {
	alert.Alert
	on civil.Date
}

// upcoming returns a pet's reminders, overdue care included.
func upcoming(pet store.Pet, facts []memory.Fact, today civil.Date) []reminder {
	all := birthdays(pet.Birthday, today)
	for _, f := range facts {
		al, ok := Due(pet, f)
		// Care of no named kind counts as the usual one, so two facts may speak of the same.
		repeated := func(g memory.Fact) bool {
			next, dated := Due(pet, g)
			return dated && next.Care == al.Care && g.Value.Date > f.Value.Date
		}
		if ok && !slices.ContainsFunc(facts, repeated) {
			lead := min(daysBetween(f.Value.Date, al.To)/monthDays, maxLeadDays)
			all = append(all, reminder{al, al.To.AddDays(-lead)})
		}
	}
	return all
}

// Due returns the alert that follows a dated vaccination or deworming. Its To is
// the day on which the next is due.
func Due(pet store.Pet, f memory.Fact) (alert.Alert, bool) {
	var al alert.Alert
	switch {
	case f.Value.None || f.Value.Date == "":
		return al, false
	case f.Slot == memory.VaccineDate:
		al.Kind, al.Care = store.VaccineDue, cmp.Or(f.Value.Kind, memory.CoreVaccine)
	case f.Slot == memory.DewormDate:
		al.Kind, al.Care = store.DewormDue, cmp.Or(f.Value.Kind, memory.InternalDeworm)
	default:
		return al, false
	}
	al.To = f.Value.Date.AddDays(cmp.Or(pet.ReminderDays[string(al.Care)], youngDays(pet, al.Care, f.Value.Date), usualDays[al.Care]))
	al.From = al.To
	return al, true
}

// youngDays returns the shorter interval after care that a puppy or kitten had on
// a day, or 0 if the usual one applies.
func youngDays(pet store.Pet, care memory.Kind, done civil.Date) int {
	if pet.Birthday == "" || pet.Type != "cat" && pet.Type != "dog" {
		return 0
	}
	switch age := daysBetween(pet.Birthday, done); {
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
func birthdays(born, today civil.Date) []reminder {
	if born == "" || born.IsMonth() {
		return nil
	}
	var all []reminder
	birth := born.Start(time.UTC)
	thisYear := today.Start(time.UTC).Year() - birth.Year()
	for _, age := range []int{thisYear, thisYear + 1} {
		if day := civil.DateOf(birth.AddDate(age, 0, 0)); age > 0 && day >= today {
			all = append(all, reminder{alert.Alert{Kind: store.Birthday, From: day, To: day, Count: age}, day})
		}
	}
	return all
}

func daysBetween(from, to civil.Date) int {
	return int(to.Start(time.UTC).Sub(from.Start(time.UTC)) / (24 * time.Hour))
}
