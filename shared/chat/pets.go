package chat

import (
	"context"
	"iter"
	"slices"

	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// petsInFull is how many pets one message brings into the prompt with their whole record.
const petsInFull = 6

// pet is one of the household, with what a turn reads about it.
type pet struct {
	store.Pet
	subject store.Subject // under which that was read
	unsure  bool          // the message may or may not be about it
	brief   bool          // the model is told only its safety facts
	memory  *memory.Set
	careRows
}

// pets returns the conversation's pet, then the others that the message is about.
func (t *turn) pets() []*pet {
	if t.pet == nil {
		return t.about
	}
	return append([]*pet{t.pet}, slices.DeleteFunc(slices.Clone(t.about), func(p *pet) bool { return p == t.pet })...)
}

// loadPets settles whom the message is about, and reads all but the one already loaded.
func (t *turn) loadPets(ctx context.Context, loaded *pet) error {
	var steps []func() error
	find := func(id string, unsure bool) *pet {
		if t.pet != nil && id == t.pet.ID {
			t.pet.unsure = unsure
			return t.pet
		}
		access, _ := t.access.Open(id) // the id is from this account
		p := loaded
		if access.Subject() != loaded.subject {
			p = &pet{subject: access.Subject()}
			steps = append(steps, func() error { return t.loadPet(ctx, p) })
		}
		p.Pet, p.unsure, p.brief = access.Pet, unsure, unsure || len(t.about) >= petsInFull
		return p
	}
	if t.access.Pet.ID != "" {
		t.pet = find(t.access.Pet.ID, false)
	}
	home, earlier := t.access.Household(), t.earlierWords()
	for _, meant := range home.About(t.Message, earlier, t.access.Pet.ID) {
		t.about = append(t.about, find(meant.ID, false))
	}
	for _, meant := range home.Candidates(t.Message, earlier, t.access.Pet.ID) {
		t.about = append(t.about, find(meant.ID, true))
	}
	return together(steps...)
}

func (t *turn) loadPet(ctx context.Context, p *pet) error {
	if !ids.Valid(p.subject.PetID) {
		return nil
	}
	return together(
		func() (err error) { p.memory, err = t.Store.Memory(ctx, p.subject); return err },
		func() error {
			if p.brief {
				return nil
			}
			return t.loadCare(ctx, p)
		})
}

// facts returns those of a pet's facts that keep accepts; none if its memory could not be read.
func (p *pet) facts(keep func(*memory.Fact) bool) []memory.Fact {
	if p.memory == nil {
		return nil
	}
	return p.memory.Select(keep)
}

// recollection is what the model is told of one pet. A turn's first is that of
// the conversation's pet, which may be nil, and also holds the owner's facts.
type recollection struct {
	pet *pet
	memory.Recollection
}

func (r recollection) knows(subject memory.SubjectKind) bool {
	return slices.ContainsFunc(r.Memories, func(m memory.Recalled) bool { return m.Fact.Subject == subject })
}

func (t *turn) recall() {
	q := memory.Question{Text: t.Message, MemberID: t.access.MemberID(), Vector: t.vector, Now: t.now, Lang: t.lang, Tokens: t.MemoryTokens}
	var own *memory.Set
	if t.pet != nil {
		own = t.pet.memory
	}
	t.recalled = []recollection{{t.pet, memory.Recall(own, t.owner, q)}}
	for _, p := range t.about {
		switch q.MemberID = (store.Access{Pet: p.Pet}).MemberID(); {
		case p == t.pet:
		case p.brief:
			t.recalled = append(t.recalled, recollection{p, memory.RecallSafety(p.memory, q)})
		default:
			t.recalled = append(t.recalled, recollection{p, memory.Recall(p.memory, nil, q)})
		}
	}
	for _, r := range t.recalled {
		for _, m := range r.Memories {
			used := Used{ID: m.Fact.ID, Layer: m.Layer, Content: m.Fact.Content, Status: m.Fact.Status}
			if r.pet != t.pet {
				used.PetName = r.pet.Name
			}
			t.result.Memories = append(t.result.Memories, used)
		}
	}
}

// matches yields the recalled facts that answer the message best, each with its
// pet's id, or "" if it is the owner's. A pet that the message is not about has none.
func (t *turn) matches() iter.Seq2[string, memory.Fact] {
	return func(yield func(string, memory.Fact) bool) {
		for _, r := range t.recalled {
			for _, m := range r.Memories {
				petID, meant := "", true
				if m.Fact.Subject == memory.Pet {
					petID, meant = r.pet.ID, slices.Contains(t.about, r.pet)
				}
				if m.Match && meant && !yield(petID, m.Fact) {
					return
				}
			}
		}
	}
}

// bearsOnRisk reports whether the message states something about a known allergy,
// condition or medicine. That may be a change, which the owner must be asked about.
func (t *turn) bearsOnRisk() bool {
	for _, f := range t.matches() {
		states := func(clause string) bool { return !language.IsQuestion(clause) && sharesTerm(clause, f.Content) }
		if f.Risk() && slices.ContainsFunc(language.Clauses(t.Message), states) {
			return true
		}
	}
	return false
}
