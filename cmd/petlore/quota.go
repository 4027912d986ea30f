package main

import (
	"context"
	"fmt"
	"strconv"

	"petlore/shared/app"
	"petlore/shared/store"
)

func setQuota(ctx context.Context, c *call) error {
	where := c.targetFlags()
	args, err := c.parse()
	if err != nil {
		return err
	}
	var calls *int // nil for the default
	if len(args) > 1 && args[1] != "default" {
		n, err := strconv.Atoi(args[1])
		if err != nil || n < 0 {
			return fmt.Errorf("the limit is a number of calls from 0 up, or the word default, not %q", args[1])
		}
		calls = &n
	}
	return where.with(ctx, func(a *app.App) error {
		owner, err := a.Sessions.Find(ctx, args[0])
		if err == nil && len(args) > 1 {
			err = a.Store.Update(ctx, store.Scope{OwnerID: owner.ID}, func(tx *store.Tx) error {
				tx.PutDailyLimit(owner.Identity, calls)
				return nil
			})
		}
		if err != nil {
			return err
		}
		usual := a.Settings.DailyModelLimit
		limit, err := a.Store.DailyLimit(ctx, owner.Identity, usual)
		if err == nil {
			fmt.Fprintf(c.stdout, "This owner (support id %s) may make %d model calls a day. The default is %d.\n", owner.ID, limit, usual)
		}
		return err
	})
}
