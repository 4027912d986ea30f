package notify

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"petlore/shared/fault"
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

// leaving bounds the messages of a process that are marked Unknown and not yet on
// their way. They are all that a kill can lose.
var leaving = semaphore.NewWeighted(4)

// Job pushes one notification.
func (s Service) Job(ctx context.Context, job store.Job) error {
	a, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if errors.Is(err, fault.Disabled) {
		return nil // by the time that they are let in again, it is old news
	}
	if err != nil {
		return err
	}
	later, err := s.push(ctx, a, job, func(*store.Tx, outcome) {})
	return cmp.Or(err, later)
}

// push sends a job's notification if it is queued, and commits the result together
// with whatever also writes. later is why it is still queued, if it is.
//
// WeChat cannot recognise a repeat, so the entry is marked Unknown before the call,
// once nothing else is left to wait for. Only a sure "nothing was sent" puts it back.
func (s Service) push(ctx context.Context, a store.Access, job store.Job, also func(*store.Tx, outcome)) (later, err error) {
	if err := leaving.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	left := sync.OnceFunc(func() { leaving.Release(1) })
	defer left()
	var sendErr error
	if s.WeChat != nil && s.TemplateID != "" {
		sendErr = s.WeChat.Prepare(ctx)
	}
	n, taken, err := s.move(ctx, a, job.Ref, store.Queued, func(_ *store.Tx, n store.Notification) outcome { return s.beforeCall(n) })
	if err != nil || !taken || n.Status != store.Unknown {
		return nil, err
	}
	if sendErr == nil {
		sendErr = s.call(ctx, a, n, left)
	}
	left()
	result := afterCall(sendErr, job.Attempts)
	if report(ctx, n, result, sendErr); result.status == store.Queued {
		later = sendErr
	}
	return later, s.record(ctx, a, n.ID, func(tx *store.Tx, _ store.Notification) outcome {
		also(tx, result)
		return result
	})
}

// call hands WeChat a notification. It keeps to a deadline, but a shutdown waits
// for it: cut off, it would be in doubt.
func (s Service) call(ctx context.Context, a store.Access, n store.Notification, left func()) error {
	deadline, limited := ctx.Deadline()
	if ctx = context.WithoutCancel(ctx); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	return s.notify(ctx, a, n, left)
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
