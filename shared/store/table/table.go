// Package table is the narrow storage interface that records are written on:
// the part of DynamoDB that an embedded file can also provide.
//
// An item lives in a table, under a partition key and a sort key. Keys are
// non-empty UTF-8 and sort by their bytes.
package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"
)

// Name identifies a table.
type Name string

// The tables.
const (
	Accounts      Name = "Accounts"
	Memories      Name = "Memories"
	MemoryEvents  Name = "MemoryEvents"
	Conversations Name = "Conversations"
	Checkins      Name = "Checkins"
	Jobs          Name = "Jobs"
)

// Names lists every table.
func Names() []Name {
	return []Name{Accounts, Memories, MemoryEvents, Conversations, Checkins, Jobs}
}

// Format is the version of the stored format. Drivers stamp it on every item,
// and answer ErrNewerFormat when they read a higher one.
const Format = 1

// Errors that every driver shares.
var (
	ErrNotFound    = errors.New("no such item")
	ErrNewerFormat = errors.New("the data was written by a newer version of Petlore")
	ErrTooLarge    = errors.New("too large to store")
	ErrDamagedRow  = errors.New("a row is damaged")
	ErrThrottled   = errors.New("the tables are taking no more for the moment")
	ErrNotCounter  = errors.New("the item is not a counter")
)

// A Driver stores items. It is safe for concurrent use.
//
// Reads are strongly consistent, except for queries that are ByDue or Eventual. An
// expired item stays readable, and counts in conditions, until it is swept some
// time later.
type Driver interface {
	// Get returns the item at key, or ErrNotFound.
	Get(ctx context.Context, key Key) (Item, error)
	// Query returns one page of a partition.
	Query(ctx context.Context, q Query) (Page, error)
	// Commit applies all of the writes or none. After a *ConflictError it was
	// none; after a time-out or a failed connection it may be either.
	Commit(ctx context.Context, writes []Write) error
	// Add adds delta to a counter, which starts at zero, sets its expiry and
	// returns the new value. Get shows a counter as the Data {"count":n}.
	// A key that holds an ordinary item gives ErrNotCounter.
	Add(ctx context.Context, key Key, delta int64, expires time.Time) (int64, error)
	// DeleteAll removes any number of items, present or not. It is not atomic.
	DeleteAll(ctx context.Context, keys []Key) error
}

// A Scanner reads whole tables, which only an operator's commands do.
type Scanner interface {
	// Scan yields every item of these tables, expired or not, and stops after an
	// error. ErrDamagedRow is the exception: it comes with the row's key, and the scan
	// goes on. The items of a partition come in order.
	Scan(ctx context.Context, names ...Name) iter.Seq2[Item, error]
}

// A Key locates one item.
type Key struct {
	Table     Name
	Partition string
	Sort      string
}

// An Item is one stored row.
type Item struct {
	Key
	// Version is opaque and chosen by the writer: the id of the commit.
	Version string
	// Due is a second sort key, in Jobs only. Empty keeps the item out of
	// queries ByDue.
	Due string
	// Expires is kept in whole seconds, rounded down. Zero means never.
	Expires time.Time
	// Data is a JSON object. Its value is kept; its spacing and order are not.
	Data json.RawMessage
	// Counter marks an item that Add made. Putting it makes the same counter.
	Counter bool
}

// A Query selects a range of one partition.
type Query struct {
	Table     Name
	Partition string
	// From and To are inclusive bounds on Sort, or on Due when ByDue is set.
	// Empty means open.
	From, To string
	// ByDue reads Jobs in order of Due. It gives a single page, which may lag
	// behind recent writes. Items with equal Due come in any order.
	ByDue      bool
	Descending bool
	// Eventual accepts items as they were a moment ago, at half the price.
	Eventual bool
	// Limit caps the page, which also ends at about 1 MB. Zero sets no cap.
	Limit int
	// After resumes beyond this sort key, whether or not an item has it.
	After string
}

// Bounds returns From and To narrowed by After, and whether anything can lie
// between them. Both are inclusive, so a driver must still skip After itself.
func (q Query) Bounds() (from, to string, ok bool) {
	from, to = q.From, q.To
	switch {
	case !q.Descending:
		from = max(from, q.After)
	case q.After != "" && (to == "" || q.After < to):
		to = q.After
	}
	return from, to, to == "" || from <= to
}

// A Page is the answer to a Query.
type Page struct {
	Items []Item
	// Next is the last item's sort key if more may follow, else empty.
	Next string
}

// Op is what a Write does.
type Op int

// The operations. Delete and Check use only the item's Key.
const (
	Put Op = iota
	Delete
	Check
)

// A Write is one action in a commit.
type Write struct {
	Op   Op
	Item Item
	If   Condition
}

// A Condition is what must be true of an item for a commit to go ahead.
// Conditions are comparable, and the zero value always holds.
type Condition struct {
	kind    conditionKind
	version string
}

type conditionKind int

const (
	always conditionKind = iota
	absent
	exists
	atVersion
)

// Conditions on an item's presence.
var (
	Absent = Condition{kind: absent}
	Exists = Condition{kind: exists}
)

// AtVersion requires that the item exists and has Version v.
func AtVersion(v string) Condition { return Condition{atVersion, v} }

// Version returns the argument of AtVersion, if that is what made c.
func (c Condition) Version() (v string, ok bool) { return c.version, c.kind == atVersion }

// Holds reports whether c is true of an item that was found at the given
// version, or not found.
func (c Condition) Holds(version string, found bool) bool {
	switch c.kind {
	case absent:
		return !found
	case exists:
		return found
	case atVersion:
		return found && version == c.version
	default:
		return true
	}
}

// A ConflictError reports a commit that changed nothing.
type ConflictError struct {
	// Keys names every write whose condition failed, in the commit's order.
	Keys []Key
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("commit conflict: %d of its conditions failed", len(e.Keys))
}
