package reminder

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

//go:embed text.json
var textJSON []byte

var texts = embedded.JSON[struct {
	Message, And, Medicine, PerDay, EveryDays, Event language.Phrase
}](textJSON)

// State says whether a reminder is running.
type State string

// The states.
const (
	Active State = "active"
	Paused State = "paused" // its medicine was said to be stopped, which the owner has yet to confirm
	Over   State = "over"
)

// plan is a reminder as it stands now, given its pet and its medicine.
type plan struct {
	store.Reminder
	runs     store.Schedule // its own, cut short at the end of its medicine's course
	halt     State          // "" unless something other than its schedule has stopped it
	label    string
	medicine string // the id of the current fact of the medicine that it follows
}

// planOf works out a plan. set may be nil if r follows no medicine.
func planOf(r store.Reminder, a store.Access, set *memory.Set, now time.Time) plan {
	p := plan{Reminder: r, runs: r.Schedule, label: r.Text}
	if r.MemoryID != "" {
		m, found := set.Medicine(r.MemoryID, now)
		last := m.Fact.Value.Until.Last()
		ranItsCourse := last != "" && m.Fact.Status == memory.Active && m.Ended.Last() == last
		switch {
		case !found || m.State == memory.Over && !ranItsCourse:
			p.halt = Over
		case m.State == memory.Paused:
			p.halt = Paused
		}
		if last != "" {
			p.runs.Until = min(last, cmp.Or(r.Until, last))
		}
		if found {
			p.label, p.medicine = doseLabel(r, m.Fact, a.Lang()), m.Fact.ID
		}
	}
	if a.Pet.Deceased {
		p.halt = Over
	}
	return p
}

// doseLabel adds a medicine's name and dose to the owner's words, and how often
// it is prescribed if the reminder says otherwise.
func doseLabel(r store.Reminder, f memory.Fact, lang language.Lang) string {
	label, v := r.Text, f.Value
	if name := cmp.Or(v.Name, f.Content); !contains(label, name) {
		label = texts().Medicine.In(lang, "{text}", label, "{name}", name)
	}
	label = strings.TrimSpace(label + " " + v.Dose)
	switch {
	case v.EveryDays > 1 && v.EveryDays != r.EveryDays && r.EveryMonths == 0:
		label += texts().EveryDays.In(lang, "{n}", strconv.Itoa(v.EveryDays))
	case v.PerDay > 0 && v.PerDay != len(r.Times):
		label += texts().PerDay.In(lang, "{n}", strconv.Itoa(v.PerDay))
	}
	return label
}

// plans works out the plans of a pet's reminders. It reads the pet's memory only
// if one of them follows a medicine.
func (s Service) plans(ctx context.Context, a store.Access, reminders []store.Reminder, now time.Time) ([]plan, error) {
	set, err := s.medicines(ctx, a, reminders)
	if err != nil {
		return nil, err
	}
	return plansOf(reminders, a, set, now), nil
}

func (s Service) medicines(ctx context.Context, a store.Access, reminders []store.Reminder) (set *memory.Set, err error) {
	if slices.ContainsFunc(reminders, func(r store.Reminder) bool { return r.MemoryID != "" }) {
		set, err = s.Store.Memory(ctx, a.Subject())
	}
	return set, err
}

func plansOf(reminders []store.Reminder, a store.Access, set *memory.Set, now time.Time) []plan {
	plans := make([]plan, len(reminders))
	for i, r := range reminders {
		plans[i] = planOf(r, a, set, now)
	}
	return plans
}

// next returns the plan's first occurrence after now, or the zero time.
func (p plan) next(now time.Time) time.Time {
	if p.halt != "" {
		return time.Time{}
	}
	return next(p.runs, now)
}

// logged returns the moment, in now's zone, up to which the log accounts for the
// plan's occurrences. After a change of zone that is the earlier of the same
// instant and the same reading of the clock, so that none is jumped over; the log
// keeps any from being raised twice.
func (p plan) logged(now time.Time) time.Time {
	if p.Through.IsZero() {
		return now
	}
	t := p.Through
	byClock := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), now.Location())
	if byClock.Before(t) {
		return byClock
	}
	return t.In(now.Location())
}

// entry returns the unmarked log entry of the plan's occurrence at due.
func (p plan) entry(due time.Time) store.Occurrence {
	return store.Occurrence{ReminderID: p.ID, Date: civil.DateOf(due), Time: due.Format(clockLayout), Text: p.label, Status: store.Unmarked}
}

// Reminder is a reminder as the API shows it.
type Reminder struct {
	ID    string `json:"id"`
	PetID string `json:"petId"`
	Text  string `json:"text"`
	Label string `json:"label" doc:"The text to show: with the current dose, if it follows a medicine"`
	store.Schedule
	MemoryID string     `json:"memoryId,omitempty" doc:"The current fact of the medicine that it follows"`
	State    State      `json:"state" enum:"active,paused,over"`
	Next     *time.Time `json:"next" doc:"Null when it is paused or over"`
	LastDay  civil.Date `json:"lastDay,omitempty" doc:"until, or the end of its medicine's course if that is sooner"`
}

func (p plan) view(a store.Access, now time.Time) Reminder {
	v := Reminder{
		ID: p.ID, PetID: a.Pet.ID, Text: p.Text, Label: p.label, Schedule: p.Schedule, MemoryID: cmp.Or(p.medicine, p.MemoryID),
		State: cmp.Or(p.halt, Over), LastDay: p.runs.Until,
	}
	if at := p.next(now); !at.IsZero() {
		v.State, v.Next = Active, &at
	}
	return v
}
