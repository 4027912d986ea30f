package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"petlore/shared/app"
)

const defaultData = ".data"

// call is one run of a command: its flags, arguments and output.
type call struct {
	*flag.FlagSet
	command        command
	args           []string
	stdout, stderr io.Writer
}

func newCall(cmd command, args []string, stdout, stderr io.Writer) *call {
	c := &call{FlagSet: flag.NewFlagSet(cmd.name, flag.ContinueOnError), command: cmd, args: args, stdout: stdout, stderr: stderr}
	c.SetOutput(stderr)
	c.Usage = func() {
		fmt.Fprintf(stderr, "Usage: petlore %s %s [flags]\n  %s\n", cmd.name, cmd.args, cmd.summary)
		c.PrintDefaults()
	}
	return c
}

// parse reads the flags, which may stand anywhere, and returns the arguments.
// There must be as many as the command's usage names, or more if it ends in "...".
func (c *call) parse() ([]string, error) {
	var words []string
	for rest := c.args; ; rest = c.Args()[1:] {
		if err := c.Parse(rest); err != nil {
			return nil, err
		}
		if c.NArg() == 0 {
			break
		}
		words = append(words, c.Arg(0))
	}
	want := len(strings.Fields(c.command.args))
	if len(words) < want || len(words) > want && !strings.HasSuffix(c.command.args, "...") {
		return nil, fmt.Errorf("usage: petlore %s %s [flags]", c.command.name, c.command.args)
	}
	return words, nil
}

// target is where a command finds its data.
type target struct{ data, stack string }

func (c *call) targetFlags() *target {
	var t target
	c.StringVar(&t.data, "data", "", "the `folder` that holds the data (default "+defaultData+")")
	c.StringVar(&t.stack, "stack", "", "use the tables, settings and secrets of this deployed stack instead")
	return &t
}

// variables returns the settings: a stack's own, or else this process's.
func (t *target) variables(ctx context.Context) (map[string]string, error) {
	switch {
	case t.stack == "":
		return app.Environment(), nil
	case t.data != "":
		return nil, errors.New("give --data or --stack, not both")
	}
	return app.Stack(t.stack).Variables(ctx)
}

// open returns the app, and the function to call when done with it.
func (t *target) open(ctx context.Context) (*app.App, func() error, error) {
	vars, err := t.variables(ctx)
	if err != nil {
		return nil, nil, err
	}
	if t.stack == "" {
		a, db, err := app.OpenLocal(cmp.Or(t.data, defaultData), vars, false)
		return a, db.Close, err
	}
	a, err := app.OpenAWS(ctx, vars)
	return a, func() error { return nil }, err
}

// with runs do on the target's app, then the jobs that it gave rise to.
func (t *target) with(ctx context.Context, do func(*app.App) error) error {
	a, closeApp, err := t.open(ctx)
	if err != nil {
		return err
	}
	err = do(a)
	a.Drain(ctx)
	return cmp.Or(err, closeApp())
}
