package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"petlore/shared/checkin"
	"petlore/shared/civil"
	"petlore/shared/logs"
	"petlore/shared/metrics"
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
	{name: "List memories", monthly: 4, requests: 1, do: func(w *world, ctx context.Context) error {
		return w.call(ctx, "GET /pets/{pet}/memories", nil, nil)
	}},
	{name: "Check in", monthly: 12, requests: 1, do: func(w *world, ctx context.Context) error {
		return w.call(ctx, fmt.Sprint("PUT /pets/{pet}/checkins/", civil.DateOf(w.now().In(civil.Beijing))), checkin.Entry{Score: new(80)}, nil)
	}},
	{name: "A pet's weekly trend", monthly: 4.3, do: func(w *world, ctx context.Context) error {
		return w.Checkins().WeeklyJob(ctx, store.Job{OwnerID: w.access.ID, PetID: w.access.Pet.ID, Ref: w.now().AddDate(0, 0, 1).Format(time.RFC3339)})
	}},
	{name: "Upkeep, the night after a chat", monthly: chatsMonthly, do: passes(1, 24*time.Hour)},
	{name: "Upkeep and reminders, 30 more days", monthly: 1, do: passes(30, 24*time.Hour)},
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
		if next := w.jobs[i]; next.job.OwnerID == "" {
			err = w.run(ctx, next)
		}
	}
	w.jobs = slices.DeleteFunc(w.jobs, func(d dispatched) bool { return d.job.OwnerID == "" })
	w.driver = metered
	return errors.Join(err, w.restart(ctx), w.runJobs(ctx))
}

// costs returns the cost of each of the operations, and of a sweep that finds nothing.
func (b *bench) costs(ctx context.Context, facts int) (costs []cost, sweep cost, err error) {
	var logged byteCounter
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(logs.New(slog.NewJSONHandler(&logged, &slog.HandlerOptions{Level: metrics.Level})).With("Stack", stack))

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
		if err := passes(2, 24*time.Hour)(w, ctx); err != nil { // what loading the pet left owed
			return err
		}
		if sweep, err = measure(operation{do: (*world).sweep}); err != nil {
			return err
		}
		for _, op := range operations {
			c, err := measure(op)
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
