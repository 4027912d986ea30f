package record

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file reads a pet's medicines and reminders.

// Medicine is one drug at the dose that stands for it today.
type Medicine struct {
	Name  string     `json:"name" doc:"The memory's content, if it names no drug"`
	State care.State `json:"state" enum:"current,upcoming,over"`
	Ended civil.Date `json:"ended,omitempty"`
	Prescription
	Next    []Prescription `json:"next" doc:"The doses that start later, soonest first"`
	Earlier []Prescription `json:"earlier" doc:"The doses before, newest first"`

	ReminderID string      `json:"reminderId,omitempty"`
	Last       *Occurrence `json:"last,omitempty" doc:"The last dose given, if that was lately"`
	Question   string      `json:"question,omitempty" doc:"A stop or a change that waits for the owner's word"`
	QuestionID string      `json:"questionId,omitempty" doc:"The pending memory to confirm or delete"`
}

// Prescription is what is given from its memory's date.
type Prescription struct {
	Regimen string      `json:"prescription" doc:"How much and when, in the owner's language"`
	Memory  memory.View `json:"memory"`
}

// Medicines lists what a pet takes or is about to, and then what it took, the latest to end first.
func (s Service) Medicines(ctx context.Context, a store.Access) ([]Medicine, error) {
	voice := s.speaker(a)
	today := civil.DateOf(voice.now)
	b, err := Book(ctx, s.Store, a, today, today)
	if err != nil {
		return nil, err
	}
	all := []Medicine{}
	for _, p := range b.Medicines() {
		all = append(all, voice.medicine(b, p))
	}
	const stillTaken = "9999"
	slices.SortStableFunc(all, func(m, n Medicine) int {
		return cmp.Or(cmp.Compare(cmp.Or(n.Ended, stillTaken), cmp.Or(m.Ended, stillTaken)), cmp.Compare(first(m), first(n)))
	})
	return all, nil
}

func first(m Medicine) string {
	return slices.MinFunc(slices.Concat(m.Earlier, m.Next, []Prescription{m.Prescription}), func(p, q Prescription) int { return cmp.Compare(p.Memory.ID, q.Memory.ID) }).Memory.ID
}

func (s speaker) medicine(b *care.Book, p *care.Plan) Medicine {
	show := func(p care.Prescription) Prescription {
		f := View(s.access, b.Entries.Placed(p.Fact), s.now)
		f.Value = p.Value
		return Prescription{care.Regimen(p.Value, s.access.Lang()), f}
	}
	today := civil.DateOf(s.now)
	now, state := p.Medicine.Standing(today)
	if now.Fact == nil { // all that is known is that it was stopped
		now = p.Medicine.StoppedOnly()
	}
	m := Medicine{
		Name: p.Medicine.Name, State: state, Prescription: show(now), Next: []Prescription{}, Earlier: []Prescription{},
		ReminderID: p.Reminder.ID, Last: s.lastGiven(b, p), Question: s.question(p.Medicine),
	}
	if state == care.Over {
		m.Ended = cmp.Or(now.Ended, now.To)
	}
	if m.Question != "" {
		m.QuestionID = p.Medicine.Question.ID
	}
	for _, other := range p.Medicine.Prescriptions {
		switch {
		case other.ID == now.ID:
		case other.From <= today:
			m.Earlier = slices.Insert(m.Earlier, 0, show(other))
		case other.Covers(other.From):
			m.Next = append(m.Next, show(other))
		}
	}
	return m
}

// Reminder is a reminder as the API shows it.
type Reminder struct {
	ID    string `json:"id"`
	PetID string `json:"petId"`
	Text  string `json:"text"`
	Label string `json:"label" doc:"The text to show: with the current dose, if it follows a medicine"`
	care.Schedule
	MemoryID string     `json:"memoryId,omitempty" doc:"The current entry of the medicine that it follows"`
	State    care.State `json:"state" enum:"active,over"`
	Next     *time.Time `json:"next" doc:"Null when it is over"`
	LastDay  civil.Date `json:"lastDay,omitempty" doc:"until, or the end of its medicine's course if that is sooner"`
	Ahead    []Stretch  `json:"ahead" doc:"All that it asks for from today on, for a phone's calendar. A taper has several"`
}

// Stretch is one time of day at which a reminder asks for the same thing.
type Stretch struct {
	Label string `json:"label"`
	care.Schedule
}

// Reminders returns a pet's reminders, oldest first. That of a deleted medicine is listed only for the owner.
func (s Service) Reminders(ctx context.Context, a store.Access) ([]Reminder, error) {
	voice := s.speaker(a)
	b, err := Book(ctx, s.Store, a, civil.DateOf(voice.now), civil.DateOf(voice.now))
	if err != nil {
		return nil, err
	}
	all := []Reminder{}
	for _, p := range b.Plans {
		if deleted := p.Medicine != nil && p.Medicine.Last() == nil; p.Reminds() && (!deleted || a.MemberID() == "") {
			all = append(all, voice.reminder(b, p))
		}
	}
	return all, nil
}

func (s speaker) reminder(b *care.Book, p *care.Plan) Reminder {
	today, lang := civil.DateOf(s.now), s.access.Lang()
	schedule, doses := p.On(today)
	v := Reminder{
		ID: p.Reminder.ID, PetID: s.access.Pet.ID, Text: p.Reminder.Text, Label: p.Label(strings.Join(doses, "/"), lang),
		Schedule: schedule, MemoryID: p.Reminder.MemoryID, State: care.Over, LastDay: p.Reminder.Until, Ahead: []Stretch{},
	}
	if next, goesOn := b.Next(p, s.now); goesOn {
		v.State, v.Next = care.Active, &next.Due
	}
	for _, stretch := range p.Reminded() {
		for _, slot := range stretch.Slots {
			if one := stretch.Schedule; one.First(today) != "" {
				one.Times = []string{slot.Time}
				v.Ahead = append(v.Ahead, Stretch{p.Label(slot.Dose, lang), one})
			}
		}
	}
	if p.Medicine != nil && len(p.Medicine.Prescriptions) > 0 {
		now, _ := p.Medicine.Standing(today)
		if last := p.Medicine.Prescriptions[len(p.Medicine.Prescriptions)-1]; last.Value.Until != "" {
			v.LastDay = min(last.To, cmp.Or(v.LastDay, last.To))
		}
		v.MemoryID = now.ID
	}
	return v
}
