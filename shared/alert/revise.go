package alert

import (
	"context"
	"errors"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// revise rewords or withdraws an episode, if the record no longer says the same.
// One that has become much worse is withdrawn too, to be told afresh.
func (l *Ledger) revise(ctx context.Context, e *store.Episode, recheck judge) error {
	if e.Withdrawn {
		return nil
	}
	told := toldIn(*e)
	al, holds := recheck(told)
	switch {
	case !holds || !told.covers(al):
		e.Withdrawn = true
	case al == told:
		return nil
	default:
		*e = al.episode(e.MemoryID, e.NotificationID)
	}
	err := errors.Join(l.reviseFact(ctx, e, al), l.reviseEntries(ctx, *e, al))
	l.hold()
	return err
}

func (l *Ledger) reviseFact(ctx context.Context, e *store.Episode, al Alert) error {
	d, err := l.draft(ctx)
	if err != nil {
		return err
	}
	if f, err := d.Get(e.MemoryID); err == nil {
		settledByOwner := f.Status == memory.Deleted || f.Source != memory.Inferred
		if settledByOwner || !e.Withdrawn && f.Content == al.fact(l.access) {
			return nil
		}
		d.Retract(f.ID)
	}
	if e.MemoryID = ""; !e.Withdrawn {
		e.MemoryID, err = l.remember(ctx, al)
	}
	return err
}

func (l *Ledger) reviseEntries(ctx context.Context, e store.Episode, al Alert) error {
	everyone, err := l.everyone(ctx)
	for _, to := range everyone {
		err = errors.Join(err, l.reviseEntry(ctx, to, e, al))
	}
	return err
}

func (l *Ledger) reviseEntry(ctx context.Context, to store.Access, e store.Episode, al Alert) error {
	old, err := l.tx.NotificationOf(ctx, to.ID, e.NotificationID)
	if errors.Is(err, fault.NotFound) { // it was muted or has expired, or the episode is older than the link to it
		return nil
	}
	n := old
	switch n.Withdrawn = e.Withdrawn; {
	case !e.Withdrawn:
		words := al.words(to)
		n.Title, n.Message = words.Title, words.Message
	case n.Status == store.Queued:
		n.Status, n.Reason = store.InboxOnly, "it was withdrawn before it was sent"
	}
	if err == nil && n != old {
		l.tx.PutNotificationFor(to.ID, n)
	}
	return err
}
