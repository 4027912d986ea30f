package rules

import (
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// Note is [Claims] for words that a person has typed about one pet of a household. What they
// say of someone else fills no slot, and stays in a plain note.
func Note(c memory.Claim, home language.Household, petID string) []memory.Claim {
	own, others := ownWords(c, passage.Of(home, petID))
	if !others {
		return Claims(c)
	}
	rest := c
	rest.Content, rest.Target = own, ""
	return append([]memory.Claim{c}, slices.DeleteFunc(Claims(rest), func(c memory.Claim) bool { return c.Slot == "" })...)
}

// ofAnother reports whether a claim tells only of someone who cannot be the pet, whatever that is called.
func ofAnother(c memory.Claim) bool {
	if c.Slot != "" || len(partyWords().Find(c.Content)) == 0 {
		return false
	}
	own, others := ownWords(c, passage.Passage{Chat: -1})
	return others && slotOf(own) == ""
}

// ownWords returns a claim with no slot without the clauses that state a slot of anyone but
// the pet of p, and whether it has such a clause.
func ownWords(c memory.Claim, p passage.Passage) (own string, others bool) {
	if c.Slot != "" || c.Category.Subject() == memory.Owner {
		return c.Content, false
	}
	k := newTalk(&p)
	clauses := k.split(c.Content)
	k.attribute(clauses)
	var elsewhere bool // the last clause to say who was of someone else
	for _, clause := range clauses {
		if clause.named {
			elsewhere = clause.isAnothers(p)
		}
		if elsewhere || peoplesAllergyPattern().MatchString(language.Fold(clause.text)) && clause.party != ourPets {
			others = others || slotOf(clause.text) != ""
		} else {
			own += clause.text + " "
		}
	}
	return strings.TrimSpace(own), others
}

var (
	// likenPattern matches a clause that only compares the pet with someone.
	likenPattern = anyCase(`^[跟和像].+一[样樣]|^(?:just )?like `)
	// sufferPattern matches what follows a person who has the allergy or the illness.
	sufferPattern = pattern(`^(?:自己|也|还)*[对有是得患]|^(?:'m|'s| am| is| has| have) `)
)

// isAnothers reports whether the subject that c names is not the pet of p. A stray may be what
// the pet once was. A person mostly tells of the pet or treats it, and 妹妹 may be its name.
func (c clause) isAnothers(p passage.Passage) bool {
	switch c.party {
	case ourPets:
		return p.Chat >= 0 && c.rest != "" && !slices.Contains(c.pets, p.Chat)
	case otherAnimal:
		return slotOf(c.text) != "" && !likenPattern().MatchString(c.text)
	case theOwner, otherPerson:
		text := language.Fold(c.text)
		return p.Chat >= 0 && slotOf(c.text) != "" && slices.ContainsFunc(partyWords.find(text, "i", "person"), func(m language.Match) bool { return sufferPattern().MatchString(text[m.End:]) })
	}
	return false
}
