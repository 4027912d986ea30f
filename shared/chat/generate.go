package chat

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/memory"
)

const (
	replyTokens      = 900
	replyTemperature = 0.6
	maxToolRounds    = 2
	streamPatience   = 20 * time.Second // of silence, while the owner watches
)

var errBroken = fault.New(fault.Unavailable, "the model stopped in the middle of its reply")

// generate adds the model's words to the reply or, failing that, an honest
// account of what is known. It fails only if the owner left or a stream broke off.
//
//nolint:nilerr // the reply tells the owner of any other failure
func (t *turn) generate(ctx context.Context) error {
	switch {
	case t.Model == nil:
		t.withoutModel(phrases().NoModel)
		return nil
	case t.overQuota != nil:
		t.withoutModel(phrases().OverQuota)
		return nil
	}

	reply, err := t.consult(ctx)
	t.settle("")
	shown := t.streams() && reply.Text != ""
	left := err != nil && errors.Is(ctx.Err(), context.Canceled)
	if err != nil && !left {
		slog.WarnContext(ctx, "model did not answer", "error", err)
	}
	switch {
	case left:
		t.guard(reply.Text)
		t.degrade(phrases().Stopped)
		return errBroken
	case err != nil && shown:
		t.guard(reply.Text)
		t.degrade(phrases().Broken)
		return errBroken
	case errors.Is(err, llm.ErrRefused):
		t.degrade(phrases().Refused)
	case err != nil:
		t.withoutModel(phrases().NoAnswer)
	case !t.withhold(ctx, reply.Text):
		if !shown {
			t.paragraph(reply.Text)
		}
		if reply.Cut {
			t.paragraph(phrases().Cut.In(t.lang))
		}
		t.guard(reply.Text)
	}
	return nil
}

// converse calls the model, and again after each round of its tool calls. The
// reply's text is the last call's or, in a stream, all that the owner has seen.
func (t *turn) converse(ctx context.Context) (llm.Reply, error) {
	ctx, cancel := t.modelContext(ctx)
	defer cancel()
	t.charged = false // spent

	summary, messages := t.history(t.briefing())
	messages[len(messages)-1].Images = t.photos
	req := llm.Request{System: t.systemPrompt(summary), Messages: messages, MaxTokens: replyTokens, Temperature: replyTemperature}
	tools := t.toolbox()
	var said strings.Builder
	for round := 0; ; round++ {
		if req.Tools = nil; tools != nil && round < maxToolRounds {
			req.Tools = toolSpecs()
		}
		reply, err := t.call(ctx, req, &said)
		if err == nil && len(reply.ToolCalls) > 0 && req.Tools != nil {
			req.Messages = append(req.Messages, llm.Message{Role: llm.Assistant, Content: reply.Text, ToolCalls: reply.ToolCalls})
			req.Messages = append(req.Messages, tools.run(ctx, reply.ToolCalls)...)
			if err = t.Quota.Charge(ctx, t.caller.Identity); err == nil {
				continue
			}
		}
		if reply.Text = said.String(); err == nil && reply.Text == "" {
			err = errors.New("it wrote nothing for the owner")
		}
		return reply, err
	}
}

// call makes one model call, takes its verdict, and keeps its other words in said.
func (t *turn) call(ctx context.Context, req llm.Request, said *strings.Builder) (llm.Reply, error) {
	var unsay func() // takes back the words of this call
	filter := verdictFilter{onVerdict: t.judge, onRecord: t.flag, onText: func(text string) {
		if said.WriteString(text); t.streams() {
			if unsay == nil {
				unsay = t.mark()
			}
			t.relay(text)
		}
	}}
	defer filter.close()
	if t.writing = false; t.streams() {
		req.Patience = streamPatience
		req.OnText, req.OnRetract = filter.write, func() {
			filter = verdictFilter{onVerdict: t.judge, onRecord: t.flag, onText: filter.onText}
			if said.Reset(); unsay != nil {
				unsay()
			}
		}
	} else if t.Verdict { // the words must wait until they are whole, but the tags need not
		req.Peek = (&verdictFilter{onVerdict: t.peekVerdict, onRecord: t.flag, onText: func(string) {}}).write
	}
	reply, err := t.Model.Generate(ctx, req)
	if err != nil {
		t.Quota.Failed(ctx, t.caller.Identity, err)
	}
	if !t.streams() {
		said.Reset()
		filter.write(reply.Text)
	}
	if err == nil || reply.Text != "" {
		t.author = memory.Author{Model: reply.Model, Prompt: t.promptHash()}
	}
	t.result.Usage = t.result.Usage.Plus(reply.Usage)
	return reply, err
}

// streams reports whether the model's words may be shown before they are whole.
func (t *turn) streams() bool { return t.listener != nil && t.Moderator == nil }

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

// withoutModel says why no model answered, then what is known that bears on the
// message. It gives no advice of its own.
func (t *turn) withoutModel(why language.Phrase) {
	t.degrade(why)
	if t.triage.Urgent == nil {
		for _, fact := range t.triage.Facts {
			t.paragraph(fact)
		}
	}
	for _, r := range t.recalled {
		var risks, others []string
		for _, m := range r.Memories {
			switch f := m.Fact; {
			case f.Risk() && f.Holds(t.now):
				risks = append(risks, f.Content)
			case m.Match && f.Subject == memory.Pet && f.Status != memory.Outdated && f.Status != memory.Pending:
				others = append(others, f.Content+" ("+string(f.Date)+")")
			}
		}
		if known := slices.Concat(risks, others); len(known) > 0 && slices.Contains(t.about, r.pet) {
			t.paragraph(phrases().Known.In(t.lang, "{pet}", r.pet.Name) + "\n- " + strings.Join(known, "\n- "))
		}
	}
}
