package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/store/table"
)

const (
	writerLocks    = 256
	maxAttempts    = 40
	maxPause       = 200 * time.Millisecond
	witnessTimeout = time.Second
)

// Tx gathers the writes of one update. A record that was read through the Tx is
// written only if nobody else has changed it since.
type Tx struct {
	store  *Store
	scope  Scope
	id     string
	read   map[table.Key]table.Condition
	held   []table.Key // read rows that must not change, though they may not be written
	shared map[Subject]*sharing
	writes []table.Write
	drafts []openDraft
	jobs   []Job             // enqueued
	stored map[table.Key]Job // as read
	visits []Subject
	err    error

	actions, actionsUndone int // of those told in chat
}

func (s *Store) begin(scope Scope) *Tx {
	return &Tx{
		store: s, scope: scope, id: ids.New(),
		read: map[table.Key]table.Condition{}, shared: map[Subject]*sharing{}, stored: map[table.Key]Job{},
	}
}

// Update runs fn and commits what it wrote, all or nothing. If another writer
// got there first, fn runs again on fresh data, so it must have no other
// effects, and it must not call Update.
func (s *Store) Update(ctx context.Context, scope Scope, fn func(*Tx) error) error {
	tx, err := s.update(ctx, scope, fn)
	if err != nil {
		return err
	}
	for _, job := range tx.jobs {
		if !job.Due.After(s.Now()) {
			s.opts.OnDue(ctx, job)
		}
	}
	return nil
}

func (s *Store) update(ctx context.Context, scope Scope, fn func(*Tx) error) (*Tx, error) {
	// Conditions keep writers apart. Queueing an owner's writers within this
	// process only spares them the retries.
	if ownerID := scope.subject().OwnerID; ownerID != "" {
		lock := s.writers[crc32.ChecksumIEEE([]byte(ownerID))%writerLocks]
		select {
		case lock <- struct{}{}:
			defer func() { <-lock }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	for attempt := range maxAttempts {
		tx := s.begin(scope)
		if _, err := tx.reach(ctx, scope.PetID, scope.right()); err != nil {
			return nil, err
		}
		if err := fn(tx); err != nil {
			return nil, err
		}
		err := tx.commit(ctx)
		if _, lost := errors.AsType[*table.ConflictError](err); !lost {
			return tx, err
		}
		select {
		case <-time.After(rand.N(min(time.Millisecond<<attempt, maxPause))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, fault.New(fault.Conflict, "too many changes at once; try again").Retry(time.Second)
}

func (tx *Tx) commit(ctx context.Context) error {
	tx.writeDrafts(ctx)
	tx.writeVisits(ctx)
	tx.writeJobs(ctx)
	if tx.err != nil || len(tx.writes) == 0 {
		return tx.err
	}
	for _, key := range tx.held {
		if tx.written(key) < 0 {
			tx.write(table.Write{Op: table.Check, Item: table.Item{Key: key}})
		}
	}
	guards := tx.guards()
	writes := tx.writes
	for _, g := range guards {
		if tx.written(g.key) < 0 {
			writes = append(writes, table.Write{Op: table.Check, Item: table.Item{Key: g.key}, If: table.Exists})
		}
	}
	err := tx.store.driver.Commit(ctx, writes)
	conflict, lost := errors.AsType[*table.ConflictError](err)
	switch {
	case lost:
		for _, g := range guards {
			if tx.written(g.key) < 0 && slices.Contains(conflict.Keys, g.key) {
				return g.fault
			}
		}
		return err
	case errors.Is(err, table.ErrTooLarge):
		return fault.TooLong.At("", "the change is too large to store at once; send it in parts")
	case err != nil && !tx.landed(ctx):
		return fmt.Errorf("commit: %w", err)
	}
	for _, d := range tx.drafts {
		if e := d.Event(); !e.Empty() {
			d.set.Apply(e)
		}
	}
	tx.publishCorrections(ctx)
	return nil
}

// landed reports whether a commit that seemed to fail took effect, as one that
// timed out may have. Each row bears the id of the commit that wrote it. The best
// witness is a memory event, which nothing overwrites.
func (tx *Tx) landed(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), witnessTimeout)
	defer cancel()
	var witness table.Key
	for _, w := range tx.writes {
		if w.Op == table.Put && (witness.Table == "" || w.Item.Table == table.MemoryEvents) {
			witness = w.Item.Key
		}
	}
	if witness.Table == "" {
		return false
	}
	item, err := tx.store.driver.Get(ctx, witness)
	return err == nil && item.Version == tx.id
}

// guard is a row whose absence forbids a commit.
type guard struct {
	key   table.Key
	fault error
}

func (tx *Tx) guards() []guard {
	var guards []guard
	switch owner := tx.scope.OwnerID; {
	case tx.scope.Text: // erasing an owner removes this row too
		guards = append(guards, guard{accountKey(owner, consentRow), ErrNoConsent})
	case owner != "":
		guards = append(guards, guard{accountKey(owner, profileRow), errNoOwner})
	}
	if tx.scope.PetID != "" {
		guards = append(guards, guard{petKey(tx.scope.subject()), errNoPet})
	}
	return guards
}

// load reads a record that the Tx may go on to write.
func load[T any](ctx context.Context, tx *Tx, key table.Key) (T, bool, error) {
	v, found, same, err := get[T](ctx, tx.store, key)
	tx.read[key] = same
	return v, found, err
}

// reload is load for a record that the Tx may have written already.
func reload[T any](ctx context.Context, tx *Tx, key table.Key) (v T, found bool, err error) {
	if i := tx.written(key); i >= 0 && tx.writes[i].Op == table.Put {
		err = json.Unmarshal(tx.writes[i].Item.Data, &v)
		return v, true, err
	}
	return load[T](ctx, tx, key)
}

// require is load for a record that must exist, and fails with missing if it does not.
func require[T any](ctx context.Context, tx *Tx, key table.Key, missing error) (T, error) {
	v, found, err := load[T](ctx, tx, key)
	if err == nil && !found {
		err = missing
	}
	return v, err
}

// put writes v as the data of item.
func (tx *Tx) put(item table.Item, v any) {
	data, err := json.Marshal(v)
	tx.err = errors.Join(tx.err, err, checkJobKind(item.Key))
	item.Data, item.Version = data, tx.id
	tx.write(table.Write{Op: table.Put, Item: item})
}

func (tx *Tx) delete(key table.Key) {
	tx.write(table.Write{Op: table.Delete, Item: table.Item{Key: key}})
}

// write adds w, in place of any earlier write to the same row.
func (tx *Tx) write(w table.Write) {
	w.If = tx.read[w.Item.Key]
	if i := tx.written(w.Item.Key); i >= 0 {
		tx.writes[i] = w
		return
	}
	tx.writes = append(tx.writes, w)
}

func (tx *Tx) written(key table.Key) int {
	return slices.IndexFunc(tx.writes, func(w table.Write) bool { return w.Item.Key == key })
}
