package store

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/triage"
)

// MaxName is the most characters in the name of a person or a pet.
const MaxName = 40

const maxNicknames = 10

// Pet is an animal's profile.
type Pet struct {
	ID           string         `json:"id"`
	Name         string         `json:"name"`
	Nicknames    []string       `json:"nicknames"`
	Type         string         `json:"type"`
	Breed        string         `json:"breed"`
	Sex          string         `json:"sex"`
	Birthday     civil.Date     `json:"birthday,omitempty"`
	Deceased     bool           `json:"deceased"`
	ReminderDays map[string]int `json:"reminderDays"` // the interval of each kind of care, where it is not the usual
	Muted        []string       `json:"muted"`        // kinds of alert
	CreatedAt    time.Time      `json:"createdAt"`

	// The rest is not stored, and depends on who is looking, as Muted does.
	Role     PetRole `json:"role,omitempty" enum:"owner,carer,viewer" doc:"The caller's"`
	Members  int     `json:"members,omitempty" doc:"How many people it is shared with"`
	Timezone string  `json:"timezone,omitempty" doc:"Of its owner, in which its days are counted, if that is not the caller"`
	memberID string  // "" for its owner
	sharing  *sharing
}

// Species is the one of [language.Species] whose rules apply to p. An animal
// under its owner's own word, such as hamster, has those of "other".
func (p Pet) Species() string {
	if p.Type == "" || slices.Contains(language.Species(), p.Type) {
		return p.Type
	}
	return "other"
}

// SetNicknames replaces p's nicknames. It drops blanks, repeats and p's own name.
func (p *Pet) SetNicknames(nicknames []string) error {
	names := []string{p.Name}
	for _, name := range nicknames {
		name = strings.TrimSpace(name)
		switch same := func(other string) bool { return language.Fold(other) == language.Fold(name) }; {
		case name == "" || slices.ContainsFunc(names, same):
			continue
		case utf8.RuneCountInString(name) > MaxName:
			return fault.TooLong.At("nicknames", "a nickname is over the limit of %d characters", MaxName)
		case len(names) > maxNicknames:
			return fault.TooMany.At("nicknames", "nicknames is over the limit of %d", maxNicknames)
		}
		names = append(names, name)
	}
	p.Nicknames = names[1:]
	return nil
}

// Patient describes one of the account's pets to triage as of now. record is nil if it could not be read.
func (a Account) Patient(p Pet, record *memory.Set, now time.Time) triage.Pet {
	patient := triage.Pet{Name: p.Name, Nicknames: p.Nicknames, Now: now}
	if p.ID != "" {
		patient.Species = p.Species()
	}
	for _, other := range a.Pets {
		if other.ID != p.ID {
			patient.Housemates = append(append(patient.Housemates, other.Name), other.Nicknames...)
		}
	}
	if record == nil {
		return patient
	}
	for _, f := range record.Select((*memory.Fact).Risk) {
		if f.Slot == memory.Allergy && (f.Status == memory.Active || f.Status == memory.Pending) {
			patient.Allergies = append(patient.Allergies, f.Content)
		}
	}
	patient.Medicines = currentMedicines(patient, record, now)
	return patient
}

func currentMedicines(of triage.Pet, record *memory.Set, now time.Time) (current []triage.Medicine) {
	for _, m := range care.Medicines(record.Entries(), now.Location()) {
		if p, state := m.Standing(civil.DateOf(now)); state != care.Over {
			name := cmp.Or(p.Value.Name, of.BrandIn(p.Content))
			current = append(current, triage.Medicine{Name: name, Dose: cmp.Or(p.Value.Dose, strings.Join(p.Value.Doses.List(), " ")), PerDay: p.PerDay()})
		}
	}
	return current
}

// Pace returns what the intervals of p's vaccines and dewormings depend on.
func (p Pet) Pace() care.Pace {
	return care.Pace{Species: p.Type, Birthday: p.Birthday, Days: p.ReminderDays}
}
