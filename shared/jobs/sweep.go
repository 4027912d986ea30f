package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/metrics"
	"petlore/shared/store"
)

const (
	sweepLimit       = 100 // jobs of one kind and shard in one sweep
	sweepConcurrency = 32
)

// Dispatch asks for a job to be run soon, without waiting for it.
type Dispatch func(context.Context, store.Job) error

// Sweep dispatches a bounded number of the due jobs of each kind. One failure
// does not hold up the rest.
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
				due, err := st.DueJobs(ctx, kind, shard, sweepLimit)
				for _, job := range due {
					err = errors.Join(err, dispatch(ctx, job))
				}
				mu.Lock()
				defer mu.Unlock()
				sent, errs = sent+len(due), append(errs, err)
				if len(due) > 0 {
					overdue = max(overdue, st.Now().Sub(due[0].Due))
				}
				return nil
			})
		}
	}
	_ = g.Wait() // the errors are in errs
	metrics.Emit(ctx, metrics.Count("JobsDispatched", sent), metrics.Duration("JobsOverdue", overdue))
	return errors.Join(errs...)
}
