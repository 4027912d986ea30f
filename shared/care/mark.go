package care

import (
	"cmp"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
)

// Mark is a row of a pet's log: what was done about a dose or another reminder. It
// keeps what was given, whatever becomes of the prescription.
type Mark struct {
	ID         string `json:"id,omitempty"` // format 1 has none
	ReminderID string `json:"reminderId"`
	MemoryID   string `json:"memoryId,omitempty"` // an entry of its medicine

	// Which dose it is: the Nth of the Of that were due on Date, then at Time. They go by
	// the owner's clock, so that it keeps its place when the time or the zone changes.
	Date  civil.Date   `json:"date"`
	Time  string       `json:"time"`
	Nth   int          `json:"nth,omitempty"`
	Of    int          `json:"of,omitempty"`
	Times memory.Times `json:"times,omitempty"` // of all that were due on Date
	Extra bool         `json:"extra,omitempty"` // it is none of those that were due

	Status   Status    `json:"status"`
	Text     string    `json:"text"` // as the person saw it
	Dose     string    `json:"dose,omitempty"`
	At       time.Time `json:"at,omitzero"` // when it was given
	Note     string    `json:"note,omitempty"`
	ByOther  bool      `json:"byOther,omitempty"`  // whoever marked it did not give it
	Doubled  bool      `json:"doubled,omitempty"`  // it was told although it came too soon
	MarkedBy string    `json:"markedBy,omitempty"` // a member's id, or the owner's
	MarkedAt time.Time `json:"markedAt,omitzero"`

	PutOff    time.Time `json:"putOff,omitzero"` // when it is due, this once
	TakenBack []Trace   `json:"takenBack,omitempty"`
	RequestID string    `json:"requestId,omitempty"`
}

// Trace is a mark that was taken back.
type Trace struct {
	Status   Status    `json:"status"`
	Dose     string    `json:"dose,omitempty"`
	MarkedBy string    `json:"markedBy"`
	MarkedAt time.Time `json:"markedAt"`
	By       string    `json:"by"` // who took it back
	At       time.Time `json:"at"`
}

// Status is what has been done about a dose.
type Status string

// The statuses.
const (
	Unmarked Status = "open"
	Done     Status = "done"
	Skipped  Status = "skipped"
)

// Key tells m from the pet's other marks, and sorts by its day and time.
func (m Mark) Key() string { return string(m.Date) + "T" + m.Time + "#" + cmp.Or(m.ID, m.ReminderID) }

// Marked reports whether m says that its dose was given or skipped.
func (m Mark) Marked() bool { return m.Status == Done || m.Status == Skipped }

// GivenAt returns when the dose counts as given: as it was told, or else at its own
// time, unless it was marked before that.
func (m Mark) GivenAt(zone *time.Location) time.Time {
	if due := m.Date.At(m.Time, zone); m.At.IsZero() && (m.MarkedAt.IsZero() || due.Before(m.MarkedAt)) {
		return due
	}
	return cmp.Or(m.At, m.MarkedAt).In(zone)
}

// TakeBack returns m open again, with a trace of what it said.
func (m Mark) TakeBack(by string, now time.Time) Mark {
	const keptTraces = 10
	if m.Marked() {
		kept := m.TakenBack[max(len(m.TakenBack)-keptTraces+1, 0):len(m.TakenBack):len(m.TakenBack)]
		m.TakenBack = append(kept, Trace{m.Status, m.Dose, m.MarkedBy, m.MarkedAt, by, now.UTC()}) //nolint:gocritic // kept has no room, so this copies
	}
	m.Status, m.Dose, m.Note, m.MarkedBy, m.At, m.MarkedAt = Unmarked, "", "", "", time.Time{}, time.Time{}
	m.ByOther, m.Doubled = false, false
	return m
}

// About returns what a mark is about, or nil if that is a reminder that is gone.
func (b *Book) About(m Mark) *Plan {
	if p := cmp.Or(b.PlanOf(m.MemoryID), b.Plan(m.ReminderID), b.PlanOf(b.Reminders.Former[m.ReminderID])); p != nil || m.ID != "" {
		return p
	}
	// Format 1 kept nothing of a deleted reminder, but wrote its medicine's name in each mark.
	return b.find(func(p *Plan) bool { return p.Medicine != nil && contains(m.Text, p.Medicine.Name) })
}
