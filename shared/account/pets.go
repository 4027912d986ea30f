package account

import (
	"cmp"
	"context"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/store"
)

const maxPets = 50

// PetChange names the parts of a pet's profile to set. A new pet needs a name.
type PetChange struct {
	Name         *string        `json:"name,omitempty" example:"薯条"`
	Type         *string        `json:"type,omitempty" enum:"cat,dog,rabbit,bird,other"`
	Breed        *string        `json:"breed,omitempty"`
	Sex          *string        `json:"sex,omitempty" example:"female"`
	Birthday     *string        `json:"birthday,omitempty"`
	Deceased     *bool          `json:"deceased,omitempty"`
	ReminderDays map[string]int `json:"reminderDays,omitempty"`
	Muted        []string       `json:"muted,omitempty"`
}

// AddPet gives the owner a new pet.
func (r Records) AddPet(ctx context.Context, a store.Access, change PetChange) (store.Pet, error) {
	pet := store.Pet{ID: ids.New(), Type: "other", ReminderDays: map[string]int{}, Muted: []string{}, CreatedAt: r.Store.Now().UTC()}
	if err := change.apply(&pet, r.now(a)); err != nil {
		return pet, err
	}
	return pet, r.Store.Update(ctx, store.Scope{OwnerID: a.ID}, func(tx *store.Tx) error {
		owner, err := tx.Owner(ctx)
		if err != nil {
			return err
		}
		account, err := r.Store.Account(ctx, a.ID)
		if len(account.Pets) >= maxPets {
			return fault.New(fault.TooLarge, "the limit of %d pets is reached", maxPets)
		}
		tx.PutOwner(owner) // so that two additions at once cannot both pass the limit
		tx.PutPet(pet)
		return err
	})
}

// UpdatePet changes a pet's profile.
func (r Records) UpdatePet(ctx context.Context, a store.Access, change PetChange) (pet store.Pet, err error) {
	err = r.Store.Update(ctx, a.Scope(), func(tx *store.Tx) (err error) {
		if pet, err = tx.Pet(ctx); err != nil {
			return err
		}
		if err := change.apply(&pet, r.now(a)); err != nil {
			return err
		}
		tx.PutPet(pet)
		return nil
	})
	return pet, err
}

func (c PetChange) apply(p *store.Pet, now time.Time) error {
	set(&p.Deceased, c.Deceased)
	if c.ReminderDays != nil {
		p.ReminderDays = c.ReminderDays
	}
	if c.Muted != nil {
		p.Muted = c.Muted
	}
	err := cmp.Or(
		setName("name", &p.Name, c.Name),
		setName("breed", &p.Breed, c.Breed),
		setName("sex", &p.Sex, c.Sex),
		setOneOf("type", &p.Type, c.Type, "cat", "dog", "rabbit", "bird", "other"),
		setBirthday(&p.Birthday, c.Birthday, now))
	if err == nil && p.Name == "" {
		return fault.New(fault.Invalid, "name is empty")
	}
	return err
}
