package record

import (
	"cmp"
	"context"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file reads the care record out of a pet's facts.

// SlotForm is what a form needs to know to ask for a fact of one slot.
type SlotForm struct {
	Slot     memory.Slot     `json:"slot"`
	Label    string          `json:"label" doc:"In the owner's language"`
	Category memory.Category `json:"category"`
	Parts    []string        `json:"parts" doc:"Of its value"`
	Kinds    []memory.Kind   `json:"kinds" doc:"What value.kind may be"`
	Worded   bool            `json:"worded" doc:"Petlore words it from the value, so it needs no content"`
}

// SlotForms describes every slot.
func SlotForms(lang language.Lang) []SlotForm {
	var forms []SlotForm
	for _, s := range memory.Slots() {
		forms = append(forms, SlotForm{s, s.Label(lang), s.Category(), append([]string{}, s.Parts()...), append([]memory.Kind{}, s.Kinds()...), care.Knows(s)})
	}
	return forms
}

// Medicine is one drug at its current or last dose.
type Medicine struct {
	Name  string               `json:"name" doc:"The memory's content, if it names no drug"`
	State memory.MedicineState `json:"state" enum:"current,paused,over" doc:"Paused while a stop waits for the owner's word"`
	Ended civil.Date           `json:"ended,omitempty"`
	Dose
	Earlier []Dose `json:"earlier" doc:"The doses before, newest first"`
}

// Dose is what was prescribed from its memory's date.
type Dose struct {
	Prescription string      `json:"prescription" doc:"How much and when, in the owner's language"`
	Memory       memory.View `json:"memory"`
}

// Medicines lists what a pet takes, and then what it took, the latest to end first.
func (s Service) Medicines(ctx context.Context, a store.Access) ([]Medicine, error) {
	set, err := s.Store.Memory(ctx, a.Subject())
	if err != nil {
		return nil, err
	}
	now := s.now(a)
	dose := func(f memory.Fact) Dose { return Dose{care.Prescription(f.Value, a.Lang()), a.View(f, now)} }
	all := []Medicine{}
	for _, m := range set.Medicines(now) {
		earlier := make([]Dose, len(m.Earlier))
		for i, f := range m.Earlier {
			earlier[i] = dose(f)
		}
		all = append(all, Medicine{cmp.Or(m.Fact.Value.Name, m.Fact.Content), m.State, m.Ended, dose(m.Fact), earlier})
	}
	const stillTaken = "9999"
	slices.SortStableFunc(all, func(m, n Medicine) int { return cmp.Compare(cmp.Or(n.Ended, stillTaken), cmp.Or(m.Ended, stillTaken)) })
	return all, nil
}

// StopMedicine ends the medicine that the target is a dose of, on the owner's word,
// and returns the memory that says so. Undoing that resumes it. date is "" for today.
func (s Service) StopMedicine(ctx context.Context, a store.Access, t Target, date string) (memory.View, error) {
	today := civil.DateOf(s.now(a))
	day, err := civil.ParseField("date", cmp.Or(date, string(today)))
	if err != nil {
		return memory.View{}, err
	}
	return s.alter(ctx, a, a.TextScope(), t, func(d *memory.Draft, dose memory.Fact) (memory.Fact, error) {
		set, err := s.Store.Memory(ctx, a.Subject())
		if err != nil {
			return dose, err
		}
		m, found := set.Medicine(dose.ID, s.now(a))
		switch {
		case !found:
			return dose, fault.New(fault.NotFound, "there is no such medicine")
		case m.State == memory.Over:
			return dose, fault.New(fault.Conflict, "the medicine ended on %s", m.Ended)
		case day > today:
			return dose, fault.New(fault.Invalid, "date is in the future; give the medicine a last day with value.until")
		}
		stop := memory.Value{Name: m.Fact.Value.Name, Stopped: true}
		if waiting := set.Select(func(g *memory.Fact) bool {
			return g.Status == memory.Pending && g.Replaces == m.Fact.ID && g.Value.Stopped
		}); len(waiting) > 0 {
			return d.Confirm(waiting[0].ID)
		}
		if stop.Name == "" { // no other fact could say which medicine it stops
			return d.Edit(m.Fact.ID, memory.Revision{Value: &stop, Date: &day})
		}
		said, err := s.form(a).add(d, NewMemory{Slot: memory.Medication, Value: &stop, Date: string(day)})
		if err != nil {
			return dose, err
		}
		return d.Confirm(said.ID)
	})
}
