package store

import (
	"context"
	"fmt"
	"time"

	"petlore/shared/civil"
	"petlore/shared/store/table"
)

const identityRow = "owner"

// Identity is what is kept under the keyed hash of an openid. A ban and the
// day's usage live here so that erasing an account does not shake them off.
type Identity struct {
	OwnerID string `json:"ownerId,omitempty"`
	Banned  bool   `json:"banned,omitempty"`

	// ErasedImport says that an account which an import filled has been erased, so
	// that the same files do not bring it back.
	ErasedImport bool `json:"erasedImport,omitempty"`
}

// Taken reports whether the identity has an account or a ban.
func (id Identity) Taken() bool { return id.OwnerID != "" || id.Banned }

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
	id, _, err := load[Identity](ctx, tx, identityKey(hash, identityRow))
	return id, err
}

// PutIdentity writes an identity, or removes it if nothing is left of it.
func (tx *Tx) PutIdentity(hash string, id Identity) {
	if key := identityKey(hash, identityRow); id == (Identity{}) {
		tx.delete(key)
	} else {
		tx.put(table.Item{Key: key}, id)
	}
}

// SetBanned bans an identity and disables its account, or undoes both. It
// reports whether there is an account.
func (tx *Tx) SetBanned(ctx context.Context, hash string, banned bool) (bool, error) {
	id, err := tx.Identity(ctx, hash)
	id.Banned = banned
	tx.PutIdentity(hash, id)
	if err != nil || id.OwnerID == "" {
		return false, err
	}
	owner, found, err := load[Owner](ctx, tx, accountKey(id.OwnerID, profileRow))
	if found { // if not, it has just been erased, and the identity's version is stale
		owner.Disabled = banned
		tx.PutOwner(owner)
	}
	return found, err
}

// AddCount adds to one of an identity's daily counts, and returns the new count.
func (s *Store) AddCount(ctx context.Context, hash, counter string, day civil.Date, calls int) (int, error) {
	expires := day.Start(civil.Beijing).Add(48 * time.Hour)
	n, err := s.driver.Add(ctx, identityKey(hash, counter+"#"+string(day)), int64(calls), expires)
	if err != nil {
		return 0, fmt.Errorf("count usage: %w", err)
	}
	return int(n), nil
}

// OwnerOf reads the owner whom an identity stands for, disabled or not.
func (s *Store) OwnerOf(ctx context.Context, hash string) (Owner, bool, error) {
	id, _, _, err := get[Identity](ctx, s, identityKey(hash, identityRow))
	if id.OwnerID == "" {
		return Owner{}, false, err
	}
	return s.Owner(ctx, id.OwnerID)
}

// Owner reads an owner, disabled or not.
func (s *Store) Owner(ctx context.Context, ownerID string) (Owner, bool, error) {
	owner, found, _, err := get[Owner](ctx, s, accountKey(ownerID, profileRow))
	return owner, found, err
}

const limitRow = "limit"

// dailyLimit is kept beside the day's usage, so that both are found by the token alone.
type dailyLimit struct {
	Calls int `json:"calls"`
}

// DailyLimit returns the model calls a day that the operator has given this
// identity, or else the usual number.
func (s *Store) DailyLimit(ctx context.Context, hash string, usual int) (int, error) {
	limit, found, _, err := get[dailyLimit](ctx, s, identityKey(hash, limitRow))
	if !found {
		return usual, err
	}
	return limit.Calls, nil
}

// PutDailyLimit gives an identity a limit of its own, or with nil takes it away.
func (tx *Tx) PutDailyLimit(hash string, calls *int) {
	if key := identityKey(hash, limitRow); calls == nil {
		tx.delete(key)
	} else {
		tx.put(table.Item{Key: key}, dailyLimit{*calls})
	}
}
