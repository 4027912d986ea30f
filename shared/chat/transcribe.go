package chat

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"strings"

	"petlore/shared/embedded"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/quota"
	"petlore/shared/reading"
	"petlore/shared/store"
)

const (
	sheetTokens = 1500
	hintChars   = 100 // of pets' names; Whisper takes 224 tokens in all
)

//go:embed text/media.json
var mediaPhrasesJSON []byte

// mediaPhrases are said to the models. Without Hint, Whisper often writes Traditional Chinese.
var mediaPhrases = embedded.JSON[*struct{ Hint, Copy language.Phrase }](mediaPhrasesJSON)

var errMediaRefused = fault.Moderated.At("", "what was sent did not pass the content check")

// Transcriber turns speech, or the writing in a photo, into text for the owner
// to correct and send.
type Transcriber struct {
	Speech    llm.Transcriber // nil for none
	Vision    llm.Model       // nil for none
	Quota     quota.Meter
	Moderator Moderator // nil for none
}

// MediaRequest is one recording or one photo.
type MediaRequest struct {
	Audio string `json:"audio,omitempty" doc:"Up to a minute of speech, as a data: URL of MP3, M4A, AAC, WebM, Ogg or WAV"`
	Image string `json:"image,omitempty" doc:"A lab sheet or label, as a data: URL of JPEG, PNG or WebP"`
}

// MediaResult is what was heard or read.
type MediaResult struct {
	Text string `json:"text" doc:"Empty if there were no words"`
	Cut  bool   `json:"cut" doc:"There was more than fits in a message"`
}

// Transcribe makes one model call, which counts against the caller's quota.
func (t Transcriber) Transcribe(ctx context.Context, a store.Access, req MediaRequest) (MediaResult, error) {
	switch {
	case (req.Audio == "") == (req.Image == ""):
		return MediaResult{}, fault.Required.At("", "give either audio or image")
	case req.Audio != "":
		return t.hear(ctx, a, req.Audio)
	}
	return t.read(ctx, a, req.Image)
}

// hear needs no moderation: the words are the owner's, and are checked when sent.
func (t Transcriber) hear(ctx context.Context, a store.Access, url string) (MediaResult, error) {
	if t.Speech == nil {
		return MediaResult{}, fault.New(fault.Unavailable, "this server has no speech model (SPEECH_MODEL)")
	}
	clip, err := checkAudio("audio", url)
	if err != nil {
		return MediaResult{}, err
	}
	var names []string
	for _, p := range a.Pets {
		names = append(names, language.Escape(p.Name))
	}
	clip.Hint = mediaPhrases().Hint.In(a.Lang(), "{pets}", language.Clip(strings.Join(names, ", "), hintChars))
	return t.call(ctx, a, func() (llm.Reply, error) {
		text, err := t.Speech.Transcribe(ctx, clip)
		return llm.Reply{Text: text}, err
	})
}

func (t Transcriber) read(ctx context.Context, a store.Access, url string) (MediaResult, error) {
	if t.Vision == nil {
		return MediaResult{}, fault.New(fault.Unavailable, "this server has no model that reads images (LLM_VISION)")
	}
	photo, err := checkImage("image", url)
	if err != nil {
		return MediaResult{}, err
	}
	result, err := t.call(ctx, a, func() (llm.Reply, error) {
		ask := llm.Message{Role: llm.User, Content: mediaPhrases().Copy.In(a.Lang()), Images: []string{photo}}
		return t.Vision.Generate(ctx, llm.Request{Messages: []llm.Message{ask}, MaxTokens: sheetTokens})
	})
	if err != nil {
		return MediaResult{}, err
	}
	switch allowed, err := askModerator(ctx, t.Moderator, a.OpenID, result.Text); {
	case err != nil:
		return MediaResult{}, fault.New(fault.Unavailable, "the content check is unavailable, so the text cannot be shown")
	case !allowed:
		return MediaResult{}, errMediaRefused
	}
	return result, nil
}

func (t Transcriber) call(ctx context.Context, a store.Access, model func() (llm.Reply, error)) (MediaResult, error) {
	if err := t.Quota.Charge(ctx, a.Identity); err != nil {
		return MediaResult{}, err
	}
	reply, err := model()
	switch {
	case errors.Is(err, llm.ErrRefused):
		return MediaResult{}, errMediaRefused
	case err != nil:
		t.Quota.Failed(ctx, a.Identity, err)
		slog.WarnContext(ctx, "model did not transcribe", "error", err)
		return MediaResult{}, untranscribed(err)
	}
	whole := strings.TrimSpace(reply.Text)
	text := language.Clip(whole, reading.MaxMessage)
	return MediaResult{Text: text, Cut: reply.Cut || text != whole}, nil
}

// untranscribed tells the owner to try again only if that could help.
func untranscribed(err error) error {
	switch {
	case errors.Is(err, llm.ErrTooLong):
		return fault.New(fault.TooLarge, "the recording is longer than the speech model takes; say it in shorter parts")
	case errors.Is(err, llm.ErrRejected):
		return fault.New(fault.Invalid, "the model's provider does not take this file")
	}
	return fault.New(fault.Unavailable, "the model could not transcribe it; try again")
}
