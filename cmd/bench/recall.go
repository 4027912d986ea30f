package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"petlore/shared/account"
	"petlore/shared/language"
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
			warm, err := sample(len(task.Questions), func(i int) (time.Duration, error) { return w.timeRecall(ctx, i) })
			if err != nil {
				return err
			}
			report("Petlore"+embedder(embed), warm[len(p.Questions):])
			cold, err := sample(coldSamples, func(i int) (time.Duration, error) {
				if err := w.restart(ctx); err != nil {
					return 0, err
				}
				return w.timeRecall(ctx, i)
			})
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
	records, embedder := w.Records, &timedEmbedder{Embedder: w.Records.Vectors.Embedder}
	if embedder.Embedder != nil {
		records.Vectors.Embedder = embedder
	}
	start := time.Now()
	_, err := records.Recall(ctx, w.access, w.question(question))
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

// score counts the needed facts that each contender put in front of the model.
type score struct {
	needed, questions, tokens int
	words, meaning            int    // Petlore, without and with the embedder
	dated, bare               [2]int // mem0, without and with keywords
}

// recallQuality gives mem0, for each question, as many tokens as Petlore's block took.
func (b *bench) recallQuality(ctx context.Context) error {
	heading("Needed facts recalled at the same token budget", "Set", "Needed", "Mean budget",
		"Petlore, no embedder", "Petlore", "mem0, dated lines", "with BM25", "mem0, bare text", "with BM25")
	for _, set := range b.sets {
		var tasks []mem0Task
		for _, p := range set.Pets {
			for _, keywords := range []bool{false, true} {
				tasks = append(tasks, mem0Task{
					Folder: fmt.Sprint(set.name, len(tasks)), Keywords: keywords,
					Facts: p.contents(), Questions: p.questions(), TopK: len(p.Facts),
				})
			}
		}
		searches, _, err := b.mem0(ctx, tasks...)
		if err != nil {
			return err
		}
		var s score
		for i, p := range set.Pets {
			if err := b.scorePet(ctx, &s, p, searches[2*i:2*i+2]); err != nil {
				return err
			}
		}
		share := func(n int) string { return fmt.Sprintf("%.0f%%", 100*float64(n)/float64(s.needed)) }
		row("`"+set.name+"`", s.needed, s.tokens/s.questions, share(s.words), share(s.meaning),
			share(s.dated[0]), share(s.dated[1]), share(s.bare[0]), share(s.bare[1]))
	}
	return nil
}

func (b *bench) scorePet(ctx context.Context, s *score, p pet, theirs [][]mem0Search) error {
	return b.withWorld(ctx, p, true, func(w *world) error {
		byWords := w.Records
		byWords.Vectors.Embedder = nil
		for i, q := range p.Questions {
			block, err := w.Records.Recall(ctx, w.access, q.Text)
			plain, plainErr := byWords.Recall(ctx, w.access, q.Text)
			if err := cmp.Or(err, plainErr); err != nil {
				return err
			}
			s.needed, s.questions, s.tokens = s.needed+len(q.Needs), s.questions+1, s.tokens+block.Tokens
			s.meaning += w.needsIn(q, block)
			s.words += w.needsIn(q, plain)
			for j, searches := range theirs {
				s.dated[j] += p.needsWithin(q, searches[i].Found, block.Tokens, func(f fact) string { return f.Date + " " + f.Content })
				s.bare[j] += p.needsWithin(q, searches[i].Found, block.Tokens, func(f fact) string { return f.Content })
			}
		}
		return nil
	})
}

func (w *world) needsIn(q question, block account.Preview) (n int) {
	for _, id := range q.Needs {
		if slices.ContainsFunc(block.Memories, func(m account.PreviewMemory) bool { return m.ID == w.stored[id] }) {
			n++
		}
	}
	return n
}

// needsWithin counts the needed facts among those of a ranking that fit the
// budget, at a line each.
func (p pet) needsWithin(q question, ranking []string, budget int, line func(fact) string) (n int) {
	var block string
	left := slices.Clone(p.Facts)
	for _, content := range ranking {
		i := slices.IndexFunc(left, func(f fact) bool { return f.Content == content })
		f := left[i]
		left = slices.Delete(left, i, i+1)
		if longer := block + line(f) + "\n"; language.Tokens(longer) <= budget {
			if block = longer; slices.Contains(q.Needs, f.ID) {
				n++
			}
		}
	}
	return n
}
