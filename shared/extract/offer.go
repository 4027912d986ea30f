package extract

import (
	"context"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/reading/passage"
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

// offering returns a step for each open dose that a turn names. If it says more of a
// medicine, and the rules found nothing in that, the owner is told so.
func (ch chunk) offering(turn unreadTurn, found []reading.Finding) (steps []step) {
	for i, pet := range ch.passage.Pets {
		b := ch.books[pet.ID]
		if b == nil {
			continue
		}
		for _, p := range b.Medicines() {
			m, named := rules.MentionOf(ch.passage, turn.message, i, p.Medicine.Name)
			if !named {
				continue
			}
			_, taken := p.Medicine.On(civil.DateOf(turn.at.In(b.Zone)))
			if open := openDoses(b, p, m, turn.at); open != nil && !m.Changes {
				for _, d := range open {
					steps = append(steps, button(turn, pet, d))
				}
			} else if taken && (m.Dosed || m.Changes) && !slices.ContainsFunc(found, func(f reading.Finding) bool {
				return f.Message == turn.message && f.PetID == pet.ID && f.Claim.Slot == memory.Medication && rules.NamesMedicine(f.Claim.Value.Name, p.Medicine.Name)
			}) {
				steps = append(steps, unrecorded(turn, pet, p.Medicine.Name))
			}
		}
	}
	return steps
}

// openDoses returns the doses of p that m means, of those that are open and were due yesterday or by a moment, or nearly.
func openDoses(b *care.Book, p *care.Plan, m rules.Mention, at time.Time) (open []care.Dose) {
	today := civil.DateOf(at.In(b.Zone))
	due := slices.DeleteFunc(b.Doses(today.AddDays(-care.LookBack), today), func(d care.Dose) bool {
		return d.Plan != p || !d.Scheduled() || civil.DateOf(d.Due) < today.AddDays(-1) || !d.Due.Before(at.Add(offerAhead))
	})
	for i, d := range due {
		if latest := i == len(due)-1 && civil.DateOf(d.Due) == today; !d.Mark.Marked() && m.Means(d.Due, latest) {
			open = append(open, d)
		}
	}
	return open
}

// onlyTellsOfDose reports whether f says no more than that a medicine was given whose button is
// offered. As a note it would get a receipt, which reads as if the dose had been marked.
func onlyTellsOfDose(f reading.Finding, offers []step) bool {
	said := f.Claim.Quote
	return f.Claim.Slot == "" && language.Giving.In(said) && slices.ContainsFunc(offers, func(s step) bool {
		return s.kind == "mark" && rules.NamesMedicine(said, s.what) && len(language.Topics(said)) <= len(language.Topics(s.what))
	})
}

func button(turn unreadTurn, pet passage.Pet, d care.Dose) step {
	return step{turn: turn, petID: pet.ID, kind: "mark", what: d.Plan.Medicine.Name, do: func(_ context.Context, w *writer, _ *record.Record) ([]store.Receipt, error) {
		when := d.Due.Format(civil.Clock)
		if day := civil.DateOf(d.Due); day != civil.DateOf(turn.at.In(d.Due.Location())) {
			when = string(day) + " " + when
		}
		return []store.Receipt{{
			PetID: pet.ID, Kind: "mark", Status: store.Asks,
			Text: w.say(texts().Offer, "{pet}", pet.Name, "{when}", when, "{what}", d.Label(w.access.Lang())),
			Dose: &store.OpenDose{ReminderID: d.Plan.Reminder.ID, MemoryID: d.MemoryID, Due: d.Due, Version: d.Version()},
		}}, nil
	}}
}

func unrecorded(turn unreadTurn, pet passage.Pet, medicine string) step {
	return step{turn: turn, petID: pet.ID, kind: "record", what: medicine, do: func(_ context.Context, w *writer, _ *record.Record) ([]store.Receipt, error) {
		return []store.Receipt{{PetID: pet.ID, Kind: "record", Status: store.Refused, Text: w.say(texts().Unrecorded, "{pet}", pet.Name, "{what}", medicine)}}, nil
	}}
}
