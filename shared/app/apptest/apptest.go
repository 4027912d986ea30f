// Package apptest runs the whole product for tests: real routes and jobs, on a
// fake clock, with a scripted model.
package apptest

import (
	"log/slog"
	"maps"
	"net/http"
	"path"
	"sync"
	"testing"
	"time"

	"petlore/shared/app"
	"petlore/shared/civil"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

// Start is where the clock of every World begins: a Wednesday morning in Beijing.
var Start = time.Date(2026, time.March, 11, 10, 0, 0, 0, civil.Beijing)

// Day is how far the clock moves in a day.
const Day = 24 * time.Hour

// World is a running product.
type World struct {
	App     *app.App
	Handler http.Handler
	Driver  table.Driver
	Model   *llmtest.Server // listens even when the app is not set to use it

	t      testing.TB
	vars   map[string]string
	shared *shared
}

// shared is what all instances of one World have in common.
type shared struct {
	mu     sync.Mutex
	now    time.Time
	chance float64
}

// Settings are variables to set, over the defaults. An empty value unsets one.
type Settings map[string]string

// NoModel unsets the chat model.
var NoModel = Settings{"LLM_BASE_URL": "", "LLM_MODEL": ""}

var quiet = sync.OnceFunc(func() { slog.SetDefault(slog.New(slog.DiscardHandler)) })

// Each runs a test in a new World on each driver, or with -short on bbolt alone.
func Each(t *testing.T, test func(*testing.T, *World), settings ...Settings) {
	t.Helper()
	tabletest.Each(t, func(t *testing.T, d table.Driver) {
		if testing.Short() && path.Base(t.Name()) != "bolt" {
			t.Skip("make test-full runs this on DynamoDB's stand-in too")
		}
		test(t, New(t, d, settings...))
	})
}

// New starts a World on a driver. It asks no follow-up questions by chance
// until SetChance says otherwise.
func New(t testing.TB, d table.Driver, settings ...Settings) *World {
	t.Helper()
	quiet()
	w := &World{Driver: d, Model: llmtest.New(t), t: t, shared: &shared{now: Start, chance: 1}}
	w.vars = map[string]string{"TOKEN_SECRET": "a secret for tests only", "LLM_BASE_URL": w.Model.URL, "LLM_MODEL": "scripted"}
	return w.Instance(settings...)
}

// Instance returns another process on the same data, clock and model, with a
// cold cache: a restart, or a second Lambda.
func (w *World) Instance(settings ...Settings) *World {
	w.t.Helper()
	next := *w
	next.vars = maps.Clone(w.vars)
	for _, s := range settings {
		maps.Copy(next.vars, s)
	}
	s, err := app.ParseSettings(next.vars)
	if err == nil {
		next.App, err = app.New(s, app.Options{Driver: w.Driver, Dev: true, Now: w.Now, Chance: w.chance})
	}
	if err != nil {
		w.t.Fatal(err)
	}
	next.Handler = next.App.Handler()
	return &next
}

// InstanceOn returns another process that reaches w's data through d.
func InstanceOn(w *World, d table.Driver) *World {
	other := *w
	other.Driver = d
	return other.Instance()
}

// Now reads the clock. Each reading moves it on a little, as a real one would.
func (w *World) Now() time.Time {
	w.shared.mu.Lock()
	defer w.shared.mu.Unlock()
	w.shared.now = w.shared.now.Add(time.Microsecond)
	return w.shared.now
}

// Advance moves the clock on. It runs nothing.
func (w *World) Advance(d time.Duration) {
	w.shared.mu.Lock()
	defer w.shared.mu.Unlock()
	w.shared.now = w.shared.now.Add(d)
}

// SetChance fixes what every roll of the dice gives, from 0 to 1.
func (w *World) SetChance(roll float64) {
	w.shared.mu.Lock()
	defer w.shared.mu.Unlock()
	w.shared.chance = roll
}

func (w *World) chance() float64 {
	w.shared.mu.Lock()
	defer w.shared.mu.Unlock()
	return w.shared.chance
}

// Drain runs the jobs that have been dispatched.
func (w *World) Drain() { w.App.Drain(w.t.Context()) }

// Wait moves the clock on, then runs the schedules and every job that is due.
func (w *World) Wait(d time.Duration) {
	w.t.Helper()
	w.Drain()
	w.Advance(d)
	if err := w.App.Tick(w.t.Context()); err != nil {
		w.t.Fatal(err)
	}
	w.Drain()
}
