package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

type model struct {
	client *openai.Client
	name   string
	effort string        // taken from the extra body, since tools may need another
	quirks atomic.Uint32 // learned from refusals

	startsThinking atomic.Bool // its last answer closed reasoning that it had not opened
}

// NewModel returns the chat model that cfg describes. It makes no call.
func NewModel(cfg Config) (Model, error) {
	client, t, err := newClient(cfg)
	if err != nil {
		return nil, fmt.Errorf("chat model: %w", err)
	}
	m := &model{client: client, name: cfg.Model}
	if json.Unmarshal(t.extra["reasoning_effort"], &m.effort) == nil {
		delete(t.extra, "reasoning_effort")
	}
	m.quirks.Store(uint32(knownQuirks(t.base.Hostname())))
	return m, nil
}

func (m *model) Generate(ctx context.Context, req Request) (Reply, error) {
	reply, err := m.generate(ctx, req)
	if reply.Model = m.name; err != nil {
		return reply, fmt.Errorf("chat model: %w", err)
	}
	return reply, nil
}

func (m *model) generate(ctx context.Context, req Request) (Reply, error) {
	if err := checkRequest(req); err != nil {
		return Reply{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var heard func()
	if req.Patience > 0 {
		silence := time.AfterFunc(req.Patience, func() { cancel(errSilent) })
		defer silence.Stop()
		heard = func() { silence.Reset(req.Patience) }
	}
	var a *answer
	q := quirks(m.quirks.Load())
	err := retry(ctx, func() (bool, error) {
		for { // ends, since each round adds a quirk
			a = &answer{onText: req.OnText, onRetract: req.OnRetract, onFrame: heard, peek: req.Peek, wary: m.startsThinking.Load()}
			err := m.call(ctx, req, q, a)
			quirk := q.explain(err)
			if quirk == 0 || a.streamed {
				return !a.streamed, err
			}
			q |= quirk
		}
	})
	if err != nil && errors.Is(context.Cause(ctx), errSilent) {
		err = errSilent
	}
	if err != nil {
		return a.partial(), err
	}
	// Only success shows that a quirk was real. Headroom may have been refused
	// for the sake of one long prompt, so the next request tries it again.
	m.quirks.Or(uint32(q &^ refusesHeadroom))
	m.startsThinking.Store(a.filter.unopened)
	return a.reply(), nil
}

func (m *model) call(ctx context.Context, req Request, q quirks, a *answer) (err error) {
	encoded, raw := m.encode(req, q), new(rawCall)
	if raw.messages, err = withExtras(encoded.Messages, req.Messages); err != nil {
		return err
	}
	ctx = context.WithValue(ctx, rawCallKey{}, raw)
	if req.streams() {
		err = m.readStream(ctx, encoded, raw, a)
	} else if _, err = m.client.CreateChatCompletion(ctx, encoded); err == nil {
		err = readWholeReply(raw.reply, a)
	}
	if err != nil {
		return callError(err)
	}
	return a.finish()
}

func readWholeReply(body []byte, a *answer) error {
	var reply completion
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return errMalformed
	}
	choice := reply.Choices[0]
	for i := range choice.Message.ToolCalls {
		choice.Message.ToolCalls[i].Index = &i
	}
	a.count(reply.Usage)
	return a.add(choice.Message, choice.FinishReason)
}

func (m *model) readStream(ctx context.Context, req openai.ChatCompletionRequest, raw *rawCall, a *answer) error {
	stream, err := m.client.CreateChatCompletionStream(ctx, req)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	if raw.reply != nil { // the provider does not stream
		return readWholeReply(raw.reply, a)
	}
	for {
		frame, err := stream.RecvRaw()
		switch {
		case err != nil && a.reason != "":
			return nil // at worst the usage is lost
		case err != nil:
			return readError(err)
		}
		if err := readFrame(frame, a); err != nil {
			return err
		}
	}
}

func readFrame(frame []byte, a *answer) error {
	if err := findFailure(http.StatusOK, nil, frame); err != nil {
		return err
	}
	var chunk completion
	if json.Unmarshal(frame, &chunk) != nil {
		return errMalformed
	}
	a.count(chunk.Usage)
	if len(chunk.Choices) == 0 {
		return nil
	}
	if a.onFrame != nil && (chunk.Choices[0].Delta.Content != "" || saysAnything(frame)) {
		a.onFrame()
	}
	return a.add(chunk.Choices[0].Delta, chunk.Choices[0].FinishReason)
}
