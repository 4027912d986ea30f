package account

import (
	"cmp"
	"context"
	"time"

	"petlore/shared/embedding"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/store"
)

// Records gives owners their profile, their pets and each pet's family. It converts
// to a [record.Service], which gives them their memories and needs the other fields.
type Records struct {
	Store   *store.Store
	Vectors embedding.Service

	MemoryTokens int // as [memory.Question] takes it
}

func (r Records) now(a store.Access) time.Time { return r.Store.Now().In(a.Zone()) }

// ProfileChange names the parts of a profile to change.
type ProfileChange struct {
	Nickname        *string              `json:"nickname,omitempty"`
	Role            *store.AgeGroup      `json:"role,omitempty" enum:"adult,elder,child"`
	Birthday        *string              `json:"birthday,omitempty"`
	Phone           *string              `json:"phone,omitempty"`
	Timezone        *string              `json:"timezone,omitempty" example:"Asia/Shanghai"`
	Language        *language.Lang       `json:"language,omitempty" enum:"zh,en"`
	WeightUnit      *language.WeightUnit `json:"weightUnit,omitempty" enum:"kg,jin,lb,g"`
	Consent         *bool                `json:"consent,omitempty"`
	GuardianConsent *bool                `json:"guardianConsent,omitempty"`

	ShareCorrections *bool `json:"shareCorrections,omitempty"`
}

// UpdateProfile changes the owner's profile. Withdrawing consent also drops
// what was waiting to be extracted. That takes commits of its own, so it is made
// sure of again before consent comes back.
func (r Records) UpdateProfile(ctx context.Context, a store.Access, change ProfileChange) (store.Profile, error) {
	if next := a.Profile; !next.Consents() && change.apply(&next, r.now(a)) == nil && next.Consents() {
		if err := r.Store.DropUnread(ctx, a.ID); err != nil {
			return a.Profile, err
		}
	}
	var owner store.Owner
	err := r.Store.Update(ctx, store.Scope{OwnerID: a.ID}, func(tx *store.Tx) (err error) {
		if owner, err = tx.Owner(ctx); err != nil {
			return err
		}
		consented, nickname, role := owner.Consents(), owner.Nickname, owner.Role
		if err := change.apply(&owner.Profile, r.now(a)); err != nil {
			return err
		}
		owner.ShareCorrections = owner.ShareCorrections && owner.Consents() && owner.Role != store.Child
		if role == store.Child && owner.Role != role {
			owner.ChildUntil = r.Store.Now().UTC()
		}
		if owner.Consents() && !consented {
			owner.ConsentedAt = r.Store.Now().UTC()
		}
		if change.Timezone != nil {
			for _, pet := range a.OwnPets() {
				tx.ResetTimer(store.Subject{OwnerID: a.ID, PetID: pet.ID})
			}
		}
		if tx.PutOwner(owner); owner.Nickname != nickname {
			return tx.Rename(ctx, owner.Nickname)
		}
		return nil
	})
	if err == nil && !owner.Consents() {
		err = r.Store.DropUnread(ctx, a.ID)
	}
	return owner.Profile, err
}

func (c ProfileChange) apply(p *store.Profile, now time.Time) error {
	if c.Timezone != nil {
		if _, err := time.LoadLocation(*c.Timezone); err != nil || *c.Timezone == "" || *c.Timezone == "Local" {
			return fault.NotAChoice.At("timezone", "timezone must be an IANA name such as Asia/Shanghai")
		}
		p.Timezone, p.TimezoneSet = *c.Timezone, true
	}
	set(&p.Consent, c.Consent)
	set(&p.GuardianConsent, c.GuardianConsent)
	set(&p.ShareCorrections, c.ShareCorrections)
	return cmp.Or(
		setName("nickname", &p.Nickname, c.Nickname),
		setName("phone", &p.Phone, c.Phone),
		setOneOf("role", &p.Role, c.Role, store.Adult, store.Elder, store.Child),
		setOneOf("language", &p.Language, c.Language, language.Chinese, language.English),
		setOneOf("weightUnit", &p.WeightUnit, c.WeightUnit, language.Kilogram, language.Jin, language.Pound, language.Gram),
		setBirthday(&p.Birthday, c.Birthday, now))
}
