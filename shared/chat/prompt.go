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
	Name      quoted   `json:"name"`
	Nicknames []quoted `json:"nicknames,omitempty"`
	Species   quoted   `json:"species"`
	Breed     quoted   `json:"breed,omitempty"`
	Sex       quoted   `json:"sex,omitempty"`
	Age       *age     `json:"age,omitempty"`
	Deceased  bool     `json:"deceased,omitempty"`
}

func (t *turn) profile() profile {
	all := profile{Today: civil.DateOf(t.now), Nickname: quoted(t.access.Nickname), Role: t.access.Role}
	for _, p := range t.access.Pets {
		one := petProfile{quoted(p.Name), nil, quoted(p.Type), quoted(p.Breed), quoted(p.Sex), ageOn(p.Birthday, t.now), p.Deceased}
		for _, nickname := range p.Nicknames {
			one.Nicknames = append(one.Nicknames, quoted(nickname))
		}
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

// A draft is a prompt, paragraph by paragraph.
type draft struct {
	*turn
	parts []string
}

func (d *draft) add(when bool, part string) {
	if when && part != "" {
		d.parts = append(d.parts, part)
	}
}

// say adds a fixed sentence about some pets.
func (d *draft) say(when bool, sentence language.Phrase, pets ...*pet) {
	d.add(when, sentence.In(d.lang, "{pet}", d.names(pets)))
}

// introduce says what the model must know of a pet before it reads its memory.
func (d *draft) introduce(p *pet) {
	d.say(p.Role != store.PetOwner, phrases().Shared, p)
	d.say(p.Deceased, phrases().Deceased, p)
}

func (d *draft) String() string { return strings.Join(d.parts, "\n\n") }

// systemPrompt builds the one system message. Nothing in it depends on the question or the minute,
// so that a provider can cache it and the history after it.
func (t *turn) systemPrompt(summary string) string {
	d, words := draft{turn: t}, phrases()
	d.add(t.Persona != "", t.Persona+"\n"+words.AfterPersona.In(t.lang))
	d.add(true, text(string(t.Role), t.lang))
	d.add(t.Verdict, text("verdict", t.lang))
	d.add(t.Verdict, text("record", t.lang))
	d.add(true, text("memory", t.lang))
	d.add(t.usesTools(), text("tools", t.lang))
	d.add(true, words.Profile.In(t.lang)+asData(t.profile()))
	d.say(t.access.Role == store.Child, words.Child)
	d.say(t.access.Role == store.Elder, words.Elder)
	d.say(!t.access.Consents(), words.Unconsented)
	if t.pet != nil {
		d.introduce(t.pet)
		d.say(t.recalled[0].Standing != "" && len(t.access.Pets) > 1, words.MemoryOf, t.pet)
		d.add(true, t.recalled[0].Standing)
	}
	d.add(summary != "", words.Summary.In(t.lang)+asData(quoted(summary)))
	return d.String()
}

// briefing is the rest of the prompt. It stands just before the owner's newest words, in a tag that
// they cannot write.
func (t *turn) briefing() string {
	d, words := draft{turn: t}, phrases()
	d.say(len(t.pets()) == 0, words.NoPet)
	d.say(!t.recalled[0].knows(memory.Owner), words.NoOwnerMemory)
	for _, r := range t.recalled {
		block := r.Asked
		if r.pet != t.pet {
			block = r.Context
			d.introduce(r.pet)
		}
		if r.pet != nil && len(t.recalled) > 1 {
			d.say(block != "", words.MemoryOf, r.pet)
		}
		if d.add(true, block); r.pet != nil && !r.pet.brief {
			d.say(!r.knows(memory.Pet), words.NoPetMemory, r.pet)
			d.add(slices.Contains(t.about, r.pet), t.care(r))
		}
	}
	d.add(t.advised != nil, words.Advised.In(t.lang)+asData(t.advised))
	var sure, unsure []*pet
	for _, p := range t.about {
		if p.unsure {
			unsure = append(unsure, p)
		} else {
			sure = append(sure, p)
		}
	}
	d.say(len(t.recalled) > 1 && sure != nil, words.About, sure...)
	d.say(unsure != nil, words.MaybeAbout, unsure...)
	d.say(len(t.photos) > 0, words.Photos)
	d.say(len(t.photos) < len(t.Images), words.PhotosHidden)
	d.add(len(t.triage.Facts) > 0, words.Poisons.In(t.lang)+strings.Join(t.triage.Facts, " "))

	// A verdict is a second opinion only if the model does not know the first.
	warned := t.triage.Urgent != nil && !t.Verdict
	d.say(warned, words.Urgent)
	d.say(!warned, words.States[language.StateOf(t.Message)])
	d.say(t.Verdict, words.VerdictLast)
	return "<context>\n" + d.String() + "\n</context>\n\n"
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
