package triage

import (
	"slices"
	"strings"

	"petlore/shared/language"
)

// A Medicine is one that the pet takes.
type Medicine struct {
	Name   string
	Dose   string // as prescribed, such as "2.5mg" or "半片"; "" if unknown
	PerDay int    // 0 if unknown
}

func (p Pet) medicineNames() (lines string) {
	for _, m := range p.Medicines {
		lines += m.Name + "\n"
	}
	return lines
}

// ownMedicines finds the names of the pet's medicines, so that one that no list has is a pill too.
func ownMedicines(text string, pet Pet) []language.Match {
	if len(pet.Medicines) == 0 {
		return nil
	}
	return language.NewLexicon("[pill]\n" + pet.medicineNames()).Find(text)
}

// markPrescribed turns a drug that could be a poison into a mere pill when it is the pet's: it is on
// its record, a vet is said to have prescribed it, or vets often do and it was given on purpose. The
// rules for pills still catch a double dose or a chewed bottle.
func (m *message) markPrescribed(pet Pet) {
	record := language.Fold(pet.medicineNames())
	in := func(i int, place byte, groups ...string) bool { return m.finds(i, term{groups: groups, place: place}) }
	prescribed := slices.ContainsFunc(m.index["prescribed"], func(i int) bool { return !in(i, '+', "person", "human") })
	mistaken, taken := m.affirms("mishap", "spilled"), m.affirms("eat", "gone")
	for _, i := range slices.Concat(m.index["medicine"], m.index["prescribable"]) {
		t := &m.tokens[i]
		theirs := in(i, '<', "human") && !in(i, '<', "animal")
		routine := t.is("vet-drug") && (!taken || in(i, '+', "given", "daily"))
		if !theirs && (strings.Contains(record, m.word(i)) || !mistaken && (prescribed || routine)) {
			t.groups = nil
		}
		t.groups = append(t.groups, "pill")
	}
}
