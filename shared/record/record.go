// Package record holds every operation on a pet's record, and the reading of it. It
// does not know who calls it: a route, a chat, a tool and an import all open a
// [Record] within their own transaction and call the same method.
//
// An operation checks access, input and plausibility, asks where it must, and returns
// a receipt. If it fails it has changed nothing, so the transaction can go on.
package record

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Household is the records that one person can change within one transaction.
type Household struct {
	store    *store.Store
	tx       *store.Tx
	account  store.Account
	occasion memory.Occasion
	open     map[string]*Record
}

// Begin starts on a person's records. Of the occasion it takes the origin, the conversation and the reader.
func Begin(st *store.Store, tx *store.Tx, account store.Account, o memory.Occasion) *Household {
	return &Household{st, tx, account, o, map[string]*Record{}}
}

// Do runs operations that a person asks for by hand, in a transaction of their own.
func Do[T any](ctx context.Context, st *store.Store, a store.Access, op func(*Record) (T, error)) (T, error) {
	return doAs(ctx, st, a, memory.FromUserInput, op)
}

func doAs[T any](ctx context.Context, st *store.Store, a store.Access, origin memory.Origin, op func(*Record) (T, error)) (out T, err error) {
	err = st.Update(ctx, a.Scope(), func(tx *store.Tx) error {
		r, err := Begin(st, tx, a.Account, memory.Occasion{Origin: origin}).OpenAt(ctx, a)
		if err == nil {
			out, err = op(r)
		}
		return err
	})
	return out, err
}

// Open returns the record of a pet that the person may care for, or for "" their own.
func (h *Household) Open(ctx context.Context, petID string) (*Record, error) {
	if r := h.open[petID]; r != nil {
		return r, nil
	}
	a, err := h.account.Open(petID)
	if err != nil {
		return nil, err
	}
	return h.OpenAt(ctx, a)
}

// OpenAt is [Household.Open] for a pet that is newer than the account as it was read.
func (h *Household) OpenAt(ctx context.Context, a store.Access) (*Record, error) {
	o := h.occasion
	o.Now = h.store.Now().In(a.Zone())
	draft, err := h.tx.DraftFor(ctx, a.Pet.ID, o)
	if err != nil {
		return nil, err
	}
	r := &Record{Household: h, access: a, now: o.Now, draft: draft, marks: map[string]care.Mark{}}
	h.open[a.Pet.ID] = r
	return r, nil
}

// Record is what is kept about one pet, or about the person, open for change.
type Record struct {
	*Household
	access store.Access
	now    time.Time // in the pet's zone
	said   time.Time // of the words behind the next operations; zero if they come by hand

	draft      *memory.Draft
	reminders  *care.Reminders      // nil until they are needed
	marks      map[string]care.Mark // that this transaction writes, by key
	weighedIn  string               // the unit of a weight that the operation in hand was given
	rowWeights []care.Point         // that check-ins hold in place of facts, around the day that is being checked in
	done       store.Undo           // by the operation in hand
}

// AsTold has the operations that follow carry out words that were said at a moment.
// They count from then, and do not override what someone has done since.
func (r *Record) AsTold(said time.Time) *Record {
	r.said = said.In(r.access.Zone())
	return r
}

// Fact returns a fact as the operations so far have left it.
func (r *Record) Fact(id string) (memory.Fact, error) { return r.draft.Get(id) }

func (r *Record) told() bool { return !r.said.IsZero() }

// moment is when the person acted.
func (r *Record) moment() time.Time {
	if r.told() && r.said.Before(r.now) {
		return r.said
	}
	return r.now
}

func (r *Record) today() civil.Date { return civil.DateOf(r.now) }

// storesText makes the commit depend on the person's consent.
func (r *Record) storesText() error {
	if !r.access.Consents() {
		return store.ErrNoConsent
	}
	r.tx.StoresText()
	return nil
}

// do runs one operation, which returns the text of its receipt. It writes what that
// changed, with the means to undo it, or if it fails leaves all as it was.
func (r *Record) do(ctx context.Context, kind string, op func() (text string, err error)) (store.Receipt, error) {
	reminders, marks := r.reminders, maps.Clone(r.marks)
	r.weighedIn, r.done = "", store.Undo{PetID: r.access.Pet.ID, Kind: kind, Origin: r.occasion.Origin, ReadBy: r.occasion.ReadBy}
	facts, err := r.draft.Step(func() (err error) {
		r.done.Text, err = op()
		return err
	})
	if err != nil {
		r.reminders, r.marks = reminders, marks
		return store.Receipt{}, err
	}
	r.done.Facts = slices.DeleteFunc(facts, func(c memory.Change) bool { return c.Action == memory.Renew && kind == adding })
	if len(r.done.Reminders)+len(r.done.Marks) > 0 {
		r.tx.PutReminders(r.access.Subject(), *r.reminders, slices.Collect(maps.Values(r.marks))...)
	}
	if len(r.done.Reminders) > 0 || slices.ContainsFunc(r.done.Marks, putOff) {
		r.tx.ResetTimer(r.access.Subject())
	}
	if slices.ContainsFunc(r.done.Marks, bearsOnDoubling) {
		r.tx.Review(r.access.Subject())
	}
	receipt := r.receipt(kind, store.Done, r.done.Text)
	if !r.done.Empty() && kind != undoing && r.occasion.Origin != memory.FromImport {
		receipt.Undo = r.tx.PutUndo(r.done)
	}
	return receipt, r.tx.NoteWeightUnit(ctx, r.weighedIn)
}

func (r *Record) receipt(kind string, status store.ReceiptStatus, text string) store.Receipt {
	if r.told() && len(r.account.Pets) > 1 && r.access.Pet.ID != "" {
		text = r.say("ofPet", "{pet}", r.access.Pet.Name, "{text}", text)
	}
	return store.Receipt{PetID: r.access.Pet.ID, Kind: kind, Status: status, Text: text}
}

// Refusal turns the error of an operation into its receipt, for a caller that goes on.
// what names the thing that was not done. It returns false if the error is not the
// operation's own but the store's, which ends the transaction.
func (r *Record) Refusal(kind, what string, err error) (store.Receipt, bool) {
	f, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok:
		return store.Receipt{}, false
	case f.Code == fault.ConfirmationRequired && f.Text != "":
		return r.receipt(kind, store.Asks, f.Text), true
	case f.Text != "":
		return r.receipt(kind, store.Refused, f.Text), true
	}
	return r.receipt(kind, store.Refused, r.say("refused", "{what}", what)), true
}

// book works out the pet's care record, with its log for the days that bear on those
// from one to another. With no days it has no log.
func (r *Record) book(ctx context.Context, from, to civil.Date) (*care.Book, error) {
	if r.reminders == nil {
		all, err := r.tx.Reminders(ctx, r.access.Subject())
		if err != nil {
			return nil, err
		}
		r.reminders = &all
	}
	b := care.Open(pagesOf(r.access, r.draft.Entries(), *r.reminders))
	if from == "" {
		return b, nil
	}
	err := readLog(ctx, r.store, r.access, b, from, to)
	b.Log = slices.DeleteFunc(b.Log, func(m care.Mark) bool { _, rewritten := r.marks[m.Key()]; return rewritten })
	b.Log = slices.AppendSeq(b.Log, maps.Values(r.marks))
	return b, err
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
