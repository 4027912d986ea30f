package record

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const maxBatch = 40

// AddMemories adds facts, all or none, and returns them in the same order.
func (s Service) AddMemories(ctx context.Context, a store.Access, memories ...NewMemory) ([]memory.View, error) {
	if len(memories) > maxBatch {
		return nil, fault.New(fault.TooLarge, "memories is over the limit of %d in a batch", maxBatch)
	}
	views := make([]memory.View, len(memories))
	err := s.change(ctx, a, a.TextScope(), func(d *memory.Draft) error {
		for i, m := range memories {
			added, err := s.form(a).add(d, m)
			if f, ok := errors.AsType[*fault.Error](err); ok && len(memories) > 1 {
				return fault.New(f.Code, "memories[%d]: %s", i, f.Detail)
			} else if err != nil {
				return err
			}
			views[i].ID = added.ID
		}
		for i := range views {
			f, _ := d.Get(views[i].ID) // as the later ones have left it
			views[i] = a.View(f, s.Store.Now())
		}
		return nil
	})
	return views, err
}

func (s Service) form(a store.Access) form {
	return form{species: a.Pet.Type, now: s.now(a), lang: a.Lang()}
}

// Target is the fact that an owner means to change.
type Target struct {
	ID        string
	Version   int  // the one the owner saw; 0 for whichever is current
	Confirmed bool // the owner knows that it may be sensitive
}

// EditMemory changes a fact in place.
func (s Service) EditMemory(ctx context.Context, a store.Access, t Target, c MemoryChange) (memory.View, error) {
	return s.alter(ctx, a, a.TextScope(), t, func(d *memory.Draft, f memory.Fact) (memory.Fact, error) {
		return s.form(a).edit(d, f, c)
	})
}

// ConfirmMemory renews a fact, or accepts a pending one.
func (s Service) ConfirmMemory(ctx context.Context, a store.Access, t Target) (memory.View, error) {
	t.Confirmed = true
	return s.alter(ctx, a, a.Scope(), t, func(d *memory.Draft, f memory.Fact) (memory.Fact, error) { return d.Confirm(f.ID) })
}

// DeleteMemory takes a fact out of use, or rejects a pending one.
func (s Service) DeleteMemory(ctx context.Context, a store.Access, t Target) (memory.View, error) {
	return s.alter(ctx, a, a.Scope(), t, func(d *memory.Draft, f memory.Fact) (memory.Fact, error) { return d.Delete(f.ID) })
}

// UndoMemory reverts a fact's last change. It needs the version, since a
// repeated undo would otherwise undo itself.
func (s Service) UndoMemory(ctx context.Context, a store.Access, t Target) (memory.View, error) {
	return s.alter(ctx, a, a.Scope(), t, func(d *memory.Draft, f memory.Fact) (memory.Fact, error) {
		if t.Version == 0 {
			return f, fault.New(fault.Invalid, "version is required: give the version whose change to undo")
		}
		last, err := s.Store.Event(ctx, a.Subject(), f.Seq)
		if err != nil {
			return f, err
		}
		return d.Undo(f.ID, last)
	})
}

// alter applies do to the target, if the owner saw its current version and has
// confirmed any change to a sensitive fact, the target's partner included.
func (s Service) alter(ctx context.Context, a store.Access, scope store.Scope, t Target, do func(*memory.Draft, memory.Fact) (memory.Fact, error)) (view memory.View, err error) {
	err = s.change(ctx, a, scope, func(d *memory.Draft) error {
		f, err := d.Get(t.ID)
		if err == nil {
			err = s.Store.Reach(ctx, a, &f)
		}
		if err != nil {
			return err
		}
		if cmp.Or(t.Version, f.Version) != f.Version {
			return fault.New(fault.Conflict, "version is stale: the memory is at version %d", f.Version)
		}
		if f, err = do(d, f); err != nil {
			return err
		}
		sensitive := func(c memory.Change) bool { return c.Before != nil && c.Before.Sensitive() }
		if !t.Confirmed && slices.ContainsFunc(d.Event().Changes, sensitive) {
			return fault.New(fault.ConfirmationRequired, "this memory is sensitive; repeat with ?confirm=true")
		}
		view = a.View(f, s.Store.Now())
		return nil
	})
	return view, err
}

func (s Service) change(ctx context.Context, a store.Access, scope store.Scope, do func(*memory.Draft) error) error {
	return s.Store.Update(ctx, scope, func(tx *store.Tx) error {
		d, err := tx.Draft(ctx, a.Subject().Kind(), memory.Occasion{Now: s.now(a), Origin: memory.FromUserInput})
		if err != nil {
			return err
		}
		return do(d)
	})
}
