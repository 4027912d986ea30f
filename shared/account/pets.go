package account

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	maxPets         = 50  // living
	maxPetsEver     = 500 // with the deceased, as every request reads them all
	minReminderDays = 7
	maxReminderDays = 5 * 365
)

// PetChange names the parts of a pet's profile to set. A new pet needs a name.
type PetChange struct {
	Name         *string        `json:"name,omitempty" example:"薯条"`
	Nicknames    []string       `json:"nicknames,omitempty" doc:"All of them, ten at most. In chat they find the pet as its name does"`
	Type         *string        `json:"type,omitempty" example:"cat" doc:"cat, dog, rabbit, bird, other, or the owner's own word, such as hamster"`
	Breed        *string        `json:"breed,omitempty"`
	Sex          *string        `json:"sex,omitempty" example:"female"`
	Birthday     *string        `json:"birthday,omitempty"`
	Deceased     *bool          `json:"deceased,omitempty"`
	ReminderDays map[string]int `json:"reminderDays,omitempty" doc:"Days between core, rabies, internal or external care; 0 restores the usual"`
	Muted        []string       `json:"muted,omitempty" doc:"Every kind of alert that the caller does not want. A carer or viewer may send this alone"`
}

// AddPet gives the owner a new pet.
func (r Records) AddPet(ctx context.Context, a store.Access, change PetChange) (store.Pet, error) {
	return r.addPet(ctx, a, change, func(*store.Tx, store.Pet) error { return nil })
}

// addPet commits a new pet together with whatever also writes.
func (r Records) addPet(ctx context.Context, a store.Access, change PetChange, also func(*store.Tx, store.Pet) error) (store.Pet, error) {
	pet := store.Pet{ID: ids.New(), Nicknames: []string{}, Type: "other", Role: store.PetOwner, ReminderDays: map[string]int{}, Muted: []string{}, CreatedAt: r.Store.Now().UTC()}
	if err := change.apply(&pet, r.now(a)); err != nil {
		return pet, err
	}
	return pet, r.Store.Update(ctx, store.Scope{OwnerID: a.ID}, func(tx *store.Tx) error {
		if err := r.admit(ctx, tx, pet); err != nil {
			return err
		}
		tx.PutPet(pet)
		return also(tx, pet)
	})
}

// admit refuses a pet that is new, or no longer marked deceased, if the owner has no room for it.
func (r Records) admit(ctx context.Context, tx *store.Tx, pet store.Pet) error {
	owner, err := tx.Owner(ctx)
	if err != nil {
		return err
	}
	tx.PutOwner(owner) // so that two additions at once cannot both pass the limit
	account, err := r.Store.Account(ctx, owner.ID)
	others := slices.DeleteFunc(account.OwnPets(), func(p store.Pet) bool { return p.ID == pet.ID })
	if len(others) >= maxPetsEver {
		return fault.TooMany.At("", "the limit of %d pets, living or not, is reached", maxPetsEver)
	}
	if living := slices.DeleteFunc(others, func(p store.Pet) bool { return p.Deceased }); !pet.Deceased && len(living) >= maxPets {
		return fault.TooMany.At("", "the limit of %d pets is reached", maxPets)
	}
	return err
}

// UpdatePet changes a pet's profile. What is muted is each person's own.
func (r Records) UpdatePet(ctx context.Context, a store.Access, change PetChange) (pet store.Pet, err error) {
	if change.Muted != nil && reflect.DeepEqual(change, PetChange{Muted: change.Muted}) {
		return r.mute(ctx, a, change.Muted)
	}
	err = r.Store.Update(ctx, a.Scope(), func(tx *store.Tx) (err error) {
		if pet, err = tx.Pet(ctx); err != nil {
			return err
		}
		wasDeceased := pet.Deceased
		if err := change.apply(&pet, r.now(a)); err != nil {
			return err
		}
		if wasDeceased && !pet.Deceased {
			if err := r.admit(ctx, tx, pet); err != nil {
				return err
			}
		}
		tx.PutPet(pet)
		if change.Deceased != nil && !pet.Deceased {
			return r.takeBackDeath(ctx, tx, a)
		}
		return nil
	})
	return pet, err
}

func (r Records) mute(ctx context.Context, a store.Access, kinds []string) (pet store.Pet, err error) {
	if err := setMuted(&kinds, kinds); err != nil {
		return pet, err
	}
	err = r.Store.Update(ctx, a.ReadScope(), func(tx *store.Tx) (err error) {
		pet, err = tx.Mute(ctx, kinds)
		return err
	})
	return pet, err
}

func (c PetChange) apply(p *store.Pet, now time.Time) error {
	set(&p.Deceased, c.Deceased)
	err := cmp.Or(
		setName("name", &p.Name, c.Name),
		setNicknames(p, c.Nicknames),
		setName("breed", &p.Breed, c.Breed),
		setName("sex", &p.Sex, c.Sex),
		setType(p, c.Type),
		setReminderDays(p.ReminderDays, c.ReminderDays),
		setMuted(&p.Muted, c.Muted),
		setBirthday(&p.Birthday, c.Birthday, now))
	if err == nil && p.Name == "" {
		return fault.Required.At("name", "name is empty")
	}
	return err
}

func setNicknames(p *store.Pet, nicknames []string) error {
	if nicknames == nil {
		return nil
	}
	return p.SetNicknames(nicknames)
}

// setReminderDays changes the intervals that change names, and no others.
func setReminderDays(intervals, change map[string]int) error {
	kinds := []memory.Kind{memory.CoreVaccine, memory.RabiesVaccine, memory.InternalDeworm, memory.ExternalDeworm}
	for _, kind := range slices.Sorted(maps.Keys(change)) {
		switch days := change[kind]; {
		case !slices.Contains(kinds, memory.Kind(kind)):
			return fault.NotAChoice.At("reminderDays", "reminderDays: %.40q is not one of %q", kind, kinds)
		case days == 0:
			delete(intervals, kind)
		case days < minReminderDays || days > maxReminderDays:
			return fault.OutOfRange.At("reminderDays."+kind, "reminderDays.%s must be from %d to %d, or 0 for the usual", kind, minReminderDays, maxReminderDays)
		default:
			intervals[kind] = days
		}
	}
	return nil
}

func setMuted(field *[]string, kinds []string) error {
	for _, kind := range kinds {
		if !slices.Contains(store.AlertKinds(), store.AlertKind(kind)) {
			return fault.NotAChoice.At("muted", "muted: %.40q is not one of %q", kind, store.AlertKinds())
		}
	}
	if kinds != nil {
		slices.Sort(kinds)
		*field = slices.Compact(kinds)
	}
	return nil
}

// takeBackDeath deletes the facts that say that a's pet has died.
func (r Records) takeBackDeath(ctx context.Context, tx *store.Tx, a store.Access) error {
	d, err := tx.Draft(ctx, memory.Pet, memory.Occasion{Now: r.now(a), Origin: memory.FromUserInput})
	if err != nil {
		return err
	}
	set, err := r.Store.Memory(ctx, a.Subject())
	if err != nil {
		return err
	}
	for _, f := range set.Select(func(f *memory.Fact) bool { return f.Slot == memory.Deceased && f.Status == memory.Active }) {
		if _, err := d.Delete(f.ID); err != nil {
			return err
		}
	}
	return nil
}
