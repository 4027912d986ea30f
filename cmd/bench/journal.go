package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"petlore/shared/store/table"
)

// journal counts what is read through it, and can take back what is written.
type journal struct {
	table.Driver
	bytesRead atomic.Int64

	mu     sync.Mutex
	before map[table.Key]table.Write // what puts each changed row back
}

func (j *journal) Get(ctx context.Context, key table.Key) (table.Item, error) {
	item, err := j.Driver.Get(ctx, key)
	j.bytesRead.Add(int64(len(item.Data)))
	return item, err
}

func (j *journal) Query(ctx context.Context, q table.Query) (table.Page, error) {
	page, err := j.Driver.Query(ctx, q)
	for _, item := range page.Items {
		j.bytesRead.Add(int64(len(item.Data)))
	}
	return page, err
}

func (j *journal) Commit(ctx context.Context, writes []table.Write) error {
	for _, w := range writes {
		j.note(ctx, w.Item.Key)
	}
	return j.Driver.Commit(ctx, writes)
}

func (j *journal) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	j.note(ctx, key)
	return j.Driver.Add(ctx, key, delta, expires)
}

func (j *journal) DeleteAll(ctx context.Context, keys []table.Key) error {
	for _, key := range keys {
		j.note(ctx, key)
	}
	return j.Driver.DeleteAll(ctx, keys)
}

func (j *journal) note(ctx context.Context, key table.Key) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, noted := j.before[key]; noted {
		return
	}
	item, err := j.Driver.Get(ctx, key)
	if j.before[key] = (table.Write{Op: table.Put, Item: item}); errors.Is(err, table.ErrNotFound) {
		j.before[key] = table.Write{Op: table.Delete, Item: table.Item{Key: key}}
	}
}

// rewind takes back every write, and reports whether there was one.
func (j *journal) rewind(ctx context.Context) (wrote bool, err error) {
	writes := slices.Collect(maps.Values(j.before))
	clear(j.before)
	return len(writes) > 0, commitAll(ctx, j.Driver, writes)
}

func commitAll(ctx context.Context, to table.Driver, writes []table.Write) (err error) {
	for some := range slices.Chunk(writes, table.MaxWrites) {
		err = errors.Join(err, to.Commit(ctx, some))
	}
	return err
}
