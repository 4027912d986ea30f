package store

import (
	"context"
	"encoding/json"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/store/table"
)

const (
	replayRows = "replay#"
	replayLife = 24 * time.Hour
	claimLife  = 2 * time.Minute // longer than any request; frees the id if ours dies
)

// replay is the result kept for a request id. It has none while the request runs.
type replay struct {
	PetID  string          `json:"petId,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
}

func replayKey(ownerID, request string) table.Key {
	return accountKey(ownerID, replayRows+ids.Of(request))
}

// Claim takes a request id for this caller. If the id has been answered within
// a day it returns that answer instead, and if it is being answered, a conflict.
// It fails with ErrNoConsent for an owner whose answers cannot be kept.
func (s *Store) Claim(ctx context.Context, ownerID, request string) (json.RawMessage, error) {
	key := replayKey(ownerID, request)
	var earlier replay
	first := true
	err := s.Update(ctx, Scope{OwnerID: ownerID, Text: true}, func(tx *Tx) (err error) {
		found := false
		if first { // most ids are new, so try without reading
			first, tx.read[key] = false, table.Absent
		} else if earlier, found, err = load[replay](ctx, tx, key); err != nil {
			return err
		}
		switch {
		case !found:
			tx.put(table.Item{Key: key, Expires: s.Now().Add(claimLife)}, replay{})
		case earlier.Result == nil:
			return fault.New(fault.Conflict, "a request with this requestId is still running").Retry(2 * time.Second)
		}
		return nil
	})
	return earlier.Result, err
}

// Release gives up a claimed request id that got no answer.
func (s *Store) Release(ctx context.Context, ownerID, request string) error {
	key := replayKey(ownerID, request)
	return s.Update(ctx, Scope{}, func(tx *Tx) error {
		r, found, err := load[replay](ctx, tx, key)
		if found && r.Result == nil {
			tx.delete(key)
		}
		return err
	})
}

// Answer keeps the result of a claimed request id.
func (tx *Tx) Answer(request string, result json.RawMessage) {
	item := table.Item{Key: replayKey(tx.scope.OwnerID, request), Expires: tx.store.Now().Add(replayLife)}
	tx.put(item, replay{PetID: tx.scope.PetID, Result: result})
}
