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

// replay is what is kept for a request id.
type replay struct {
	PetID string `json:"petId,omitempty"`
	Attempt
	Until time.Time `json:"until,omitzero"` // the attempt counts as running
}

// Attempt is one try at answering a request id, and what earlier ones left.
type Attempt struct {
	ID     string          `json:"attempt,omitempty"` // "" if there is nothing left to try
	Result json.RawMessage `json:"result,omitempty"`  // the answer that stands

	// The turn that an earlier attempt stored, with a good answer or without.
	ConversationID string `json:"conversationId,omitempty"`
	Turn           int    `json:"turn,omitempty"`
}

func replayKey(ownerID, request string) table.Key {
	return accountKey(ownerID, replayRows+ids.Of(request))
}

// Claim takes a request id for this caller. If the id has been answered within
// a day it returns that answer instead, and if it is being answered, a conflict.
// It fails with ErrNoConsent for an owner whose answers cannot be kept.
func (s *Store) Claim(ctx context.Context, ownerID, request string) (json.RawMessage, error) {
	attempt, err := s.attempt(ctx, Scope{OwnerID: ownerID, Text: true}, replayKey(ownerID, request), false)
	return attempt.Result, err
}

// Attempt is Claim for a request that may take several tries. With takeOver, a
// try that is still running loses the id and can no longer settle it.
//
// The claim holds no text, so it is a lone put that checks nothing of the owner, at
// a quarter of the price. The caller must end or abandon it, even for an owner who
// turns out to be erased or not to consent.
func (s *Store) Attempt(ctx context.Context, ownerID, request string, takeOver bool) (Attempt, error) {
	return s.attempt(ctx, Scope{}, replayKey(ownerID, request), takeOver)
}

func (s *Store) attempt(ctx context.Context, scope Scope, key table.Key, takeOver bool) (Attempt, error) {
	var r replay
	first := true
	err := s.Update(ctx, scope, func(tx *Tx) (err error) {
		if first { // most ids are new, so try without reading
			first, tx.read[key] = false, table.Absent
		} else if r, _, err = load[replay](ctx, tx, key); err != nil || r.Result != nil {
			return err
		}
		if r.Until.After(s.Now()) && !takeOver {
			return fault.New(fault.Conflict, "a request with this requestId is still running").Retry(2 * time.Second)
		}
		r.ID, r.Until = tx.id, s.Now().Add(claimLife)
		tx.putReplay(key, r)
		return nil
	})
	if err != nil {
		return Attempt{}, err
	}
	return r.Attempt, nil
}

// Release gives up a claimed request id that got no answer.
func (s *Store) Release(ctx context.Context, ownerID, request string) error {
	return s.release(ctx, replayKey(ownerID, request), func(r replay) bool { return r.Result == nil })
}

// Abandon is Release for one attempt, and does nothing if it has lost the id.
func (s *Store) Abandon(ctx context.Context, ownerID, request string, a Attempt) error {
	return s.release(ctx, replayKey(ownerID, request), func(r replay) bool { return r.ID == a.ID })
}

func (s *Store) release(ctx context.Context, key table.Key, ours func(replay) bool) error {
	return s.Update(ctx, Scope{}, func(tx *Tx) error {
		switch r, found, err := load[replay](ctx, tx, key); {
		case !found || !ours(r):
			return err
		case r.Turn == 0:
			tx.delete(key)
		default:
			r.ID, r.Until = "", time.Time{}
			tx.putReplay(key, r)
		}
		return nil
	})
}

// Answer keeps the result of a claimed request id.
func (tx *Tx) Answer(request string, result json.RawMessage) {
	tx.putReplay(replayKey(tx.scope.OwnerID, request), replay{PetID: tx.scope.PetID, Attempt: Attempt{Result: result}})
}

// EndAttempt keeps what an attempt came to: a Result, or only its turn, for a
// later attempt to replace. It is a conflict if another has taken the id over.
func (tx *Tx) EndAttempt(ctx context.Context, request string, a Attempt) error {
	_, err := tx.running(ctx, request, a)
	a.ID = ""
	tx.putReplay(replayKey(tx.scope.OwnerID, request), replay{PetID: tx.scope.PetID, Attempt: a})
	return err
}

// PlaceAttempt notes the turn that a running attempt has stored, so that a later one
// finds it even if this one dies. It is a conflict if another has taken the id over.
func (tx *Tx) PlaceAttempt(ctx context.Context, request string, a Attempt) error {
	r, err := tx.running(ctx, request, a)
	tx.putReplay(replayKey(tx.scope.OwnerID, request), replay{PetID: tx.scope.PetID, Attempt: a, Until: r.Until})
	return err
}

func (tx *Tx) running(ctx context.Context, request string, a Attempt) (replay, error) {
	r, found, err := load[replay](ctx, tx, replayKey(tx.scope.OwnerID, request))
	if found && r.ID != a.ID {
		return r, fault.New(fault.Conflict, "a later request with this requestId has taken over")
	}
	return r, err
}

func (tx *Tx) putReplay(key table.Key, r replay) {
	tx.put(table.Item{Key: key, Expires: tx.store.Now().Add(replayLife)}, r)
}
