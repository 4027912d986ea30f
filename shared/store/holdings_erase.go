package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"petlore/shared/store/table"
)

const erasePage = 500 // rows

// Erase hides the scope's pet, or without one the whole account, and enqueues the
// job that removes its rows. It deletes the rows that every other commit checks,
// so from here on nothing can be added to what that job will find.
func (tx *Tx) Erase(ctx context.Context) error {
	ownerID, petID := tx.scope.OwnerID, tx.scope.PetID
	tx.Enqueue(Job{Kind: Erase, OwnerID: ownerID, PetID: petID})
	imported, err := tx.eraseImported(ctx)
	if err != nil {
		return err
	}
	if petID != "" {
		_, err := tx.Pet(ctx)
		tx.delete(accountKey(ownerID, petRows+petID))
		return err
	}
	owner, err := tx.Owner(ctx)
	if err != nil {
		return err
	}
	identity, err := tx.Identity(ctx, owner.Identity)
	tx.PutIdentity(owner.Identity, Identity{Banned: identity.Banned, ErasedImport: identity.ErasedImport || imported})
	tx.PutDailyLimit(owner.Identity, nil)
	tx.delete(accountKey(ownerID, profileRow))
	tx.delete(accountKey(ownerID, consentRow))
	return errors.Join(err, tx.changeMemberships(ctx, func(f *family, i int) { f.Members = slices.Delete(f.Members, i, i+1) }))
}

// Purge removes the rows, expired or not, of a pet or an account that [Tx.Erase]
// has hidden. It starts at cursor, goes on while more reports true, and returns
// where to resume, or "" when nothing is left.
func (s *Store) Purge(ctx context.Context, erased Subject, cursor string, more func() bool) (string, error) {
	at, err := parsePlace(cursor)
	if err != nil {
		return "", err
	}
	if err := s.disband(ctx, erased); err != nil {
		return "", err
	}
	doomed, err := s.doomed(ctx, erased)
	if err != nil {
		return "", err
	}
	// Backwards, since the account's own rows say which pets there are.
	for _, h := range slices.Backward(doomed) {
		if at.holding != "" && h.name > at.holding {
			continue
		}
		for q := h.from(at); ; {
			if q.After, err = s.purgePage(ctx, erased, h, q); err != nil {
				return "", err
			}
			if q.After == "" {
				break
			}
			if !more() {
				return place{h.name, q.After}.cursor(), nil
			}
		}
		s.sets.remove(Subject{erased.OwnerID, h.petID})
	}
	return "", nil
}

// doomed returns the holdings to purge. Erase jobs are not among them: each ends
// itself, and one may be the only trace of a pet erased just before its owner.
func (s *Store) doomed(ctx context.Context, erased Subject) ([]holding, error) {
	petIDs := []string{erased.PetID}
	if erased.PetID == "" {
		pets, err := all[Pet](ctx, s, accountQuery(erased.OwnerID, petRows))
		if err != nil {
			return nil, err
		}
		petIDs = nil
		for _, p := range pets {
			petIDs = append(petIDs, p.ID)
		}
	}
	return slices.DeleteFunc(holdings(erased.OwnerID, petIDs...), func(h holding) bool {
		ownersOwn := h.query.Partition == Subject{OwnerID: erased.OwnerID}.partition()
		return ownersOwn && erased.PetID != "" || h.query.Partition == jobPartition(Erase, shardOf(erased.OwnerID))
	}), nil
}

// purgePage removes the erased rows from one page, and returns where the next begins.
func (s *Store) purgePage(ctx context.Context, erased Subject, h holding, q table.Query) (string, error) {
	q.Limit = erasePage
	page, err := s.driver.Query(ctx, q)
	if err != nil {
		return "", fmt.Errorf("query %s: %w", q.Table, err)
	}
	var keys []table.Key
	for _, item := range page.Items {
		if erased.PetID == "" || h.petOf(item) == erased.PetID {
			keys = append(keys, item.Key)
		}
	}
	if err := s.driver.DeleteAll(ctx, keys); err != nil {
		return "", fmt.Errorf("delete from %s: %w", q.Table, err)
	}
	return page.Next, nil
}
