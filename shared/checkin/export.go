package checkin

import (
	"context"
	"encoding/json"

	"petlore/shared/store"
)

// Export is [store.Store.Export] with each check-in as its owner sees it: the
// stored row lacks the day's weight, and the names beside its notes.
func (s Service) Export(ctx context.Context, account store.Account, p store.Paging) (store.Page[store.Record], error) {
	page, err := s.Store.Export(ctx, account, p)
	if err != nil {
		return page, err
	}
	for _, pet := range account.OwnPets() {
		if err := s.complete(ctx, store.Access{Account: account, Pet: pet}, page.Items); err != nil {
			return page, err
		}
	}
	return page, nil
}

// complete rewrites those of the records that are check-ins of a's pet.
func (s Service) complete(ctx context.Context, a store.Access, records []store.Record) error {
	var known *readings
	for i, r := range records {
		if r.Kind != store.CheckinRecord || r.PetID != a.Pet.ID {
			continue
		}
		if known == nil {
			set, err := s.Store.Memory(ctx, a.Subject())
			if err != nil {
				return err
			}
			known = new(readingsOf(seriesOf(set.Entries())))
		}
		var c store.Checkin
		if err := json.Unmarshal(r.Data, &c); err != nil {
			return err
		}
		records[i].Data, _ = json.Marshal(known.day(a.ViewCheckin(c)).Checkin) // it has just been decoded
	}
	return nil
}
