package main

import (
	"context"
	"fmt"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/record"
)

// One owner in five gives a medicine twice a day, is reminded of each dose and marks it.
const treated, doses = 0.2, 60

func (w *world) local() time.Time { return w.now().In(civil.Beijing) }

func checksIn(entry record.Entry) func(*world, context.Context) error {
	return func(w *world, ctx context.Context) error {
		return w.call(ctx, fmt.Sprint("PUT /pets/{pet}/checkins/", civil.DateOf(w.local())), entry, nil)
	}
}

// prescribe adds a medicine, and a reminder of it at two times of day.
func (w *world) prescribe(ctx context.Context, times ...string) error {
	var medicine memory.View
	entry := record.NewMemory{Category: memory.Health, Slot: memory.Medication, Content: "在吃贝那普利，每次2.5mg，一天两次"}
	if err := w.call(ctx, "POST /pets/{pet}/memories", entry, &medicine); err != nil {
		return err
	}
	return w.call(ctx, "POST /pets/{pet}/reminders", record.ReminderChange{MemoryID: &medicine.ID, Times: times, EveryDays: new(1)}, &w.reminder)
}

// prescribeSoon adds a medicine whose first dose is due in half an hour.
func (w *world) prescribeSoon(ctx context.Context) error {
	first := w.local().Add(30 * time.Minute)
	return w.prescribe(ctx, first.Format("15:04"), first.Add(12*time.Hour).Format("15:04"))
}

func (w *world) mark(ctx context.Context, due time.Time) error {
	return w.call(ctx, "POST /pets/{pet}/reminders/"+w.reminder.ID+"/log", record.Marking{Due: due, Status: "done"}, nil)
}

func (w *world) markFirstDose(ctx context.Context) error { return w.mark(ctx, *w.reminder.Next) }
