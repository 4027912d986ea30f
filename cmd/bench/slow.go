package main

import (
	"context"
	"sync/atomic"
	"time"

	"petlore/shared/store/table"
)

// slowDriver adds storeDelay to each call that a turn makes.
type slowDriver struct {
	table.Driver
	rounds atomic.Int64 // the longest chain of calls so far in which each began after the last had ended
}

func (d *slowDriver) travel() {
	before := d.rounds.Load()
	time.Sleep(storeDelay)
	d.rounds.CompareAndSwap(before, before+1) // unless a call beside this one has counted the round
}

func (d *slowDriver) Get(ctx context.Context, key table.Key) (table.Item, error) {
	d.travel()
	return d.Driver.Get(ctx, key)
}

func (d *slowDriver) Query(ctx context.Context, q table.Query) (table.Page, error) {
	d.travel()
	return d.Driver.Query(ctx, q)
}

func (d *slowDriver) Commit(ctx context.Context, writes []table.Write) error {
	d.travel()
	return d.Driver.Commit(ctx, writes)
}

func (d *slowDriver) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	d.travel()
	return d.Driver.Add(ctx, key, delta, expires)
}
