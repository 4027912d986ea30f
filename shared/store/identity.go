package store

import (
	"context"
	"fmt"
	"time"

	"petlore/shared/civil"
	"petlore/shared/store/table"
)

// Identity is what is kept under the keyed hash of an openid. A ban and the
// day's usage live here so that erasing an account does not shake them off.
type Identity struct {
	OwnerID string `json:"ownerId,omitempty"`
	Banned  bool   `json:"banned,omitempty"`
}

// Caller is who a request comes from, as its token says.
type Caller struct {
	OwnerID  string
	Identity string // the keyed hash
}

func identityKey(hash, sort string) table.Key {
	return table.Key{Table: table.Accounts, Partition: "identity#" + hash, Sort: sort}
}

// Identity reads an identity, which is zero if it has never been seen.
func (tx *Tx) Identity(ctx context.Context, hash string) (Identity, error) {
	id, _, err := load[Identity](ctx, tx, identityKey(hash, "owner"))
	return id, err
}

// PutIdentity writes an identity, or removes it if nothing is left of it.
func (tx *Tx) PutIdentity(hash string, id Identity) {
	if key := identityKey(hash, "owner"); id == (Identity{}) {
		tx.delete(key)
	} else {
		tx.put(table.Item{Key: key}, id)
	}
}

// AddUsage adds to an identity's count of model calls on a day, and returns the
// new count.
func (s *Store) AddUsage(ctx context.Context, hash string, day civil.Date, calls int) (int, error) {
	expires := day.Start(civil.Beijing).Add(48 * time.Hour)
	n, err := s.driver.Add(ctx, identityKey(hash, "usage#"+string(day)), int64(calls), expires)
	if err != nil {
		return 0, fmt.Errorf("count usage: %w", err)
	}
	return int(n), nil
}
