package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"petlore/shared/account"
	"petlore/shared/app"
	"petlore/shared/chat"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/table"
)

const (
	openID       = "bench"
	tokenSecret  = "a secret for measuring only"
	batchSize    = 40
	turnsPerChat = 5
)

// world is one owner and their pet in a throw-away store, and an instance of
// Petlore on it. Jobs are collected, and run only when asked for.
type world struct {
	*app.App
	pet
	db      *bolt.DB
	driver  table.Driver // db, or a wrapper of it; it counts from the next restart
	vars    map[string]string
	handler http.Handler
	access  store.Access
	token   string
	stored  map[string]string // the memory's id for each of the set's

	turns          int
	conversationID string
	reminder       record.Reminder // as it was set

	clock time.Duration // from the real time to the world's

	mu      sync.Mutex // guards jobs while a request or a sweep runs
	jobs    []dispatched
	jobsRun int
}

type dispatched struct {
	function string
	job      store.Job
}

// withWorld stores p for the length of one function.
func (b *bench) withWorld(ctx context.Context, p pet, embed bool, use func(*world) error) (err error) {
	w := &world{pet: p, clock: time.Until(today), stored: map[string]string{}, vars: map[string]string{
		"TOKEN_SECRET": tokenSecret, "DAILY_MODEL_LIMIT": "1000000", "LLM_BASE_URL": b.model.URL, "LLM_MODEL": "instant",
	}}
	if embed {
		w.vars["EMBED_BASE_URL"], w.vars["EMBED_MODEL"] = b.model.URL, "minilm"
		if err := b.model.prepare(ctx, p); err != nil {
			return err
		}
	}
	if w.db, err = bolt.OpenTemp(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.db.Close()) }()
	w.driver = w.db
	for _, step := range []func(context.Context) error{w.restart, w.adopt, w.remember, w.runJobs, w.checkpoint} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return use(w)
}

// restart replaces the instance with one whose cache is cold.
func (w *world) restart(context.Context) (err error) {
	if w.App, err = w.newApp(); err == nil {
		w.handler = w.Handler()
	}
	return err
}

// sampleCold is [sample] with a restart before each measurement.
func (w *world) sampleCold(ctx context.Context, n int, measure func(i int) (time.Duration, error)) ([]time.Duration, error) {
	return sample(n, func(i int) (time.Duration, error) {
		if err := w.restart(ctx); err != nil {
			return 0, err
		}
		return measure(i)
	})
}

func (w *world) newApp() (*app.App, error) {
	s, err := app.ParseSettings(w.vars)
	if err != nil {
		return nil, err
	}
	return app.New(s, app.Options{Driver: w.driver, Now: w.now, Invoke: w.collect})
}

func (w *world) now() time.Time { return time.Now().Add(w.clock) }

func (w *world) collect(_ context.Context, function string, job store.Job) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.jobs = append(w.jobs, dispatched{function, job})
	return nil
}

// runJobs runs the dispatched jobs, and those that they dispatch.
func (w *world) runJobs(ctx context.Context) (err error) {
	for ; len(w.jobs) > 0 && err == nil; w.jobsRun++ {
		next := w.jobs[0]
		w.jobs = w.jobs[1:]
		err = w.run(ctx, next)
	}
	return err
}

func (w *world) run(ctx context.Context, d dispatched) error {
	l, err := w.Lambda(d.function)
	if err != nil {
		return err
	}
	return l.Job(ctx, d.job)
}

func (w *world) login(ctx context.Context) error {
	session, err := w.Sessions.Open(ctx, openID)
	w.token = session.Token
	return err
}

func (w *world) adopt(ctx context.Context) error {
	var added store.Pet
	err := errors.Join(
		w.login(ctx),
		w.call(ctx, "PUT /me", account.ProfileChange{Consent: new(true), Language: &w.Lang}, nil),
		w.call(ctx, "POST /pets", account.PetChange{Name: &w.Name, Type: &w.Species}, &added))
	if err != nil {
		return err
	}
	caller, err := w.Sessions.Verify(w.token)
	if err == nil {
		w.access, err = w.Store.Open(ctx, caller.OwnerID, added.ID)
	}
	return err
}

// remember stores the facts in batches, and the last alone, as a pet's latest
// change usually is small.
func (w *world) remember(ctx context.Context) error {
	for subject, access := range map[memory.SubjectKind]store.Access{memory.Pet: w.access, memory.Owner: {Account: w.access.Account}} {
		facts := slices.DeleteFunc(slices.Clone(w.Facts), func(f fact) bool { return f.Category.Subject() != subject })
		for len(facts) > 0 {
			batch := make([]record.NewMemory, max(min(batchSize, len(facts)-1), 1))
			for i := range batch {
				batch[i] = facts[i].NewMemory
			}
			views, err := record.EnterAll(ctx, w.Store, access, batch...)
			if err != nil {
				return err
			}
			for i, v := range views {
				w.stored[facts[i].ID] = v.ID
			}
			facts = facts[len(batch):]
		}
	}
	return nil
}

// checkpoint does the part of a night's upkeep that the speed of a cold cache rests on.
func (w *world) checkpoint(ctx context.Context) error {
	return w.Store.Checkpoint(ctx, w.access.Subject())
}

// request returns one of the owner's, such as "GET /pets/{pet}".
func (w *world) request(ctx context.Context, route string, body any) *http.Request {
	method, path, _ := strings.Cut(strings.ReplaceAll(route, "{pet}", w.access.Pet.ID), " ")
	data, _ := json.Marshal(body) // of our own plain types
	req := httptest.NewRequestWithContext(ctx, method, path, bytes.NewReader(data))
	req.Header.Set("Authorization", "Bearer "+w.token)
	return req
}

// call makes a request that must succeed, and decodes the answer if out is not nil.
func (w *world) call(ctx context.Context, route string, body, out any) error {
	rec := httptest.NewRecorder()
	w.handler.ServeHTTP(rec, w.request(ctx, route, body))
	switch {
	case rec.Code >= http.StatusMultipleChoices:
		return fmt.Errorf("%s: %s", route, rec.Body)
	case out == nil:
		return nil
	}
	return json.Unmarshal(rec.Body.Bytes(), out)
}

// next returns the owner's next message. Every few turns it starts a new chat.
func (w *world) next() chat.Request {
	if w.turns%turnsPerChat == 0 {
		w.conversationID = ""
	}
	w.turns++
	return chat.Request{Message: w.question(w.turns), PetID: w.access.Pet.ID, ConversationID: w.conversationID, RequestID: ids.New()}
}

// nextAlone is next where jobs are not run: it drops the last chat's extraction,
// which each new chat would otherwise find still waiting.
func (w *world) nextAlone(ctx context.Context) (chat.Request, error) {
	req := w.next()
	if req.ConversationID != "" {
		return req, nil
	}
	return req, store.New(w.db, store.Options{Now: w.now}).DropUnread(ctx, w.access.ID)
}

func (w *world) ask(ctx context.Context, req chat.Request) error {
	var result chat.Result
	if err := w.call(ctx, "POST /functions/askVet", req, &result); err != nil {
		return err
	}
	return w.heard(result)
}

// heard refuses a turn that was quick because it skipped some of its work.
func (w *world) heard(result chat.Result) error {
	if result.Degraded || !result.Remembering || len(result.Memories) == 0 {
		return fmt.Errorf("a turn was not answered in full: %+v", result)
	}
	w.conversationID = *result.ConversationID
	return nil
}

func (w *world) addMemory(ctx context.Context) error {
	m := record.NewMemory{Category: memory.Behavior, Content: "喜欢趴在窗台上看鸟" + copyMark + ids.New()}
	return w.call(ctx, "POST /pets/{pet}/memories", m, nil)
}
