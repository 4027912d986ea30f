// Command clocked serves Petlore for the page's tests, as `petlore serve --dev`
// does but on a clock that they set. PUT /clock takes a time in JSON, and answers
// once the jobs due by then have run. No move of that clock expires a token.
package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"petlore/shared/app"
	"petlore/shared/store/bolt"
)

type server struct {
	app     *app.App
	lead    atomic.Int64 // over the real clock
	working sync.Mutex   // held while jobs run, so that the clock does not move under them
}

func main() {
	data := flag.String("data", "", "the `folder` that holds the data")
	flag.Parse()
	var s server
	if err := s.open(*data); err != nil {
		log.Fatal(err)
	}
	product := s.app.Handler()
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /clock", s.setClock)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		product.ServeHTTP(w, r)
		if r.Method != http.MethodGet {
			go s.drain(context.WithoutCancel(r.Context()))
		}
	})
	fmt.Println(httptest.NewServer(mux).URL)
	select {}
}

func (s *server) open(data string) error {
	settings, err := app.ParseSettings(app.Environment())
	if err != nil {
		return err
	}
	db, err := bolt.Open(filepath.Join(data, "petlore.db"))
	if err != nil {
		return err
	}
	settings.TokenSecret = rand.Text() + rand.Text()
	now := func() time.Time { return time.Now().Add(time.Duration(s.lead.Load())) }
	if s.app, err = app.New(settings, app.Options{Driver: db, Dev: true, Now: now}); err != nil {
		return err
	}
	s.app.Sessions.Now = time.Now // a page may have a request under way when the clock is moved
	return nil
}

// drain runs the jobs that a request has started, and sweeps for any that it queued again
// while that was running, which `petlore serve` would do within seconds.
func (s *server) drain(ctx context.Context) {
	s.working.Lock()
	defer s.working.Unlock()
	if err := s.work(ctx); err != nil {
		log.Print(err)
	}
}

func (s *server) work(ctx context.Context) error {
	s.app.Drain(ctx)
	defer s.app.Drain(ctx)
	return s.app.Tick(ctx)
}

func (s *server) setClock(w http.ResponseWriter, r *http.Request) {
	var to time.Time
	if err := json.NewDecoder(r.Body).Decode(&to); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.working.Lock()
	defer s.working.Unlock()
	s.app.Drain(r.Context())
	s.lead.Store(int64(time.Until(to)))
	if err := s.work(r.Context()); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
