package account

import (
	"context"

	"petlore/shared/fault"
	"petlore/shared/store"
)

// Identity returns what is known of an openid. Unlike [Sessions.Owner] it makes no account.
func (s Sessions) Identity(ctx context.Context, openID string) (known store.Identity, err error) {
	err = s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) (err error) {
		known, err = tx.Identity(ctx, s.hash(openID))
		return err
	})
	return known, err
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
