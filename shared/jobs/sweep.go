package jobs

import (
	"context"
	"errors"
	"iter"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/observe"
	"petlore/shared/store"
)

const (
	sweepLimit       = 100 // jobs of one kind and shard in one sweep
	sweepConcurrency = 32
)

// Dispatch asks for a job to be run soon, without waiting for it.
type Dispatch func(context.Context, store.Job) error

// Sweep dispatches a bounded number of the due jobs of each kind, and all due
// timers. One failure does not hold up the rest.
func Sweep(ctx context.Context, st *store.Store, kinds []store.JobKind, dispatch Dispatch) error {
	var (
		mu      sync.Mutex
		sent    int
		overdue time.Duration
		errs    []error
	)
	var g errgroup.Group
	g.SetLimit(sweepConcurrency)
	for _, kind := range kinds {
		for shard := range store.Shards {
			g.Go(func() error {
				for job, err := range dueJobs(ctx, st, kind, shard) {
					if err == nil {
						err = dispatch(ctx, job)
					}
					mu.Lock()
					if errs = append(errs, err); job.Kind != "" {
						sent, overdue = sent+1, max(overdue, st.Now().Sub(job.Due))
					}
					mu.Unlock()
				}
				return nil
			})
		}
	}
	_ = g.Wait() // the errors are in errs
	observe.Emit(ctx, observe.Count("JobsDispatched", sent), observe.Duration("JobsOverdue", overdue))
	return errors.Join(errs...)
}

func dueJobs(ctx context.Context, st *store.Store, kind store.JobKind, shard int) iter.Seq2[store.Job, error] {
	if kind == store.Timer {
		return st.DueTimers(ctx, shard, spanSize)
	}
	return func(yield func(store.Job, error) bool) {
		due, err := st.DueJobs(ctx, kind, shard, sweepLimit)
		for _, job := range due {
			if !yield(job, nil) {
				return
			}
		}
		if err != nil {
			yield(store.Job{}, err)
		}
	}
}
