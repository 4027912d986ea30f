package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"petlore/shared/api"
	"petlore/shared/app"
)

func invoke(ctx context.Context, c *call) error {
	file := c.String("e", "", "the `file` that holds the event, or - for standard input")
	where := c.targetFlags()
	c.Lookup("data").Usage = "the `folder` that holds the data (default: the demo data, thrown away afterwards)"
	args, err := c.parse()
	if err != nil {
		return err
	}
	event, err := readEvent(*file)
	if err != nil {
		return err
	}
	do := func(a *app.App) error {
		function, err := a.Lambda(args[0])
		if err != nil {
			return err
		}
		result, err := function.Invoke(ctx, event)
		if err != nil {
			return err
		}
		return api.WriteResult(c.stdout, result)
	}
	if *where != (target{}) {
		return where.withNew(ctx, c.stderr, do)
	}
	a, remove, err := app.OpenDemo(ctx, app.Environment())
	if err != nil {
		return err
	}
	err = do(a)
	a.Drain(ctx)
	return cmp.Or(err, remove())
}

func readEvent(file string) ([]byte, error) {
	in := os.Stdin
	switch file {
	case "":
		return nil, errors.New("name the event with -e, such as -e functions/askVet/event.json")
	case "-":
	default:
		f, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		in = f
	}
	return io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
}
