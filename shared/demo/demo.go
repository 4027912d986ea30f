// Package demo is a made-up cat with a year of history, for trying Petlore.
package demo

import (
	"context"
	_ "embed"
	"encoding/json"

	"petlore/shared/account"
	"petlore/shared/civil"
)

// OpenID is the openid of the cat's owner.
const OpenID = "demo"

//go:embed cat.json
var catJSON []byte

type sample struct {
	Pet     account.PetChange
	AgeDays int
	Facts   []struct {
		account.NewMemory
		DaysAgo int
	}
}

// Seed adds the owner and the cat, dated back from today, unless the owner
// already has a pet.
func Seed(ctx context.Context, sessions account.Sessions, records account.Records) error {
	var cat sample
	if err := json.Unmarshal(catJSON, &cat); err != nil {
		return err
	}
	owner, err := sessions.Owner(ctx, OpenID)
	if err != nil {
		return err
	}
	access, err := records.Store.Open(ctx, owner.ID, "")
	if err != nil || len(access.Pets) > 0 {
		return err
	}
	if _, err := records.UpdateProfile(ctx, access, account.ProfileChange{Consent: new(true)}); err != nil {
		return err
	}
	today := civil.DateOf(records.Store.Now().In(owner.Zone()))
	cat.Pet.Birthday = new(string(today.AddDays(-cat.AgeDays)))
	if access.Pet, err = records.AddPet(ctx, access, cat.Pet); err != nil {
		return err
	}
	var memories []account.NewMemory
	for _, f := range cat.Facts {
		f.Date = string(today.AddDays(-f.DaysAgo))
		memories = append(memories, f.NewMemory)
	}
	_, err = records.AddMemories(ctx, access, memories...)
	return err
}
