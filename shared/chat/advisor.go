// Package chat holds an owner's conversation with an advisor, with the pet's memory in view.
//
// An [Advisor] answers a message. Around it, a [Transcriber] turns speech or a label into a message,
// a [Summarizer] keeps a long conversation short enough to send, and habit.go learns how the owner
// likes to be answered.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"time"

	"petlore/shared/embedding"
	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/observe"
	"petlore/shared/quota"
	"petlore/shared/reading/rules"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/triage"
)

// Specialty is which advisor speaks.
type Specialty string

// The advisors.
const (
	Vet     Specialty = "vet"
	Trainer Specialty = "trainer"
)

func (s Specialty) origin() memory.Origin {
	if s == Trainer {
		return memory.FromTrainingChat
	}
	return memory.FromHealthChat
}

// Advisor answers questions in one specialty.
type Advisor struct {
	Role      Specialty
	Persona   string // the operator's own name and voice for it, if any
	Store     *store.Store
	Model     llm.Model // nil for none
	Reader    extract.Service
	Moderator Moderator // nil for none
	Quota     quota.Meter
	Vectors   embedding.Service
	Tools     bool           // the model may search and change memory
	Vision    bool           // the model reads photos
	Verdict   bool           // the model says how urgent each message is
	Chance    func() float64 // uniform in [0, 1)

	MemoryTokens int // as memory.Question takes it
}

// turn is one request on its way to an answer.
type turn struct {
	*Advisor
	Request
	caller   store.Caller
	listener Listener // nil unless streaming
	now      time.Time
	lang     language.Lang
	triage   triage.Assessment
	doubt    doubt    // the wait for the verdict on its warning
	patient  *pet     // whom it is about, if that is known
	priority bool     // the word lists would have the message read at once
	flagged  bool     // the advisor would
	unread   bool     // it was to be read within the turn, and has not been
	photos   []string // those that the model is shown

	loaded
	claims
	recording recording
	recalled  []recollection
	advised   []advice // from past chats, if the owner asks about it

	result   Result
	author   memory.Author // of the model's latest words
	reply    strings.Builder
	writing  bool   // the reply ends in a paragraph that the model is still adding to
	asked    string // the topic of the follow-up, if it is a new one
	cutShort bool   // the owner gets no result
}

// Ask answers a message before the deadline of ctx. An emergency gets its
// warning whatever else fails, if need be in an [UrgentError]. listener may be nil.
func (a *Advisor) Ask(ctx context.Context, caller store.Caller, req Request, listener Listener) (Result, error) {
	t := &turn{Advisor: a, Request: req, caller: caller, listener: listener, now: a.Store.Now()}
	t.result = Result{Memories: []Used{}, Remembered: []memory.View{}, Reminders: []record.Reminder{}, Receipts: []store.Receipt{}, AIGenerated: true}
	err := t.run(ctx)
	return t.result, t.withWarning(err)
}

func (t *turn) withWarning(err error) error {
	if err != nil && t.triage.Urgent != nil && t.result.Caution == nil {
		return &UrgentError{err, *t.triage.Urgent}
	}
	return err
}

func (t *turn) run(ctx context.Context) error {
	start := time.Now()
	err := cmp.Or(t.clean(), t.checkPhotos())
	if t.assess(); err != nil {
		return err
	}
	defer t.giveBack(ctx)
	err = t.load(ctx)
	t.assess() // again, for whatever is now known of the pets
	switch {
	case err != nil:
		return t.fail(ctx, err)
	case t.attempt.Result != nil:
		return t.repeat(ctx)
	}

	t.priority = rules.HasPriority(t.passage().Messages[0])
	if t.overQuota != nil && t.triage.Urgent == nil {
		return t.turnAway(ctx)
	}
	err = t.answer(ctx)
	observe.Emit(ctx,
		observe.Duration("TurnLatency", time.Since(start)),
		observe.Flag("DegradedReplies", t.result.Degraded),
		observe.Flag("UrgentReplies", t.result.Urgent != nil))
	return err
}

// answer runs a turn whose data is loaded.
func (t *turn) answer(ctx context.Context) error {
	t.raise()
	defer t.settle("") // so that its timer cannot outlive the turn
	t.recall()
	t.priority = t.priority || t.bearsOnRisk()
	if t.refused(ctx) {
		t.degrade(phrases().Refused)
		return nil
	}

	finishChores := t.startChores(ctx)
	t.recallAdvice(ctx)
	t.startRecording(ctx)
	broken := t.generate(ctx)
	finishChores()
	t.finishRecording(ctx)

	t.cutShort = broken != nil
	t.result.FollowUp, t.asked = t.followUp()
	t.admitUnseen()
	t.sayReceipts()
	if t.addCaution(); t.result.FollowUp != nil {
		t.paragraph(t.result.FollowUp.Question)
	}
	t.save(ctx)
	return broken
}

// turnAway refuses a message over quota. One that may tell of a risk is stored
// first: it must be known when the owner next gets an answer.
func (t *turn) turnAway(ctx context.Context) error {
	if t.priority && !t.refused(ctx) {
		t.listener, t.cutShort, t.unread = nil, true, true
		t.degrade(phrases().OverQuota)
		t.save(ctx)
	}
	return t.overQuota
}

// fail ends a turn that cannot be answered. An emergency still gets its warning.
func (t *turn) fail(ctx context.Context, err error) error {
	if t.triage.Urgent == nil || errors.Is(err, fault.Conflict) || errors.Is(err, fault.Unauthenticated) {
		return err
	}
	slog.WarnContext(ctx, "emergency answered by triage alone", "error", err)
	t.warn(t.triage.Urgent)
	if errors.Is(err, fault.Forbidden) {
		t.degrade(phrases().ViewOnly) // trying again would not help
	} else {
		t.degrade(phrases().NoAnswer)
	}
	return nil
}

// repeat gives the answer that this request has already had. Its reply and
// memories, which are most of it, are kept once, with the turn.
func (t *turn) repeat(ctx context.Context) error {
	if err := json.Unmarshal(t.attempt.Result, &t.result); err != nil {
		return err
	}
	if t.result.Reply == "" {
		turns, err := t.Store.Turns(ctx, t.access.ID, t.conversation.ID, t.result.Turn-1, store.Paging{Limit: 1})
		if len(turns.Items) == 0 {
			return cmp.Or[error](err, fault.New(fault.NotFound, "the turn that answered this requestId is no longer kept"))
		}
		past, err := hindsight{t.Store, t.access, map[string]*memory.Set{}}.lookBack(ctx, turns.Items[0])
		if err != nil {
			return err
		}
		t.result.Reply, t.result.Memories = past.Reply, past.Memories
		t.result.Receipts = past.Receipts
	}
	if t.listener != nil && t.result.Urgent != nil {
		t.listener.Urgent(*t.result.Urgent)
	}
	t.say(t.result.Reply)
	for _, r := range t.result.Receipts {
		if t.listener != nil {
			t.listener.Receipt(r)
		}
	}
	return nil
}
