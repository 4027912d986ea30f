package bolt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"petlore/shared/store/table"
)

// deleteBatch bounds how long a bulk delete keeps other writers waiting.
const deleteBatch = 1000

// Add implements table.Driver.
func (db *DB) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	var counter struct {
		Count int64 `json:"count"`
	}
	err := db.update(ctx, func(tx *bbolt.Tx) error {
		old, found, err := get(tx, key)
		if err != nil {
			return err
		}
		if found && (!old.Counter || json.Unmarshal(old.Data, &counter) != nil) {
			return table.ErrNotCounter
		}
		counter.Count += delta
		data := fmt.Appendf(nil, `{"count":%d}`, counter.Count)
		return replace(tx, old, row{Item: table.Item{Key: key, Expires: expires, Data: data, Counter: true}})
	})
	if err != nil {
		return 0, err
	}
	return counter.Count, nil
}

// DeleteAll implements table.Driver.
func (db *DB) DeleteAll(ctx context.Context, keys []table.Key) error {
	if len(keys) > 0 {
		defer db.erased.Store(true)
	}
	for batch := range slices.Chunk(keys, deleteBatch) {
		if err := db.update(ctx, func(tx *bbolt.Tx) error { return removeAll(tx, batch) }); err != nil {
			return err
		}
	}
	return nil
}

// Expire removes the rows that expired before now and returns their number.
// Its work grows with that number, not with the file.
func (db *DB) Expire(now time.Time) (int, error) {
	for total := 0; ; {
		var keys []table.Key
		err := db.update(context.Background(), func(tx *bbolt.Tx) error {
			c := tx.Bucket([]byte(expiryBucket)).Cursor()
			for k, _ := c.First(); k != nil && len(keys) < deleteBatch; k, _ = c.Next() {
				expires, key := decodeExpiryKey(k)
				if !expires.Before(now) {
					break
				}
				keys = append(keys, key)
				if _, found, err := get(tx, key); err != nil || !found {
					return errors.Join(fmt.Errorf("%w: an expiry has no row", errDamaged), err)
				}
			}
			return removeAll(tx, keys)
		})
		if err != nil {
			return total, fmt.Errorf("expire rows: %w", err)
		}
		if total += len(keys); len(keys) < deleteBatch {
			return total, nil
		}
	}
}

// An entry is one key and value in a bucket.
type entry struct {
	bucket     string
	key, value []byte
}

// indexEntries returns what r adds to the due and expiry buckets.
func indexEntries(r row) []entry {
	var entries []entry
	if r.Due != "" {
		entries = append(entries, entry{dueBucket, dueKey(r.Item), []byte(r.Sort)})
	}
	if !r.Expires.IsZero() {
		entries = append(entries, entry{expiryBucket, expiryKey(r.Item), nil})
	}
	return entries
}

// replace stores r in place of old, which is zero if there was none.
func replace(tx *bbolt.Tx, old, r row) error {
	if err := deleteEntries(tx, indexEntries(old)); err != nil {
		return err
	}
	key := rowKey(r.Partition, r.Sort)
	for _, e := range append(indexEntries(r), entry{string(r.Table), key, r.encode(key)}) {
		if err := tx.Bucket([]byte(e.bucket)).Put(e.key, e.value); err != nil {
			return err
		}
	}
	return nil
}

func remove(tx *bbolt.Tx, r row) error {
	return deleteEntries(tx, append(indexEntries(r), entry{bucket: string(r.Table), key: rowKey(r.Partition, r.Sort)}))
}

func removeAll(tx *bbolt.Tx, keys []table.Key) error {
	for _, key := range keys {
		old, found, err := get(tx, key)
		if err == nil && found {
			err = remove(tx, old)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func deleteEntries(tx *bbolt.Tx, entries []entry) error {
	for _, e := range entries {
		if err := tx.Bucket([]byte(e.bucket)).Delete(e.key); err != nil {
			return err
		}
	}
	return nil
}
