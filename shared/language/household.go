package language

import (
	"slices"
)

// HouseholdPet is what tells one pet from another in a text.
type HouseholdPet struct {
	ID, Name string
	Species  string // one of Species
	Sex      string // "male", "female" or unknown
	Deceased bool   // then only its name finds it
}

// Household is the pets of one owner.
type Household []HouseholdPet

// byName returns the pet of that name, in any case, width or script. Of two with
// one name it prefers the living.
func (h Household) byName(name string) (HouseholdPet, bool) {
	for _, pets := range []Household{h.living(), h} {
		if i := slices.IndexFunc(pets, func(p HouseholdPet) bool { return folded(p.Name) == folded(name) }); i >= 0 {
			return pets[i], true
		}
	}
	return HouseholdPet{}, false
}

// About returns the pets that text is about, the first one spoken of first.
// earlier is what the owner wrote before it, oldest first, and chatPet the id of
// the conversation's pet, if any. A text that names nobody, or says "he", goes on
// with whoever was last spoken of. The result is empty if that is nobody.
func (h Household) About(text string, earlier []string, chatPet string) []HouseholdPet {
	thread := h.Follow(chatPet, earlier...)
	var about []HouseholdPet
	for _, clause := range Clauses(text) {
		if mentions := h.Mentions(clause); len(mentions) > 0 {
			about = union(about, thread.follow(mentions))
			for _, m := range mentions {
				about = union(about, m.Pets)
			}
		}
	}
	if len(about) == 0 {
		return thread.current
	}
	return about
}

// A Thread follows whom an owner is speaking of, from clause to clause.
type Thread struct {
	household    Household
	own, current []HouseholdPet
}

// Follow starts a thread at the pet with the id chatPet, and takes it through
// the owner's earlier messages, oldest first.
func (h Household) Follow(chatPet string, earlier ...string) *Thread {
	own := h.where(func(p HouseholdPet) bool { return p.ID == chatPet })
	t := &Thread{household: h, own: own, current: own}
	for _, message := range earlier {
		for _, clause := range Clauses(message) {
			t.Next(clause)
		}
	}
	return t
}

// Next returns the subjects of the next clause: the pets that it mentions first,
// or else those of the clause before.
func (t *Thread) Next(clause string) []HouseholdPet { return t.follow(t.household.Mentions(clause)) }

func (t *Thread) follow(mentions []PetMention) []HouseholdPet {
	if len(mentions) == 0 {
		return t.current
	}
	switch first := mentions[0]; {
	case len(first.Pets) > 0:
		t.current = first.Pets
		for _, m := range mentions[1:] {
			if !m.joined {
				break
			}
			t.current = union(t.current, m.Pets)
		}
	case len(t.current) != 1, !first.fits(t.current[0]) && slices.ContainsFunc(t.own, first.fits):
		t.current = t.own
	}
	return t.current
}

func (h Household) living() Household {
	return h.where(func(p HouseholdPet) bool { return !p.Deceased })
}

func (h Household) where(keep func(HouseholdPet) bool) Household {
	return slices.DeleteFunc(slices.Clone(h), func(p HouseholdPet) bool { return !keep(p) })
}

func union(pets, more []HouseholdPet) []HouseholdPet {
	pets = slices.Clip(pets)
	for _, p := range more {
		if !slices.Contains(pets, p) {
			pets = append(pets, p)
		}
	}
	return pets
}
