package notify

import (
	"context"

	"petlore/shared/store"
)

// Hold is [Post] for a caller who will push the message itself, with [Service.Push],
// as soon as the commit has landed. That saves the job's lease, which counts when
// very many messages fall due at once. The job runs only if the caller never gets that far.
func (s Service) Hold(tx *store.Tx, ownerID string, n store.Notification) store.Notification {
	if to := s.beforeCall(n); to.status == store.InboxOnly {
		n.Status, n.Reason = to.status, to.reason
		tx.PutNotificationFor(ownerID, n)
		return n
	}
	n.Status = store.Queued
	post(tx, ownerID, n, s.Store.Now().Add(headStart))
	return n
}

// Push sends a message that Hold returned. If WeChat is sure not to have taken it
// and may do so later, its job takes over.
func (s Service) Push(ctx context.Context, a store.Access, n store.Notification) error {
	if n.Status != store.Queued {
		return nil
	}
	job := sendJob(a.ID, n)
	_, err := s.push(ctx, a, job, func(tx *store.Tx, result outcome) {
		if result.status != store.Queued {
			tx.Cancel(job)
		}
	})
	return err
}
