package chat

import (
	"cmp"
	"slices"

	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/triage"
)

// assessedChars is how much of a message the rules read, even if it is refused as too long.
const assessedChars = 10 * reading.MaxMessage

// assess runs the rules for each pet that the message is about.
func (t *turn) assess() {
	message := language.Clip(t.Message, assessedChars)
	t.now = t.now.In(t.access.Zone())
	t.lang = language.Detect(message, t.access.Lang())
	t.triage = triage.Assessment{}
	for _, p := range t.patients() {
		found := triage.AssessAfter(t.earlierWords(), message, p, t.lang)
		t.triage.Urgent = cmp.Or(t.triage.Urgent, found.Urgent)
		for _, fact := range found.Facts {
			if !slices.Contains(t.triage.Facts, fact) {
				t.triage.Facts = append(t.triage.Facts, fact)
			}
		}
	}
}

// patients describes to the rules the pets that the message is about, or else one unknown pet.
func (t *turn) patients() []triage.Pet {
	if len(t.about) == 0 {
		return []triage.Pet{{}}
	}
	patients := make([]triage.Pet, len(t.about))
	for i, p := range t.about {
		patient := triage.Pet{Species: p.Species(), Name: p.Name}
		for _, f := range p.facts((*memory.Fact).Risk) {
			switch {
			case f.Slot == memory.Allergy && (f.Status == memory.Active || f.Status == memory.Pending):
				patient.Allergies = append(patient.Allergies, f.Content)
			case f.Slot == memory.Medication && f.Holds(t.now):
				patient.Medicines = append(patient.Medicines, f.Content)
			}
		}
		patients[i] = patient
	}
	return patients
}

// guard adds a warning if text recommends what would harm a pet that the message is about.
func (t *turn) guard(text string) {
	var stated []reading.Finding // in this very message, so not yet facts
	if t.priority {
		stated = reading.PlainRisks(t.passage())
	}
	for i, p := range t.patients() {
		for _, f := range stated {
			if f.Claim.Slot == memory.Allergy && (len(t.about) == 0 || f.PetID == t.about[i].ID) {
				p.Allergies = append(p.Allergies, f.Claim.Content)
			}
		}
		switch warning := triage.Warning(text, p, t.lang); {
		case warning == "":
		case len(t.pets()) > 1:
			t.paragraph(p.Name + " · " + warning)
		default:
			t.paragraph(warning)
		}
	}
}
