package notify

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"petlore/shared/observe"
	"petlore/shared/store"
	"petlore/shared/wechat"
)

const (
	maxAttempts   = 10 // about three hours of them
	recordTries   = 3
	recordTimeout = 5 * time.Second
)

// outcome is a notification's status and the reason for it.
type outcome struct {
	status store.Delivery
	reason string
}

// Job pushes one notification. WeChat cannot recognise a repeat, so the entry is
// marked Unknown before the call, and only a sure "nothing was sent" puts it
// back in the queue.
func (s Service) Job(ctx context.Context, job store.Job) error {
	a, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	n, taken, err := s.move(ctx, a, job.Ref, store.Queued, func(_ *store.Tx, n store.Notification) outcome { return s.beforeCall(n) })
	if err != nil || !taken || n.Status != store.Unknown {
		return err
	}
	result, sendErr := s.call(ctx, a, n, job.Attempts)
	err = s.record(ctx, a, n.ID, func(*store.Tx, store.Notification) outcome { return result })
	if err == nil && result.status == store.Queued {
		return sendErr
	}
	return err
}

// call hands WeChat a notification that has been marked Unknown.
func (s Service) call(ctx context.Context, a store.Access, n store.Notification, attempts int) (outcome, error) {
	sendErr := s.notify(ctx, a, n)
	result := afterCall(sendErr, attempts)
	report(ctx, n, result, sendErr)
	return result, sendErr
}

// record stores the result of a call, and tries hard to: no later run could know it.
func (s Service) record(ctx context.Context, a store.Access, id string, result func(*store.Tx, store.Notification) outcome) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	for range recordTries {
		if _, _, err = s.move(ctx, a, id, store.Unknown, result); err == nil {
			break
		}
	}
	return err
}

// move gives a notification its next outcome, if its status is still from.
func (s Service) move(ctx context.Context, a store.Access, id string, from store.Delivery, next func(*store.Tx, store.Notification) outcome) (n store.Notification, moved bool, err error) {
	err = s.Store.Update(ctx, a.ReadScope(), func(tx *store.Tx) (err error) {
		n, err = tx.Notification(ctx, id)
		if moved = n.Status == from; moved {
			to := next(tx, n)
			n.Status, n.Reason = to.status, to.reason
			tx.PutNotification(n)
		}
		return err
	})
	return n, moved, err
}

func (s Service) beforeCall(n store.Notification) outcome {
	switch {
	case s.WeChat == nil:
		return outcome{store.InboxOnly, "WECHAT_APP_ID and WECHAT_APP_SECRET are not set"}
	case cmp.Or(n.TemplateID, s.TemplateID) == "":
		return outcome{store.InboxOnly, "there is no templateId, and WECHAT_TEMPLATE_ID is not set"}
	}
	return outcome{store.Unknown, "no answer from WeChat has been recorded"}
}

// afterCall reads the result of a call. The client's errors are safe to show.
func afterCall(err error, attempts int) outcome {
	switch {
	case err == nil:
		return outcome{store.Sent, ""}
	case errors.Is(err, wechat.ErrDeclined):
		return outcome{store.InboxOnly, err.Error()}
	case errors.Is(err, wechat.ErrOutcomeUnknown):
		return outcome{store.Unknown, err.Error()}
	case errors.Is(err, wechat.ErrTryLater) && attempts < maxAttempts:
		return outcome{store.Queued, err.Error()}
	}
	return outcome{store.Failed, err.Error()}
}

// report tells the operator of a lost message. A client's own message may fail
// by the client's mistake, so it does not count towards the alarm.
func report(ctx context.Context, n store.Notification, result outcome, err error) {
	lost := result.status == store.Failed || result.status == store.Unknown
	if lost {
		slog.WarnContext(ctx, "message not confirmed sent", "kind", n.Kind, "status", result.status, "error", err)
	}
	observe.Emit(ctx, observe.Flag("MessagesSent", err == nil), observe.Flag("MessagesFailed", lost && n.Kind != store.Custom))
}
