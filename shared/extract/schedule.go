package extract

import (
	"context"
	"errors"
	"time"

	"petlore/shared/store"
)

// idleAfter is how long a chat must be silent to count as left. Phones kill
// the request that a page sends as it closes, so that one cannot be relied on.
const idleAfter = 10 * time.Minute

// JobFor returns the extraction that a conversation needs after a turn.
func JobFor(ownerID string, c store.Conversation) store.Job {
	job := c.Extraction(ownerID)
	if c.Pressing <= c.ExtractedThrough {
		job.Due = c.UpdatedAt.Add(idleAfter)
	}
	return job
}

// ScheduleNow makes an owner's waiting extractions due now, as when a new chat starts.
// Any of their chats may have told of its pet.
func ScheduleNow(ctx context.Context, st *store.Store, access store.Access) error {
	queued, err := st.JobsOf(ctx, store.Extract, access.ID)
	for _, ref := range queued {
		if ref.Leased {
			continue
		}
		err = errors.Join(err, st.Update(ctx, access.Scope(), func(tx *store.Tx) error {
			job, found, err := tx.Job(ctx, ref)
			if found && !job.Leased {
				job.Due = time.Time{}
				tx.Enqueue(job)
			}
			return err
		}))
	}
	return err
}
