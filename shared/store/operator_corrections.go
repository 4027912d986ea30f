package store

import (
	"context"
	"iter"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/observe"
	"petlore/shared/store/table"
)

// publishCorrections counts what a commit took from chat, and what it put right of that.
func (tx *Tx) publishCorrections(ctx context.Context) {
	taken, fixed := tx.actions, tx.actionsUndone
	for _, d := range tx.drafts {
		for _, c := range d.Event().Changes {
			if c.Taken() {
				taken++
			}
			if d.Event().Fix(c) != "" {
				fixed++
			}
		}
	}
	if taken+fixed > 0 {
		observe.Emit(ctx, observe.Count("TakenFromChat", taken), observe.Count("Corrections", fixed))
	}
}

// isAction reports whether u was told in chat and is more than facts, which the log accounts for.
func (u Undo) isAction() bool {
	return u.ReadBy != memory.Author{} && !slices.ContainsFunc(u.Facts, func(c memory.Change) bool { return c.Taken() || c.After.AsksToFix() })
}

// ChatActions returns what a person has had done by saying it, undone or not, for as long
// as it can be undone.
func (s *Store) ChatActions(ctx context.Context, personID string) ([]Undo, error) {
	undos, err := all[Undo](ctx, s, accountQuery(personID, undoRows))
	return slices.DeleteFunc(undos, func(u Undo) bool { return !u.isAction() }), err
}

// Accounts yields every account that is neither erased nor disabled.
func (s *Store) Accounts(ctx context.Context, scanner table.Scanner) iter.Seq2[Account, error] {
	return func(yield func(Account, error) bool) {
		var owners []string // a scan may hold up writers, so it is not kept open
		for item, err := range scanner.Scan(ctx, table.Accounts) {
			if err != nil {
				yield(Account{}, err)
				return
			}
			if id := ownerOfRow(item); item.Key == accountKey(id, profileRow) {
				owners = append(owners, id)
			}
		}
		for _, id := range owners {
			if a, err := s.Account(ctx, id); !fault.Gone(err) && !yield(a, err) {
				return
			}
		}
	}
}
