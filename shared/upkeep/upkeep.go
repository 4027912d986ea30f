// Package upkeep is the work that the clock starts on a record: sending the
// reminders that are due, finishing erasures, archiving and merging facts, giving
// them their cues, and measuring how healthy memory is.
package upkeep

import (
	"context"
	"time"

	"petlore/shared/jobs"
	"petlore/shared/store"
)

// stepTime is what a job must have left to start another page or commit.
const stepTime = 10 * time.Second

// Service runs the jobs of upkeep.
type Service struct {
	Store *store.Store
	Cues  CueWriter // whose job a visit enqueues
}

// Erase removes the rows of an erased pet or account.
func (s Service) Erase(ctx context.Context, job store.Job) error {
	erased := store.Subject{OwnerID: job.OwnerID, PetID: job.PetID}
	cursor, err := s.Store.Purge(ctx, erased, job.Cursor, func() bool { return jobs.HasTime(ctx, stepTime) })
	if cursor != "" {
		return jobs.Resume{Cursor: cursor}
	}
	return err
}
