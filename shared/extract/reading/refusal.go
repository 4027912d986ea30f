package reading

import (
	"errors"
	"strings"
	"time"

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
	case category.Subject() == memory.Pet && c.about == otherAnimal && c.sibling:
		return errOtherPet
	case category.Subject() == memory.Pet && !c.ofPet():
		return errNotPet
	}
	return nil
}

// informs reports whether a fact of this category may borrow a word from c. The
// cause of a feeling is often told of someone else: 它周五手术，我很担心.
func (c clause) informs(category memory.Category) bool {
	order := errors.Is(c.doubt, errOrder) && !c.hostile && c.ofPet() // 别推荐鸡肉的，它过敏
	return c.refuses(category) == nil || order || category == memory.State && c.doubt == nil
}

// ofPet reports whether the words alone show c to be about the pet.
func (c clause) ofPet() bool {
	folded := language.Fold(c.text)
	switch {
	case c.about == thePet:
		return !furAllergyPattern().MatchString(folded)
	case c.about != theOwner && c.about != otherPerson, c.ailing, ownAllergyPattern().MatchString(folded):
		return false
	case c.withPet:
		return true
	case c.about == otherPerson:
		return c.named && strings.Contains(folded, "喂")
	}
	return c.minding || stanceWords.has(c.text, "vet") || !c.named && categoryOf(c.text) != memory.Health
}

// concedes reports whether the refusal of c rests on a guess that a model,
// having read the same words as content, is better placed to make.
func (c clause) concedes(refusal error, content string) bool {
	switch {
	case errors.Is(refusal, errNotPet):
		return c.mayBeOfPet()
	case errors.Is(refusal, errNotOwner):
		return c.about == thePet && !c.named
	case errors.Is(refusal, errQuestion):
		return stanceWords.has(c.text, "given") && !c.bare && !language.Hedge.In(c.text) && !unrealPattern().MatchString(language.Fold(c.text))
	case errors.Is(refusal, errHypothetical):
		return c.habit && grammarWords.has(content, "whenever")
	}
	return false
}

// mayBeOfPet reports whether nobody else is clearly the subject of c.
func (c clause) mayBeOfPet() bool {
	switch c.about {
	case someAnimal:
		return !c.remark
	case otherAnimal:
		return c.guessed
	case theOwner, otherPerson:
		theirRisk := c.about == otherPerson && !c.named && !c.vet && plainSlot(c.text, time.Time{}).Safety() // 我爸身体不好，有高血压
		return stanceWords.has(c.text, "beastly") || !c.ailing && (c.minding || c.guessed && !theirRisk)
	}
	return false
}

// refuses is [clause.refuses], less what a model may overrule.
func (r *reader) refuses(c clause, category memory.Category, content string) error {
	if r.strict || category == memory.Interaction {
		return c.refuses(category)
	}
	if c.concedes(c.doubt, content) {
		c.doubt = nil
	}
	if err := c.refuses(category); !c.concedes(err, content) {
		return err
	}
	return nil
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
