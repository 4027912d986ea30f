package bolt

import (
	"bytes"
	"context"
	"fmt"
	"iter"

	"go.etcd.io/bbolt"

	"petlore/shared/store/table"
)

const pageBytes = 1 << 20

// Get implements table.Driver.
func (db *DB) Get(ctx context.Context, key table.Key) (table.Item, error) {
	var r row
	err := db.view(ctx, func(tx *bbolt.Tx) (err error) {
		var found bool
		if r, found, err = get(tx, key); err == nil && !found {
			return table.ErrNotFound
		}
		return err
	})
	return r.Item, err
}

// Query implements table.Driver.
func (db *DB) Query(ctx context.Context, q table.Query) (table.Page, error) {
	var page table.Page
	err := db.view(ctx, func(tx *bbolt.Tx) (err error) {
		page, err = query(tx, q)
		return err
	})
	return page, err
}

func tableBucket(tx *bbolt.Tx, name table.Name) (*bbolt.Bucket, error) {
	if bucket := tx.Bucket([]byte(name)); bucket != nil {
		return bucket, nil
	}
	return nil, fmt.Errorf("unknown table %q", name)
}

func get(tx *bbolt.Tx, key table.Key) (r row, found bool, err error) {
	bucket, err := tableBucket(tx, key.Table)
	if err != nil {
		return row{}, false, err
	}
	k := rowKey(key.Partition, key.Sort)
	value := bucket.Get(k)
	if value == nil {
		return row{}, false, nil
	}
	r, err = decodeRow(key.Table, k, value)
	return r, true, err
}

func query(tx *bbolt.Tx, q table.Query) (table.Page, error) {
	rows, err := tableBucket(tx, q.Table)
	if err != nil {
		return table.Page{}, err
	}
	index := rows
	if q.ByDue {
		index = tx.Bucket([]byte(dueBucket))
	}
	var page table.Page
	size := 0
	low, high := keyRange(q)
	for key, value := range scan(index.Cursor(), low, high, q.Descending) {
		if n := len(page.Items); size >= pageBytes || (n > 0 && n == q.Limit) {
			if !q.ByDue {
				page.Next = page.Items[n-1].Sort
			}
			break
		}
		if q.ByDue {
			key = rowKey(q.Partition, string(value))
			value = rows.Get(key)
		}
		r, err := decodeRow(q.Table, key, value)
		if err != nil {
			return table.Page{}, err
		}
		if r.Sort != q.After {
			page.Items = append(page.Items, r.Item)
			size += len(key) + len(value)
		}
	}
	return page, nil
}

// keyRange returns the stored keys that q covers: from low, up to but not
// including high.
func keyRange(q table.Query) (low, high []byte) {
	from, to, _ := q.Bounds() // crossed bounds make an empty range
	switch {
	case to == "":
		to = "\xff" // above all UTF-8
	case q.ByDue:
		to += "\x01" // above the NUL that ends a due time
	default:
		to += "\x00"
	}
	return rowKey(q.Partition, from), rowKey(q.Partition, to)
}

func scan(c *bbolt.Cursor, low, high []byte, descending bool) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		var key, value []byte
		step := c.Next
		if !descending {
			key, value = c.Seek(low)
		} else {
			step = c.Prev
			if above, _ := c.Seek(high); above != nil {
				key, value = c.Prev()
			} else {
				key, value = c.Last()
			}
		}
		for key != nil && bytes.Compare(key, low) >= 0 && bytes.Compare(key, high) < 0 && yield(key, value) {
			key, value = step()
		}
	}
}
