package llm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// miniMaxSpeech begins the names of MiniMax's speech models. They take OpenAI's form
// at a path of their own, and no hint.
const miniMaxSpeech = "asr-"

// ErrTooLong means that a clip is longer than the provider takes.
var ErrTooLong = errors.New("the recording is too long")

// A Transcriber writes down speech. It is safe for concurrent use.
type Transcriber interface {
	// Transcribe returns the words of a clip, which may be none.
	Transcribe(ctx context.Context, clip Clip) (string, error)
}

// A Clip is a recording of speech.
type Clip struct {
	Audio []byte
	// Format is the extension that a file of it would have, such as "mp3".
	Format string
	// Hint is text whose names and way of writing the model should follow.
	Hint string
}

type transcriber struct {
	client *openai.Client
	name   string
}

// NewTranscriber returns the speech model that cfg describes. It makes no call.
func NewTranscriber(cfg Config) (Transcriber, error) {
	cfg.ExtraBody = "" // the request is a form, not JSON
	client, t, err := newClient(cfg)
	if err != nil {
		return nil, fmt.Errorf("speech model: %w", err)
	}
	if strings.HasPrefix(cfg.Model, miniMaxSpeech) {
		t.url = t.base.JoinPath("speech_to_text")
	}
	return &transcriber{client: client, name: cfg.Model}, nil
}

func (t *transcriber) Transcribe(ctx context.Context, clip Clip) (text string, err error) {
	if strings.HasPrefix(t.name, miniMaxSpeech) {
		clip.Hint = ""
	}
	err = retry(ctx, func() (bool, error) {
		resp, err := t.client.CreateTranscription(ctx, openai.AudioRequest{
			Model: t.name, FilePath: "speech." + clip.Format, Reader: bytes.NewReader(clip.Audio), Prompt: clip.Hint,
			Format: openai.AudioResponseFormatJSON, // the default, but StepFun has none
		})
		text = resp.Text
		return true, callError(err)
	})
	if f, ok := errors.AsType[*failure](err); ok && errors.Is(f, ErrRejected) &&
		(f.status == http.StatusRequestEntityTooLarge || f.mentions("时长", "duration", "too long", "too large")) {
		err = fmt.Errorf("%w: %w", ErrTooLong, err)
	}
	if err != nil {
		return "", fmt.Errorf("speech model: %w", err)
	}
	return text, nil
}
