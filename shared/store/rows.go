package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"

	"petlore/shared/fault"
	"petlore/shared/store/table"
)

// Paging asks for one page of a list.
type Paging struct {
	Limit  int
	Cursor string
}

// Page is part of a list. NextCursor is empty on the last.
type Page[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"nextCursor,omitempty"`
}

// ErrBadCursor is the answer to a cursor that this list did not hand out.
var ErrBadCursor = fault.Malformed.At("cursor", "cursor is not one that this list returned")

// prefixed returns the query for every row of a partition whose sort key starts
// with prefix.
func prefixed(name table.Name, partition, prefix string) table.Query {
	q := table.Query{Table: name, Partition: partition}
	if prefix != "" {
		q.From, q.To = prefix, prefix+"~" // "~" sorts after all that keys are made of
	}
	return q
}

// expired reports whether a row is past its time. DynamoDB may keep such a row
// readable for days.
func (s *Store) expired(item table.Item) bool {
	return !item.Expires.IsZero() && !item.Expires.After(s.Now())
}

// rows yields every row that q selects, expired or not, a page at a time.
func (s *Store) rows(ctx context.Context, q table.Query) iter.Seq2[table.Item, error] {
	return func(yield func(table.Item, error) bool) {
		for {
			page, err := s.driver.Query(ctx, q)
			if err != nil {
				yield(table.Item{}, fmt.Errorf("query %s: %w", q.Table, err))
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if q.After = page.Next; q.After == "" {
				return
			}
		}
	}
}

// decode is most of a load on a cold cache, so it uses the second version of
// encoding/json, which takes about half the time (BenchmarkDecode). That adds no
// dependency: jsonrepair links it anyway.
func decode[T any](item table.Item) (T, error) {
	var v T
	if err := json.Unmarshal(item.Data, &v); err != nil {
		return v, fmt.Errorf("decode %s row: %w", item.Table, err)
	}
	return v, nil
}

// each yields every unexpired record that q selects, without holding them all.
func each[T any](ctx context.Context, s *Store, q table.Query) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for item, err := range s.rows(ctx, q) {
			var v T
			if err == nil {
				v, err = decode[T](item)
			}
			if !s.expired(item) && !yield(v, err) {
				return
			}
		}
	}
}

// get reads one record, and the condition that holds until someone changes it.
func get[T any](ctx context.Context, s *Store, key table.Key) (v T, found bool, same table.Condition, err error) {
	item, err := s.driver.Get(ctx, key)
	switch {
	case errors.Is(err, table.ErrNotFound):
		return v, false, table.Absent, nil
	case err != nil:
		return v, false, same, fmt.Errorf("get from %s: %w", key.Table, err)
	case s.expired(item):
		return v, false, table.AtVersion(item.Version), nil
	}
	v, err = decode[T](item)
	return v, err == nil, table.AtVersion(item.Version), err
}

// all reads every unexpired record that q selects.
func all[T any](ctx context.Context, s *Store, q table.Query) ([]T, error) {
	page, err := list[T](ctx, s, q, Paging{}, nil)
	return page.Items, err
}

// list reads a page of the unexpired records that q selects and keep, if given,
// accepts. Its cursor is a sort key, so it cannot leave q's partition.
func list[T any](ctx context.Context, s *Store, q table.Query, p Paging, keep func(T) bool) (Page[T], error) {
	page := Page[T]{Items: []T{}}
	if p.Cursor != "" {
		q.After = strings.ReplaceAll(p.Cursor, "_", "#")
		if len(q.After) > maxCursor || strings.Trim(q.After, keyAlphabet) != "" || q.After < q.From || q.To != "" && q.After > q.To {
			return page, ErrBadCursor
		}
	}
	if p.Limit > 0 {
		q.Limit = p.Limit + 1 // the extra row tells whether there is more
	}
	var last string
	for item, err := range s.rows(ctx, q) {
		if err != nil {
			return page, err
		}
		v, err := decode[T](item)
		if err != nil {
			return page, err
		}
		if s.expired(item) || keep != nil && !keep(v) {
			continue
		}
		if p.Limit > 0 && len(page.Items) == p.Limit {
			page.NextCursor = strings.ReplaceAll(last, "#", "_") // safe in a URL as it is
			break
		}
		page.Items, last = append(page.Items, v), item.Sort
	}
	return page, nil
}

const (
	maxCursor   = 200
	keyAlphabet = "abcdefghijklmnopqrstuvwxyzTZ0123456789#-:."
)
