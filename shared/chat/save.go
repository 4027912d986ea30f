package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"petlore/shared/extract"
	"petlore/shared/extract/reading"
	"petlore/shared/fault"
	"petlore/shared/habit"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/transcript"
)

const (
	saveTimeout = 2500 * time.Millisecond
	choreGrace  = 2 * time.Second
	titleChars  = 40
)

// save stores the turn, the jobs it calls for and the result of its request id.
// It does so even if the owner has left, since their words may matter. If it
// cannot, the owner still gets the reply, marked as not remembered.
func (t *turn) save(ctx context.Context, recalled memory.Recollection) {
	if !t.access.Consents() {
		return
	}
	saveCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	var result Result
	err := t.Store.Update(saveCtx, t.access.TextScope(), func(tx *store.Tx) (err error) {
		result, err = t.write(saveCtx, tx, len(matches(recalled)))
		return err
	})
	if err == nil {
		t.result = result
		return
	}
	if !fault.Gone(err) {
		slog.ErrorContext(ctx, "turn not stored", "error", err)
	}
	if t.conversation.Turns > 0 {
		t.result.ConversationID = &t.conversation.ID
	}
	t.giveBack(ctx)
}

func (t *turn) write(ctx context.Context, tx *store.Tx, matched int) (result Result, err error) {
	c := t.conversation
	if c.Turns == 0 {
		c.Title = language.Clip(t.Message, titleChars)
	} else if c, err = tx.Conversation(ctx, c.ID); err != nil {
		return result, err
	}
	result = t.result
	result.ConversationID, result.Remembering = &c.ID, true
	learned, err := extract.Changes(ctx, t.Store, t.access, c.Learned)
	if err != nil {
		return result, err
	}
	for _, change := range learned {
		result.Remembered = append(result.Remembered, change.Memory)
	}

	answersUs := c.FollowUpTurn > 0 && c.FollowUpTurn == c.Turns && language.ReadAnswer(t.Message) != language.NoAnswer
	stored := store.Turn{
		At: t.now.UTC(), Message: t.Message, Reply: result.Reply,
		FollowUp: result.FollowUp, Urgent: result.Urgent != nil, Degraded: result.Degraded,
	}
	tx.AddTurn(&c, stored)
	c.Learned = nil
	c.Matches += matched
	c.Unsummarized += length(stored)
	if answersUs || t.pressing {
		c.Pressing = c.Turns
	}
	if f := result.FollowUp; f != nil {
		c.FollowUpTurn = c.Turns
		err = tx.NoteAsked(ctx, cmp.Or(f.MemoryID, string(f.Slot)), t.now.Add(-followUpRest))
	}
	tx.PutConversation(c)
	tx.Enqueue(extract.JobFor(t.access.ID, c))
	if t.Model != nil && needsSummary(c) {
		tx.Enqueue(store.Job{Kind: store.Summarize, OwnerID: t.access.ID, PetID: c.PetID, Ref: c.ID})
	}
	if t.claimed {
		replay, _ := json.Marshal(result) // of our own plain types
		tx.Answer(t.requestKey(), replay)
	}
	return result, err
}

// startChores runs the chores beside the model call. Lambda would freeze them
// after the reply, so finish waits for them, but only briefly.
func (t *turn) startChores(ctx context.Context, recalled memory.Recollection) (finish func()) {
	ctx, cancel := context.WithCancel(ctx)
	var chores sync.WaitGroup
	chores.Go(func() { t.chores(ctx, recalled) })
	return func() {
		defer cancel()
		defer time.AfterFunc(choreGrace, cancel).Stop()
		chores.Wait()
	}
}

// chores is a turn's bookkeeping. None of it is worth failing the turn for.
func (t *turn) chores(ctx context.Context, recalled memory.Recollection) {
	if !t.access.Consents() {
		return
	}
	err := errors.Join(
		t.countMentions(ctx, matches(recalled)),
		habit.NoteMessage(ctx, t.Store, t.access.Account, t.Message),
		t.Vectors.Backfill(ctx, store.Subject{OwnerID: t.access.ID}, t.owner))
	if t.pet != nil {
		err = errors.Join(err, t.Vectors.Backfill(ctx, t.access.Subject(), t.pet))
	}
	if t.conversation.Turns == 0 {
		err = errors.Join(err, extract.Hasten(ctx, t.Store, t.access))
	}
	if err != nil && !fault.Gone(err) {
		slog.WarnContext(ctx, "bookkeeping skipped", "error", err)
	}
}

func (t *turn) countMentions(ctx context.Context, facts []memory.Fact) error {
	return t.Store.Update(ctx, t.access.Scope(), func(tx *store.Tx) error {
		for _, f := range facts {
			if f.CountedIn(t.conversation.ID) {
				continue
			}
			draft, err := tx.Draft(ctx, f.Subject, t.occasion())
			if err != nil {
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

// passage is the owner's message as extraction would read it.
func (t *turn) passage() reading.Passage {
	m := reading.Message{Text: t.Message, Time: t.now}
	if _, past := splitSummary(append(spoken(t.turns), t.History...)); len(past) > 0 && past[len(past)-1].Role == transcript.Assistant {
		m.Before = past[len(past)-1].Content
	}
	return extract.Passage(t.access, m)
}

func matches(recalled memory.Recollection) []memory.Fact {
	var facts []memory.Fact
	for _, m := range recalled.Memories {
		if m.Match {
			facts = append(facts, m.Fact)
		}
	}
	return facts
}
