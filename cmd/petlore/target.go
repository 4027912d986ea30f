package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"petlore/cmd/petlore/internal/control"
	"petlore/shared/app"
	"petlore/shared/store"
)

const defaultData = ".data"

// target is where a command finds its data: a stack, a folder that petlore serve
// is running on, or a folder at rest.
type target struct {
	data, stack string
	salvage     bool // a folder with damaged rows is to be read all the same
}

func (c *call) targetFlags() *target {
	var t target
	c.StringVar(&t.data, "data", "", "the `folder` that holds the data, whether or not serve is running on it (default "+defaultData+")")
	c.StringVar(&t.stack, "stack", "", "use the tables, settings and secrets of this deployed stack instead")
	return &t
}

func (t *target) folder() app.Folder { return app.Folder(cmp.Or(t.data, defaultData)) }

// server returns a client for the petlore serve that is running on the target, if one is.
func (t *target) server(ctx context.Context) (*control.Client, bool) {
	if t.stack != "" {
		return nil, false
	}
	return control.Dial(ctx, string(t.folder()))
}

// variables returns the settings of whatever serves the data, or else this
// process's own.
func (t *target) variables(ctx context.Context) (map[string]string, error) {
	if server, ok := t.server(ctx); ok {
		defer server.Close()
		return server.Variables(ctx)
	}
	switch {
	case t.stack == "":
		return app.Environment(), nil
	case t.data != "":
		return nil, errors.New("give --data or --stack, not both")
	}
	return app.Stack(t.stack).Variables(ctx)
}

// source says whose settings variables returns.
func (t *target) source(ctx context.Context) string {
	if server, ok := t.server(ctx); ok {
		defer server.Close()
		return "the running server"
	}
	if t.stack != "" {
		return "the stack"
	}
	return "this shell"
}

// open returns the app, and the function to call when done with it.
func (t *target) open(ctx context.Context) (*app.App, func() error, error) {
	vars, err := t.variables(ctx)
	if err != nil {
		return nil, nil, err
	}
	if server, ok := t.server(ctx); ok {
		a, err := openBeside(ctx, server, vars)
		return a, server.Close, err
	}
	if t.stack == "" && t.salvage {
		a, db, err := t.folder().Salvage(vars)
		return a, db.Close, err
	}
	if t.stack == "" {
		a, db, err := app.OpenLocal(string(t.folder()), vars, false)
		return a, db.Close, err
	}
	a, err := app.OpenAWS(ctx, vars)
	return a, func() error { return nil }, err
}

func openBeside(ctx context.Context, server *control.Client, vars map[string]string) (*app.App, error) {
	settings, err := app.ParseSettings(vars)
	if err != nil {
		return nil, err
	}
	return app.Open(ctx, settings, app.Options{
		Driver: server,
		Invoke: func(ctx context.Context, _ string, job store.Job) error { return server.Dispatch(ctx, job) },
	})
}

// absent says why there is no data at the target, if there is none.
func (t *target) absent() error {
	if t.stack == "" && !t.folder().Exists() {
		return fmt.Errorf("there is no Petlore data in %s", t.folder())
	}
	return nil
}

// with runs do on the target's app. It refuses a folder with no data, whose name
// is likely mistyped.
func (t *target) with(ctx context.Context, do func(*app.App) error) error {
	if err := t.absent(); err != nil {
		return fmt.Errorf("%w; name its folder with --data, or a stack with --stack", err)
	}
	return t.run(ctx, do)
}

// withNew is with for a command that may be the first to use a folder, and says so if it is.
func (t *target) withNew(ctx context.Context, stderr io.Writer, do func(*app.App) error) error {
	if err := t.absent(); err != nil {
		fmt.Fprintf(stderr, "Note: %v, so it starts anew.\n", err)
	}
	return t.run(ctx, do)
}

// run runs do, and then in a folder at rest the jobs that do gave rise to.
func (t *target) run(ctx context.Context, do func(*app.App) error) error {
	a, closeApp, err := t.open(ctx)
	if err != nil {
		return err
	}
	err = do(a)
	a.Drain(ctx)
	return cmp.Or(err, closeApp())
}
