package chat

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const choreGrace = 2 * time.Second

// startChores runs the chores beside the model call. Lambda would freeze them
// after the reply, so finish waits for them, but only briefly.
func (t *turn) startChores(ctx context.Context) (finish func()) {
	ctx, cancel := context.WithCancel(ctx)
	var chores sync.WaitGroup
	chores.Go(func() { t.chores(ctx) })
	return func() {
		defer cancel()
		defer time.AfterFunc(choreGrace, cancel).Stop()
		chores.Wait()
	}
}

// chores is a turn's bookkeeping. None of it is worth failing the turn for.
func (t *turn) chores(ctx context.Context) {
	if !t.access.Consents() {
		return
	}
	err := errors.Join(
		t.countMentions(ctx),
		noteMessage(ctx, t.Store, t.access.Account, t.Message),
		t.Vectors.Backfill(ctx, store.Subject{OwnerID: t.access.ID}, t.owner))
	for _, p := range t.pets() {
		err = errors.Join(err, t.Vectors.Backfill(ctx, p.subject, p.memory))
	}
	if t.conversation.Turns == 0 {
		err = errors.Join(err, extract.ScheduleNow(ctx, t.Store, t.access))
	}
	if err != nil && !fault.Gone(err) {
		slog.WarnContext(ctx, "bookkeeping skipped", "error", err)
	}
}

func (t *turn) countMentions(ctx context.Context) error {
	return t.Store.Update(ctx, t.access.Scope(), func(tx *store.Tx) error {
		for petID, f := range t.matches() {
			if f.CountedIn(t.conversation.ID) {
				continue
			}
			draft, err := tx.DraftFor(ctx, petID, t.occasion())
			if errors.Is(err, fault.Forbidden) {
				continue // a viewer leaves no trace in the record
			} else if err != nil {
				return err
			}
			draft.Mention(f.ID)
		}
		return nil
	})
}

func (t *turn) occasion() memory.Occasion {
	return memory.Occasion{Now: t.now, Origin: t.Role.origin(), ConversationID: t.conversation.ID}
}
