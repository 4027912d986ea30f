package extract

import (
	"context"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
	"petlore/shared/record"
	"petlore/shared/store"
)

// The rules cannot tell "I gave it" from "I'll give it", so they mark no dose. They offer its button.

// offerAhead is how soon a dose must be due to be offered.
const offerAhead = 3 * time.Hour

// NamesMedicine reports whether text names a medicine that a pet is taking.
func NamesMedicine(set *memory.Set, text string, now time.Time) bool {
	return slices.ContainsFunc(care.Medicines(set.Entries(), now.Location()), func(m *care.Medicine) bool {
		_, taken := m.On(civil.DateOf(now))
		return taken && rules.NamesMedicine(text, m.Name)
	})
}

// offering returns a step for each medicine that a turn names and that has an open dose.
func (ch chunk) offering(turn unreadTurn) (steps []step) {
	text := ch.passage.Messages[turn.message].Text
	for _, pet := range ch.passage.Pets {
		b := ch.books[pet.ID]
		if b == nil {
			continue
		}
		for _, p := range b.Medicines() {
			if d, open := openDose(b, p, turn.at); open && rules.NamesMedicine(text, p.Medicine.Name) {
				steps = append(steps, step{turn: turn, petID: pet.ID, kind: "mark", what: text, do: func(_ context.Context, w *writer, _ *record.Record) ([]store.Receipt, error) {
					return []store.Receipt{{
						PetID: pet.ID, Kind: "mark", Status: store.Asks,
						Text: w.say(texts().Offer, "{pet}", pet.Name, "{when}", d.Due.Format(civil.Clock), "{what}", d.Label(w.access.Lang())),
						Dose: &store.OpenDose{ReminderID: p.Reminder.ID, MemoryID: d.MemoryID, Due: d.Due, Version: d.Version()},
					}}, nil
				}})
			}
		}
	}
	return steps
}

// openDose returns the day's last dose of p that was due by a moment, or nearly, if it is still open.
func openDose(b *care.Book, p *care.Plan, at time.Time) (last care.Dose, open bool) {
	for _, d := range b.Day(civil.DateOf(at.In(b.Zone))) {
		if d.Plan == p && d.Scheduled() && d.Due.Before(at.Add(offerAhead)) {
			last = d
		}
	}
	return last, last.Plan != nil && !last.Mark.Marked()
}
