package language

import (
	"slices"
)

// HouseholdPet is what tells one pet from another in a text.
type HouseholdPet struct {
	ID, Name  string
	Nicknames []string // they find it as its name does
	Species   string   // one of Species
	Sex       string   // "male", "female" or unknown
	Deceased  bool     // then only its name finds it
}

// names returns p's name, then its nicknames.
func (p HouseholdPet) names() []string { return append([]string{p.Name}, p.Nicknames...) }

// Household is the pets of one owner.
type Household []HouseholdPet

// byName returns the pets that go by a name, in any case, width or script. The living come
// first, and of those the ones whose own name it is.
func (h Household) byName(name string) (named []HouseholdPet) {
	is := func(other string) bool { return folded(other) == folded(name) }
	for _, pets := range []Household{h.living(), h} {
		named = union(named, pets.where(func(p HouseholdPet) bool { return is(p.Name) }))
		named = union(named, pets.where(func(p HouseholdPet) bool { return slices.ContainsFunc(p.Nicknames, is) }))
	}
	return named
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

// Candidates returns the pets that text may be about besides those of [Household.About]: all that
// go by one name, each cat for "my cat", and, if the text leaves its subject unsaid, the
// conversation's pet and whoever was spoken of earlier. With none of those, "he" may be any pet.
func (h Household) Candidates(text string, earlier []string, chatPet string) []HouseholdPet {
	var candidates []HouseholdPet
	mentions := h.everyMention(text)
	for _, m := range mentions {
		candidates = union(candidates, m.maybe)
	}
	if len(mentions) == 0 || !mentions[0].subject() {
		lately := h.where(func(p HouseholdPet) bool { return p.ID == chatPet })
		for _, message := range earlier {
			for _, m := range h.everyMention(message) {
				lately = union(union(lately, m.Pets), m.maybe)
			}
		}
		if len(lately) == 0 && len(mentions) > 0 {
			lately = h
		}
		candidates = union(candidates, lately.where(func(p HouseholdPet) bool { return len(mentions) == 0 || mentions[0].fits(p) }))
	}
	about := h.About(text, earlier, chatPet)
	return union(about, Household(candidates).living())[len(about):]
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
		if !slices.ContainsFunc(pets, func(known HouseholdPet) bool { return known.ID == p.ID }) {
			pets = append(pets, p)
		}
	}
	return pets
}
