package extract

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"petlore/shared/jobs"
	"petlore/shared/llm"
	"petlore/shared/observe"
	"petlore/shared/reading"
	"petlore/shared/reading/passage"
	"petlore/shared/store"
)

const (
	askTime     = 90 * time.Second // for one call, so that a model which hangs cannot hold up the risks for long
	chunkTime   = 10 * time.Second
	risksTime   = 1500 * time.Millisecond // within what a job keeps back from its deadline
	replyTokens = 4000
	asks        = 2 // in one run, while the reply is unreadable
	patience    = 3 // runs, after which the rules stand in for a model that writes nonsense
)

var errModel = errors.New("the model failed")

// Job reads the turns of a conversation that lie past its cursor.
func (s Service) Job(ctx context.Context, job store.Job) error {
	_, err := s.run(ctx, job)
	return err
}

func (s Service) run(ctx context.Context, job store.Job) (skipped []reading.Skip, err error) {
	access, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return nil, err
	}
	if !access.Consents() {
		return nil, store.ErrNoConsent
	}
	for first := true; ; first = false {
		c, err := s.Store.Conversation(ctx, job.OwnerID, job.Ref)
		if err != nil || c.ExtractedThrough >= c.Turns {
			return skipped, err
		}
		if !first && !jobs.HasTime(ctx, chunkTime) {
			return skipped, jobs.Resume{}
		}
		chunk, err := s.nextChunk(ctx, access, c, false)
		if err != nil {
			return skipped, err
		}
		found, err := s.read(ctx, access, chunk.passage, job.Attempts >= patience)
		_, overQuota := errors.AsType[jobs.Resume](err)
		observe.Emit(ctx, observe.Flag("ExtractionsFailed", err != nil && !overQuota),
			observe.Count("FactsFound", len(found.Findings)), observe.Count("FactsSkipped", len(found.Skipped)))
		if overQuota || errors.Is(err, errModel) {
			s.KeepRisks(ctx, access, c)
		}
		if err != nil {
			return skipped, err
		}
		refused, err := s.commit(ctx, access, chunk, found)
		if skipped = append(append(skipped, found.Skipped...), refused...); err != nil {
			return skipped, err
		}
	}
}

// read finds the claims in a passage, with one model call if it needs any.
func (s Service) read(ctx context.Context, access store.Access, p passage.Passage, lastResort bool) (reading.Result, error) {
	if s.Model == nil || !reading.NeedsModel(p) {
		return reading.ByRules(p), nil
	}
	var found reading.Result
	err := reading.ErrUnreadable
	for ask := 0; ask < asks && errors.Is(err, reading.ErrUnreadable); ask++ {
		var reply llm.Reply
		found, err = reading.Ask(p, func(system, user string) (_ string, _ bool, err error) {
			reply, err = s.ask(ctx, access, system, user)
			return reply.Text, reply.Cut, err
		})
		found.Model = reply.Model
	}
	switch unreadable := errors.Is(err, reading.ErrUnreadable); {
	case errors.Is(err, llm.ErrRefused), unreadable && lastResort:
		return reading.ByRules(p), nil // the provider will never read these words
	case unreadable:
		return found, fmt.Errorf("%w: %w", errModel, err)
	}
	return found, err
}

// ask makes one model call, on the owner's quota.
func (s Service) ask(ctx context.Context, access store.Access, system, user string) (llm.Reply, error) {
	if err := s.Quota.ChargeJob(ctx, access.Identity); err != nil {
		return llm.Reply{}, err
	}
	call, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	reply, err := s.Model.Generate(call, llm.Request{
		System: system, Messages: []llm.Message{{Role: llm.User, Content: user}}, MaxTokens: replyTokens, Temperature: 0.1, JSON: true,
	})
	if err != nil {
		s.Quota.Failed(ctx, access.Identity, err)
		return llm.Reply{}, fmt.Errorf("%w: %w", errModel, err)
	}
	return reply, nil
}

// KeepRisks stores the risks that the unread turns state plainly, for the model
// has failed and they cannot wait for it. They are guesses, which its reading
// replaces. It reads each turn once, and has time of its own,
// since the model may have used up the job's.
func (s Service) KeepRisks(ctx context.Context, access store.Access, c store.Conversation) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), risksTime)
	defer cancel()
	for max(c.ExtractedThrough, c.RisksThrough) < c.Turns {
		ch, err := s.nextChunk(ctx, access, c, true)
		if err == nil {
			_, err = s.commit(ctx, access, ch, reading.Result{Findings: reading.PlainRisks(ch.passage)})
		}
		c.RisksThrough = ch.through
		if err != nil {
			slog.WarnContext(ctx, "risks wait for the model too", "error", err)
			return
		}
	}
}
