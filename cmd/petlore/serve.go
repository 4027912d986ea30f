package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"petlore/cmd/petlore/internal/prom"
	"petlore/shared/api"
	"petlore/shared/app"
	"petlore/shared/demo"
	"petlore/shared/jobs"
	"petlore/shared/observe"
)

const (
	readTimeout   = 30 * time.Second
	idleTimeout   = 2 * time.Minute
	shutdownGrace = 30 * time.Second
	expireEvery   = time.Hour
	scrubEvery    = 12 * time.Hour
	fileUpkeep    = "upkeep of the data file" // what the log calls those two
)

func serve(ctx context.Context, c *call) (err error) {
	addr := c.String("addr", "127.0.0.1:8080", "the `address` to listen on")
	data := c.String("data", defaultData, "the `folder` that holds the data")
	dev := c.Bool("dev", false, "accept the login code dev:<name> and Lambda's invocation route; loopback only")
	withDemo := c.Bool("demo", false, "add a sample cat, whose owner's openid is "+demo.OpenID)
	metricsAddr := c.String("metrics", "", "serve Prometheus metrics at this `address`, such as 127.0.0.1:9090; it takes no token")
	if _, err := c.parse(); err != nil {
		return err
	}
	if *dev && !api.Loopback(*addr) {
		return fmt.Errorf("--dev lets anyone log in as anyone, so it needs a loopback address, not %q", *addr)
	}
	a, db, err := app.OpenLocal(*data, app.Environment(), *dev)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if *withDemo {
		if err := a.SeedDemo(ctx); err != nil {
			return fmt.Errorf("add the demo data: %w", err)
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", *addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	if commands, err := serveCommands(ctx, *data, a, db); err != nil { // some shared folders cannot hold a socket
		slog.Warn("operators' commands will work only once this server has stopped", "error", err)
	} else {
		defer commands.Close()
	}
	about := "model: " + cmp.Or(a.Settings.LLM.Model, "none")
	if *metricsAddr != "" {
		scrapes, err := new(net.ListenConfig).Listen(ctx, "tcp", *metricsAddr)
		if err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		figures := prom.New()
		defer serveAside(scrapes, figures.Handler()).Close()
		ctx = observe.WithListener(ctx, figures)
		about += fmt.Sprintf("; metrics: http://%s/metrics", scrapes.Addr())
	}
	fmt.Fprintf(c.stdout, "Petlore is at http://%s (%s)\n", listener.Addr(), about)

	// Background work outlives the signal until the last request has its answer.
	workCtx, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	var work sync.WaitGroup
	work.Go(func() { a.Work(workCtx) })
	work.Go(func() {
		jobs.Every(workCtx, expireEvery, fileUpkeep, func(context.Context) error { _, err := db.Expire(time.Now()); return err })
	})
	work.Go(func() { jobs.Every(workCtx, scrubEvery, fileUpkeep, db.Scrub) })
	defer work.Wait()
	defer stopWork()

	return serveUntil(ctx, listener, &http.Server{
		Handler:      a.Handler(),
		BaseContext:  func(net.Listener) context.Context { return context.WithoutCancel(ctx) },
		ReadTimeout:  readTimeout,
		WriteTimeout: readTimeout + api.StreamFactor*a.Settings.AnswerTimeout,
		IdleTimeout:  idleTimeout,
	})
}

// serveAside serves an operator's listener until the server is closed.
func serveAside(listener net.Listener, h http.Handler) *http.Server {
	server := &http.Server{Handler: h, ReadHeaderTimeout: readTimeout}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("stopped listening", "address", listener.Addr(), "error", err)
		}
	}()
	return server
}

// serveUntil serves until ctx ends, then lets the requests in flight finish.
func serveUntil(ctx context.Context, listener net.Listener, server *http.Server) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	return server.Shutdown(ctx)
}
