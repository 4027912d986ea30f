// Package reminder tells owners what is due: the reminders that they set, whose
// occurrences they mark, and the vaccines, dewormings and birthdays that follow
// from a pet's record. For each of the two a pet has one job, which the store
// renews whenever what it depends on changes, and which sleeps until the next time.
package reminder

import (
	"context"
	"time"

	"petlore/shared/alert"
	"petlore/shared/civil"
	"petlore/shared/jobs"
	"petlore/shared/store"
)

// Reminders go out between these hours in the owner's zone.
const firstHour, endHour = 9, 21

// Service keeps reminders. A method that takes an Access works on its pet.
type Service struct{ Store *store.Store }

func (s Service) now(a store.Access) time.Time { return s.Store.Now().In(a.Zone()) }

// Job raises the care and birthdays that are due for one pet, withdraws what a
// correction has disproved, and resumes when something next is due.
func (s Service) Job(ctx context.Context, job store.Job) error {
	a, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return err
	}
	now := s.now(a)

	var due []alert.Alert
	var next time.Time
	for _, r := range upcoming(a.Pet, set, now) {
		switch at := civilHour(r.on, now); {
		case !alert.Wanted(a.Pet, r.Kind):
		case !at.After(now):
			due = append(due, r.Alert)
		case next.IsZero() || at.Before(next):
			next = at
		}
	}
	if err := alert.Settle(ctx, s.Store, a, recheckCare(a.Pet, set, now), due); err != nil || next.IsZero() {
		return err
	}
	return jobs.Resume{At: next}
}

// civilHour returns the first moment, from now and from a day on, at which a
// reminder may go out.
func civilHour(from civil.Date, now time.Time) time.Time {
	day := civil.DateOf(now)
	if now.Hour() >= endHour {
		day = day.AddDays(1)
	}
	y, m, d := max(day, from).Start(time.UTC).Date()
	return time.Date(y, m, d, firstHour, 0, 0, 0, now.Location())
}
