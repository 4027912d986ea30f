package account

import (
	"context"

	"petlore/shared/fault"
	"petlore/shared/store"
)

// Erase hides the scope's pet, or without one a whole account, at once and for good. A job
// then removes its rows. Only an owner may, and a disabled one may erase their account too.
func (r Records) Erase(ctx context.Context, scope store.Scope, confirmed bool) error {
	return r.Store.Update(ctx, scope, func(tx *store.Tx) error {
		if err := tx.Erase(ctx); err != nil || confirmed {
			return err
		}
		return fault.New(fault.ConfirmationRequired, "erasing cannot be undone; repeat with ?confirm=true")
	})
}

// SetDisabled shuts an openid out, or lets it in again. The ban is kept with the
// identity, so it holds before there is an account and after one is erased. It
// reports whether there is an account.
func (s Sessions) SetDisabled(ctx context.Context, openID string, disabled bool) (found bool, err error) {
	if err := checkOpenID(openID); err != nil {
		return false, err
	}
	err = s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) (err error) {
		found, err = tx.SetBanned(ctx, s.hash(openID), disabled)
		return err
	})
	return found, err
}
