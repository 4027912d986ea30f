package alert

import (
	"context"
	"time"

	"petlore/shared/civil"
	"petlore/shared/store"
)

const (
	morningHour = 9
	shortestGap = 5 * time.Hour // between a scare in the night and the question
)

// MorningAfter returns the job that asks how a pet is, the morning after a chat
// has advised a vet. now is in the owner's zone. One morning has one job for each
// person, and only they are asked, as their chats are their own.
func MorningAfter(personID, petID string, now time.Time) store.Job {
	due := time.Date(now.Year(), now.Month(), now.Day(), morningHour, 0, 0, 0, now.Location())
	if due.Sub(now) < shortestGap {
		due = due.AddDate(0, 0, 1)
	}
	return store.Job{Kind: store.Morning, OwnerID: personID, PetID: petID, Ref: string(civil.DateOf(due)), Due: due}
}

// MorningJob is a job of [MorningAfter]. It asks, unless the pet has died meanwhile.
func (s Service) MorningJob(ctx context.Context, job store.Job) error {
	access, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	day := civil.Date(job.Ref)
	return s.raise(ctx, access, Alert{Kind: store.FollowUpDue, Name: access.MemberID(), From: day, To: day})
}
