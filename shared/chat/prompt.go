package chat

import (
	"encoding/json"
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
	Today    civil.Date `json:"today"`
	Pet      petProfile `json:"pet,omitzero"`
	Nickname string     `json:"ownerNickname,omitempty"`
	Role     store.Role `json:"ownerRole,omitempty"`
}

type petProfile struct {
	Name    string `json:"name"`
	Species string `json:"species"`
	Breed   string `json:"breed,omitempty"`
	Sex     string `json:"sex,omitempty"`
	Age     *age   `json:"age,omitempty"`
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
func (t *turn) systemPrompt(recalled memory.Recollection, summary string) string {
	var parts []string
	add := func(when bool, part string) {
		if when && part != "" {
			parts = append(parts, part)
		}
	}
	words, pet := t.phrases(), t.access.Pet
	knows := map[memory.Subject]bool{}
	for _, m := range recalled.Memories {
		knows[m.Fact.Subject] = true
	}

	add(true, text(string(t.Role), t.lang))
	add(true, text("memory", t.lang))
	add(t.usesTools(), text("tools", t.lang))
	add(true, words.Profile+asData(profile{
		Today:    civil.DateOf(t.now),
		Pet:      petProfile{pet.Name, pet.Type, pet.Breed, pet.Sex, ageOn(pet.Birthday, t.now)},
		Nickname: t.access.Nickname,
		Role:     t.access.Role,
	}))
	add(t.access.Role == store.Child, words.Child)
	add(t.access.Role == store.Elder, words.Elder)
	add(pet.Deceased, words.Deceased)
	add(!t.access.Consents(), words.Unconsented)
	add(t.pet == nil, words.NoPet)
	add(t.pet != nil && !knows[memory.Pet], words.NoPetMemory)
	add(!knows[memory.Owner], words.NoOwnerMemory)
	add(true, recalled.Context)
	add(summary != "", words.Summary+asData(summary))
	add(len(t.triage.Facts) > 0, words.Poisons+strings.Join(t.triage.Facts, " "))
	add(t.triage.Urgent != nil, words.Urgent)
	add(t.triage.Urgent == nil, words.States[language.StateOf(t.Message)])
	return strings.Join(parts, "\n\n")
}

// asData writes v as one line of JSON. Quotes, line breaks and angle brackets
// are escaped, so no text in it can pose as part of the prompt.
func asData(v any) string {
	b, _ := json.Marshal(v) // of our own plain types
	return language.MaskPhones(string(b))
}
