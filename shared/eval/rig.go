package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"petlore/shared/app"
	"petlore/shared/civil"
	"petlore/shared/llm"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
)

const embedTimeout, answerTimeout = 2 * time.Minute, 4 * time.Minute

// today is when every run takes place, so that "last winter" means the same facts in each.
var today = time.Date(2026, time.March, 11, 10, 0, 0, 0, civil.Beijing)

// rig is the product on a throw-away store, with no daily quota.
type rig struct {
	*app.App
	close    func() error
	clock    *clock
	batch    *batch // nil unless it stands for the model
	embedder patientEmbedder
	report   Report
}

func newRig(ctx context.Context, opts Options) (*rig, error) {
	s, err := app.ParseSettings(opts.Vars)
	if err != nil {
		return nil, err
	}
	b, err := newBatch(opts, s.ModelConfig())
	if err != nil {
		return nil, err
	}
	s.AnswerTimeout, s.LLMTools = answerTimeout, false
	s.Fallback = app.Endpoint{} // its answers would pass for the first model's
	s.TokenSecret, s.DailyModelLimit, s.WeChat = rand.Text(), math.MaxInt32, app.WeChat{}
	db, err := bolt.OpenTemp()
	if err != nil {
		return nil, err
	}
	closeAll := db.Close
	if b != nil {
		provider := httptest.NewServer(b) // so that a request is just what a provider would be sent
		s.LLM = app.Endpoint{BaseURL: provider.URL, APIKey: s.LLM.APIKey, Model: cmp.Or(s.LLM.Model, batchModel)}
		closeAll = func() error {
			provider.Close()
			if opts.Record != nil {
				b.err = cmp.Or(b.err, writeLines(opts.Record, b.used...))
			}
			return errors.Join(b.failure(), db.Close())
		}
	}
	now := new(clock)
	now.set(today)
	a, err := app.New(s, app.Options{
		Driver: db,
		Now:    now.read,
		Invoke: func(context.Context, string, store.Job) error { return nil }, // a scorer runs the jobs that it needs
	})
	if err != nil {
		_ = closeAll() // err says more
		return nil, err
	}
	r := &rig{App: a, close: closeAll, clock: now, batch: b, embedder: patientEmbedder{Embedder: a.Records.Vectors.Embedder, run: ctx}}
	r.report.Misses = []Miss{}
	if r.embedder.Embedder != nil {
		a.Records.Vectors.Embedder = &r.embedder
	}
	return r, nil
}

// finish closes the rig, and tells the report which replies were stale.
func (r *rig) finish() error {
	err := r.close()
	if r.batch != nil {
		r.report.Stale = r.batch.stale
	}
	return err
}

// scoreLines scores each case of a JSON Lines file, and finishes the rig.
func scoreLines[C interface{ id() string }](ctx context.Context, r *rig, lines []line[C], opts Options, score func(ctx context.Context, name string, c C) error) error {
	err := each(ctx, lines, opts, func(l line[C]) error {
		if err := score(ctx, cmp.Or(l.value.id(), fmt.Sprint("line ", l.number)), l.value); err != nil {
			return atLine(l.number, err)
		}
		return r.report.silence(giveUpAfter)
	})
	return errors.Join(cmp.Or(err, r.report.silence(1)), r.finish())
}

// clock moves on a little at each reading. Each case sets it anew, so that its
// prompt does not depend on the cases before it.
type clock struct{ unixMilli atomic.Int64 }

func (c *clock) set(t time.Time) { c.unixMilli.Store(t.UnixMilli()) }
func (c *clock) read() time.Time { return time.UnixMilli(c.unixMilli.Add(1)).In(civil.Beijing) }

// embed gives vectors to the facts of an owner and their pets, if an embedder is set.
func (r *rig) embed(ctx context.Context, access store.Access) error {
	for _, pet := range append([]store.Pet{{}}, access.Pets...) {
		if err := r.Records.Vectors.Job(ctx, store.Job{Kind: store.Embed, OwnerID: access.ID, PetID: pet.ID}); err != nil {
			return cmp.Or(r.embedder.failure, err)
		}
	}
	return nil
}

// patientEmbedder outwaits a turn's short deadline and keeps any failure. The
// product would carry on by words alone, and that score would pass for the embedder's.
type patientEmbedder struct {
	llm.Embedder
	run     context.Context // of the whole evaluation
	failure error
}

func (e *patientEmbedder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(e.run, embedTimeout)
	defer cancel()
	vectors, err := e.Embedder.Embed(ctx, texts)
	if err != nil {
		e.failure = fmt.Errorf("the embedder did not answer, so there is no score: %w", err)
	}
	return vectors, err
}
