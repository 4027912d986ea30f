package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"petlore/shared/chat"
	"petlore/shared/store/table"
)

const (
	storeDelay = 5 * time.Millisecond
	modelDelay = 300 * time.Millisecond // that the added wait is a share of
)

// wait measures what comes before the first streamed token when every store
// call takes storeDelay. The model answers at once, so all of it is added time.
func (b *bench) wait(ctx context.Context) error {
	heading("Before the first token, at 5 ms a store call, no embedder", "", "Store round trips", "Added, p50", "p90", "p50 of 300 ms")
	for _, facts := range []int{100, 1000, 10_000} {
		err := b.withWorld(ctx, b.petOf(facts), false, func(w *world) error {
			for _, c := range []waitCase{
				{name: "warm", samples: 40},
				{name: "warm, no `petId`", samples: 20, noPet: true},
				{name: "cold cache", samples: 20, cold: true},
				{name: "cold cache, no `petId`", samples: 20, cold: true, noPet: true},
			} {
				if c.noPet && facts > 100 {
					continue
				}
				rounds, waits, err := b.waits(ctx, w, c)
				if err != nil {
					return err
				}
				share := fmt.Sprintf("%.1f%%", 100*median(waits).Seconds()/modelDelay.Seconds())
				row(fmt.Sprintf("%s memories, %s", thousands(facts), c.name), median(rounds), median(waits), percentile(waits, 90), share)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

type waitCase struct {
	name        string
	samples     int
	cold, noPet bool
}

func (b *bench) waits(ctx context.Context, w *world, c waitCase) (rounds []int64, waits []time.Duration, err error) {
	if err := w.checkpoint(ctx); err != nil {
		return nil, nil, err
	}
	slow := &slowDriver{Driver: w.db}
	w.driver = slow
	var before atomic.Int64
	b.model.listen(func(openai.ChatCompletionRequest) { before.Store(slow.rounds.Load()) })
	defer b.model.listen(nil)
	waits, err = sample(1+c.samples, func(i int) (time.Duration, error) {
		if c.cold || i == 0 {
			if err := w.restart(ctx); err != nil {
				return 0, err
			}
		}
		req, err := w.nextAlone(ctx)
		if err != nil {
			return 0, err
		}
		if c.noPet {
			req.PetID = ""
		}
		slow.rounds.Store(0)
		took, err := w.stream(ctx, req)
		rounds = append(rounds, before.Load())
		return took, err
	})
	if err != nil {
		return nil, nil, err
	}
	return rounds[1:], waits[1:], nil
}

// stream returns how long the model's first words take to reach the owner.
func (w *world) stream(ctx context.Context, req chat.Request) (time.Duration, error) {
	rec := &streamRecorder{ResponseRecorder: httptest.NewRecorder()}
	start := time.Now()
	w.handler.ServeHTTP(rec, w.request(ctx, "POST /functions/askVet/stream", req))
	var result chat.Result
	_, done, _ := bytes.Cut(rec.Body.Bytes(), []byte("event: done\ndata: "))
	if json.Unmarshal(done, &result) != nil || rec.first.IsZero() {
		return 0, fmt.Errorf("a stream did not finish: %s", rec.Body)
	}
	return rec.first.Sub(start), w.heard(result)
}

// streamRecorder notes when the scripted reply begins. A warning may come before it.
type streamRecorder struct {
	*httptest.ResponseRecorder
	first time.Time
}

func (r *streamRecorder) Write(p []byte) (int, error) {
	if r.first.IsZero() && bytes.Contains(p, []byte(script.Reply[:12])) {
		r.first = time.Now()
	}
	return r.ResponseRecorder.Write(p)
}

// slowDriver adds storeDelay to each call that a turn makes.
type slowDriver struct {
	table.Driver
	rounds atomic.Int64 // the longest chain of calls so far in which each began after the last had ended
}

func (d *slowDriver) travel() {
	before := d.rounds.Load()
	time.Sleep(storeDelay)
	d.rounds.CompareAndSwap(before, before+1) // unless a call beside this one has counted the round
}

func (d *slowDriver) Get(ctx context.Context, key table.Key) (table.Item, error) {
	d.travel()
	return d.Driver.Get(ctx, key)
}

func (d *slowDriver) Query(ctx context.Context, q table.Query) (table.Page, error) {
	d.travel()
	return d.Driver.Query(ctx, q)
}

func (d *slowDriver) Commit(ctx context.Context, writes []table.Write) error {
	d.travel()
	return d.Driver.Commit(ctx, writes)
}

func (d *slowDriver) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	d.travel()
	return d.Driver.Add(ctx, key, delta, expires)
}
