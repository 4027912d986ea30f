package account

import (
	"context"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/store"
)

// ReadMark says how far the owner has read their inbox.
type ReadMark struct {
	Through string `json:"through" doc:"The id of the latest entry that was seen"`
}

// MarkRead moves the owner's mark on. It never moves back, so a device that shows
// an old list makes nothing unread again.
func (r Records) MarkRead(ctx context.Context, a store.Access, seen ReadMark) (mark ReadMark, err error) {
	if !ids.Valid(seen.Through) {
		return mark, fault.Malformed.At("through", "through must be the id of an inbox entry")
	}
	err = r.Store.Update(ctx, store.Scope{OwnerID: a.ID}, func(tx *store.Tx) error {
		if _, err := tx.Notification(ctx, seen.Through); err != nil {
			return err
		}
		owner, err := tx.Owner(ctx)
		owner.ReadThrough = max(owner.ReadThrough, seen.Through)
		mark.Through = owner.ReadThrough
		tx.PutOwner(owner)
		return err
	})
	return mark, err
}
