package store

import (
	"context"
	"time"

	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store/table"
)

const (
	undoRows = "undo#"
	undoLife = 30 * 24 * time.Hour
)

// Receipt says what came of one operation on a record.
type Receipt struct {
	PetID    string        `json:"petId,omitempty" doc:"Absent if it is about the owner"`
	Kind     string        `json:"kind" example:"add"`
	Status   ReceiptStatus `json:"status" enum:"done,asks,refused,waiting"`
	Text     string        `json:"text" doc:"A sentence in the owner's language"`
	Undo     string        `json:"undo,omitempty" doc:"For POST /me/undo; absent if nothing changed"`
	MemoryID string        `json:"memoryId,omitempty" doc:"The pending memory that it asks about: confirm or delete that"`
	Dose     *OpenDose     `json:"dose,omitempty" doc:"The open dose that it offers to mark"`
	Urgent   *care.Warning `json:"urgent,omitempty" doc:"Of something told in chat: a doubled dose, or a reading past its limit"`

	Undone   bool `json:"undone,omitempty" doc:"Of a stored turn's: it has been taken back since"`
	Answered bool `json:"answered,omitempty" doc:"Of a stored turn's: its memory is no longer pending"`
}

// OpenDose is what marking a dose takes.
type OpenDose struct {
	ReminderID string    `json:"reminderId,omitempty"`
	MemoryID   string    `json:"memoryId"`
	Due        time.Time `json:"due"`
	Version    int       `json:"version"`
}

// ReceiptStatus says whether an operation was carried out.
type ReceiptStatus string

// The statuses of a receipt.
const (
	Done    ReceiptStatus = "done"
	Asks    ReceiptStatus = "asks"
	Refused ReceiptStatus = "refused"
	Waiting ReceiptStatus = "waiting"
)

// Undo is all that one receipt did, kept so that it can be taken back.
type Undo struct {
	PetID     string                   `json:"petId,omitempty"`
	Kind      string                   `json:"kind"`
	Text      string                   `json:"text"`
	Origin    memory.Origin            `json:"origin,omitempty"`
	ReadBy    memory.Author            `json:"readBy,omitzero"` // if it was told in chat
	At        time.Time                `json:"at,omitzero"`
	Undone    bool                     `json:"undone,omitempty"` // then it holds only what is counted
	Facts     []memory.Change          `json:"facts,omitempty"`
	Reminders []Changed[care.Reminder] `json:"reminders,omitempty"`
	Marks     []Changed[care.Mark]     `json:"marks,omitempty"`
	Checkin   *Changed[Checkin]        `json:"checkin,omitempty"`  // each as [Access.OwnPart] gives it
	Nickname  string                   `json:"nickname,omitempty"` // that was added
}

// Changed is a record before and after an operation. Nil is none.
type Changed[T any] struct {
	Before *T `json:"before,omitempty"`
	After  *T `json:"after,omitempty"`
}

// Empty reports whether nothing was done.
func (u Undo) Empty() bool {
	return len(u.Facts)+len(u.Reminders)+len(u.Marks) == 0 && u.Checkin == nil && u.Nickname == ""
}

// PutUndo keeps u for the scope's person, and returns its token.
func (tx *Tx) PutUndo(u Undo) (token string) {
	token, u.At = ids.New(), tx.store.Now().UTC()
	if u.isAction() {
		tx.actions++
	}
	tx.put(table.Item{Key: accountKey(tx.scope.OwnerID, undoRows+token), Expires: u.At.Add(undoLife)}, u)
	return token
}

// TakeUndo returns what a token of the scope's person stands for, and uses the token up.
func (tx *Tx) TakeUndo(ctx context.Context, token string) (Undo, error) {
	if !ids.Valid(token) {
		return Undo{}, fault.Malformed.At("token", "token is not the undo of a receipt")
	}
	key := accountKey(tx.scope.OwnerID, undoRows+token)
	stale := fault.Stale.At("token", "this has been undone already, or is too old to undo")
	u, err := require[Undo](ctx, tx, key, stale)
	used := Undo{PetID: u.PetID, Kind: u.Kind, At: u.At, Undone: true}
	switch {
	case err != nil:
		return u, err
	case u.Undone:
		return u, stale
	case u.isAction():
		tx.actionsUndone++
		used.ReadBy = u.ReadBy
	}
	tx.put(table.Item{Key: key, Expires: u.At.Add(undoLife)}, used)
	return u, nil
}

// Undone reports whether a person has used the undo of a receipt.
func (s *Store) Undone(ctx context.Context, ownerID, token string) (bool, error) {
	u, _, _, err := get[Undo](ctx, s, accountKey(ownerID, undoRows+token))
	return u.Undone, err
}
