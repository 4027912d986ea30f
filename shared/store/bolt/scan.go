package bolt

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"go.etcd.io/bbolt"

	"petlore/shared/store/table"
)

// Scan implements table.Scanner. It yields the tables as they were at one moment,
// while writes go on.
func (db *DB) Scan(ctx context.Context, names ...table.Name) iter.Seq2[table.Item, error] {
	return func(yield func(table.Item, error) bool) {
		db.readers.Add(1)
		defer db.readers.Add(-1)
		tx, err := db.file.Begin(false)
		if err != nil {
			yield(table.Item{}, err)
			return
		}
		defer tx.Rollback() //nolint:errcheck // it only read
		for _, name := range names {
			for q := (cursor{tx: tx, table: name}); ; {
				item, ok, err := q.next()
				if err = cmp.Or(ctx.Err(), err); err != nil && !errors.Is(err, table.ErrDamagedRow) {
					yield(table.Item{}, err)
					return
				}
				if !ok {
					break
				}
				if !yield(item, err) {
					return
				}
			}
		}
	}
}

// cursor steps through a table. Each step is guarded by itself, so that a panic
// in the loop that takes the items is not mistaken for a damaged file.
type cursor struct {
	tx    *bbolt.Tx
	table table.Name
	at    *bbolt.Cursor
}

func (c *cursor) next() (item table.Item, ok bool, err error) {
	err = guard(func() error {
		var key, value []byte
		if c.at != nil {
			key, value = c.at.Next()
		} else {
			bucket, err := tableBucket(c.tx, c.table)
			if err != nil {
				return err
			}
			c.at = bucket.Cursor()
			key, value = c.at.First()
		}
		if key == nil {
			return nil
		}
		r, err := decodeRow(c.table, key, value)
		item, ok = r.Item, true
		return err
	})
	return item, ok, err
}
