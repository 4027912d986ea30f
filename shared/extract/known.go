package extract

import (
	"context"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/store"
)

const (
	relatedFacts   = 8 // of one pet, beside its risks; half as many of the owner
	smallHousehold = 5 // up to which every pet's facts are shown, since "the old boy" may be any of them
)

// addKnown gives a passage the facts that its messages may repeat or contradict.
func (s Service) addKnown(ctx context.Context, access store.Access, p *passage.Passage) error {
	if len(p.Messages) == 0 {
		return nil
	}
	said := strings.Join(texts(p.Messages), "\n")
	q := memory.Question{Text: said, Now: s.Store.Now().In(access.Zone()), Lang: language.Detect(said, access.Language)}
	q.Vector = s.Vectors.For(access.Identity).Query(ctx, said)
	owner, err := s.Store.Memory(ctx, access.SubjectOf(memory.Owner))
	if err != nil {
		return err
	}
	p.Owner = search(owner, q, relatedFacts/2)

	spokenOf := access.Household().About(said, texts(p.Earlier), access.Pet.ID)
	for i, pet := range p.Pets {
		if len(p.Pets) > smallHousehold && !slices.ContainsFunc(spokenOf, func(h language.HouseholdPet) bool { return h.ID == pet.ID }) {
			continue
		}
		about, _ := access.Open(pet.ID) // the passage has this account's pets
		set, err := s.Store.Memory(ctx, about.Subject())
		if err != nil {
			return err
		}
		risk := func(f memory.Fact) bool { return f.Risk() && f.Holds(q.Now) }
		risks := set.Select(func(f *memory.Fact) bool { return f.Slot.Safety() && risk(*f) })
		p.Pets[i].Known = slices.Concat(risks, slices.DeleteFunc(search(set, q, relatedFacts), risk))
	}
	return nil
}

func texts(messages []passage.Message) []string {
	all := make([]string, len(messages))
	for i, m := range messages {
		all[i] = m.Text
	}
	return all
}

// search returns up to limit true facts that bear on q.
func search(set *memory.Set, q memory.Question, limit int) []memory.Fact {
	return set.Search(q, func(f memory.Fact) bool {
		return (f.Status == memory.Active || f.Status == memory.Archived) && !f.Expired(q.Now)
	}, limit)
}

// Related returns up to limit true facts that bear on q, a third of them at most
// about the owner. pet may be nil.
func Related(pet, owner *memory.Set, q memory.Question, limit int) []memory.Fact {
	ofOwner := search(owner, q, limit/3)
	if pet == nil {
		return ofOwner
	}
	return append(search(pet, q, limit-len(ofOwner)), ofOwner...)
}
