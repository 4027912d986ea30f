package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"petlore/shared/alert"
	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const saveTimeout = 2500 * time.Millisecond

// save stores the turn, the jobs it calls for and the result of its request id.
// It does so even if the owner has left, since their words may matter. If it
// cannot, the owner still gets the reply, marked as not remembered.
func (t *turn) save(ctx context.Context) {
	if !t.access.Consents() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	var result Result
	err := t.Store.Update(ctx, t.access.TextScope(), func(tx *store.Tx) (err error) {
		result, err = t.write(ctx, tx)
		return err
	})
	if err == nil {
		t.result, t.attempt = result, store.Attempt{}
		return
	}
	if !fault.Gone(err) && !errors.Is(err, fault.Conflict) {
		slog.ErrorContext(ctx, "turn not stored", "error", err)
	}
	if t.conversation.Turns > 0 {
		t.result.ConversationID = &t.conversation.ID
	}
}

func (t *turn) write(ctx context.Context, tx *store.Tx) (Result, error) {
	c, err := t.head(ctx, tx)
	if err != nil {
		return Result{}, err
	}
	result := t.result
	result.ConversationID, result.Remembering = &c.ID, true
	if result.Turn, err = t.place(ctx, tx, &c); err != nil {
		return result, err
	}
	if !t.cutShort {
		news := t.news(&c)
		learned, err := extract.Changes(ctx, t.Store, t.access, news)
		if err != nil {
			return result, err
		}
		for _, change := range learned {
			result.Remembered = append(result.Remembered, change.Memory)
		}
		if result.Reminders, err = extract.Reminders(ctx, t.Store, t.access, news); err != nil {
			return result, err
		}
	}
	if f := result.FollowUp; t.asked != "" {
		c.FollowUpTurn = result.Turn
		if err := tx.NoteAskedAbout(ctx, f.PetID, t.asked, t.now.Add(-followUpRest)); err != nil {
			return result, err
		}
	}
	if err := t.askNextMorning(ctx, tx); err != nil {
		return result, err
	}
	tx.PutConversation(c)
	if c.ExtractedThrough < c.Turns {
		tx.Enqueue(extract.JobFor(t.access.ID, c))
	}
	if t.Model != nil && needsSummary(c) {
		tx.Enqueue(store.Job{Kind: store.Summarize, OwnerID: t.access.ID, PetID: c.PetID, Ref: c.ID})
	}
	return result, t.endAttempt(ctx, tx, result)
}

// news takes from c what this reply is to list as remembered. What its own message
// brought stays, for extractMemory and, unless the advisor flagged it, for the next reply.
func (t *turn) news(c *store.Conversation) (news []store.Learned) {
	var kept []store.Learned
	for _, l := range c.Learned {
		own := t.recording.turn > 0 && !slices.Contains(t.recording.conversation.Learned, l)
		if !l.Told && (!own || t.flagged) && (l.Action != memory.Renew || l.ReminderID != "") { // a mere repeat is no news
			news, l.Told = append(news, l), true
		}
		if own {
			kept = append(kept, l)
		}
	}
	c.Learned = kept
	return news
}

// head reads the conversation afresh. Another request may have started one that has a key.
func (t *turn) head(ctx context.Context, tx *store.Tx) (store.Conversation, error) {
	starts := t.conversation.Turns == 0
	if starts && t.conversation.Key == "" {
		return t.conversation, nil
	}
	c, err := tx.Conversation(ctx, t.conversation.ID)
	if starts && errors.Is(err, fault.NotFound) {
		return t.conversation, nil
	}
	return c, err
}

// place writes the turn over the one that it retries, or else after the last, and
// returns its number.
func (t *turn) place(ctx context.Context, tx *store.Tx, c *store.Conversation) (int, error) {
	stored := store.Turn{
		Reply: t.result.Reply, FollowUp: t.result.FollowUp, Degraded: t.result.Degraded, Urgency: string(t.result.urgency()), Recalled: t.pointers(),
		WrittenBy: t.author,
	}
	if warning := cmp.Or(t.result.Urgent, t.result.Caution); warning != nil {
		stored.Urgent, stored.Caution, stored.Reason = t.result.Urgent != nil, t.result.Caution != nil, warning.Reason
	}
	if t.retried.N == 0 {
		if stored.Receipts = t.result.Receipts; t.unread {
			c.Pressing = c.Turns + 1
		}
		return t.addTurn(tx, c, stored), nil
	}
	old, _, err := tx.Turn(ctx, c.ID, t.retried.N)
	stored.N, stored.At, stored.Message = t.retried.N, cmp.Or(old.At, t.now.UTC()), t.Message
	stored.RequestID = cmp.Or(t.RequestID, old.RequestID)
	// The reader may have finished only now.
	stored.Receipts = old.Settled()
	if t.unread && stored.N > c.ExtractedThrough {
		stored.Receipts = append(stored.Receipts, extract.Waiting(t.access))
	}
	if stored.N > c.SummarizedThrough {
		c.Unsummarized += length(stored) - length(old)
	}
	tx.PutTurn(c, stored)
	tx.DropFeedback(*c, stored.N) // it was about the reply that is gone
	return stored.N, err
}

// addTurn stores the message as the conversation's next turn, and returns its number.
func (t *turn) addTurn(tx *store.Tx, c *store.Conversation, stored store.Turn) int {
	stored.At, stored.RequestID, stored.Message = t.now.UTC(), cmp.Or(t.RequestID, ids.New()), t.Message
	tx.AddTurn(c, stored)
	c.Unsummarized += length(stored)
	for range t.matches() {
		c.Matches++
	}
	return c.Turns
}

// askNextMorning has the owner asked how the pet is if the reply advises a vet. A
// warning that the model doubted does not count.
func (t *turn) askNextMorning(ctx context.Context, tx *store.Tx) error {
	verdict := t.result.urgency()
	if len(t.about) == 0 || verdict == Routine || verdict == "" && t.result.Urgent == nil {
		return nil
	}
	ill := cmp.Or(t.patient, t.about[0])
	job := alert.MorningAfter(t.access.ID, ill.ID, t.now)
	if _, queued, err := tx.Job(ctx, job); queued || err != nil {
		return err
	}
	tx.Enqueue(job)
	return tx.Include(ctx, ill.ID)
}

// endAttempt keeps a good result to be replayed. Any other may be asked for again.
func (t *turn) endAttempt(ctx context.Context, tx *store.Tx, result Result) error {
	if t.attempt.ID == "" {
		return nil
	}
	ended := store.Attempt{ID: t.attempt.ID, ConversationID: *result.ConversationID, Turn: result.Turn}
	if !result.Degraded {
		result.Reply, result.Memories, result.Receipts = "", nil, nil // the turn has them
		ended.Result, _ = json.Marshal(result)                        // of our own plain types
	}
	return tx.EndAttempt(ctx, t.requestKey(), ended)
}
