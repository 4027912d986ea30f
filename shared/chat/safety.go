package chat

import (
	"slices"

	"petlore/shared/care"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/reading/rules"
	"petlore/shared/triage"
)

// assessedChars is how much of a message the rules read, even if it is refused as too long.
const assessedChars = 10 * reading.MaxMessage

// assess runs the rules for each pet that the message is or may be about.
func (t *turn) assess() {
	message := language.Clip(t.Message, assessedChars)
	t.now = t.now.In(t.access.Zone())
	t.lang = language.Detect(message, t.access.Lang())
	t.triage = triage.Assessment{}
	readings := t.readings()
	for i, p := range t.patients() {
		found := triage.AssessAfter(t.freshWords(), message, p, t.lang)
		if past := pastLimit(readings, p.Species, t.lang); past != nil && !found.Firm {
			found.Urgent, found.Firm = past, true
		}
		if found.Urgent != nil && (t.triage.Urgent == nil || found.Firm && !t.triage.Firm) {
			if t.triage.Urgent, t.triage.Firm = found.Urgent, found.Firm; i < len(t.about) {
				t.patient = t.about[i]
			}
		}
		for _, fact := range found.Facts {
			if !slices.Contains(t.triage.Facts, fact) {
				t.triage.Facts = append(t.triage.Facts, fact)
			}
		}
	}
}

// readings returns the figures of today in the message.
func (t *turn) readings() []memory.Value {
	if len(t.Message) > assessedChars || len(language.FindAmounts(t.Message)) == 0 {
		return nil
	}
	p := t.passage()
	p.Earlier = nil
	return rules.Readings(p)
}

// pastLimit returns the warning for the first reading that is past its limit, if any.
func pastLimit(readings []memory.Value, species string, lang language.Lang) *triage.Urgent {
	for _, v := range readings {
		if w := care.Warn(v, species, lang); w != nil {
			return &triage.Urgent{Reason: w.Reason, Advice: w.Advice}
		}
	}
	return nil
}

// patients describes to the rules the pets that the message is or may be about, or else one unknown
// pet. Where that is unclear, a medicine shows who is meant, so it counts as each one's own.
func (t *turn) patients() []triage.Pet {
	if len(t.about) == 0 {
		return []triage.Pet{{Now: t.now}}
	}
	patients := make([]triage.Pet, len(t.about))
	var medicines []triage.Medicine
	for i, p := range t.about {
		patients[i] = t.access.Patient(p.Pet, p.memory, t.now)
		medicines = append(medicines, patients[i].Medicines...)
	}
	if slices.ContainsFunc(t.about, func(p *pet) bool { return p.unsure }) {
		for i := range patients {
			patients[i].Medicines = medicines
		}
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
