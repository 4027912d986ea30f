package alert

import (
	"cmp"
	"context"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/jobs"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file tells of vaccines, dewormings and birthdays. A pet has one job for them, which
// the store renews whenever what it depends on changes.

// endHour is when, in the owner's zone, they stop going out until the morning.
const endHour = 21

// DueJob raises the care and birthdays that are due for one pet, withdraws what a
// correction has disproved, and resumes when something next is due.
func (s Service) DueJob(ctx context.Context, job store.Job) error {
	a, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return err
	}
	var (
		now  = s.now(a)
		due  []Alert
		next time.Time
	)
	consider := func(al Alert, from civil.Date) {
		switch at := civilHour(from, now); {
		case !Wanted(a.Pet, al.Kind):
		case !at.After(now):
			due = append(due, al)
		case next.IsZero() || at.Before(next):
			next = at
		}
	}
	for _, b := range care.Birthdays(a.Pet.Birthday, civil.DateOf(now)) {
		consider(Alert{Kind: store.Birthday, From: b.Date, To: b.Date, Count: b.Age}, b.Date)
	}
	given, latest := a.Pet.Pace().Given(set.Entries()), a.Pet.Pace().Latest(set.Entries(), now)
	for _, d := range latest {
		if d.Next != "" {
			consider(dueAlert(d), d.RemindOn())
		}
	}
	err = s.update(ctx, a, func(l *Ledger) ([]Notice, error) { return l.settle(ctx, judgeDue(given, latest), due) })
	if err != nil || next.IsZero() {
		return err
	}
	return jobs.Resume{At: next}
}

func dueAlert(d care.Due) Alert {
	al := Alert{Kind: store.VaccineDue, Care: d.Kind, Name: d.Name, From: d.Done, To: d.Next}
	if d.Fact.Slot == memory.DewormDate {
		al.Kind = store.DewormDue
	}
	return al
}

// judgeDue judges the due dates that were told. One stands while the record still
// gives it, and for good once the care that it counted from has been repeated.
func judgeDue(given, latest []care.Due) judge {
	return func(told Alert) (Alert, bool) {
		return told, told.Care == "" || slices.ContainsFunc(given, func(d care.Due) bool {
			repeated := slices.ContainsFunc(latest, func(last care.Due) bool { return last.Routine == d.Routine && last.Done > d.Done })
			return d.Next != "" && dueAlert(d).sameMatter(told) && (d.Next == told.To || repeated && d.Done == told.From)
		})
	}
}

// civilHour returns the first moment, from now and from a day on, at which a
// reminder may go out.
func civilHour(from civil.Date, now time.Time) time.Time {
	day := civil.DateOf(now)
	if now.Hour() >= endHour {
		day = day.AddDays(1)
	}
	y, m, d := max(day, from).Start(time.UTC).Date()
	return time.Date(y, m, d, morningHour, 0, 0, 0, now.Location())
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
func (s Service) CareDue(ctx context.Context, a store.Access) (all []Care, err error) {
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil || a.Pet.Deceased {
		return nil, err
	}
	for _, d := range a.Pet.Pace().Latest(set.Entries(), s.now(a)) {
		all = append(all, Care{d.Fact.ID, d.Kind, dueAlert(d).careName(a.Lang()), d.Next})
	}
	slices.SortStableFunc(all, func(x, y Care) int { return cmp.Compare(x.Due, y.Due) })
	return all, nil
}
