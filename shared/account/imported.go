package account

import (
	"context"

	"petlore/shared/fault"
	"petlore/shared/store"
)

// Exists reports whether an openid has an account or a ban. Unlike
// [Sessions.Owner] it makes none.
func (s Sessions) Exists(ctx context.Context, openID string) (bool, error) {
	var known store.Identity
	err := s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) (err error) {
		known, err = tx.Identity(ctx, s.hash(openID))
		return err
	})
	return known != store.Identity{}, err
}

// ImportPet is AddPet for a pet that had formerID in another system. One former
// id never makes two pets.
func (r Records) ImportPet(ctx context.Context, a store.Access, change PetChange, formerID string) (store.Pet, error) {
	return r.addPet(ctx, a, change, func(tx *store.Tx, pet store.Pet) error {
		earlier, err := tx.Imported(ctx, formerID)
		if earlier.PetID != "" {
			return fault.New(fault.Conflict, "another import has just added this pet; run again")
		}
		tx.PutImported(formerID, store.Imported{PetID: pet.ID})
		return err
	})
}
