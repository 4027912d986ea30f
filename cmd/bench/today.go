package main

import (
	"context"
	"errors"
	"time"
)

// todayGrowth times Today as an owner's pets grow to the limit.
func (b *bench) todayGrowth(ctx context.Context) error {
	const facts, few, many = 282, 5, 50
	var warm, cold []time.Duration
	for _, pets := range []int{few, many} {
		err := b.withWorld(ctx, b.petOf(facts), false, func(w *world) error {
			if err := errors.Join(w.prescribe(ctx, "08:00", "20:00"), w.addPets(ctx, pets-1, 1, w.pet), w.runJobs(ctx)); err != nil {
				return err
			}
			open := func(int) (time.Duration, error) {
				return timed(func() error { return w.call(ctx, "GET /me/today", nil, nil) })
			}
			colds, err := w.sampleCold(ctx, 21, open)
			if err != nil {
				return err
			}
			warms, err := sample(101, open)
			if err == nil {
				warm, cold = append(warm, median(warms)), append(cold, median(colds))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	heading("Today, for pets of 282 memories and a medicine each, median", "", "5 pets", "50 pets", "50 over 5")
	row("Warm", warm[0], warm[1], times(warm[1], warm[0]))
	row("Cold cache", cold[0], cold[1], times(cold[1], cold[0]))
	return nil
}
