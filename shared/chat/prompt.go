package chat

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// profile is what the model is told of the pet and owner besides memory. It has
// no phone number and no ids.
type profile struct {
	Today    civil.Date     `json:"today"`
	Pet      petProfile     `json:"pet,omitzero"`
	Others   []petProfile   `json:"otherPets,omitempty"`
	Nickname quoted         `json:"ownerNickname,omitempty"`
	Role     store.AgeGroup `json:"ownerRole,omitempty"`
}

type petProfile struct {
	Name     quoted `json:"name"`
	Species  quoted `json:"species"`
	Breed    quoted `json:"breed,omitempty"`
	Sex      quoted `json:"sex,omitempty"`
	Age      *age   `json:"age,omitempty"`
	Deceased bool   `json:"deceased,omitempty"`
}

func (t *turn) profile() profile {
	all := profile{Today: civil.DateOf(t.now), Nickname: quoted(t.access.Nickname), Role: t.access.Role}
	for _, p := range t.access.Pets {
		one := petProfile{quoted(p.Name), quoted(p.Type), quoted(p.Breed), quoted(p.Sex), ageOn(p.Birthday, t.now), p.Deceased}
		if p.ID == t.access.Pet.ID {
			all.Pet = one
		} else {
			all.Others = append(all.Others, one)
		}
	}
	return all
}

type age struct {
	Years  int `json:"years"`
	Months int `json:"months"`
}

func ageOn(birthday civil.Date, now time.Time) *age {
	if birthday == "" {
		return nil
	}
	born := birthday.Start(now.Location())
	months := 12*(now.Year()-born.Year()) + int(now.Month()-born.Month())
	if now.Day() < born.Day() {
		months--
	}
	return &age{months / 12, months % 12}
}

// systemPrompt builds the one system message. What changes least comes first,
// so that a provider's prompt cache can hold it.
func (t *turn) systemPrompt(summary string) string {
	var parts []string
	add := func(when bool, part string) {
		if when && part != "" {
			parts = append(parts, part)
		}
	}
	in := func(p language.Phrase, pets ...*pet) string { return p.In(t.lang, "{pet}", t.names(pets)) }
	words := phrases()

	add(t.Persona != "", t.Persona+"\n"+in(words.AfterPersona))
	add(true, text(string(t.Role), t.lang))
	add(t.Verdict, text("verdict", t.lang))
	add(true, text("memory", t.lang))
	add(t.usesTools(), text("tools", t.lang))
	add(true, in(words.Profile)+asData(t.profile()))
	add(t.access.Role == store.Child, in(words.Child))
	add(t.access.Role == store.Elder, in(words.Elder))
	add(!t.access.Consents(), in(words.Unconsented))
	add(len(t.pets()) == 0, in(words.NoPet))
	add(!t.recalled[0].knows(memory.Owner), in(words.NoOwnerMemory))
	for _, r := range t.recalled {
		if r.pet != nil {
			add(r.pet.Role != store.PetOwner, in(words.Shared, r.pet))
			add(r.pet.Deceased, in(words.Deceased, r.pet))
			add(!r.knows(memory.Pet), in(words.NoPetMemory, r.pet))
			add(r.knows(memory.Pet) && len(t.recalled) > 1, in(words.MemoryOf, r.pet))
		}
		if add(true, r.Context); slices.Contains(t.about, r.pet) {
			add(true, t.care(r))
		}
	}
	add(summary != "", in(words.Summary)+asData(quoted(summary)))
	add(len(t.recalled) > 1, in(words.About, t.about...))
	add(len(t.photos) > 0, in(words.Photos))
	add(len(t.photos) < len(t.Images), in(words.PhotosHidden))
	add(len(t.triage.Facts) > 0, in(words.Poisons)+strings.Join(t.triage.Facts, " "))

	// A verdict is a second opinion only if the model does not know the first.
	warned := t.triage.Urgent != nil && !t.Verdict
	add(warned, in(words.Urgent))
	add(!warned, in(words.States[language.StateOf(t.Message)]))
	add(t.Verdict, in(words.VerdictLast))
	return strings.Join(parts, "\n\n")
}

// names lists pets for the model.
func (t *turn) names(pets []*pet) string {
	names := make([]string, len(pets))
	for i, p := range pets {
		names[i] = p.Name
	}
	return language.Escape(strings.Join(names, phrases().And.In(t.lang)))
}

// quoted is people's text. It is escaped as it is written into JSON.
type quoted string

func (q quoted) MarshalText() ([]byte, error) { return []byte(language.Escape(string(q))), nil }

// asData writes v as one line of JSON.
func asData(v any) string {
	b, _ := json.Marshal(v) // of our own plain types
	return string(b)
}
