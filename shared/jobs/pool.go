package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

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

// Work runs jobs until ctx ends. Each kind has this many workers of its own, so
// jobs that hang on the model hold up no others.
func (p *Pool) Work(ctx context.Context, workers int, run Handler) {
	var wg sync.WaitGroup
	defer wg.Wait()
	lanes := map[store.JobKind]*Pool{}
	p.each(ctx, func(job store.Job) {
		lane := lanes[job.Kind]
		if lane == nil {
			lane = NewPool()
			lanes[job.Kind] = lane
			for range workers {
				wg.Go(func() { lane.each(ctx, func(job store.Job) { runLogged(ctx, job, run) }) })
			}
		}
		_ = lane.Dispatch(ctx, job) // never fails
	})
}

// each takes jobs off the queue until ctx ends.
func (p *Pool) each(ctx context.Context, do func(store.Job)) {
	for {
		select {
		case job := <-p.queue:
			do(job)
		case <-ctx.Done():
			return
		}
	}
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

// Every does a chore now and after each period, until ctx ends. It logs a failure under name.
func Every(ctx context.Context, period time.Duration, name string, chore func(context.Context) error) {
	for tick := time.Tick(period); ; {
		if err := chore(ctx); err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, name+" failed", "error", err)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}
