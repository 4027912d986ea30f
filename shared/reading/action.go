package reading

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// Action is something that the owner told or asked, other than a fact, and that has
// passed the checks. Whether it can be done is for package record to say.
type Action struct {
	Message int // the index of the message that holds Quote
	Quote   string
	PetID   string // "" for forgetting a fact about the owner
	Deed    Deed
}

// Deed is a [Remind], [Mark], [Move], [Cancel], [Checkin], [Forget] or [Nickname].
type Deed interface{ kind() string }

// Target is a medicine or a reminder: one of its ids is set.
type Target struct{ MemoryID, ReminderID string }

// ID returns the one that is set.
func (t Target) ID() string { return cmp.Or(t.MemoryID, t.ReminderID) }

// Remind asks for a new reminder.
type Remind struct {
	Text     string
	MemoryID string // a medicine to follow, if any
	passage.Schedule
}

// Mark tells of a dose, or of what a reminder asks.
type Mark struct {
	Target
	Status     string     // done, skipped or open
	Date       civil.Date // "" for the day it was said
	Due        string     // which of the day's times; "" for the nearest
	Time       string     // when it was given, if that was said
	Dose, Note string
	ByOther    bool // the writer did not give it
	Extra      bool // it is a further dose
}

// Move changes the parts of a schedule that it sets.
type Move struct {
	Target
	passage.Schedule
	Once bool   // it puts off one occurrence, to Date and the one of Times
	Due  string // the time of that occurrence; "" for the nearest
}

// Cancel ends a reminder.
type Cancel struct{ Target }

// Checkin tells how a pet has eaten.
type Checkin struct {
	Date     civil.Date // "" for the day it was said
	Appetite string     // normal, low or none
}

// Forget deletes a fact.
type Forget struct{ MemoryID string }

// Nickname gives a pet another name.
type Nickname struct{ Name string }

func (Remind) kind() string   { return "remind" }
func (Mark) kind() string     { return "mark" }
func (Move) kind() string     { return "move" }
func (Cancel) kind() string   { return "cancel" }
func (Checkin) kind() string  { return "checkin" }
func (Forget) kind() string   { return "delete" }
func (Nickname) kind() string { return "nickname" }

// Kind returns the kind of the action's receipt.
func (a Action) Kind() string {
	if a.Deed == nil {
		return "record"
	}
	return a.Deed.kind()
}

// The reasons for skipping an action, beside those for any entry.
var (
	errVerb     = errors.New("it asks for nothing that can be done")
	errTarget   = errors.New("its target was not shown, or is not that pet's")
	errWhen     = errors.New("its date or time cannot be read")
	errNickname = errors.New("the nickname is not in what the owner wrote")
	errUnread   = errors.New("without a model, only a plain request for a new reminder is understood")
)

// checkAction tests an action of a model's, or its request for a reminder, as [Check] does a fact.
// from is the index of the message that is searched first for its quote.
func checkAction(p passage.Passage, m modelEntry, from int) (Action, error) {
	a := Action{Message: locate(p, string(m.Quote), from), Quote: language.MaskPhones(string(m.Quote))}
	switch {
	case a.Message < 0:
		return a, errNoQuote
	case m.Confidence != "" && m.confidence() < memory.MinConfidence:
		return a, errConfidence
	case !m.timely():
		return a, errWhen
	}
	if f, ok := shown(p, p.Owner, m.Target.name()); ok && m.verb() == "forget" {
		a.Deed = Forget{f.ID}
		return a, nil
	}
	pet, err := petNamed(p, string(m.Pet))
	if err != nil {
		return a, err
	}
	a.PetID = pet.ID
	a.Deed, err = m.deed(p, pet, p.Messages[a.Message].Text)
	return a, err
}

// deed returns what m asks to have done for a pet. said is the message that it quotes.
func (m modelEntry) deed(p passage.Passage, pet passage.Pet, said string) (Deed, error) {
	target, noTarget := targetNamed(p, pet, m.Target.name())
	switch m.verb() {
	case "remind":
		return Remind{language.MaskPhones(string(m.Text)), target.MemoryID, m.schedule()}, nil
	case "mark":
		mark := m.mark(target, said)
		return mark, cmp.Or(noTarget, oneOf("status", mark.Status, "done", "skipped", "open"))
	case "move":
		return Move{target, m.schedule(), m.Once.yes(), m.Due.clock()}, noTarget
	case "cancel":
		return Cancel{target}, noTarget
	case "checkin":
		return Checkin{m.Date.date(), m.Appetite.name()}, oneOf("appetite", m.Appetite.name(), "normal", "low", "none")
	case "forget":
		if f, ok := shown(p, pet.Known, m.Target.name()); ok {
			return Forget{f.ID}, nil
		}
		return nil, errTarget
	case "nickname":
		if language.Key(string(m.Name)) == "" || !holds(said, string(m.Name)) {
			return nil, errNickname
		}
		return Nickname{string(m.Name)}, nil
	}
	return nil, errVerb
}

// mark keeps the quote in place of a dose that the owner did not write.
func (m modelEntry) mark(target Target, said string) Mark {
	mark := Mark{
		Target: target, Status: cmp.Or(m.Status.name(), "done"), Date: m.Date.date(), Due: m.Due.clock(), Time: m.Time.clock(),
		Dose: string(m.Dose), Note: string(m.Note), ByOther: m.ByOther.yes(), Extra: m.Extra.yes(),
	}
	if slices.ContainsFunc(language.FindAmounts(mark.Dose), func(a language.Amount) bool { return !language.StatesNumber(said, a.Value) }) {
		mark.Dose, mark.Note = "", string(m.Quote)
	}
	mark.Note = language.MaskPhones(mark.Note)
	return mark
}

// targetNamed returns the pet's medicine or reminder that was shown under a short id.
func targetNamed(p passage.Passage, pet passage.Pet, shortID string) (Target, error) {
	if f, ok := shown(p, pet.Known, shortID); ok && f.Slot == memory.Medication {
		return Target{MemoryID: f.ID}, nil
	}
	for _, r := range pet.Reminders {
		if p.ReminderID(r.ID) == shortID {
			return Target{ReminderID: r.ID}, nil
		}
	}
	return Target{}, errTarget
}

func oneOf(field, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return fmt.Errorf("its %s is not one of %q", field, allowed)
	}
	return nil
}

// timely reports whether each date and time in m can be read. Leaving one out
// would do the deed on another day, or to another dose.
func (m modelEntry) timely() bool {
	badDate := func(s scalar) bool { return s != "" && s.date() == "" }
	badTime := func(s scalar) bool { return s != "" && s.clock() == "" }
	return !badDate(m.Date) && !badDate(m.Until) && !badTime(m.Due) && !badTime(m.Time) && !slices.Contains(m.Times.clocks(), "")
}

func (m modelEntry) schedule() passage.Schedule {
	return passage.Schedule{
		Date: m.Date.date(), Until: m.Until.date(), Times: m.Times.clocks(), Weekdays: m.Weekdays.weekdays(),
		EveryDays: whole(m.EveryDays.number()), EveryMonths: whole(m.EveryMonths.number()),
	}
}
