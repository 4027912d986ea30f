package alert

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/jobs"
	"petlore/shared/store"
)

const (
	pageSize    = 128
	concurrency = 16
	petTimeout  = 5 * time.Second
	pageTime    = 2 * petTimeout // left before the deadline, or no page is started
)

// StartWeekly enqueues a weekly run as of a moment: one job for each shard.
func (s Service) StartWeekly(ctx context.Context, at time.Time) error {
	return s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) error { return fanOut(ctx, tx, at) })
}

// CatchUp starts the latest run that the weekly rule would have, unless CatchUp
// has done so before, which costs one read.
func (s Service) CatchUp(ctx context.Context) error {
	at := latestRun(s.Store.Now())
	return s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) error {
		if queued, err := tx.ClaimWeeklyRun(ctx, at); !queued {
			return err
		}
		return fanOut(ctx, tx, at)
	})
}

// latestRun returns the last Monday morning in Beijing.
func latestRun(now time.Time) time.Time {
	day := civil.DateOf(now.In(civil.Beijing).Add(-morningHour * time.Hour))
	return care.MondayOf(day).Start(civil.Beijing).Add(morningHour * time.Hour)
}

// fanOut leaves alone a job that is already queued, so a repeated event does not
// cost it its place.
func fanOut(ctx context.Context, tx *store.Tx, at time.Time) error {
	for shard := range store.Shards {
		job := store.Job{Kind: store.Weekly, Shard: shard, Ref: at.UTC().Format(time.RFC3339)}
		_, queued, err := tx.Job(ctx, job)
		if err != nil {
			return err
		}
		if !queued {
			tx.Enqueue(job)
		}
	}
	return nil
}

// WeeklyJob looks at the week of every pet in a shard that has checked in
// lately, or at that of one pet that was put off.
func (s Service) WeeklyJob(ctx context.Context, job store.Job) error {
	at, err := time.Parse(time.RFC3339, job.Ref)
	if err != nil {
		return fmt.Errorf("time of the weekly run: %w", err)
	}
	if job.PetID != "" {
		return s.reviewWeek(ctx, store.Subject{OwnerID: job.OwnerID, PetID: job.PetID}, at)
	}
	for cursor := job.Cursor; ; {
		next, err := s.reviewPage(ctx, job, cursor, at)
		switch {
		case err != nil && cursor != job.Cursor:
			return jobs.Resume{Cursor: cursor} // keep what is done; the next run takes the blame
		case err != nil || next == "":
			return err
		case !jobs.HasTime(ctx, pageTime):
			return jobs.Resume{Cursor: next}
		}
		cursor = next
	}
}

func (s Service) reviewPage(ctx context.Context, job store.Job, cursor string, at time.Time) (next string, err error) {
	page, err := s.Store.CheckedInPets(ctx, job.Shard, store.Paging{Limit: pageSize, Cursor: cursor})
	if err != nil {
		return "", fmt.Errorf("list the pets that checked in: %w", err)
	}
	var g errgroup.Group
	g.SetLimit(concurrency)
	for _, pet := range page.Items {
		g.Go(func() error {
			if err := s.reviewWeek(ctx, pet, at); err != nil && !fault.Gone(err) {
				return s.setAside(ctx, job, pet, err)
			}
			return nil
		})
	}
	return page.NextCursor, g.Wait()
}

// setAside gives a pet that failed a job of its own, to be retried and at last
// parked like any other.
func (s Service) setAside(ctx context.Context, job store.Job, pet store.Subject, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err() // not this pet's fault
	}
	slog.WarnContext(ctx, "pet set aside by the weekly job", "owner", pet.OwnerID, "pet", pet.PetID, "error", cause)
	err := s.enqueueWeek(ctx, pet, job.Ref, s.Store.Now().Add(time.Minute))
	if fault.Gone(err) {
		return nil
	}
	return err
}

// reviewWeek raises what the seven days before the date of at, in Beijing, call
// for. Where the last of them is not over, that waits for the owner's own morning.
func (s Service) reviewWeek(ctx context.Context, pet store.Subject, at time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, petTimeout)
	defer cancel()
	a, err := s.Store.Open(ctx, pet.OwnerID, pet.PetID)
	if err != nil {
		return err
	}
	last := civil.DateOf(at.In(civil.Beijing)).AddDays(-1)
	if s.today(a) <= last {
		return s.enqueueWeek(ctx, pet, at.UTC().Format(time.RFC3339), last.AddDays(1).Start(a.Zone()).Add(morningHour*time.Hour))
	}
	page, err := s.Store.Checkins(ctx, pet, last.AddDays(1-care.TrendDays), last, store.Paging{})
	if err != nil {
		return err
	}
	if err := s.raise(ctx, a, trends{store.DaysOf(page.Items), a.Pet}.asOf(last, store.LowMood, store.Declining)...); err != nil {
		return err
	}
	weighed := func(c store.Checkin) bool {
		return c.Date > last.AddDays(-care.WeekDays) && (c.WeightKg > 0 || c.MemoryID != "")
	}
	if !slices.ContainsFunc(page.Items, weighed) {
		return nil
	}
	return s.update(ctx, a, func(l *Ledger) ([]Notice, error) { return l.reviewWeights(ctx, "", last) }) // news only if it was imported
}

// enqueueWeek gives one pet a job of its own in the run that ref names.
func (s Service) enqueueWeek(ctx context.Context, pet store.Subject, ref string, due time.Time) error {
	return s.Store.Update(ctx, store.Scope{OwnerID: pet.OwnerID, PetID: pet.PetID}, func(tx *store.Tx) error {
		tx.Enqueue(store.Job{Kind: store.Weekly, OwnerID: pet.OwnerID, PetID: pet.PetID, Ref: ref, Due: due})
		return nil
	})
}
