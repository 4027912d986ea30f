package main

import (
	"context"
	"fmt"
	"strings"

	"petlore/shared/app"
)

func token(ctx context.Context, c *call) error {
	url := c.String("url", "http://127.0.0.1:8080", "where Petlore is served")
	where := c.targetFlags()
	args, err := c.parse()
	if err != nil {
		return err
	}
	return where.withNew(ctx, c.stderr, func(a *app.App) error {
		session, err := a.Sessions.Open(ctx, args[0])
		if err == nil {
			fmt.Fprintf(c.stdout, "%s\n%s/#token=%s\n", session.Token, strings.TrimRight(*url, "/"), session.Token)
		}
		return err
	})
}
