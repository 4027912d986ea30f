package jobs

import (
	"context"
	"log/slog"
	"sync"

	"petlore/shared/store"
)

const poolBacklog = 4096

// Pool dispatches jobs within the process. What it has no room for, or has not
// started when it stops, is still in the store for a later sweep.
type Pool struct {
	queue chan store.Job
}

// NewPool returns a pool that holds jobs until [Pool.Work] or [Pool.Drain] is called.
func NewPool() *Pool { return &Pool{queue: make(chan store.Job, poolBacklog)} }

// Dispatch queues a job.
func (p *Pool) Dispatch(_ context.Context, job store.Job) error {
	select {
	case p.queue <- job:
	default:
	}
	return nil
}

// Work runs jobs on several goroutines until ctx ends.
func (p *Pool) Work(ctx context.Context, workers int, run Handler) {
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			for {
				select {
				case job := <-p.queue:
					runLogged(ctx, job, run)
				case <-ctx.Done():
					return
				}
			}
		})
	}
	wg.Wait()
}

// Drain runs the queued jobs, and those they give rise to, one after another.
func (p *Pool) Drain(ctx context.Context, run Handler) {
	for ctx.Err() == nil {
		select {
		case job := <-p.queue:
			runLogged(ctx, job, run)
		default:
			return
		}
	}
}

func runLogged(ctx context.Context, job store.Job, run Handler) {
	if err := run(ctx, job); err != nil && ctx.Err() == nil {
		slog.ErrorContext(ctx, "job not run", "kind", job.Kind, "error", err)
	}
}
