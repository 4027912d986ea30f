package reading

import (
	"errors"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file settles which kinds of fact a clause may be the source of.

// refuses returns why c cannot be the source of a fact of this category.
func (c clause) refuses(category memory.Category) error {
	if category == memory.Interaction {
		switch {
		case c.hostile:
			return errOrder
		case c.about == otherPerson && !c.withMe:
			return errNotOwner
		case wishesStyle(c.text): // "could you keep it short?" is a wish, however it is put
			return nil
		case c.doubt == nil && !ownerWords.has(c.text, "length", "style"):
			return errOrder
		}
		return c.doubt
	}
	// "I'm scared that he has cancer" tells nothing of the pet, but something of the owner.
	fears := category == memory.State && errors.Is(c.doubt, errHypothetical) && !language.Hypothetical.In(c.text) && language.Distress.In(c.text)
	switch {
	case c.doubt != nil && !fears:
		return c.doubt
	case category.Subject() == memory.Owner && !c.ofOwner():
		return errNotOwner
	case category.Subject() == memory.Pet && !c.ofPet():
		return errNotPet
	}
	return nil
}

// informs reports whether a fact of this category may borrow a word from c. The
// cause of a feeling is often told of someone else: 它周五手术，我很担心.
func (c clause) informs(category memory.Category) bool {
	return c.refuses(category) == nil || category == memory.State && c.doubt == nil
}

func (c clause) ofPet() bool {
	switch c.about {
	case thePet:
		return !furAllergyPattern().MatchString(language.Fold(c.text))
	case theOwner:
		if c.named && stanceWords.has(c.text, "vet") && !c.ailing {
			return true
		}
		return c.withPet && !ownAllergyPattern().MatchString(language.Fold(c.text)) || !c.ailing && (!c.named || partyWords.has(c.text, "care"))
	case otherPerson:
		return c.withPet && !ownAllergyPattern().MatchString(language.Fold(c.text)) || c.named && strings.ContainsAny(language.Fold(c.text), "喂")
	}
	return false
}

// ownAllergyPattern matches a person's allergy to the pet, which names both.
var ownAllergyPattern = pattern(`^[^它牠]{0,6}对.{0,4}[它牠猫狗兔鸟毛].{0,3}过敏|(i'm|i am|wife is|husband is|son is|daughter is) (\w+ )?allergic`)

// furAllergyPattern matches an allergy that only a person has, whatever the pronoun.
var furAllergyPattern = pattern(`对[猫狗它]毛?过敏|[猫狗]毛过敏|allergic to (cats|dogs|him|her\W*$)`)

func (c clause) ofOwner() bool {
	switch c.about {
	case theOwner:
		return true
	case otherPerson:
		return c.withMe && stanceWords.has(c.text, "hearsay", "wish") || householdPattern().MatchString(language.Fold(c.text))
	case thePet:
		return c.withMe || !c.named && (ownerWords.has(c.text, "human") || language.Distress.In(c.text) || categoryOf(c.text) == "")
	}
	return false
}

// householdPattern matches another person named as part of the owner's own life.
var householdPattern = pattern(`^我?家里?有|[和跟]我(?:都|一起)|\band i\b`)
