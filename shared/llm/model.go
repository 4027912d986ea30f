package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"

	openai "github.com/sashabaranov/go-openai"
)

type model struct {
	client *openai.Client
	name   string
	effort string        // from the extra body; go-openai's own checks need to see it
	quirks atomic.Uint32 // learned from refusals
}

// NewModel returns the chat model that cfg describes. It makes no call.
func NewModel(cfg Config) (Model, error) {
	client, t, err := newClient(cfg)
	if err != nil {
		return nil, fmt.Errorf("chat model: %w", err)
	}
	m := &model{client: client, name: cfg.Model}
	_ = json.Unmarshal(t.extra["reasoning_effort"], &m.effort) // usually absent
	m.quirks.Store(uint32(knownQuirks(t.host)))
	return m, nil
}

func (m *model) Generate(ctx context.Context, req Request) (Reply, error) {
	if err := checkRequest(req); err != nil {
		return Reply{}, fmt.Errorf("chat model: %w", err)
	}
	var a *answer
	q := quirks(m.quirks.Load())
	err := retry(ctx, func() (bool, error) {
		for { // ends, since each round adds a quirk
			a = &answer{onText: req.OnText}
			err := m.call(ctx, m.encode(req, q), a)
			quirk := q.explain(err)
			if quirk == 0 || a.streamed {
				return !a.streamed, err
			}
			q |= quirk
		}
	})
	if err != nil {
		return a.partial(), fmt.Errorf("chat model: %w", err)
	}
	// Only success shows that a quirk was real. Headroom may have been refused
	// for the sake of one long prompt, so the next request tries it again.
	m.quirks.Or(uint32(q &^ refusesHeadroom))
	return a.reply(), nil
}

func (m *model) call(ctx context.Context, req openai.ChatCompletionRequest, a *answer) error {
	read := m.readBuffered
	if a.onText != nil {
		read = m.readStream
	}
	if err := read(ctx, req, a); err != nil {
		return err
	}
	return a.finish()
}

func (m *model) readBuffered(ctx context.Context, req openai.ChatCompletionRequest, a *answer) error {
	resp, err := m.client.CreateChatCompletion(ctx, req)
	if err != nil {
		return callError(err)
	}
	if len(resp.Choices) == 0 {
		return errMalformed
	}
	choice := resp.Choices[0]
	for i := range choice.Message.ToolCalls {
		choice.Message.ToolCalls[i].Index = &i
	}
	a.count(&resp.Usage)
	return a.add(openai.ChatCompletionStreamChoiceDelta{
		Content: choice.Message.Content, Refusal: choice.Message.Refusal, ToolCalls: choice.Message.ToolCalls,
	}, choice.FinishReason)
}

func (m *model) readStream(ctx context.Context, req openai.ChatCompletionRequest, a *answer) error {
	stream, err := m.client.CreateChatCompletionStream(ctx, req)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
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
	var chunk openai.ChatCompletionStreamResponse
	if json.Unmarshal(frame, &chunk) != nil {
		return errMalformed
	}
	a.count(chunk.Usage)
	if len(chunk.Choices) == 0 {
		return nil
	}
	return a.add(chunk.Choices[0].Delta, chunk.Choices[0].FinishReason)
}
