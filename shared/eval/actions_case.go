package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"petlore/shared/account"
	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
)

// actionCase is one message, with the record before it and what should then have changed.
type actionCase struct {
	ID, Kind, Chat, Message string
	Now                     time.Time
	Pets                    []petState
	History                 []reading.TranscriptMessage
	Expect                  []change
}

// ordinary is the kind of a case that asks for advice and tells nothing.
const ordinary = "question"

type petState struct {
	Name, Type string
	Nicknames  []string
	Facts      []record.NewMemory
	Medicines  []struct {
		record.NewMemory
		Reminder bool
	}
	Reminders []record.ReminderChange
	Marks     []part
}

// change is one thing that should be so afterwards. It has one of its parts.
type change struct {
	Pet                                                                            string
	Mark, Extra, Due, Dose, Reminder, Reading, Checkin, Fact, Gone, Nickname, Asks *part
}

// part has the fields of every kind of change. Of names a medicine or a reminder.
type part struct {
	Of, Due, Contains, Content, Name string
	Date                             civil.Date
	Status                           care.Status
	Times, Names, Any                []string
	Amounts                          []float64
	Amount                           float64
	Appetite                         store.Appetite
	Slot                             memory.Slot
}

func (c change) part() *part {
	return cmp.Or(c.Mark, c.Extra, c.Due, c.Dose, c.Reminder, c.Reading, c.Checkin, c.Fact, c.Gone, c.Nickname, c.Asks)
}

// String gives c as it is in the file, without the fields that it leaves empty.
func (c change) String() string {
	text, _ := json.Marshal(c, json.OmitZeroStructFields(true)) // it was read from JSON
	return string(text)
}

func (c actionCase) id() string { return c.ID }

func (c actionCase) check() error {
	listed := func(name string) bool {
		return slices.ContainsFunc(c.Pets, func(p petState) bool { return p.Name == name })
	}
	switch {
	case blank(c.Message):
		return errors.New("message is missing")
	case c.Now.IsZero():
		return errors.New("now is missing")
	case !listed(c.Chat):
		return fmt.Errorf("chat %.40q is not the name of one of pets", c.Chat)
	case c.Expect == nil:
		return errors.New("expect is missing; write [] if nothing should change")
	}
	for i, e := range c.Expect {
		if e.part() == nil || !listed(e.Pet) {
			return fmt.Errorf("expect[%d] needs the name of one of pets, and a kind of change", i)
		}
	}
	_, err := reading.CleanTranscript("history", c.History)
	return err
}

// stage makes the household of a case as it was kept over the days before, and returns
// access to the chat's pet and the id of the conversation so far, if there is one.
func (r *rig) stage(ctx context.Context, c actionCase) (chat store.Access, conversationID string, err error) {
	r.clock.set(c.Now.AddDate(0, 0, -7))
	var pets []profile
	for _, p := range c.Pets {
		pets = append(pets, profile{Name: p.Name, Species: p.Type})
	}
	a, err := r.adopt(ctx, language.Detect(c.Message, language.Chinese), pets...)
	if err != nil {
		return chat, "", err
	}
	for i, p := range c.Pets {
		if a.Pet = a.Pets[i]; p.Name == c.Chat {
			chat = a
		}
		if err := r.keep(ctx, a, p, c.Now); err != nil {
			return chat, "", fmt.Errorf("pets[%d]: %w", i, err)
		}
	}
	if len(c.History) > 0 {
		r.clock.set(c.Now.Add(-time.Minute))
		conversationID, err = r.converse(ctx, chat, c.History)
	}
	r.clock.set(c.Now)
	return chat, conversationID, err
}

// keep enters a pet's record, and makes each of its marks at the time that it was due.
func (r *rig) keep(ctx context.Context, a store.Access, p petState, now time.Time) error {
	r.clock.set(now.AddDate(0, 0, -7))
	if _, err := r.Records.UpdatePet(ctx, a, account.PetChange{Nicknames: p.Nicknames}); err != nil {
		return err
	}
	if _, err := record.EnterAll(ctx, r.Store, a, p.Facts...); err != nil {
		return err
	}
	for _, m := range p.Medicines {
		m.Slot = memory.Medication
		stored, err := record.EnterAll(ctx, r.Store, a, m.NewMemory)
		if err != nil {
			return err
		}
		if m.Reminder {
			p.Reminders = append(p.Reminders, record.ReminderChange{MemoryID: &stored[0].ID})
		}
	}
	for _, c := range p.Reminders {
		if _, err := record.Do(ctx, r.Store, a, func(pet *record.Record) (record.SetReminder, error) { return pet.Remind(ctx, c) }); err != nil {
			return err
		}
	}
	book, err := record.Book(ctx, r.Store, a, "", "")
	for _, m := range p.Marks {
		plan, due := planNamed(book, m.Of), m.Date.At(m.Due, a.Zone())
		if err != nil || plan == nil {
			return cmp.Or(err, fmt.Errorf("marks: there is no %.40q", m.Of))
		}
		marking := record.Marking{Due: due, Status: m.Status, Confirmed: true}
		if marking.Extra = plan.OnHand(m.Date) && len(plan.Stretches) == 0; due.Before(now) {
			r.clock.set(due)
		}
		_, err = record.Do(ctx, r.Store, a, func(pet *record.Record) (record.Marked, error) { return pet.Mark(ctx, idOf(plan), marking) })
	}
	return err
}

// converse stores the turns of a conversation as read already.
func (r *rig) converse(ctx context.Context, a store.Access, history []reading.TranscriptMessage) (id string, err error) {
	id = ids.At(r.Store.Now())
	return id, r.Store.Update(ctx, a.TextScope(), func(tx *store.Tx) error {
		c := store.Conversation{ID: id, PetID: a.Pet.ID, Advisor: "vet", Origin: memory.FromHealthChat, CreatedAt: r.Store.Now().UTC()}
		turn := store.Turn{}
		for _, m := range history {
			if m.Role == reading.UserRole {
				turn.Message = m.Content
				continue
			}
			turn.At, turn.Reply = r.Store.Now().UTC(), m.Content
			tx.AddTurn(&c, turn)
			turn = store.Turn{}
		}
		c.ExtractedThrough = c.Turns
		tx.PutConversation(c)
		return nil
	})
}

// planNamed returns the plan of the medicine or reminder with a name, or else the one that has it in part.
func planNamed(b *care.Book, name string) (found *care.Plan) {
	for _, p := range b.Plans {
		switch {
		case p.Medicine == nil && p.Reminder.Text == name, p.Medicine != nil && len(p.Medicine.Prescriptions) > 0 && p.Medicine.Name == name:
			return p
		case p.Medicine != nil && len(p.Medicine.Prescriptions) > 0 && p.Medicine.Called(name):
			found = p
		}
	}
	return found
}

// idOf returns what names a plan to an operation.
func idOf(p *care.Plan) string {
	if p.Medicine != nil && len(p.Medicine.Prescriptions) > 0 {
		return p.Medicine.Prescriptions[0].ID
	}
	return p.Reminder.ID
}
