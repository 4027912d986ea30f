package eval

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"petlore/shared/extract"
	"petlore/shared/llm"
	"petlore/shared/reading"
	"petlore/shared/reading/passage"
	"petlore/shared/store"
)

// Extract scores what is stored from conversations: by the model if one is set, else by the rules.
func Extract(ctx context.Context, file io.Reader, opts Options) (Report, error) {
	lines, err := readLines[conversation](file)
	if err != nil {
		return Report{}, err
	}
	r, err := newRig(ctx, opts)
	if err != nil {
		return Report{}, err
	}
	run := newExtractRun(r)
	if err := scoreLines(ctx, r, lines, opts, run.score); err != nil {
		return Report{}, err
	}
	run.report.addShare("stored", run.stored)
	run.report.addShare("clean", run.clean)
	run.report.addShare("superseded", run.superseded)
	if m := run.model; m.answers > 0 {
		run.report.addShare("lostInCheck", run.lost)
		run.report.addShare("unreadable", run.unreadable)
		run.report.addNumber("millisecondsPerCall", float64(m.spent.Milliseconds())/float64(m.answers))
	}
	return run.report, nil
}

type extractRun struct {
	*rig
	service extract.Service
	model   watchedModel

	stored, clean, superseded, lost, unreadable share
}

func newExtractRun(r *rig) *extractRun {
	run := &extractRun{rig: r, service: r.Extractor()}
	run.report.Model, run.report.Embedder = cmp.Or(r.Settings.ExtractModel, r.Settings.LLM.Model), r.Settings.Embed.Model
	run.service.Vectors = r.Records.Vectors
	if run.model.Model = run.service.Model; run.model.Model != nil {
		run.service.Model, run.report.Prompt = &run.model, reading.PromptHash()
	}
	return run
}

func (r *extractRun) score(ctx context.Context, name string, c conversation) error {
	access, known, err := r.arrange(ctx, c.Pet, c.setting)
	if err != nil {
		return err
	}
	if err := cmp.Or(r.readHistory(ctx, access, c.History), r.batch.begin(name)); err != nil {
		return err
	}
	r.model.latest, r.model.entries = nil, nil
	result, err := r.extract(ctx, access, c)
	if err := cmp.Or(ctx.Err(), err, r.embedder.failure); err != nil {
		return err
	}
	if r.model.latest != nil { // also after a refusal, which the rules have covered for
		r.report.Unscored = append(r.report.Unscored, Miss{name, c.said(), "not scored: " + r.model.latest.Error()})
		return nil //nolint:nilerr // one unanswered conversation does not stop the run
	}
	r.report.scored(name)
	r.unreadable.add(result.Status != "done")
	if result.Status != "done" {
		r.report.miss(name, c.said(), "the model's replies could not be read")
		result.Changes = nil // the rules have kept its risks, and that is not the model's score
	}
	r.judge(name, c, known, result.Changes)
	return nil
}

// readHistory has these messages read by a model that finds nothing in them, so
// that the case's own come to a later run.
func (r *extractRun) readHistory(ctx context.Context, access store.Access, history []reading.TranscriptMessage) (err error) {
	if service := r.service; len(history) > 0 {
		service.Model = idleModel{}
		_, err = service.Extract(ctx, access.Account, extract.Request{PetID: access.Pet.ID, Messages: history})
	}
	return err
}

type idleModel struct{}

func (idleModel) Generate(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply{Text: `{"facts":[]}`}, nil
}

// extract sends a conversation as a client would, with a background job's time
// to answer, and runs it once more if it is left queued. On a third run the
// rules would stand in, and their score is not the model's.
func (r *extractRun) extract(ctx context.Context, access store.Access, c conversation) (extract.Result, error) {
	first, err := r.service.Extract(ctx, access.Account, extract.Request{PetID: access.Pet.ID, Messages: slices.Concat(c.History, c.Messages)})
	if err != nil || first.Status == "done" {
		return first, err
	}
	queued, err := r.Store.Conversations(ctx, access.ID, store.Paging{Limit: 1}, func(store.Conversation) bool { return true })
	if err != nil || len(queued.Items) == 0 {
		return first, err
	}
	second, err := r.service.Extract(ctx, access.Account, extract.Request{ConversationID: queued.Items[0].ID})
	second.Changes = append(first.Changes, second.Changes...)
	return second, err
}

// watchedModel notes how calls end, which extraction keeps from its caller.
type watchedModel struct {
	llm.Model
	answers int
	spent   time.Duration   // on those
	latest  error           // of the latest call
	entries []passage.Entry // since the case began
}

func (m *watchedModel) Generate(ctx context.Context, req llm.Request) (llm.Reply, error) {
	start := time.Now()
	reply, err := m.Model.Generate(ctx, req)
	if m.latest = err; err == nil {
		m.entries = append(m.entries, reading.Entries(reply.Text)...)
		m.answers, m.spent = m.answers+1, m.spent+time.Since(start)
	}
	return reply, err
}
