package main

import (
	"context"
	"time"
)

// growth times the same requests at three sizes of memory, on a store and a
// model that answer at once.
func (b *bench) growth(ctx context.Context) error {
	heading("A request as memory grows, median", "", "100", "1,000", "10,000", "10,000 over 100")
	for _, embed := range []bool{false, true} {
		var turn, add, cold []time.Duration
		for _, facts := range []int{100, 1000, nearLimit - 101} { // the last leaves room for the additions
			err := b.withWorld(ctx, b.petOf(facts), embed, func(w *world) error {
				ask := func(int) (time.Duration, error) { return w.timeTurn(ctx) }
				turns, err := sample(2*len(w.Questions), ask)
				if err != nil {
					return err
				}
				if err := w.checkpoint(ctx); err != nil { // those turns were many days' worth
					return err
				}
				colds, err := w.sampleCold(ctx, 15, ask)
				if err != nil {
					return err
				}
				adds, err := sample(101, func(int) (time.Duration, error) { return timed(func() error { return w.addMemory(ctx) }) })
				if err == nil {
					turn, add, cold = append(turn, median(turns)), append(add, median(adds)), append(cold, median(colds))
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		report := func(name string, d []time.Duration) { row(name+embedder(embed), d[0], d[1], d[2], times(d[2], d[0])) }
		report("Warm turn", turn)
		report("Adding one memory", add)
		report("Cold-cache turn", cold)
	}
	return nil
}

func (w *world) timeTurn(ctx context.Context) (time.Duration, error) {
	req, err := w.nextAlone(ctx)
	if err != nil {
		return 0, err
	}
	return timed(func() error { return w.ask(ctx, req) })
}
