package table

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// MaxWrites is the most writes that one commit may hold.
const MaxWrites = 100

// DynamoDB's other limits.
const (
	maxItemBytes      = 400 << 10
	maxCommitBytes    = 4 << 20
	maxPartitionBytes = 2048
	maxSortBytes      = 1024
	maxDepth          = 31 // of 32, leaving one for the item itself

	itemOverhead = 64 // the names of an item's own attributes, its format and expiry
)

// Limited returns d with DynamoDB's limits enforced, so that what works on a
// laptop also works on AWS. Sizes past a limit give ErrTooLarge.
func Limited(d Driver) Driver {
	if _, ok := d.(limited); ok {
		return d
	}
	return limited{d}
}

type limited struct{ next Driver }

func (l limited) Get(ctx context.Context, key Key) (Item, error) {
	if err := checkKey(key); err != nil {
		return Item{}, fmt.Errorf("%w: %w", ErrNotFound, err)
	}
	return l.next.Get(ctx, key)
}

func (l limited) Query(ctx context.Context, q Query) (Page, error) {
	if err := checkQuery(q); err != nil {
		return Page{}, fmt.Errorf("query %s: %w", q.Table, err)
	}
	return l.next.Query(ctx, q)
}

func (l limited) Commit(ctx context.Context, writes []Write) error {
	if len(writes) > MaxWrites {
		return fmt.Errorf("%w: a commit of %d writes, limit %d", ErrTooLarge, len(writes), MaxWrites)
	}
	total := 0
	seen := make(map[Key]bool, len(writes))
	for _, w := range writes {
		size, err := checkWrite(w)
		if err != nil {
			return fmt.Errorf("write to %s: %w", w.Item.Table, err)
		}
		if seen[w.Item.Key] {
			return fmt.Errorf("write to %s: two actions on one item", w.Item.Table)
		}
		seen[w.Item.Key] = true
		total += size
	}
	if total > maxCommitBytes {
		return fmt.Errorf("%w: a commit of %d bytes, limit %d", ErrTooLarge, total, maxCommitBytes)
	}
	return l.next.Commit(ctx, writes)
}

func (l limited) Add(ctx context.Context, key Key, delta int64, expires time.Time) (int64, error) {
	if err := checkKey(key); err != nil {
		return 0, fmt.Errorf("count in %s: %w", key.Table, err)
	}
	return l.next.Add(ctx, key, delta, expires)
}

func (l limited) DeleteAll(ctx context.Context, keys []Key) error {
	for _, key := range keys {
		if err := checkKey(key); err != nil {
			return fmt.Errorf("delete from %s: %w", key.Table, err)
		}
	}
	return l.next.DeleteAll(ctx, keys)
}

func checkKey(k Key) error {
	if k.Sort == "" {
		return errors.New("empty sort key")
	}
	return checkKeyParts(k.Table, k.Partition, k.Sort)
}

func checkKeyParts(name Name, partition string, sortKeys ...string) error {
	switch {
	case !slices.Contains(Names(), name):
		return errors.New("unknown table")
	case partition == "":
		return errors.New("empty partition key")
	}
	err := checkKeyText(partition, maxPartitionBytes)
	for _, s := range sortKeys {
		err = errors.Join(err, checkKeyText(s, maxSortBytes))
	}
	return err
}

func checkKeyText(s string, limit int) error {
	switch {
	case len(s) > limit:
		return fmt.Errorf("%w: a key of %d bytes, limit %d", ErrTooLarge, len(s), limit)
	case !utf8.ValidString(s):
		return errors.New("a key is not UTF-8")
	}
	return nil
}

func checkQuery(q Query) error {
	switch {
	case q.Limit < 0:
		return errors.New("negative limit")
	case q.ByDue && q.Table != Jobs:
		return errors.New("only Jobs can be read by due time")
	case q.ByDue && q.After != "":
		return errors.New("a query by due time has only one page")
	}
	return checkKeyParts(q.Table, q.Partition, q.From, q.To, q.After)
}

// checkWrite returns what w adds to the size of its commit.
func checkWrite(w Write) (int, error) {
	it := w.Item
	if err := checkKey(it.Key); err != nil {
		return 0, err
	}
	size := itemOverhead + len(it.Partition) + len(it.Sort)
	switch {
	case w.Op == Check && w.If == Condition{}:
		return 0, errors.New("a check needs a condition")
	case w.Op == Check, w.Op == Delete:
		return size, nil
	case w.Op != Put:
		return 0, fmt.Errorf("unknown operation %d", w.Op)
	case it.Due != "" && it.Table != Jobs:
		return 0, errors.New("only Jobs have a due time")
	case strings.ContainsRune(it.Due, 0):
		return 0, errors.New("a due time holds a NUL")
	}
	dataSize, err := checkData(it.Data)
	size += len(it.Version) + len(it.Due) + dataSize
	if size > maxItemBytes {
		return 0, fmt.Errorf("%w: an item of %d bytes, limit %d", ErrTooLarge, size, maxItemBytes)
	}
	return size, errors.Join(err, checkKeyText(it.Due, maxSortBytes))
}

// checkData returns the size of data as DynamoDB attributes, erring high.
func checkData(data []byte) (int, error) {
	if !json.Valid(data) || bytes.TrimSpace(data)[0] != '{' {
		return 0, errors.New("data is not a JSON object")
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return valueSize(dec, 1)
}

func valueSize(dec *json.Decoder, depth int) (int, error) {
	token, err := dec.Token()
	switch v := token.(type) {
	case string:
		return len(v), nil
	case json.Number:
		return len(v)/2 + 3, nil // two digits a byte, an exponent and a sign
	case json.Delim:
		return containerSize(dec, v == '{', depth)
	default:
		return 1, err
	}
}

func containerSize(dec *json.Decoder, named bool, depth int) (int, error) {
	if depth > maxDepth {
		return 0, fmt.Errorf("%w: data nested more than %d deep", ErrTooLarge, maxDepth)
	}
	size := 3
	for dec.More() {
		if named {
			name, err := valueSize(dec, depth)
			if err != nil || name == 0 {
				return 0, errors.Join(errors.New("data has a field with no name"), err)
			}
			size += name
		}
		value, err := valueSize(dec, depth+1)
		if err != nil {
			return 0, err
		}
		size += value + 1
	}
	_, err := dec.Token()
	return size, err
}
