package jobs_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"petlore/shared/fault"
	"petlore/shared/jobs"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

var ref = store.Job{Kind: store.Extract, Ref: "r"}

// desk is a store with one job queued, and a clock.
type desk struct {
	*testing.T
	*store.Store
	now time.Time
}

func eachDesk(t *testing.T, test func(*desk)) {
	tabletest.Each(t, func(t *testing.T, driver table.Driver) {
		d := &desk{T: t, now: time.Date(2026, 3, 11, 0, 0, 0, 0, time.UTC)}
		d.Store = store.New(driver, store.Options{Now: func() time.Time { return d.now }})
		d.enqueue()
		test(d)
	})
}

func (d *desk) enqueue() {
	if err := d.Update(d.Context(), store.Scope{}, func(tx *store.Tx) error { tx.Enqueue(ref); return nil }); err != nil {
		d.Fatal(err)
	}
}

// run reports whether the job ran.
func (d *desk) run(do func(store.Job) error) (ran bool) {
	err := jobs.Run(d.Context(), d.Store, ref, func(_ context.Context, job store.Job) error { ran = true; return do(job) })
	if err != nil {
		d.Fatal(err)
	}
	return ran
}

func (d *desk) stored() (job store.Job, found bool) {
	err := d.Update(d.Context(), store.Scope{}, func(tx *store.Tx) (err error) { job, found, err = tx.Job(d.Context(), ref); return err })
	if err != nil {
		d.Fatal(err)
	}
	return job, found
}

func succeed(store.Job) error { return nil }

func TestAFailingJobBacksOffAndIsParkedButNeverDropped(t *testing.T) {
	eachDesk(t, func(d *desk) {
		var pauses []time.Duration
		for job := ref; !job.Parked && len(pauses) < 20; d.now = job.Due {
			d.run(func(store.Job) error { return errors.New("down") })
			if job, _ = d.stored(); d.run(succeed) {
				d.Fatal("it ran before it was due")
			}
			pauses = append(pauses, job.Due.Sub(d.now))
		}
		if len(pauses) != 12 || pauses[0] != 30*time.Second || pauses[10] != time.Hour || pauses[11] != 24*time.Hour || !slices.IsSorted(pauses) {
			d.Errorf("pauses are %v", pauses)
		}
		if ran := d.run(succeed); !ran {
			d.Error("a parked job was not tried the next day")
		}
	})
}

func TestALeaseKeepsOthersOffUntilItEnds(t *testing.T) {
	eachDesk(t, func(d *desk) {
		d.run(func(job store.Job) error {
			if d.run(succeed) {
				d.Error("it ran twice at once")
			}
			if d.now = job.Due; !d.run(succeed) {
				d.Error("it did not run once the lease was over")
			}
			return errors.New("too late to matter")
		})
		if job, found := d.stored(); found {
			d.Errorf("the late failure brought back %+v", job)
		}
	})
}

func TestWorkQueuedAgainDuringARunIsNotLost(t *testing.T) {
	eachDesk(t, func(d *desk) {
		d.run(func(store.Job) error {
			if d.enqueue(); d.run(succeed) {
				d.Error("it ran beside itself")
			}
			return nil
		})
		if !d.run(succeed) {
			d.Error("the second request was lost")
		}
	})
}

func TestAJobResumesAtItsCursorAndEndsWhenItsDataIsGone(t *testing.T) {
	eachDesk(t, func(d *desk) {
		d.run(func(store.Job) error { return jobs.Resume{Cursor: "page 2"} })
		var swept []store.Job
		err := jobs.Sweep(d.Context(), d.Store, []store.JobKind{store.Extract}, func(_ context.Context, job store.Job) error {
			swept = append(swept, job)
			return nil
		})
		if err != nil || len(swept) != 1 || swept[0].Cursor != "page 2" || swept[0].Attempts != 0 {
			d.Errorf("the sweep found %+v, %v", swept, err)
		}
		d.run(func(store.Job) error { return fault.New(fault.NotFound, "erased") })
		if _, found := d.stored(); found {
			d.Error("the job outlived its data")
		}
	})
}

func TestADisabledOwnersJobWaitsForThem(t *testing.T) {
	eachDesk(t, func(d *desk) {
		d.run(func(store.Job) error { return store.ErrDisabled })
		if d.now = d.now.Add(time.Hour); !d.run(succeed) {
			d.Error("the job was dropped")
		}
	})
}
