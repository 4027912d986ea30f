// Package jobs runs background work. Lambda freezes a process once it has
// replied, so whatever must happen later is a [store.Job] row, committed with its
// cause. A dispatch starts it at once, and [Sweep] catches what dispatch missed.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"petlore/shared/fault"
	"petlore/shared/observe"
	"petlore/shared/store"
)

const (
	maxRun        = 4 * time.Minute
	leaseMargin   = 10 * time.Second // a lease outlives the run's deadline by this much
	settleTime    = 2 * time.Second  // kept back from the caller's deadline to record the outcome
	firstPause    = 30 * time.Second
	maxPause      = time.Hour
	parkAfter     = 12 // failures, which is about five hours of them
	parkedPause   = 24 * time.Hour
	disabledPause = time.Hour
	joinPoll      = 25 * time.Millisecond
)

// Handler does a job. It must be safe to run twice, and should stop before the
// deadline of ctx, returning [Resume] if work is left. An error that is
// [fault.Gone] ends the job, unless its owner is only disabled; any other is retried.
type Handler func(context.Context, store.Job) error

// Resume is what a Handler returns to be run again, with no blame.
type Resume struct {
	At     time.Time // zero for the next sweep
	Cursor string
}

func (Resume) Error() string { return "the job has more to do" }

// Run does the job that ref identifies, if it is due and nobody else has it. A
// failure of the job is recorded for a retry and not returned.
func Run(ctx context.Context, st *store.Store, ref store.Job, handle Handler) error {
	ctx = context.WithValue(ctx, unattendedKey{}, true)
	if ref.IsSpan() {
		return runSpan(ctx, st, ref, handle)
	}
	return runLeased(ctx, st, ref, handle)
}

type unattendedKey struct{}

// Unattended reports whether ctx is that of a job that nobody is waiting for.
func Unattended(ctx context.Context) bool { return ctx.Value(unattendedKey{}) != nil }

func runLeased(ctx context.Context, st *store.Store, ref store.Job, handle Handler) error {
	job, state, err := take(ctx, st, ref, false)
	if state != taken {
		return err
	}
	_, err = work(ctx, st, job, handle)
	return err
}

// Join does a job now, due or not, for a caller who is waiting on it. If
// someone else has it, Join waits for them. It reports whether the job is done;
// one that is not stays queued.
func Join(ctx context.Context, st *store.Store, ref store.Job, handle Handler) (done bool, err error) {
	for {
		job, state, err := take(ctx, st, ref, true)
		switch {
		case err != nil:
			return false, err
		case state == absent:
			return true, nil
		case state == taken:
			return work(ctx, st, job, handle)
		case timeLeft(ctx) < settleTime:
			return false, nil
		}
		select {
		case <-time.After(joinPoll):
		case <-ctx.Done():
			return false, nil
		}
	}
}

type availability int

const (
	absent availability = iota
	waiting
	taken
)

func take(ctx context.Context, st *store.Store, ref store.Job, early bool) (job store.Job, state availability, err error) {
	err = st.Update(ctx, store.Scope{}, func(tx *store.Tx) error {
		stored, found, err := tx.Job(ctx, ref)
		switch now := st.Now(); {
		case !found:
			state = absent
		case stored.Due.After(now) && (stored.Leased || !early):
			state = waiting
		default:
			stored.Attempts++ // counted first, so that a job which kills its process is parked too
			job, state = tx.Lease(stored, now.Add(timeLeft(ctx)+leaseMargin)), taken
		}
		return err
	})
	if err != nil {
		return job, absent, fmt.Errorf("lease %s job: %w", ref.Kind, err)
	}
	return job, state, nil
}

func work(ctx context.Context, st *store.Store, job store.Job, handle Handler) (done bool, err error) {
	if job.Attempts > parkAfter && !job.Parked {
		return false, settle(ctx, st, job, errors.New("its runs keep dying"))
	}
	runCtx, cancel := context.WithTimeout(ctx, timeLeft(ctx)-settleTime)
	defer cancel()
	outcome := handle(runCtx, job)
	if errors.Is(outcome, fault.Disabled) { // they may be let in again
		outcome = Resume{At: st.Now().Add(disabledPause), Cursor: job.Cursor}
	}
	return outcome == nil || fault.Gone(outcome), settle(ctx, st, job, outcome)
}

// settle records what is to become of a job after a run.
func settle(ctx context.Context, st *store.Store, job store.Job, outcome error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTime)
	defer cancel()
	if outcome == nil || fault.Gone(outcome) {
		return st.Settle(ctx, job, nil)
	}
	next := job
	if resume, ok := errors.AsType[Resume](outcome); ok {
		next.Due, next.Cursor, next.Attempts, next.Parked = resume.At, resume.Cursor, 0, false
	} else if job.Attempts < parkAfter {
		next.Due = st.Now().Add(min(firstPause<<(job.Attempts-1), maxPause))
		slog.WarnContext(ctx, "job failed", "kind", job.Kind, "attempt", job.Attempts, "error", outcome)
	} else {
		// Parked is not dropped: it may be an owner's only mention of an allergy.
		next.Due, next.Parked = st.Now().Add(parkedPause), true
		slog.ErrorContext(ctx, "job parked", "kind", job.Kind, "owner", job.OwnerID, "error", outcome)
		observe.Emit(ctx, observe.Count("JobsParked", 1))
	}
	return st.Settle(ctx, job, &next)
}

func timeLeft(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(time.Until(deadline), maxRun)
	}
	return maxRun
}

// HasTime reports whether a job may start a step that could take this long.
func HasTime(ctx context.Context, step time.Duration) bool { return timeLeft(ctx) > step }
