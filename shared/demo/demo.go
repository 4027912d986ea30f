// Package demo is a made-up cat with a year of history, for trying Petlore.
package demo

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"

	"petlore/shared/account"
	"petlore/shared/civil"
	"petlore/shared/record"
	"petlore/shared/store"
)

// OpenID is the openid of the cat's owner.
const OpenID = "demo"

//go:embed cat.json
var catJSON []byte

type sample struct {
	Pet     account.PetChange
	AgeDays int
	Facts   []struct {
		record.NewMemory
		DaysAgo, CourseDays int
	}
	Reminders []sampleReminder
	Scores    []int // one a day, up to yesterday
	Details   []struct {
		store.Checkin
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
	if err != nil || len(access.OwnPets()) > 0 {
		return err
	}
	if access.Profile, err = records.UpdateProfile(ctx, access, account.ProfileChange{Consent: new(true), Timezone: &owner.Timezone}); err != nil {
		return err
	}
	today := civil.DateOf(records.Store.Now().In(owner.Zone()))
	cat.Pet.Birthday = new(string(today.AddDays(-cat.AgeDays)))
	if access.Pet, err = records.AddPet(ctx, access, cat.Pet); err != nil {
		return err
	}
	var memories []record.NewMemory
	for _, f := range cat.Facts {
		f.Date = string(today.AddDays(-f.DaysAgo))
		if f.CourseDays > 0 {
			f.Value.Until = today.AddDays(f.CourseDays - 1 - f.DaysAgo)
		}
		memories = append(memories, f.NewMemory)
	}
	if _, err = record.EnterAll(ctx, records.Store, access, memories...); err != nil {
		return err
	}
	if err = remind(ctx, record.Service(records), access, cat.Reminders); err != nil {
		return err
	}
	_, err = record.Service(records).ImportCheckins(ctx, access, cat.checkins(today))
	return err
}

// checkins leaves today for the visitor to fill in.
func (s sample) checkins(today civil.Date) []store.Checkin {
	days := make([]store.Checkin, len(s.Scores))
	for _, d := range s.Details {
		days[len(days)-d.DaysAgo] = d.Checkin
	}
	for i, score := range s.Scores {
		days[i].Date, days[i].Score = today.AddDays(i-len(days)), score
		days[i].Appetite = cmp.Or(days[i].Appetite, store.NormalAppetite)
	}
	return days
}
