// Package passage holds what a reader is given and what it returns. There are
// two readers, the model and the rules, and the same checks follow both.
package passage

import (
	"cmp"
	"strconv"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// Passage is a run of an owner's messages and what is needed to understand them.
type Passage struct {
	Pets     []Pet         // the household; a deceased pet only if the chat is its own
	Chat     int           // the index of the conversation's pet, or -1
	Owner    []memory.Fact // the related facts about the owner
	Earlier  []Message     // read already; they show who "he" is
	Messages []Message
}

// Pet is an animal of the household.
type Pet struct {
	ID, Name, Species, Sex string
	Nicknames              []string
	Known                  []memory.Fact // its risks, its prescriptions now and to come, and the facts related to the messages
	Reminders              []Scheduled
	Doses                  []Dose // of the messages' days
}

// Schedule is when something falls due.
type Schedule struct {
	Date        civil.Date      `json:"date,omitempty"` // the first day
	Times       []string        `json:"times,omitempty"`
	EveryDays   int             `json:"everyDays,omitempty"`
	Weekdays    memory.Weekdays `json:"weekdays,omitempty"`
	EveryMonths int             `json:"everyMonths,omitempty"`
	Until       civil.Date      `json:"until,omitempty"`
}

// Scheduled is a reminder that is set.
type Scheduled struct {
	ID, Text string
	MemoryID string // the known medicine that it follows, if any
	Schedule
}

// Dose is one occurrence of a known medicine or, if MemoryID is "", of a reminder.
type Dose struct {
	MemoryID, ReminderID string
	At                   time.Time // when it is due or, if it is extra, was given; in the owner's zone
	Extra                bool
	Status               string // open, done or skipped
}

// Message is one turn of the owner's.
type Message struct {
	Text     string
	Time     time.Time   // in the owner's zone
	Before   string      // what the advisor said just before, if anything
	Asked    memory.Slot // of an open follow-up; "" to work it out from Before
	AskedPet string      // the name of the pet that the follow-up is about; "" for the conversation's
}

// Entry is a fact as a reader proposes it. Nothing in it is trusted yet.
type Entry struct {
	Quote      string
	Message    int    // the index of the message that is searched first for Quote
	Pet        string // a name from Passage.Pets; "" for the conversation's pet
	Category   memory.Category
	Content    string
	Confidence int

	Action     memory.Action
	Target     string // the ShortID of a known fact
	Slot       memory.Slot
	Value      memory.Value
	Date       civil.Date
	Importance int
	Source     memory.Source
	OthersWish bool // the owner reports it as what someone else wants
	Cues       []string
	Proposed   bool // it is a guess, and waits for the owner's tap
}

// Reminder is a request to be reminded, as the rules read it.
type Reminder struct {
	Quote   string
	Message int    // as in Entry
	Pet     string // likewise

	Text string
	Schedule
}

// Of returns an empty passage in a chat about one pet of a household, or for "" about none.
func Of(home language.Household, chatPet string) Passage {
	p := Passage{Chat: -1}
	for _, pet := range home {
		if pet.ID == chatPet {
			p.Chat = len(p.Pets)
		}
		if pet.ID == chatPet || !pet.Deceased {
			p.Pets = append(p.Pets, Pet{ID: pet.ID, Name: pet.Name, Nicknames: pet.Nicknames, Species: pet.Species, Sex: pet.Sex})
		}
	}
	return p
}

// Household returns what tells the pets apart in a text. One with no id goes by its name.
func (p Passage) Household() (home language.Household) {
	for _, pet := range p.Pets {
		home = append(home, language.HouseholdPet{ID: cmp.Or(pet.ID, pet.Name), Name: pet.Name, Nicknames: pet.Nicknames, Species: pet.Species, Sex: pet.Sex})
	}
	return home
}

// known returns every known fact, in the order that numbers them.
func (p Passage) known() []memory.Fact {
	var all []memory.Fact
	for _, pet := range p.Pets {
		all = append(all, pet.Known...)
	}
	return append(all, p.Owner...)
}

// ShortID returns the id by which readers name a known fact: m1, m2 and so on.
// It is "" for any other fact.
func (p Passage) ShortID(f memory.Fact) string {
	for i, known := range p.known() {
		if known.ID == f.ID {
			return "m" + strconv.Itoa(i+1)
		}
	}
	return ""
}

// ReminderID returns the id by which readers name a reminder: r1, r2 and so on.
// It is "" for one that is not shown.
func (p Passage) ReminderID(id string) string {
	n := 0
	for _, pet := range p.Pets {
		for _, r := range pet.Reminders {
			if n++; r.ID == id {
				return "r" + strconv.Itoa(n)
			}
		}
	}
	return ""
}
