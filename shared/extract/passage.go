package extract

import (
	"errors"

	"petlore/shared/extract/reading"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Passage puts an owner's messages in the setting they are to be read in.
func Passage(access store.Access, messages ...reading.Message) reading.Passage {
	p := reading.Passage{PetName: access.Pet.Name, Species: access.Pet.Type, Messages: messages}
	for _, pet := range access.Pets {
		if pet.ID != access.Pet.ID {
			p.OtherPets = append(p.OtherPets, pet.Name)
		}
	}
	return p
}

// Related returns up to limit true facts that bear on q, a third of them at most
// about the owner. pet may be nil.
func Related(pet, owner *memory.Set, q memory.Question, limit int) []memory.Fact {
	believed := func(f memory.Fact) bool {
		return (f.Status == memory.Active || f.Status == memory.Archived) && !f.Expired(q.Now)
	}
	ofOwner := owner.Search(q, believed, limit/3)
	if pet == nil {
		return ofOwner
	}
	return append(pet.Search(q, believed, limit-len(ofOwner)), ofOwner...)
}

// Permitted says why a claim from a conversation may not be kept for this
// owner, if it may not.
func Permitted(access store.Access, c memory.Claim) error {
	if access.Role == store.Child && (c.Category == memory.Identity || c.Category == memory.State) {
		return errors.New("nothing is noted about a child's life or moods")
	}
	return nil
}

// verdict reads an answer to "should I replace this risk?". Only a bare yes or no
// is one: neither "ok thanks" nor "yes, still allergic" may erase an allergy, and
// whatever else a reply says must still be read.
func verdict(message string) (yes, settled bool) {
	switch language.BareAnswer(message) {
	case language.Yes:
		return true, !language.Negation.In(message) && !language.IsFiller(message)
	case language.No:
		return false, true
	default:
		return false, false
	}
}
