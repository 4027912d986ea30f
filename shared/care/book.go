// Package care works out what holds on a day from a pet's dated entries: the
// prescription in force, the doses that are due and given, and the series of
// readings. It does no I/O and reads no clock, so Today, the pushes, the calendar,
// the report and the prompt all get one answer.
//
// Start at [Open]. A [Book] has a [Plan] for each medicine and each other reminder,
// and [Book.Doses] lays the log's marks over them.
package care

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// Reminder is something that an owner has asked to be told at set times. One that
// follows a medicine has only the times and days that the prescription leaves open.
type Reminder struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Schedule
	MemoryID  string    `json:"memoryId,omitempty"` // any entry of the medicine that it follows
	Named     string    `json:"named,omitempty"`    // what that was called when Text was written
	CreatedAt time.Time `json:"createdAt"`
	ChangedAt time.Time `json:"changedAt,omitzero"`
	Since     time.Time `json:"since,omitzero"` // when its days, or the number or order of its times, last changed

	// The timer waits for nothing up to Through, which keeps the offset of the owner's zone
	// and is zero while nothing is to come. Asked is nil until the timer has run.
	Through time.Time `json:"through,omitzero"`
	Asked   []Asking  `json:"asked,omitzero"` // of the last days
}

// Reminders are all of a pet's reminders, oldest first.
type Reminders struct {
	Items []Reminder `json:"items"`

	// Former has the medicine of each reminder that is gone, by the reminder's id,
	// since a mark of format 1 names only its reminder.
	Former map[string]string `json:"former,omitempty"`
}

// Pages are what a [Book] is made from.
type Pages struct {
	Entries   memory.Entries
	Reminders Reminders
	Log       []Mark // of the days in question, and of [LookBack] days before
	Zone      *time.Location
	Deceased  bool
}

// LookBack is how many days of the log can bear on a later day, if no medicine is
// given less often than every few days. [Book.Reach] has the exact figure.
const LookBack = 3

// Furthest is how far one dose may be put off.
const Furthest = (LookBack - 1) * oneDay

// Book is a pet's care record.
type Book struct {
	Pages
	Plans []*Plan // of the reminders, oldest first, and then of the medicines that have none
}

// Plan is something that falls due: a medicine, with its reminder if it has one, or
// any other reminder.
type Plan struct {
	Reminder  Reminder  // zero if it has none
	Medicine  *Medicine // nil if it is none
	Stretches []Stretch // in order

	twins []string // the ids of further reminders for the same medicine, which count as this one
}

// Open works out a book.
func Open(pages Pages) *Book {
	b := &Book{Pages: pages}
	medicines := Medicines(pages.Entries, pages.Zone)
	for _, r := range pages.Reminders.Items {
		p := &Plan{Reminder: r}
		if i := slices.IndexFunc(medicines, func(m *Medicine) bool { return m.Has(r.MemoryID) }); i >= 0 && r.Repeats() {
			if first := b.PlanOf(r.MemoryID); first != nil {
				first.Reminder.Merge(r) // format 1 allowed several
				first.twins = append(first.twins, r.ID)
				continue
			}
			p.Medicine = medicines[i]
			p.Reminder.rename(p.Medicine.Name)
		}
		b.Plans = append(b.Plans, p)
	}
	for _, m := range medicines {
		if b.PlanOf(m.run[0].ID) == nil {
			b.Plans = append(b.Plans, &Plan{Medicine: m})
		}
	}
	for _, p := range b.Plans {
		if !pages.Deceased {
			p.Stretches = p.stretches(pages.Zone)
		}
	}
	return b
}

// rename keeps a name that has been corrected from staying in the words of r.
func (r *Reminder) rename(name string) {
	if r.Named != "" && (r.Text == r.Named || !contains(r.Text, name)) {
		r.Text = strings.ReplaceAll(r.Text, r.Named, name)
	}
	r.Named = name
}

// Merge gives r the times and days of a second reminder for the same medicine.
func (r *Reminder) Merge(other Reminder) {
	if r.Until != "" && r.Until < other.Date {
		r.Schedule, r.Through = other.Schedule, other.Through // the first was over before this one began
		return
	}
	r.Times = slices.Clone(r.Times)
	for _, clock := range other.Times {
		if OtherHalf(r.Times, []string{clock}) {
			r.Times = append(r.Times, clock)
		}
	}
	slices.Sort(r.Times)
	if r.Until != "" && (other.Until == "" || other.Until > r.Until) {
		r.Until, r.Through = other.Until, other.Through
	}
}

// Stored returns the reminders as they are to be written, with those that were doubled merged.
func (b *Book) Stored() Reminders {
	all := Reminders{Items: []Reminder{}, Former: map[string]string{}}
	for id, medicine := range b.Reminders.Former {
		all.Former[id] = medicine
	}
	for _, p := range b.Plans {
		if p.Reminds() {
			all.Items = append(all.Items, p.Reminder)
		}
		for _, id := range p.twins {
			all.Former[id] = p.Reminder.MemoryID
		}
	}
	return all
}

// Plan returns the plan of the reminder with this id, or nil.
func (b *Book) Plan(reminderID string) *Plan {
	return b.find(func(p *Plan) bool {
		return p.Reminds() && p.Reminder.ID == reminderID || slices.Contains(p.twins, reminderID)
	})
}

// PlanOf returns the plan of the medicine that has an entry with this id, or nil.
func (b *Book) PlanOf(memoryID string) *Plan {
	return b.find(func(p *Plan) bool { return p.Medicine != nil && p.Medicine.Has(memoryID) })
}

func (b *Book) find(is func(*Plan) bool) *Plan {
	if i := slices.IndexFunc(b.Plans, is); i >= 0 {
		return b.Plans[i]
	}
	return nil
}

// Medicines returns the plans of the medicines that have an entry on record.
func (b *Book) Medicines() []*Plan {
	return slices.DeleteFunc(slices.Clone(b.Plans), func(p *Plan) bool { return p.Medicine == nil || p.Medicine.Last() == nil })
}

// Reminds reports whether p has a reminder.
func (p *Plan) Reminds() bool { return p.Reminder.ID != "" }

// Label says what to do: the reminder's words, with the medicine's name and a dose.
func (p *Plan) Label(dose string, lang language.Lang) string {
	label := p.Reminder.Text
	if m := p.Medicine; m != nil && label != "" && !contains(label, m.Name) {
		label = sentences().Named.In(lang, "{kind}", label, "{name}", m.Name)
	} else if m != nil {
		label = cmp.Or(label, m.Name)
	}
	return strings.TrimSpace(label + " " + dose)
}

// contains ignores width, case, punctuation and script.
func contains(text, part string) bool {
	return strings.Contains(language.Key(text), language.Key(part))
}
