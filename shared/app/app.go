// Package app reads the settings and wires the use cases together. functions.go
// says what each function is made of.
package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"petlore/shared/account"
	"petlore/shared/chat"
	"petlore/shared/embedding"
	"petlore/shared/jobs"
	"petlore/shared/llm"
	"petlore/shared/quota"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/wechat"
)

// App is one process's Petlore.
type App struct {
	Settings Settings
	Store    *store.Store
	Sessions account.Sessions
	Records  account.Records

	opts      Options
	model     llm.Model       // nil for none
	reader    llm.Model       // the one that extracts; nil for the rules
	vision    llm.Model       // the one that reads a photo into text; nil for none
	speech    llm.Transcriber // nil for none
	wechat    *wechat.Client  // nil for none
	fields    wechat.Fields
	moderator chat.Moderator // nil for none
	vectors   embedding.Service
	quota     quota.Meter
	pool      *jobs.Pool
}

// Options are what differs between a Lambda, a laptop and a test.
type Options struct {
	Driver table.Driver

	// Invoke asks the named function to run a job. If it is nil, jobs wait in
	// this process for [App.Work] or [App.Drain].
	Invoke func(ctx context.Context, function string, job store.Job) error

	Dev    bool             // accept dev: codes and Lambda's invocation route
	Now    func() time.Time // nil for the real clock
	Chance func() float64   // nil for real chance
}

// New wires an app. It makes no call to anything.
func New(s Settings, opts Options) (*App, error) {
	if err := s.validate(); err != nil {
		return nil, fmt.Errorf("settings: %w", err)
	}
	if opts.Chance == nil {
		opts.Chance = rand.Float64
	}
	a := &App{Settings: s, opts: opts}
	if opts.Invoke == nil {
		a.pool = jobs.NewPool()
	}
	a.Store = store.New(opts.Driver, store.Options{Now: opts.Now, EmbedModel: s.Embed.Model, OnDue: a.startJob})
	a.quota = quota.Meter{Store: a.Store, Limit: s.DailyModelLimit}
	a.vectors = embedding.Service{Store: a.Store, Quota: &a.quota}
	if err := a.connect(); err != nil {
		return nil, fmt.Errorf("settings: %w", err)
	}
	a.Records = account.Records{Store: a.Store, Vectors: a.vectors, MemoryTokens: s.MemoryTokens}
	a.Sessions = account.Sessions{
		Store: a.Store, WeChat: a.wechat, Now: a.Store.Now, DevCodes: opts.Dev,
		TokenSecret: []byte(s.TokenSecret), IdentityKey: []byte(cmp.Or(s.IdentityKey, s.TokenSecret)),
	}
	return a, nil
}

// connect makes a client for each outside service that is set.
func (a *App) connect() (err error) {
	s := a.Settings
	if s.WeChat.AppID != "" {
		a.wechat = wechat.New(s.WeChatConfig())
	}
	if s.WeChat.Moderation {
		a.moderator = a.wechat
	}
	if a.fields, err = s.WeChat.Fields(); err != nil {
		return err
	}
	if err := a.connectModels(); err != nil {
		return err
	}
	if s.Speech.Model != "" {
		if a.speech, err = llm.NewTranscriber(s.SpeechConfig()); err != nil {
			return fmt.Errorf("SPEECH: %w", err)
		}
	}
	if s.Embed.Model != "" {
		if a.vectors.Embedder, err = llm.NewEmbedder(s.EmbedConfig()); err != nil {
			return fmt.Errorf("EMBED: %w", err)
		}
	}
	return nil
}

// connectModels makes the clients of the chat models.
func (a *App) connectModels() error {
	s := a.Settings
	if s.LLM.Model == "" {
		return nil
	}
	backed := func(m llm.Model) llm.Model { return m }
	if s.Fallback.Model != "" {
		second, err := llm.NewModel(s.FallbackConfig())
		if err != nil {
			return fmt.Errorf("FALLBACK: %w", err)
		}
		backed = func(m llm.Model) llm.Model { return llm.WithFallback(m, second, a.Store.Now) }
	}
	config := s.ModelConfig()
	first, err := llm.NewModel(config)
	if err != nil {
		return fmt.Errorf("LLM: %w", err)
	}
	if a.model = backed(first); s.LLMVision {
		a.vision = first
	}
	switch config.Model = s.ExtractModel; config.Model {
	case "":
		a.reader = a.model
	case rulesAlone:
	default:
		reader, err := llm.NewModel(config)
		if err != nil {
			return fmt.Errorf("EXTRACT_MODEL: %w", err)
		}
		a.reader = backed(reader)
	}
	return nil
}

// startJob starts a job that has just been committed. If that fails, the sweep will.
func (a *App) startJob(ctx context.Context, job store.Job) {
	if err := a.Dispatch(ctx, job); err != nil {
		slog.WarnContext(ctx, "job left to the sweep", "kind", job.Kind, "error", err)
	}
}

// Memories lists, searches and edits what is remembered.
func (a *App) Memories() record.Service { return record.Service(a.Records) }
