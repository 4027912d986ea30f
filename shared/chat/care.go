package chat

import (
	"context"
	"slices"
	"strings"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// How much of a care record goes into a prompt.
const (
	checkinDays   = 7
	noteChars     = 120
	mostReminders = 24 // and as many of today's occurrences
	mostSeries    = 6
	lastReadings  = 5
	oneLink       = 0.5 // the least strength of an association that is direct
)

// careRows are a pet's care record apart from its memory.
type careRows struct {
	reminders care.Reminders
	marks     []care.Mark
	checkins  store.Page[store.Checkin]
}

// loadCare reads a day more on each side, since the owner's zone may not be known yet.
func (t *turn) loadCare(ctx context.Context, p *pet) error {
	today := civil.DateOf(t.now.UTC())
	return together(
		func() (err error) {
			p.reminders, err = t.Store.Reminders(ctx, p.subject)
			return err
		},
		func() (err error) {
			p.marks, err = t.Store.Marks(ctx, p.subject, today.AddDays(-care.LookBack-1), today.AddDays(1))
			return err
		},
		func() (err error) {
			p.checkins, err = t.Store.Checkins(ctx, p.subject, today.AddDays(-checkinDays), today.AddDays(1), store.Paging{})
			return err
		})
}

// careRecord is what the model is told of a pet's daily care.
type careRecord struct {
	Medicines []careMedicine `json:"currentMedicines,omitempty"`
	Reminders []careReminder `json:"remindersSet,omitempty"`
	Now       string         `json:"timeNow,omitempty"` // only beside Today, since it spoils a prompt cache
	Today     []careDose     `json:"dueToday,omitempty"`
	Checkins  []careCheckin  `json:"checkins,omitempty"`
	Series    []careSeries   `json:"measurements,omitempty"`
}

type careMedicine struct {
	Name quoted `json:"name"`
	carePrescription
	Next      []carePrescription `json:"later,omitempty"`
	LastGiven string             `json:"lastGiven,omitempty"`
	Paused    bool               `json:"saidToBeStopped,omitempty"`
}

type carePrescription struct {
	From      civil.Date      `json:"notBefore,omitempty"`
	Dose      quoted          `json:"dose,omitempty"`
	Doses     []quoted        `json:"doseAtEachTime,omitempty"`
	PerDay    int             `json:"perDay,omitempty"`
	Times     []string        `json:"times,omitempty"`
	EveryDays int             `json:"everyDays,omitempty"`
	Weekdays  memory.Weekdays `json:"weekdays,omitempty"`
	AsNeeded  bool            `json:"asNeeded,omitempty"`
	MinHours  float64         `json:"minHours,omitempty"`
	Until     civil.Date      `json:"until,omitempty"`
}

type careReminder struct {
	Text quoted `json:"text"`
	care.Schedule
}

type careDose struct {
	Time   string      `json:"time"`
	Text   quoted      `json:"text"`
	Status care.Status `json:"status"`
	By     quoted      `json:"markedBy,omitempty"`
	Note   quoted      `json:"note,omitempty"`
}

type careCheckin struct {
	Date     civil.Date     `json:"date"`
	Score    *int           `json:"score,omitempty"`
	Appetite store.Appetite `json:"appetite,omitempty"`
	Note     quoted         `json:"note,omitempty"`
}

type careSeries struct {
	Name     quoted        `json:"name"`
	Unit     quoted        `json:"unit,omitempty"`
	Then     []careReading `json:"atTheTimeAsked,omitempty"`
	Readings []careReading `json:"last"`
}

type careReading struct {
	Date   civil.Date `json:"date"`
	Time   string     `json:"time,omitempty"`
	Below  bool       `json:"below,omitempty"`
	Above  bool       `json:"above,omitempty"`
	Amount float64    `json:"amount"`
	Low    float64    `json:"normalFrom,omitempty"`
	High   float64    `json:"normalTo,omitempty"`
}

// book works out the care record of a pet from the rows that the turn has read.
func (t *turn) book(p *pet) *care.Book {
	return care.Open(care.Pages{Entries: p.memory.Entries(), Reminders: p.reminders, Log: p.marks, Zone: t.accessTo(p).Zone(), Deceased: p.Deceased})
}

func (t *turn) accessTo(p *pet) store.Access {
	return store.Access{Account: t.access.Account, Pet: p.Pet}
}

// care writes out the care record of a recalled pet, or returns "" if it has none.
func (t *turn) care(r recollection) string {
	if r.pet.Deceased {
		return ""
	}
	book := t.book(r.pet)
	record := careRecord{Medicines: t.medicines(book), Checkins: t.checkins(r.pet), Series: t.series(r)}
	if record.Reminders, record.Today = t.reminders(r.pet, book); record.Today != nil {
		record.Now = t.now.Format(civil.Clock)
	}
	if data := asData(record); data != "{}" {
		return phrases().Care.In(t.lang, "{pet}", t.names([]*pet{r.pet})) + data
	}
	return ""
}

func (t *turn) medicines(book *care.Book) (list []careMedicine) {
	today := civil.DateOf(t.now.In(book.Zone))
	show := func(p care.Prescription) carePrescription {
		v := p.Value
		shown := carePrescription{"", quoted(v.Dose), nil, v.PerDay, v.Times.List(), v.EveryDays, v.Weekdays, v.AsNeeded, v.MinHours, v.Until}
		for _, dose := range v.Doses.List() {
			shown.Doses = append(shown.Doses, quoted(dose))
		}
		if p.From > today {
			shown.From = p.From
		}
		return shown
	}
	for _, plan := range book.Medicines() {
		p, state := plan.Medicine.Standing(today)
		if state == care.Over || p.Value.Name == "" { // one with no name is only a memory
			continue
		}
		m := careMedicine{Name: quoted(p.Value.Name), carePrescription: show(p), Paused: plan.Medicine.Question != nil && !plan.Medicine.Question.Risk()}
		for _, next := range plan.Medicine.After(max(today, p.From)) {
			m.Next = append(m.Next, show(next))
		}
		if last, given := book.LastGiven(plan); given {
			m.LastGiven = last.GivenAt(book.Zone).Format(time.DateOnly + " " + civil.Clock)
		}
		list = append(list, m)
	}
	return list
}

func (t *turn) reminders(p *pet, book *care.Book) (set []careReminder, today []careDose) {
	access, day := t.accessTo(p), civil.DateOf(t.now.In(book.Zone))
	for _, plan := range book.Plans {
		if _, goesOn := book.Next(plan, t.now); goesOn && len(set) < mostReminders {
			schedule, doses := plan.On(day)
			set = append(set, careReminder{quoted(plan.Label(strings.Join(doses, "/"), access.Lang())), schedule})
		}
	}
	for _, d := range book.Day(day) {
		if len(today) < mostReminders && (d.Reminded() || d.Mark.Marked()) {
			dose := careDose{Time: d.Due.Format(civil.Clock), Text: quoted(d.Label(access.Lang())), Status: d.Status(), Note: quoted(d.Mark.Note)}
			if p.Members > 0 && d.Mark.Marked() {
				dose.By = quoted(access.NameOf(d.Mark.MarkedBy))
			}
			today = append(today, dose)
		}
	}
	return set, today
}

func (t *turn) checkins(p *pet) (week []careCheckin) {
	for _, c := range p.checkins.Items {
		day := careCheckin{Date: c.Date, Appetite: c.Appetite, Note: quoted(language.Clip(c.Note, noteChars))}
		if !c.Unscored {
			day.Score = &c.Score
		}
		if c.Date > civil.DateOf(t.now).AddDays(-checkinDays) && day != (careCheckin{Date: c.Date}) {
			week = append(week, day)
		}
	}
	return week
}

// series returns the last readings of those that the message concerns, the most
// directly concerned first.
func (t *turn) series(r recollection) (list []careSeries) {
	var named, related []care.Readings
	topics := topicsNear(t.Message)
	for _, s := range care.AllReadings(r.pet.memory.Entries()) {
		switch {
		case strings.Contains(language.Fold(t.Message), language.Fold(s.Name)):
			named = append(named, s)
		case slices.ContainsFunc(topicsOf(s), func(topic string) bool { return topics[topic] }):
			related = append(related, s)
		}
	}
	for _, s := range slices.Concat(named, related)[:min(len(named)+len(related), mostSeries)] {
		shown := careSeries{Name: quoted(s.Name), Unit: quoted(s.Unit), Readings: careReadings(s.Last(lastReadings))}
		if asked, ok := language.When(t.Message, t.now); ok {
			then := s.Between(civil.DateOf(asked.From), min(civil.DateOf(asked.To), shown.Readings[0].Date.AddDays(-1)))
			shown.Then = careReadings(then[:min(len(then), lastReadings)])
		}
		list = append(list, shown)
	}
	return list
}

func careReadings(points []care.Point) (all []careReading) {
	for _, p := range points {
		all = append(all, careReading{p.Date, p.Time, p.Bound == "<", p.Bound == ">", p.Amount, p.Low, p.High})
	}
	return all
}

// topicsNear returns the topics of a text, and those that they bring to mind.
func topicsNear(text string) map[string]bool {
	near := map[string]bool{}
	for _, topic := range language.Topics(text) {
		for _, a := range language.Associations(topic.Name) {
			near[a.Topic] = near[a.Topic] || a.Strength >= oneLink
		}
	}
	return near
}

// topicsOf returns what a series bears on. Any of them bears on a check-up.
func topicsOf(s care.Readings) []string {
	topics := []string{"checkup"}
	for _, topic := range language.Topics(s.Name) {
		topics = append(topics, topic.Name)
	}
	return topics
}
