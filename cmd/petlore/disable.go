package main

import (
	"context"
	"fmt"

	"petlore/shared/app"
)

func disable(ctx context.Context, c *call) error {
	undo := c.Bool("undo", false, "let the owner in again")
	where := c.targetFlags()
	args, err := c.parse()
	if err != nil {
		return err
	}
	return where.with(ctx, func(a *app.App) error {
		found, err := a.Sessions.SetDisabled(ctx, args[0], !*undo)
		if err != nil {
			return err
		}
		if *undo {
			fmt.Fprintln(c.stdout, "Enabled.")
		} else {
			fmt.Fprintln(c.stdout, "Disabled.")
		}
		if !found {
			fmt.Fprintln(c.stdout, "This openid has no account at present; check its spelling.")
		}
		return nil
	})
}
