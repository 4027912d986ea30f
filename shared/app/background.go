package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"petlore/shared/jobs"
	"petlore/shared/observe"
	"petlore/shared/quota"
	"petlore/shared/store"
)

const (
	workers    = 4                // for each kind of job
	sweepEvery = 10 * time.Second // in a process of our own; on AWS a rule fires each minute
)

// Dispatch hands a job to the function it belongs to.
func (a *App) Dispatch(ctx context.Context, job store.Job) error {
	if a.pool != nil {
		return a.pool.Dispatch(ctx, job)
	}
	w, err := a.workFor(job.Kind)
	if err != nil {
		return err
	}
	return a.opts.Invoke(ctx, w.function, job)
}

func (a *App) runJob(ctx context.Context, job store.Job) error {
	w, err := a.workFor(job.Kind)
	if err != nil {
		return err
	}
	ctx, record := quota.Track(observe.WithOwner(ctx, job.OwnerID), a.Store, job.OwnerID)
	defer record()
	return jobs.Run(ctx, a.Store, job, w.run)
}

func (a *App) workFor(kind store.JobKind) (work, error) {
	w, ok := a.workByKind()[kind]
	if !ok {
		return w, fmt.Errorf("no function runs jobs of kind %q", kind)
	}
	return w, nil
}

func (a *App) sweep(ctx context.Context) error {
	return jobs.Sweep(ctx, a.Store, slices.Sorted(maps.Keys(a.workByKind())), a.Dispatch)
}

// Work does in this process what asynchronous invocations and EventBridge do on
// AWS, until ctx ends.
func (a *App) Work(ctx context.Context) {
	var pool sync.WaitGroup
	defer pool.Wait()
	if a.pool != nil {
		pool.Go(func() { a.pool.Work(ctx, workers, a.runJob) })
	}
	jobs.Every(ctx, sweepEvery, "schedule", a.Tick)
}

// Tick runs the schedules once, as of now.
func (a *App) Tick(ctx context.Context) error {
	return errors.Join(a.Alerts().CatchUp(ctx), a.Upkeep().schedule(ctx, a.Store.Now()))
}

// Drain runs the jobs that have been dispatched within this process, and returns
// when none is left.
func (a *App) Drain(ctx context.Context) {
	if a.pool != nil {
		a.pool.Drain(ctx, a.runJob)
	}
}
