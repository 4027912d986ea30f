package record

import (
	"context"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Nickname gives the pet another name. Only its owner may, and no other pet of theirs may have it.
func (r *Record) Nickname(ctx context.Context, name string) (store.Receipt, error) {
	return r.do(ctx, nicknaming, func() (string, error) {
		if r.access.MemberID() != "" {
			return "", fault.New(fault.Forbidden, "only this pet's owner can change its profile").Saying(r.say("ownersNickname"))
		}
		same := func(other string) bool { return language.Fold(other) == language.Fold(name) }
		for _, other := range r.account.Pets {
			if other.ID != r.access.Pet.ID && !other.Deceased && (same(other.Name) || slices.ContainsFunc(other.Nicknames, same)) {
				return "", fault.Contradicts.At("nicknames", "another pet has that name").Saying(r.say("nicknameTaken", "{name}", name, "{pet}", other.Name))
			}
		}
		what := r.say("nickname", "{name}", name)
		pet, err := r.tx.OwnPet(ctx, r.access.Pet.ID)
		switch {
		case err != nil:
			return "", err
		case same(pet.Name) || slices.ContainsFunc(pet.Nicknames, same):
			return r.say("known", "{what}", what), nil
		}
		if err := pet.SetNicknames(append(slices.Clone(pet.Nicknames), name)); err != nil {
			return "", err
		}
		r.done.Nickname = pet.Nicknames[len(pet.Nicknames)-1]
		r.tx.PutPet(pet)
		return r.say("added", "{what}", what), nil
	})
}

func (r *Record) revertNickname(ctx context.Context, name string) error {
	pet, err := r.tx.OwnPet(ctx, r.access.Pet.ID)
	i := slices.Index(pet.Nicknames, name)
	switch {
	case err != nil:
		return err
	case i < 0:
		return memory.ErrChanged
	}
	pet.Nicknames = slices.Delete(pet.Nicknames, i, i+1)
	r.tx.PutPet(pet)
	return nil
}
