package app

import (
	"context"
	"errors"
	"strings"
	"time"

	"petlore/shared/alert"
	"petlore/shared/api"
	"petlore/shared/chat"
	"petlore/shared/extract"
	"petlore/shared/jobs"
	"petlore/shared/notify"
	"petlore/shared/quota"
	"petlore/shared/store"
	"petlore/shared/upkeep"
)

// Function is one cloud function: the routes and schedule that it serves. Its jobs
// are in [App.workByKind].
type Function struct {
	Name     string
	routes   []api.Routes
	schedule func(ctx context.Context, at time.Time) error
}

// Functions returns every function.
func (a *App) Functions() []Function {
	return []Function{
		a.AskVet(), a.AskTrainer(), a.ExtractMemory(), a.SummarizeHistory(),
		a.AnalyzeCheckinTrend(), a.SendSubscribeMessage(), a.Transcribe(),
		a.Login(), a.OwnRecords(), a.Upkeep(),
	}
}

// AskVet answers a health question.
func (a *App) AskVet() Function { return a.ask("askVet", chat.Vet, a.Settings.PersonaVet) }

// AskTrainer answers a question about behaviour.
func (a *App) AskTrainer() Function {
	return a.ask("askTrainer", chat.Trainer, a.Settings.PersonaTrainer)
}

func (a *App) ask(name string, specialty chat.Specialty, persona string) Function {
	advisor := &chat.Advisor{
		Role: specialty, Persona: strings.TrimSpace(persona), Store: a.Store, Quota: a.quota, Vectors: a.vectors,
		Model: quota.Counted(a.model, store.ForReplies), Reader: a.Extractor(),
		Tools: a.Settings.LLMTools, Vision: a.Settings.LLMVision, Verdict: a.Settings.LLMVerdict, Chance: a.opts.Chance,
		MemoryTokens: a.Settings.MemoryTokens, Moderator: a.moderator,
	}
	return Function{Name: name, routes: []api.Routes{api.Ask(name, advisor)}}
}

// ExtractMemory turns conversations into facts.
func (a *App) ExtractMemory() Function {
	return Function{Name: "extractMemory", routes: []api.Routes{api.Extract(a.Extractor())}}
}

// Extractor returns the service behind ExtractMemory.
func (a *App) Extractor() extract.Service {
	return extract.Service{Store: a.Store, Model: quota.Counted(a.reader, store.ForReading), Quota: a.quota, Vectors: a.vectors}
}

// SummarizeHistory keeps long conversations short.
func (a *App) SummarizeHistory() Function {
	return Function{Name: "summarizeHistory", routes: []api.Routes{api.Summarize(a.summarizer())}}
}

func (a *App) summarizer() chat.Summarizer {
	return chat.Summarizer{Store: a.Store, Model: quota.Counted(a.model, store.ForSummaries), Quota: a.quota}
}

// Transcribe turns speech, or the writing in a photo, into text.
func (a *App) Transcribe() Function {
	transcriber := chat.Transcriber{Speech: a.speech, Vision: quota.Counted(a.vision, store.ForPhotos), Quota: a.quota, Moderator: a.moderator}
	return Function{Name: "transcribe", routes: []api.Routes{api.Transcribe(transcriber)}}
}

// AnalyzeCheckinTrend reads one pet's week on demand, and every pet's on schedule.
func (a *App) AnalyzeCheckinTrend() Function {
	service := a.Alerts()
	return Function{Name: "analyzeCheckinTrend", routes: []api.Routes{api.Analyze(service)}, schedule: service.StartWeekly}
}

// Alerts returns the service that tells of trends and dates.
func (a *App) Alerts() alert.Service { return alert.Service{Store: a.Store} }

// SendSubscribeMessage pushes notifications through WeChat.
func (a *App) SendSubscribeMessage() Function {
	return Function{Name: "sendSubscribeMessage", routes: []api.Routes{api.Send(a.notifier())}}
}

func (a *App) notifier() notify.Service {
	return notify.Service{
		Store: a.Store, WeChat: a.wechat, TemplateID: a.Settings.WeChat.TemplateID, Fields: a.fields,
		Page: a.Settings.WeChat.Page, State: a.Settings.WeChat.State,
	}
}

// Login turns a WeChat code into a token.
func (a *App) Login() Function {
	return Function{Name: "login", routes: []api.Routes{api.Login()}}
}

// OwnRecords is the records function: an owner's own data.
func (a *App) OwnRecords() Function {
	return Function{Name: "records", routes: []api.Routes{
		api.Records(a.Records),
		api.Checkins(a.Memories()),
		api.Reminders(a.Memories()),
		api.About(a.routes),
		api.Page(),
		api.TextFile(a.Settings.WeChat.verifyFile()),
	}}
}

// Cues returns the service that gives cues to the facts that came without.
func (a *App) Cues() upkeep.CueWriter {
	return upkeep.CueWriter{Store: a.Store, Model: quota.Counted(a.reader, store.ForCues), Quota: a.quota}
}

// Upkeep sweeps for overdue jobs and does those that belong to no other function.
func (a *App) Upkeep() Function {
	return Function{Name: "upkeep", schedule: func(ctx context.Context, _ time.Time) error {
		return errors.Join(a.sweep(ctx), upkeep.Service{Store: a.Store}.EnsurePublished(ctx))
	}}
}

// work is the function that runs a kind of job, and how.
type work struct {
	function string
	run      jobs.Handler
}

// workByKind stands apart from the functions, so that a binary which hands on a job
// does not link the routes of the function that takes it.
func (a *App) workByKind() map[store.JobKind]work {
	service := upkeep.Service{Store: a.Store, Cues: a.Cues()}
	return map[store.JobKind]work{
		store.Extract:   {"extractMemory", a.Extractor().Job},
		store.Summarize: {"summarizeHistory", a.summarizer().Job},
		store.Weekly:    {"analyzeCheckinTrend", a.Alerts().WeeklyJob},
		store.Send:      {"sendSubscribeMessage", a.notifier().Job},
		store.Embed:     {"upkeep", a.vectors.Job},
		store.Cue:       {"upkeep", a.Cues().Job},
		store.Remind:    {"upkeep", a.Alerts().DueJob},
		store.Timer:     {"upkeep", upkeep.Timer{Store: a.Store, Notify: a.notifier()}.Job},
		store.Review:    {"upkeep", a.Alerts().ReviewJob},
		store.Morning:   {"upkeep", a.Alerts().MorningJob},
		store.Erase:     {"upkeep", service.Erase},
		store.Visit:     {"upkeep", service.Visit},
		store.Health:    {"upkeep", service.Publish},
	}
}
