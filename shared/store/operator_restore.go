package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"petlore/shared/store/table"
)

// A restore's commit holds this much at most, which leaves room for its mark, and
// stays within the 1,000 write units a second that a partition of DynamoDB takes.
const (
	restoreRows  = table.MaxWrites - 1
	restoreBytes = 256 << 10
)

// A new table takes up to half an hour to grow to a restore's pace.
const (
	throttlePause = time.Second
	throttleTries = 1800
)

// restoreMark exists while a restore is unfinished, and keeps the store from being served.
type restoreMark struct {
	Backup string `json:"backup"`
	Done   int    `json:"done"` // rows
}

// Restore is the filling of a store from one backup.
type Restore struct {
	store *Store
	mark  restoreMark
}

// BeginRestore starts to restore the backup of this id into an empty store, or
// takes up a restore of it that was cut short.
func (s *Store) BeginRestore(ctx context.Context, scanner table.Scanner, backupID string) (*Restore, error) {
	r := &Restore{store: s}
	err := s.updatePatiently(ctx, func(tx *Tx) error {
		mark, begun, err := load[restoreMark](ctx, tx, restoreKey)
		switch {
		case err != nil:
			return err
		case begun && mark.Backup != backupID:
			return errors.New("the store holds part of another backup; finish that restore, or use an empty store")
		case begun:
			r.mark = mark
			return nil
		}
		r.mark = restoreMark{Backup: backupID}
		tx.put(table.Item{Key: restoreKey}, r.mark)
		tx.delete(proofKey)
		return requireEmpty(ctx, scanner)
	})
	return r, err
}

// updatePatiently is an update that outwaits throttling.
func (s *Store) updatePatiently(ctx context.Context, fn func(*Tx) error) error {
	for try := 1; ; try++ {
		err := s.Update(ctx, Scope{}, fn)
		if try == throttleTries || !errors.Is(err, table.ErrThrottled) {
			return err
		}
		select {
		case <-time.After(throttlePause):
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		}
	}
}

// requireEmpty overlooks what a store gathers by just running: its schedules, its
// own rows, and the counters that outlive an account made to try it out.
func requireEmpty(ctx context.Context, scanner table.Scanner) error {
	for item, err := range scanner.Scan(ctx, table.Names()...) {
		if err != nil {
			return err
		}
		if item.Table != table.Jobs && item.Partition != restoreKey.Partition && !item.Counter {
			return fmt.Errorf("the store is not empty (it has rows in %s), and a restore never merges; use a new folder or stack", item.Table)
		}
	}
	return nil
}

// Done returns how many rows have been restored.
func (r *Restore) Done() int { return r.mark.Done }

// The stages of a restore. Processes that were already running on the store go on
// doing so, and must not act on half of something.
const (
	stageContent = iota
	stageHeads   // a memory's head vouches for its facts, and an account lets its owner in
	stageJobs    // one that ran before its owner existed would be dropped
	stages
)

func stageOf(key table.Key) int {
	switch {
	case key.Table == table.Jobs:
		return stageJobs
	case key.Table == table.Accounts, key.Table == table.Memories && key.Sort == headRow:
		return stageHeads
	}
	return stageContent
}

// Run writes the rows that are not yet restored, and calls progress after each
// commit. It goes through rows once for each stage, and they must come in the
// same order every time.
func (r *Restore) Run(ctx context.Context, rows iter.Seq2[table.Item, error], progress func()) error {
	var (
		batch      []table.Item
		seen, size int
	)
	for stage := range stages {
		for item, err := range rows {
			if err != nil {
				return err
			}
			if stageOf(item.Key) != stage {
				continue
			}
			if seen++; seen <= r.mark.Done {
				continue
			}
			if len(batch) == restoreRows || len(batch) > 0 && size+len(item.Data) > restoreBytes {
				if err := r.commit(ctx, batch, false); err != nil {
					return err
				}
				progress()
				batch, size = batch[:0], 0
			}
			batch, size = append(batch, item), size+len(item.Data)
		}
	}
	return r.commit(ctx, batch, true)
}

// commit writes rows together with the mark that counts them.
func (r *Restore) commit(ctx context.Context, batch []table.Item, last bool) error {
	next := restoreMark{r.mark.Backup, r.mark.Done + len(batch)}
	err := r.store.updatePatiently(ctx, func(tx *Tx) error {
		mark, _, err := load[restoreMark](ctx, tx, restoreKey)
		if err == nil && mark != r.mark {
			err = errors.New("another restore is running on this store")
		}
		if last {
			tx.delete(restoreKey)
		} else {
			tx.put(table.Item{Key: restoreKey}, next)
		}
		for _, item := range batch {
			tx.write(table.Write{Op: table.Put, Item: item})
		}
		return err
	})
	if err == nil {
		r.mark = next
	}
	return err
}
