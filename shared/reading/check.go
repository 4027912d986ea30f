package reading

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/reading/rules"
)

// The reasons for a skip. None holds any of the entry's own words.
var (
	errNoContent  = errors.New("it has no content")
	errCategory   = errors.New("its category is unknown")
	errNoQuote    = errors.New("its quote is not in what the owner wrote")
	errConfidence = fmt.Errorf("its confidence is under %d", memory.MinConfidence)
	errNoPet      = errors.New("it names no pet and the conversation has none; send it with the petId of the pet it is about")
	errOtherPet   = errors.New("its pet is not one of the owner's")
)

// Check is all that stands between a reader or a tool and the store. It fails if
// e is to be skipped, and otherwise leaves out what cannot be right.
func Check(p passage.Passage, e passage.Entry) (Finding, error) {
	at := locate(p, e.Quote, e.Message)
	switch {
	case language.Key(e.Content) == "":
		return Finding{}, errNoContent
	case e.Category.Subject() == "":
		return Finding{}, errCategory
	case at < 0:
		return Finding{}, errNoQuote
	case e.Confidence < memory.MinConfidence:
		return Finding{}, errConfidence
	}
	about := passage.Pet{Known: p.Owner}
	if e.Category.Subject() == memory.Pet {
		var err error
		if about, err = petNamed(p, e.Pet); err != nil {
			return Finding{}, err
		}
	}

	said := p.Messages[at]
	c := memory.Claim{
		Category: e.Category, Content: language.MaskPhones(e.Content), Quote: strings.TrimSpace(language.MaskPhones(e.Quote)),
		Slot: e.Slot, Value: e.Value, Date: e.Date, SaidAt: said.Time, Proposed: e.Proposed,
		Confidence: min(e.Confidence, 100), Importance: e.Importance, Source: e.Source, OthersWish: e.OthersWish, Cues: e.Cues,
	}
	if c.Slot != "" && c.Value == (memory.Value{}) {
		c.Value = rules.Fill(c).Value
	}
	c.Quote = ownPart(p, about, c)
	target, aimed := targetOf(p, about, e)
	if aimed {
		c.Action, c.Target = e.Action, target.ID
	}
	grounded := groundAmounts(&c, sources(p, at, about, target, c.Value.Name))
	if !grounded && c.Slot == memory.Medication && c.Action != memory.Correct {
		c.Action = memory.Conflict // the reader saw another dose, so the known one is not confirmed
	}
	if !grounded || translated(c, said.Text) {
		c.Content = c.Quote
	}
	value, err := c.Slot.Fit(c.Value)
	if !grounded || err != nil || value.Kg != 0 && !language.PossibleWeight(about.Species, value.Kg) {
		value = bare(c.Value)
	}
	c.Value, c.Content = value, language.Clip(c.Content, memory.MaxContent)
	return Finding{Claim: c, Message: at, PetID: about.ID}, nil
}

// ownPart returns c's quote without the clauses that are about other pets. A quote can become
// the fact's content, and a family that shares one pet is not to read about the rest.
func ownPart(p passage.Passage, about passage.Pet, c memory.Claim) string {
	if about.ID == "" || len(p.Pets) == 1 {
		return c.Quote
	}
	home, own := p.Household(), c.Quote
	thread := home.Follow(about.ID)
	isOwn := func(pet language.HouseholdPet) bool { return pet.ID == about.ID }
	for _, clause := range language.Clauses(c.Quote) {
		subjects := thread.Next(clause)
		if c.Value.Name != "" && holds(clause, c.Value.Name) || slices.ContainsFunc(slices.Concat(subjects, home.About(clause, nil, "")), isOwn) {
			continue
		}
		own = strings.TrimSpace(strings.Replace(own, clause, "", 1))
	}
	return cmp.Or(own, c.Quote)
}

// locate returns the index of a message that holds quote, searching from one of
// them round to the one before it, or -1.
func locate(p passage.Passage, quote string, from int) int {
	quote = language.MaskPhones(quote)
	for i := range p.Messages {
		at := (from + i) % len(p.Messages)
		if language.Key(quote) != "" && holds(language.MaskPhones(p.Messages[at].Text), quote) {
			return at
		}
	}
	return -1
}

// petNamed returns the listed pet of that name or nickname, or for "" the conversation's.
func petNamed(p passage.Passage, name string) (passage.Pet, error) {
	spelling := func(name string) string { return cmp.Or(language.Key(language.Escape(name)), strings.TrimSpace(name)) }
	named := func(pet passage.Pet) bool { return spelling(pet.Name) == spelling(name) }
	if !slices.ContainsFunc(p.Pets, named) {
		named = func(pet passage.Pet) bool {
			return slices.ContainsFunc(pet.Nicknames, func(nickname string) bool { return spelling(nickname) == spelling(name) })
		}
	}
	switch i := slices.IndexFunc(p.Pets, named); {
	case p.Chat >= 0 && (spelling(name) == "" || named(p.Pets[p.Chat])):
		return p.Pets[p.Chat], nil
	case spelling(name) == "":
		return passage.Pet{}, errNoPet
	case i < 0:
		return passage.Pet{}, errOtherPet
	default:
		return p.Pets[i], nil
	}
}

// targetOf returns the fact that e names, if it was shown and is about the same
// subject, and whether e may act on it.
func targetOf(p passage.Passage, about passage.Pet, e passage.Entry) (target memory.Fact, aimed bool) {
	target, ok := shown(p, about.Known, e.Target)
	if !ok {
		return target, false
	}
	if e.Action != memory.Update {
		return target, e.Action == memory.Conflict || e.Action == memory.Correct
	}
	shared, _ := sharedTerms(e.Content, target.Content)
	return target, shared > 0
}

// shown returns the one of some known facts that has a short id.
func shown(p passage.Passage, known []memory.Fact, shortID string) (memory.Fact, bool) {
	for _, f := range known {
		if p.ShortID(f) == shortID {
			return f, true
		}
	}
	return memory.Fact{}, false
}

// sharedTerms counts the terms of text that other has too, and all its terms.
func sharedTerms(text, other string) (shared, all int) {
	terms, others := language.Terms(text), language.Terms(other)
	for _, term := range terms {
		if slices.Contains(others, term) {
			shared++
		}
	}
	return shared, len(terms)
}

// translated reports whether the content is in a language that the owner did not write.
func translated(c memory.Claim, message string) bool {
	lang := language.Detect(c.Content, "")
	shared, all := sharedTerms(c.Content, message) // "CREA 210" is no translation
	return shared < all && lang != "" && lang != language.Detect(message, lang) && lang != language.Detect(c.Quote, lang)
}

// bare is what is left of a value that cannot be right. A risk that is over must
// not come back as one that holds.
func bare(v memory.Value) memory.Value {
	if v.Stopped || v.None && v.Name != "" {
		return memory.Value{Stopped: true}
	}
	return memory.Value{None: v.None}
}
