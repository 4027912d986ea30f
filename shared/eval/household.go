package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"petlore/shared/account"
	"petlore/shared/language"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
)

// profile is what a file says of a pet.
type profile struct {
	Name      string   `json:"name"`
	Species   string   `json:"species,omitempty"`
	Breed     string   `json:"breed,omitempty"`
	Sex       string   `json:"sex,omitempty"`
	Nicknames []string `json:"nicknames,omitempty"`
}

// setting is what is there before the messages of a case.
type setting struct {
	Lang    language.Lang               `json:"lang,omitempty"`
	At      time.Time                   `json:"at,omitzero"`      // when the case takes place, if not today
	Others  []profile                   `json:"others,omitempty"` // the household's other pets
	Known   []knownFact                 `json:"known,omitempty"`
	History []reading.TranscriptMessage `json:"history,omitempty"`
}

type knownFact struct {
	Pet string `json:"pet,omitempty"` // a name; "" for the chat's pet
	record.NewMemory
}

func (s setting) check(chat profile) error {
	if _, err := reading.CleanTranscript("history", s.History); err != nil {
		return err
	}
	for i, m := range s.Known {
		if m.Category.Subject() == "" || blank(m.Content) {
			return fmt.Errorf("known[%d] needs content and a known category, not %.40q", i, m.Category)
		}
		if err := s.checkName(chat, m.Pet); err != nil {
			return fmt.Errorf("known[%d]: %w", i, err)
		}
	}
	for i, other := range s.Others {
		if blank(other.Name) {
			return fmt.Errorf("others[%d].name is missing", i)
		}
		if err := checkSpecies(other.Species); err != nil {
			return err
		}
	}
	return checkSpecies(chat.Species)
}

func (s setting) checkName(chat profile, name string) error {
	if name == "" || name == chat.Name || slices.ContainsFunc(s.Others, func(p profile) bool { return p.Name == name }) {
		return nil
	}
	return fmt.Errorf("pet %.40q is neither the chat's pet nor in others", name)
}

// arrange makes the household of a case. It returns access to the chat's pet, and the ids of the known facts.
func (r *rig) arrange(ctx context.Context, chat profile, s setting) (access store.Access, known []string, err error) {
	r.clock.set(cmp.Or(s.At, today))
	if access, err = r.adopt(ctx, s.Lang, append([]profile{chat}, s.Others...)...); err != nil {
		return access, nil, fmt.Errorf("pet: %w", err)
	}
	known = make([]string, len(s.Known))
	for i, m := range s.Known {
		about := access
		if at := slices.IndexFunc(access.Pets, func(p store.Pet) bool { return p.Name == m.Pet }); at >= 0 {
			about.Pet = access.Pets[at]
		}
		if known[i], err = r.remember(ctx, about, m.NewMemory); err != nil {
			return access, nil, fmt.Errorf("known[%d]: %w", i, err)
		}
	}
	return access, known, r.embed(ctx, access)
}

// adopt makes a new, consenting owner of these pets, and opens the first.
func (r *rig) adopt(ctx context.Context, lang language.Lang, pets ...profile) (store.Access, error) {
	owner, err := r.Sessions.Owner(ctx, rand.Text())
	if err != nil {
		return store.Access{}, err
	}
	access, err := r.Store.Open(ctx, owner.ID, "")
	if err != nil {
		return access, err
	}
	change := account.ProfileChange{Consent: new(true), Language: new(cmp.Or(lang, language.Chinese))}
	if _, err := r.Records.UpdateProfile(ctx, access, change); err != nil {
		return access, err
	}
	var first string
	for _, p := range pets {
		change := account.PetChange{Name: &p.Name, Type: new(cmp.Or(p.Species, "other")), Breed: &p.Breed, Nicknames: p.Nicknames}
		if p.Sex != "" {
			change.Sex = &p.Sex
		}
		pet, err := r.Records.AddPet(ctx, access, change)
		if err != nil {
			return access, err
		}
		first = cmp.Or(first, pet.ID)
	}
	return r.Store.Open(ctx, owner.ID, first)
}

// remember stores a fact about the pet or its owner, as its category says, and returns its id.
func (r *rig) remember(ctx context.Context, access store.Access, m record.NewMemory) (string, error) {
	if m.Category.Subject() != access.Subject().Kind() && m.Category.Subject() != "" {
		access.Pet = store.Pet{}
	}
	stored, err := record.EnterAll(ctx, r.Store, access, m)
	if err != nil {
		return "", err
	}
	return stored[0].ID, nil
}
