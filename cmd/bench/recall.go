package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"petlore/shared/llm"
)

// recallLatency times the search for each question over 1,000 memories.
func (b *bench) recallLatency(ctx context.Context) error {
	const facts, passes, coldSamples = 1000, 4, 100
	p := b.petOf(facts)
	task, err := b.mem0With(ctx, facts)
	if err != nil {
		return err
	}
	task.Questions = slices.Repeat(p.questions(), 1+passes) // the first pass only warms up
	searches, _, err := b.mem0(ctx, task)
	if err != nil {
		return err
	}
	var theirs []time.Duration
	for _, s := range searches[0][len(p.Questions):] {
		theirs = append(theirs, s.Took)
	}

	heading("Recall at 1,000 memories", "", "p50", "p99", "mem0's p50 over it", "mem0's p99 over it")
	row("mem0", median(theirs), percentile(theirs, 99), "", "")
	report := func(name string, ours []time.Duration) {
		p50, p99 := median(ours), percentile(ours, 99)
		row(name, p50, p99, times(median(theirs), p50), times(percentile(theirs, 99), p99))
	}
	for _, embed := range []bool{true, false} {
		err := b.withWorld(ctx, p, embed, func(w *world) error {
			recall := func(i int) (time.Duration, error) { return w.timeRecall(ctx, i) }
			warm, err := sample(len(task.Questions), recall)
			if err != nil {
				return err
			}
			report("Petlore"+embedder(embed), warm[len(p.Questions):])
			cold, err := w.sampleCold(ctx, coldSamples, recall)
			if err == nil {
				report("Petlore"+embedder(embed)+", cold cache", cold)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// embedder is how the name of a row says whether one was set.
func embedder(embed bool) string {
	if embed {
		return ", with embedder"
	}
	return ", no embedder"
}

// timeRecall returns how long a question's recall takes, the embedder's call apart.
func (w *world) timeRecall(ctx context.Context, question int) (time.Duration, error) {
	memories, embedder := w.Memories(), &timedEmbedder{Embedder: w.Records.Vectors.Embedder}
	if embedder.Embedder != nil {
		memories.Vectors.Embedder = embedder
	}
	start := time.Now()
	_, err := memories.Recall(ctx, w.access, w.question(question))
	return time.Since(start) - embedder.took, cmp.Or(err, embedder.err)
}

// timedEmbedder keeps the time of its last call, and the failure that recall would pass over.
type timedEmbedder struct {
	llm.Embedder
	took time.Duration
	err  error
}

func (e *timedEmbedder) Embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	start := time.Now()
	vectors, e.err = e.Embedder.Embed(ctx, texts)
	e.took = time.Since(start)
	return vectors, e.err
}
