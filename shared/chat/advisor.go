// Package chat answers an owner with the pet's memory in view, and keeps long
// conversations short enough to send.
package chat

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/embedding"
	"petlore/shared/extract/reading"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/metrics"
	"petlore/shared/quota"
	"petlore/shared/store"
	"petlore/shared/transcript"
	"petlore/shared/triage"
)

const maxRequestID = 128

// Role is which advisor speaks.
type Role string

// The advisors.
const (
	Vet     Role = "vet"
	Trainer Role = "trainer"
)

func (r Role) origin() memory.Origin {
	if r == Trainer {
		return memory.FromTrainingChat
	}
	return memory.FromHealthChat
}

// Moderator says whether a text may be shown to or taken from a user.
type Moderator interface {
	Allowed(ctx context.Context, openID, text string) (bool, error)
}

// Advisor answers questions in one role.
type Advisor struct {
	Role      Role
	Store     *store.Store
	Model     llm.Model // nil for none
	Moderator Moderator // nil for none
	Quota     quota.Meter
	Vectors   embedding.Service
	Tools     bool           // the model may search and change memory
	Chance    func() float64 // uniform in [0, 1)
}

// Request is an owner's message.
type Request struct {
	Message        string               `json:"message" example:"薯条能吃鸡肉冻干吗？"`
	PetID          string               `json:"petId,omitempty"`
	ConversationID string               `json:"conversationId,omitempty"`
	History        []transcript.Message `json:"history,omitempty"`
	RequestID      string               `json:"requestId,omitempty"`
}

// Result is the answer. Reply is complete by itself; the rest lets a client
// show its parts.
type Result struct {
	Reply          string          `json:"reply"`
	ConversationID *string         `json:"conversationId"`
	Urgent         *triage.Urgent  `json:"urgent"`
	Memories       []Used          `json:"memories"`
	FollowUp       *store.FollowUp `json:"followUp"`
	Remembering    bool            `json:"remembering"`
	Remembered     []memory.View   `json:"remembered"`
	Degraded       bool            `json:"degraded"`
	AIGenerated    bool            `json:"aiGenerated"`
	Usage          llm.Usage       `json:"usage"`
}

// Used is a memory that the model was shown.
type Used struct {
	ID      string       `json:"id"`
	Layer   memory.Layer `json:"layer"`
	Content string       `json:"content"`
}

// Listener hears an answer as it forms. The texts add up to Result.Reply.
type Listener interface {
	Urgent(triage.Urgent)
	Text(string)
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
	pressing bool // the message should be extracted at once

	loaded
	result Result
}

// Ask answers a message before the deadline of ctx. An emergency gets its
// warning whatever else fails. listener may be nil.
func (a *Advisor) Ask(ctx context.Context, caller store.Caller, req Request, listener Listener) (Result, error) {
	start := time.Now()
	if err := req.clean(); err != nil {
		return Result{}, err
	}
	t := &turn{Advisor: a, Request: req, caller: caller, listener: listener, now: a.Store.Now()}
	t.result = Result{Memories: []Used{}, Remembered: []memory.View{}, AIGenerated: true}

	t.assess()
	err := t.load(ctx)
	t.assess() // again, for whatever is now known of the pet
	switch {
	case t.replay != nil && !fault.Gone(err):
		return t.repeat(ctx)
	case err != nil:
		return t.fail(ctx, err)
	case t.overQuota != nil && t.triage.Urgent == nil:
		return t.fail(ctx, t.overQuota)
	}

	err = t.answer(ctx)
	metrics.Emit(ctx,
		metrics.Duration("TurnLatency", time.Since(start)),
		metrics.Flag("DegradedReplies", t.result.Degraded),
		metrics.Flag("UrgentReplies", t.result.Urgent != nil),
		metrics.Count("PromptTokens", t.result.Usage.PromptTokens),
		metrics.Count("CompletionTokens", t.result.Usage.CompletionTokens))
	return t.result, err
}

func (r *Request) clean() (err error) {
	r.Message = strings.TrimSpace(r.Message)
	switch {
	case r.Message == "":
		return fault.New(fault.Invalid, "message is empty")
	case utf8.RuneCountInString(r.Message) > transcript.MaxMessage:
		return fault.New(fault.TooLarge, "message is over the limit of %d characters", transcript.MaxMessage)
	case len(r.RequestID) > maxRequestID:
		return fault.New(fault.TooLarge, "requestId is over the limit of %d characters", maxRequestID)
	}
	r.History, err = transcript.Clean("history", r.History)
	return err
}

func (t *turn) assess() {
	t.now = t.now.In(t.access.Zone())
	t.lang = language.Detect(t.Message, t.access.Lang())
	t.triage = triage.Assess(t.Message, triage.Pet{Species: t.access.Pet.Type, Name: t.access.Pet.Name}, t.lang)
}

// answer runs a turn whose data is loaded.
func (t *turn) answer(ctx context.Context) error {
	recalled := memory.Recall(t.pet, t.owner, memory.Question{Text: t.Message, Vector: t.vector, Now: t.now, Lang: t.lang})
	for _, m := range recalled.Memories {
		t.result.Memories = append(t.result.Memories, Used{m.Fact.ID, m.Layer, m.Fact.Content})
	}
	t.warn()
	if t.refused(ctx) {
		t.giveBack(ctx)
		t.degrade(t.phrases().Refused)
		return nil
	}

	t.pressing = reading.Pressing(t.passage().Messages[0])
	finishChores := t.startChores(ctx, recalled)
	broken := t.generate(ctx, recalled)
	finishChores()

	if t.result.FollowUp = t.followUp(); t.result.FollowUp != nil {
		t.paragraph(t.result.FollowUp.Question)
	}
	t.save(ctx, recalled)
	return broken
}

// fail ends a turn that cannot be answered. An emergency still gets its warning.
func (t *turn) fail(ctx context.Context, err error) (Result, error) {
	if t.triage.Urgent == nil || errors.Is(err, fault.Conflict) || errors.Is(err, fault.Unauthenticated) {
		t.giveBack(ctx)
		return Result{}, err
	}
	slog.WarnContext(ctx, "emergency answered by triage alone", "error", err)
	t.warn()
	t.degrade(t.phrases().NoAnswer)
	t.giveBack(ctx)
	return t.result, nil
}

// repeat gives the answer that this request id has already had.
func (t *turn) repeat(ctx context.Context) (Result, error) {
	t.giveBack(ctx)
	var first Result
	if err := json.Unmarshal(t.replay, &first); err != nil {
		return Result{}, err
	}
	if t.listener != nil && first.Urgent != nil {
		t.listener.Urgent(*first.Urgent)
	}
	t.say(first.Reply)
	return first, nil
}

// warn opens the reply with the advice for an emergency, if there is one.
func (t *turn) warn() {
	urgent := t.triage.Urgent
	if t.result.Urgent = urgent; urgent == nil {
		return
	}
	if t.listener != nil {
		t.listener.Urgent(*urgent)
	}
	t.say(urgent.Advice)
}

// degrade says why the reply is not a model's.
func (t *turn) degrade(why string) {
	t.result.Degraded = true
	t.paragraph(why)
}

func (t *turn) paragraph(text string) {
	if t.result.Reply != "" {
		text = "\n\n" + text
	}
	t.say(text)
}

func (t *turn) say(text string) {
	t.result.Reply += text
	if t.listener != nil {
		t.listener.Text(text)
	}
}
