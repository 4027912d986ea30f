package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"petlore/shared/observe"
	"petlore/shared/record"
	"petlore/shared/store"
)

// cost is what one operation uses, with the jobs that it dispatches.
type cost struct {
	units
	usage
	requests, jobs int // invocations through the gateway, and without it
	logBytes       int
}

// An operation is something that an owner does, or that is done for them.
type operation struct {
	name     string
	monthly  float64 // times for each owner, by the bill's assumptions
	requests int
	warm     bool // its instance has the pet's memory cached
	do       func(*world, context.Context) error
}

// The bill's owner chats on 8 days of a month, 5 turns each time. Each chat's
// first turn, half of the others, and all else meet a cold cache.
const (
	chatsMonthly = 8
	laterTurns   = chatsMonthly * (turnsPerChat - 1)
)

// operations run in this order, since later ones build on earlier ones.
var operations = []operation{
	{name: "Log in", monthly: 4, requests: 1, do: (*world).login},
	{name: "First turn of a chat, cold cache", monthly: chatsMonthly, requests: 1, do: says(0)},
	{name: "Later turn, cold cache", monthly: laterTurns / 2, requests: 1, do: says(2)},
	{name: "Later turn, warm", monthly: laterTurns / 2, requests: 1, warm: true, do: says(4)},
	{do: says(6)}, {do: says(1)}, // unlisted: the rest of the chat
	{name: "Extract the chat: 4 new facts", monthly: chatsMonthly, do: passes(1, 11*time.Minute)},
	{name: "Add a memory", monthly: 1, requests: 1, do: (*world).addMemory},
	{name: "List memories", monthly: 4, requests: 1, do: gets("/pets/{pet}/memories")},
	{name: "Check in", monthly: 12, requests: 1, do: checksIn(record.Entry{Score: new(80)})},
	{name: "A pet's weekly trend", monthly: 4.3, do: func(w *world, ctx context.Context) error {
		return w.Alerts().WeeklyJob(ctx, store.Job{OwnerID: w.access.ID, PetID: w.access.Pet.ID, Ref: w.now().AddDate(0, 0, 1).Format(time.RFC3339)})
	}},
	{name: "Upkeep, the night after a chat", monthly: chatsMonthly, do: passes(1, 24*time.Hour)},
	{name: "Upkeep and due dates, 30 more days", monthly: 1, do: passes(30, 24*time.Hour)},
	{do: (*world).login}, // unlisted: the token has expired
	{do: (*world).outdateCheckpoint},
	{name: "Renew the checkpoint", monthly: 1.5, warm: true, do: (*world).checkpoint}, // as part of a night's visit
	{do: passes(1, 24*time.Hour)}, // unlisted: what those additions left queued
	{name: "Open Today", monthly: 8, requests: 1, do: gets("/me/today")},
	{name: "Add a medicine and its reminder", monthly: treated, requests: 2, do: (*world).prescribeSoon},
	{name: "A dose falls due", monthly: treated * doses, do: passes(1, time.Hour)},
	{name: "Open Today, with doses", monthly: treated * doses, requests: 1, do: gets("/me/today")},
	{name: "Mark a dose", monthly: treated * doses, requests: 1, do: (*world).markFirstDose},
	{name: "Record a weight", monthly: 2, requests: 1, do: checksIn(record.Entry{WeightKg: new(4.6)})},
	{name: "Open the care record", monthly: 2, requests: 2, do: gets("/pets/{pet}/medicines", "/pets/{pet}/measurements")},
	{name: "The report for a vet", monthly: treated, requests: 1, do: gets("/pets/{pet}/report")},
}

// gets makes requests that one instance answers.
func gets(paths ...string) func(*world, context.Context) error {
	return func(w *world, ctx context.Context) (err error) {
		for _, path := range paths {
			err = errors.Join(err, w.call(ctx, "GET "+path, nil, nil))
		}
		return err
	}
}

// outdateCheckpoint makes as many events as a few chats do.
func (w *world) outdateCheckpoint(ctx context.Context) (err error) {
	for range 50 {
		err = errors.Join(err, w.addMemory(ctx))
	}
	return err
}

func passes(n int, d time.Duration) func(*world, context.Context) error {
	return func(w *world, ctx context.Context) (err error) {
		for range n {
			err = errors.Join(err, w.pass(ctx, d))
		}
		return err
	}
}

// says takes a turn in the words of the script's Chinese conversation.
func says(turn int) func(*world, context.Context) error {
	return func(w *world, ctx context.Context) error {
		req := w.next()
		req.Message = script.Chinese[2*turn].Content
		return w.ask(ctx, req)
	}
}

// pass moves the clock on and runs the jobs that fall due. The schedules, and
// the jobs that are no owner's, are the stack's cost and go unmetered.
func (w *world) pass(ctx context.Context, d time.Duration) error {
	w.clock += d
	metered := w.driver
	w.driver = w.db
	err := errors.Join(w.restart(ctx), w.Tick(ctx))
	for i := 0; i < len(w.jobs) && err == nil; i++ {
		if next := w.jobs[i]; next.isStacks() {
			err = w.run(ctx, next)
		}
	}
	w.jobs = slices.DeleteFunc(w.jobs, dispatched.isStacks)
	w.driver = metered
	return errors.Join(err, w.restart(ctx), w.runJobs(ctx))
}

// isStacks reports whether a job is no owner's. A span of timers is its owners'.
func (d dispatched) isStacks() bool { return d.job.OwnerID == "" && !d.job.IsSpan() }

// costs returns the cost of each of the operations, and of a sweep that finds nothing.
func (b *bench) costs(ctx context.Context, facts int) (costs []cost, sweep cost, err error) {
	var logged byteCounter
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(observe.NewLogger(slog.NewJSONHandler(&logged, &slog.HandlerOptions{Level: observe.MetricLevel})).With("Stack", stack))

	err = b.withWorld(ctx, b.petOf(facts), false, func(w *world) error {
		m := &meter{Driver: w.db, now: w.now}
		w.driver = m
		measure := func(op operation) (cost, error) {
			if !op.warm {
				if err := w.restart(ctx); err != nil {
					return cost{}, err
				}
			}
			m.take()
			b.model.takeUsage()
			logged.Store(0)
			w.jobsRun = 0
			err := errors.Join(op.do(w, ctx), w.runJobs(ctx))
			return cost{m.take(), b.model.takeUsage(), op.requests, w.jobsRun, int(logged.Load())}, err
		}
		if err := errors.Join(passes(2, 24*time.Hour)(w, ctx), w.checkpoint(ctx)); err != nil { // what loading the pet left queued
			return err
		}
		if sweep, err = measure(operation{do: (*world).sweep}); err != nil {
			return err
		}
		for _, op := range operations {
			c, err := measure(op)
			if err == nil && op.name != "" && c.read+c.write == 0 {
				err = errors.New("nothing was done")
			}
			if err != nil {
				return fmt.Errorf("%s: %w", op.name, err)
			}
			costs = append(costs, c)
		}
		return nil
	})
	return costs, sweep, err
}

func (w *world) sweep(ctx context.Context) error {
	upkeep, err := w.Lambda("upkeep")
	if err != nil {
		return err
	}
	w.jobsRun++
	return upkeep.Schedule(ctx, w.now())
}

type byteCounter struct{ atomic.Int64 }

func (c *byteCounter) Write(p []byte) (int, error) {
	c.Add(int64(len(p)))
	return len(p), nil
}
