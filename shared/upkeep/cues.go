package upkeep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"petlore/shared/jobs"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/quota"
	"petlore/shared/store"
)

const (
	cueBatchSize  = 25
	cueBatchTime  = 90 * time.Second
	cueQuotaShare = 40 // a pet's night takes one in so many of a day's calls, so that an import leaves the rest
)

// errNoCues means that a reply gave cues for none of the facts asked about.
var errNoCues = errors.New("the model's reply holds no readable cues")

// A CueWriter asks a model in which situations a fact will matter, for the facts that came without
// cues: typed, imported or read by the rules. With a nil Model it does nothing.
type CueWriter struct {
	Store *store.Store
	Model llm.Model
	Quota quota.Meter
}

// Batches returns the facts that want cues, as up to limit calls would take them.
func (s CueWriter) Batches(ctx context.Context, access store.Access, limit int) ([][]memory.Fact, error) {
	if s.Model == nil || access.Pet.ID == "" || access.Pet.Deceased || !access.Consents() {
		return nil, nil
	}
	set, err := s.Store.Memory(ctx, access.Subject())
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(set.Uncued(limit*cueBatchSize), cueBatchSize)), nil
}

// Enqueue adds a job for a pet whose facts want cues, unless it has one.
func (s CueWriter) Enqueue(ctx context.Context, access store.Access) error {
	if batches, err := s.Batches(ctx, access, 1); len(batches) == 0 {
		return err
	}
	job := store.Job{Kind: store.Cue, OwnerID: access.ID, PetID: access.Pet.ID}
	return s.Store.Update(ctx, access.Scope(), func(tx *store.Tx) error {
		_, queued, err := tx.Job(ctx, job)
		if !queued {
			tx.Enqueue(job)
		}
		return err
	})
}

// Job does one night's batches for a pet, and waits for the next night if there are more.
func (s CueWriter) Job(ctx context.Context, job store.Job) error {
	access, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	tonight := max(s.Quota.Limit/cueQuotaShare, 1)
	batches, err := s.Batches(ctx, access, tonight+1)
	if err != nil {
		return err
	}
	for i, facts := range batches {
		if i == tonight || i > 0 && !jobs.HasTime(ctx, cueBatchTime) {
			return jobs.Resume{At: store.NextVisit(s.Store.Now())}
		}
		err := s.Give(ctx, access, facts)
		if errors.Is(err, errNoCues) { // asking again at once would only spend the quota
			slog.WarnContext(ctx, "cues left to the next visit", "error", err)
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Give asks for the cues of one batch, and stores them.
func (s CueWriter) Give(ctx context.Context, access store.Access, facts []memory.Fact) error {
	if err := s.Quota.ChargeSpare(ctx, access.Identity); err != nil {
		return err
	}
	reply, err := s.Model.Generate(ctx, cueRequest(access.Pet.Type, facts))
	found := parseCues(reply.Text)
	answered := func(f memory.Fact) bool { _, ok := found[noteID(f)]; return ok }
	switch {
	case errors.Is(err, llm.ErrRefused): // the provider will never read them, so they get none
	case err != nil:
		s.Quota.Failed(ctx, access.Identity, err)
		return fmt.Errorf("ask for cues: %w", err)
	case !slices.ContainsFunc(facts, answered):
		return errNoCues
	}
	return s.Store.Update(ctx, access.TextScope(), func(tx *store.Tx) error {
		draft, err := tx.Draft(ctx, memory.Pet, memory.Occasion{Now: s.Store.Now()})
		if err != nil {
			return err
		}
		for _, f := range facts {
			if answered(f) || !reply.Cut {
				draft.Cue(f, found[noteID(f)])
			}
		}
		return nil
	})
}
