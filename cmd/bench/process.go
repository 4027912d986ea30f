package main

import (
	"context"
	"fmt"
	"time"
)

// startUp times a new process up to its first answer. Each embeds the question,
// finds memories and calls the model.
func (b *bench) startUp(ctx context.Context) error {
	const starts, mem0Starts = 31, 5
	heading("Process start to first answer, median", "Memories", "`askVet`", "Bare Lambda", "mem0", "`askVet` over bare", "mem0 over `askVet`")
	for _, facts := range []int{10, 100, 1000} {
		var ours, bare []time.Duration
		err := b.withHost(ctx, facts, true, func(h host) error {
			for range starts {
				life, err := h.askVet(ctx, 1)
				if err != nil {
					return err
				}
				baseline, err := h.bare(ctx)
				if err != nil {
					return err
				}
				ours, bare = append(ours, life.first), append(bare, baseline.first)
			}
			return nil
		})
		if err != nil {
			return err
		}
		task, err := b.mem0With(ctx, facts)
		if err != nil {
			return err
		}
		task.Questions, task.Answer = []string{b.petOf(facts).question(0)}, true
		theirs, err := sample(mem0Starts, func(int) (time.Duration, error) {
			_, took, err := b.mem0(ctx, task)
			return took, err
		})
		if err != nil {
			return err
		}
		row(thousands(facts), median(ours), median(bare), median(theirs), times(median(ours), median(bare)), times(median(theirs), median(ours)))
	}
	return nil
}

// peakMemory reports the worst of a few processes, each after a run of turns.
func (b *bench) peakMemory(ctx context.Context) error {
	const processes, turns = 3, 50
	heading("Peak resident memory of `askVet` over 50 turns", "Memories", "No embedder", "With embedder")
	for _, facts := range []int{100, 1000, 10_000} {
		cells := []any{thousands(facts)}
		for _, embed := range []bool{false, true} {
			peakKB := 0
			err := b.withHost(ctx, facts, embed, func(h host) error {
				for range processes {
					life, err := h.askVet(ctx, turns)
					if err != nil {
						return err
					}
					peakKB = max(peakKB, life.peakKB)
				}
				return nil
			})
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%.1f MB", float64(peakKB)/1024))
		}
		row(cells...)
	}
	return nil
}
