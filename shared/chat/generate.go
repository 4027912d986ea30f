package chat

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"petlore/shared/fault"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/triage"
)

const (
	replyTokens       = 900
	replyTemperature  = 0.6
	maxToolRounds     = 2
	moderationTimeout = 3 * time.Second
)

var errBroken = fault.New(fault.Unavailable, "the model stopped in the middle of its reply")

// generate adds the model's words to the reply or, failing that, an honest
// account of what is known. It fails only if a stream broke off midway.
//
//nolint:nilerr // the reply tells the owner of any other failure
func (t *turn) generate(ctx context.Context, recalled memory.Recollection) error {
	words := t.phrases()
	switch {
	case t.Model == nil:
		t.withoutModel(words.NoModel, recalled)
		return nil
	case t.overQuota != nil:
		t.withoutModel(words.OverQuota, recalled)
		return nil
	}

	opening := len(t.result.Reply)
	reply, err := t.converse(ctx, recalled)
	streamed := len(t.result.Reply) > opening
	if err != nil {
		slog.WarnContext(ctx, "model did not answer", "error", err)
	}
	switch {
	case err != nil && streamed:
		t.guard(t.result.Reply[opening:])
		t.degrade(words.Broken)
		return errBroken
	case errors.Is(err, llm.ErrRefused):
		t.degrade(words.Refused)
		return nil
	case err != nil:
		t.withoutModel(words.NoAnswer, recalled)
		return nil
	case streamed:
		reply.Text = t.result.Reply[opening:]
	case !t.showable(ctx, reply.Text):
		t.withoutModel(words.Withheld, recalled)
		return nil
	default:
		t.paragraph(reply.Text)
	}
	if reply.Cut {
		t.paragraph(words.Cut)
	}
	t.guard(reply.Text)
	return nil
}

// converse calls the model, and again after each round of its tool calls.
func (t *turn) converse(ctx context.Context, recalled memory.Recollection) (llm.Reply, error) {
	ctx, cancel := t.modelContext(ctx)
	defer cancel()
	t.charged = false // spent

	summary, messages := t.history()
	req := llm.Request{System: t.systemPrompt(recalled, summary), Messages: messages, MaxTokens: replyTokens, Temperature: replyTemperature}
	tools := t.toolbox()
	for round := 0; ; round++ {
		req.Tools, req.OnText = nil, t.stream()
		if tools != nil && round < maxToolRounds {
			req.Tools = toolSpecs()
		}
		reply, err := t.Model.Generate(ctx, req)
		t.result.Usage.PromptTokens += reply.Usage.PromptTokens
		t.result.Usage.CompletionTokens += reply.Usage.CompletionTokens
		if err != nil || len(reply.ToolCalls) == 0 || req.Tools == nil {
			if err == nil && reply.Text == "" {
				err = errors.New("it called a tool that was not on offer")
			}
			return reply, err
		}
		req.Messages = append(req.Messages, llm.Message{Role: llm.Assistant, Content: reply.Text, ToolCalls: reply.ToolCalls})
		req.Messages = append(req.Messages, tools.run(ctx, reply.ToolCalls)...)
		if err := t.Quota.Charge(ctx, t.caller.Identity); err != nil {
			return llm.Reply{}, err
		}
	}
}

// modelContext ends early enough for the reply to be checked and stored.
func (t *turn) modelContext(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	reserve := saveTimeout
	if t.Moderator != nil {
		reserve += moderationTimeout
	}
	return context.WithDeadline(ctx, deadline.Add(-min(reserve, time.Until(deadline)/4)))
}

// stream returns where one call's text goes as it arrives, or nil if the reply
// must be whole before anyone sees it.
func (t *turn) stream() func(string) {
	if t.listener == nil || t.Moderator != nil {
		return nil
	}
	write := t.paragraph
	return func(text string) {
		write(text)
		write = t.say
	}
}

// refused reports whether moderation turns the owner's message away. If it
// cannot be reached the message goes on: the reply has its own check to pass.
func (t *turn) refused(ctx context.Context) bool {
	allowed, err := t.moderate(ctx, t.Message)
	return err == nil && !allowed
}

// showable reports whether a model's text has passed moderation. Text that
// could not be checked has not.
func (t *turn) showable(ctx context.Context, text string) bool {
	allowed, err := t.moderate(ctx, text)
	return err == nil && allowed
}

func (t *turn) moderate(ctx context.Context, text string) (bool, error) {
	if t.Moderator == nil {
		return true, nil
	}
	ctx, cancel := context.WithTimeout(ctx, moderationTimeout)
	defer cancel()
	allowed, err := t.Moderator.Allowed(ctx, t.access.OpenID, text)
	if err != nil {
		slog.ErrorContext(ctx, "moderation is unreachable", "error", err)
	}
	return allowed, err
}

// guard adds a warning if text recommends what would harm this pet.
func (t *turn) guard(text string) {
	pet := triage.Pet{Species: t.access.Pet.Type, Name: t.access.Pet.Name}
	if t.pet != nil {
		for _, f := range t.pet.Select(func(f *memory.Fact) bool {
			return f.Slot == memory.Allergy && f.Risk() && (f.Status == memory.Active || f.Status == memory.Pending)
		}) {
			pet.Allergies = append(pet.Allergies, f.Content)
		}
	}
	// An allergy named in this very message is not yet a fact.
	if t.pressing {
		for _, f := range t.passage().Rules().Findings {
			if slot, value := memory.ReadSlot(f.Claim.Slot, f.Claim.Content, t.now); slot == memory.Allergy && !value.None {
				pet.Allergies = append(pet.Allergies, f.Claim.Content)
			}
		}
	}
	if warning := triage.Warning(text, pet, t.lang); warning != "" {
		t.paragraph(warning)
	}
}

// withoutModel says why no model answered, then what is known that bears on the
// message. It gives no advice of its own.
func (t *turn) withoutModel(why string, recalled memory.Recollection) {
	t.degrade(why)
	if t.triage.Urgent == nil {
		for _, fact := range t.triage.Facts {
			t.paragraph(fact)
		}
	}
	var risks, others []string
	for _, m := range recalled.Memories {
		switch f := m.Fact; {
		case f.Risk() && f.Holds(t.now):
			risks = append(risks, f.Content)
		case m.Match && f.Subject == memory.Pet && f.Status != memory.Outdated && f.Status != memory.Pending:
			others = append(others, f.Content+" ("+string(f.Date)+")")
		}
	}
	if known := slices.Concat(risks, others); len(known) > 0 {
		t.paragraph(t.fill(t.phrases().Known) + "\n- " + strings.Join(known, "\n- "))
	}
}
