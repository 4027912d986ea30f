package record

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// This file reads what is due and what was given.

const petsAtOnce = 10

func pagesOf(a store.Access, entries memory.Entries, reminders care.Reminders) care.Pages {
	return care.Pages{Entries: entries, Reminders: reminders, Zone: a.Zone(), Deceased: a.Pet.Deceased}
}

// readLog gives a book the marks that bear on the days from one to another.
func readLog(ctx context.Context, st *store.Store, a store.Access, b *care.Book, from, to civil.Date) (err error) {
	if from <= care.LastDay {
		reach := b.Reach(from)
		b.Log, err = st.Marks(ctx, a.Subject(), from.AddDays(-reach), min(to, care.LastDay).AddDays(reach))
	}
	return err
}

// Book reads the care record of a's pet, with its log for the days from one to another.
// With no days it has no log. Of the entries it has only those of medicines.
func Book(ctx context.Context, st *store.Store, a store.Access, from, to civil.Date) (*care.Book, error) {
	var (
		entries   memory.Entries
		reminders care.Reminders
	)
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) { entries, err = st.Medicines(gctx, a.Subject()); return err })
	g.Go(func() (err error) { reminders, err = st.Reminders(gctx, a.Subject()); return err })
	if err := g.Wait(); err != nil {
		return nil, err
	}
	return bookOf(ctx, st, a, entries, reminders, from, to)
}

// BookWith is [Book] for a caller whose transaction has read the reminders.
func BookWith(ctx context.Context, st *store.Store, a store.Access, reminders care.Reminders, from, to civil.Date) (*care.Book, error) {
	entries, err := st.Medicines(ctx, a.Subject())
	if err != nil {
		return nil, err
	}
	return bookOf(ctx, st, a, entries, reminders, from, to)
}

func bookOf(ctx context.Context, st *store.Store, a store.Access, entries memory.Entries, reminders care.Reminders, from, to civil.Date) (*care.Book, error) {
	b := care.Open(pagesOf(a, entries, reminders))
	if from == "" {
		return b, nil
	}
	return b, readLog(ctx, st, a, b, from, to)
}

// Occurrence is one time that a reminder is due, or a dose that was given.
type Occurrence struct {
	PetID      string      `json:"petId"`
	ReminderID string      `json:"reminderId" doc:"Empty for a dose of a medicine that has no reminder"`
	Text       string      `json:"text"`
	MemoryID   string      `json:"memoryId,omitempty" doc:"The current entry of the medicine that it is a dose of"`
	Name       string      `json:"name,omitempty" doc:"Of that medicine"`
	Dose       string      `json:"dose,omitempty"`
	Directions string      `json:"directions,omitempty" doc:"What else the prescription of an open dose says" example:"必须饭后吃"`
	Date       civil.Date  `json:"date" doc:"The day that it belongs to, where the pet lives"`
	Due        time.Time   `json:"due" doc:"With the offset of the owner's zone"`
	Extra      bool        `json:"extra,omitempty" doc:"It was given as needed or besides those that were due; due is then when"`
	Status     care.Status `json:"status" enum:"open,done,skipped"`
	Overdue    bool        `json:"overdue,omitempty" doc:"It fell due while its reminder ran, and is still open"`
	Version    int         `json:"version" doc:"Send it with a mark, so that a stale screen marks nothing"`

	By        string      `json:"by,omitempty" doc:"The nickname of whoever marked it, unless they have left"`
	MarkedAt  time.Time   `json:"markedAt,omitzero"`
	At        time.Time   `json:"at,omitzero" doc:"When it was given"`
	Note      string      `json:"note,omitempty"`
	TakenBack []TakenBack `json:"takenBack,omitempty"`

	TooSoon    string `json:"tooSoon,omitempty" doc:"Who gave the dose that this one would be too close to, and when"`
	Question   string `json:"question,omitempty" doc:"A stop or a change of its medicine that waits for the owner's word"`
	QuestionID string `json:"questionId,omitempty" doc:"The pending memory to confirm or delete"`
}

// TakenBack is a mark that someone took back.
type TakenBack struct {
	Status   care.Status `json:"status" enum:"done,skipped"`
	MarkedBy string      `json:"markedBy"`
	MarkedAt time.Time   `json:"markedAt"`
	By       string      `json:"by"`
	At       time.Time   `json:"at"`
}

// Key tells o from every other occurrence. It is safe in a URL.
func (o Occurrence) Key() string {
	return o.Due.UTC().Format("20060102T1504") + cmp.Or(o.ReminderID, o.MemoryID) + o.MarkedAt.UTC().Format("150405.000000")
}

// Describe returns a dose of a book as a person sees it at a moment.
func Describe(a store.Access, b *care.Book, d care.Dose, now time.Time) Occurrence {
	return speaker{a, now.In(a.Zone())}.occurrence(b, d)
}

func (s speaker) occurrence(b *care.Book, d care.Dose) Occurrence {
	a, m := s.access, d.Mark
	o := Occurrence{
		PetID: a.Pet.ID, ReminderID: m.ReminderID, Text: d.Label(a.Lang()), Dose: d.Amount(), Date: d.Date, Due: d.Due,
		Extra: m.Extra, Status: d.Status(), Overdue: d.Overdue(s.now), Version: d.Version(), Note: m.Note,
	}
	if m.Marked() {
		o.By, o.MarkedAt = a.NameOf(m.MarkedBy), m.MarkedAt.In(b.Zone)
	}
	if m.Status == care.Done {
		o.At = m.GivenAt(b.Zone)
	}
	for _, t := range m.TakenBack {
		o.TakenBack = append(o.TakenBack, TakenBack{t.Status, s.who(t.MarkedBy), t.MarkedAt.In(b.Zone), s.who(t.By), t.At.In(b.Zone)})
	}
	if d.Plan == nil {
		return o
	}
	if o.ReminderID = cmp.Or(d.Plan.Reminder.ID, o.ReminderID); d.Plan.Medicine == nil {
		return o
	}
	medicine := d.Plan.Medicine
	o.Name, o.MemoryID = medicine.Name, d.MemoryID
	if p, _ := medicine.Standing(civil.DateOf(s.now)); p.Fact != nil {
		o.MemoryID = p.ID
	}
	if m.Marked() {
		return o
	}
	if p, _ := medicine.On(d.Date); p.Fact != nil {
		o.Directions = care.Note(*p.Fact)
	}
	if o.Question = s.question(medicine); o.Question != "" {
		o.QuestionID = medicine.Question.ID
	}
	at := d.Due
	if at.Before(s.now) && s.now.Sub(at) < 24*time.Hour {
		at = s.now // it may yet be given
	}
	if other, soon := b.TooSoon(d, at); soon {
		o.TooSoon = s.tooSoon(other)
	}
	return o
}

// OnHand is a medicine that no reminder asks for, such as one given as needed.
type OnHand struct {
	PetID      string      `json:"petId"`
	MemoryID   string      `json:"memoryId"`
	Name       string      `json:"name"`
	Regimen    string      `json:"prescription" doc:"How much and when, in the owner's language"`
	Directions string      `json:"directions,omitempty" doc:"What else the prescription says"`
	AsNeeded   bool        `json:"asNeeded,omitempty"`
	Last       *Occurrence `json:"last,omitempty" doc:"The last dose given, if that was within two weeks"`
	TooSoon    string      `json:"tooSoon,omitempty" doc:"Why a dose given now would be too soon"`

	Question   string `json:"question,omitempty" doc:"A stop or a change that waits for the owner's word"`
	QuestionID string `json:"questionId,omitempty"`
}

func (s speaker) onHand(b *care.Book, p *care.Plan) OnHand {
	pr, _ := p.Medicine.Standing(civil.DateOf(s.now))
	h := OnHand{
		PetID: s.access.Pet.ID, MemoryID: pr.ID, Name: p.Medicine.Name, Regimen: care.Regimen(pr.Value, s.access.Lang()),
		Directions: care.Note(*pr.Fact), AsNeeded: pr.Value.AsNeeded, Last: s.lastGiven(b, p), Question: s.question(p.Medicine),
	}
	if other, soon := b.TooSoon(p.Unscheduled(s.now), s.now); soon {
		h.TooSoon = s.tooSoon(other)
	}
	if h.Question != "" {
		h.QuestionID = p.Medicine.Question.ID
	}
	return h
}

func (s speaker) lastGiven(b *care.Book, p *care.Plan) *Occurrence {
	if m, given := b.LastGiven(p); given {
		return new(s.occurrence(b, b.DoseOf(m)))
	}
	return nil
}

// Day is what there is to do for all of a person's pets.
type Day struct {
	Occurrences []Occurrence // in order of time
	OnHand      []OnHand     // only for today
}

// Day reads a day. No day is today for each pet, where it lives.
func (s Service) Day(ctx context.Context, account store.Account, date civil.Date) (all Day, err error) {
	byPet := make([]Day, len(account.Pets))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(petsAtOnce)
	for i, pet := range account.Pets {
		g.Go(func() (err error) {
			byPet[i], err = s.day(ctx, store.Access{Account: account, Pet: pet}, date)
			return err
		})
	}
	err = g.Wait()
	all.OnHand = []OnHand{}
	for _, day := range byPet {
		all.Occurrences, all.OnHand = append(all.Occurrences, day.Occurrences...), append(all.OnHand, day.OnHand...)
	}
	slices.SortStableFunc(all.Occurrences, func(x, y Occurrence) int { return x.Due.Compare(y.Due) })
	return all, err
}

func (s Service) day(ctx context.Context, a store.Access, date civil.Date) (day Day, err error) {
	voice := s.speaker(a)
	today := civil.DateOf(voice.now)
	date = cmp.Or(date, today)
	b, err := Book(ctx, s.Store, a, date, date)
	if err != nil {
		return day, err
	}
	for _, d := range b.Day(date) {
		if d.Reminded() || d.Mark.Marked() {
			day.Occurrences = append(day.Occurrences, voice.occurrence(b, d))
		}
	}
	for _, p := range b.Plans {
		if date == today && !a.Pet.Deceased && p.OnHand(today) {
			day.OnHand = append(day.OnHand, voice.onHand(b, p))
		}
	}
	return day, nil
}

// Marks lists the marked occurrences of a reminder, oldest first. Both dates are
// included, and an empty one is open.
func (s Service) Marks(ctx context.Context, a store.Access, id string, from, to civil.Date, paging store.Paging) (store.Page[Occurrence], error) {
	b, err := Book(ctx, s.Store, a, "", "")
	if err != nil || b.Plan(id) == nil {
		return store.Page[Occurrence]{}, cmp.Or[error](err, errNoReminder)
	}
	return s.log(ctx, a, b, from, to, paging, func(m care.Mark) bool { return m.Marked() && b.About(m) == b.Plan(id) })
}

// LoggedDose is a row of the dose log.
type LoggedDose struct {
	Occurrence
	Due *time.Time `json:"due" doc:"Null if it was an extra one"`
}

// Doses lists the doses of every medicine that were given, skipped or taken back, as [Service.Marks] does.
func (s Service) Doses(ctx context.Context, a store.Access, from, to civil.Date, paging store.Paging) (store.Page[LoggedDose], error) {
	b, err := Book(ctx, s.Store, a, "", "")
	if err != nil {
		return store.Page[LoggedDose]{}, err
	}
	log, err := s.log(ctx, a, b, from, to, paging, func(m care.Mark) bool {
		p := b.About(m)
		return p != nil && p.Medicine != nil && (m.Marked() || len(m.TakenBack) > 0)
	})
	page := store.Page[LoggedDose]{Items: make([]LoggedDose, len(log.Items)), NextCursor: log.NextCursor}
	for i, o := range log.Items {
		page.Items[i] = Logged(o)
	}
	return page, err
}

// Logged returns an occurrence as the dose log shows it.
func Logged(o Occurrence) LoggedDose {
	if o.Extra {
		return LoggedDose{o, nil}
	}
	return LoggedDose{o, &o.Due}
}

func (s Service) log(ctx context.Context, a store.Access, b *care.Book, from, to civil.Date, paging store.Paging, keep func(care.Mark) bool) (store.Page[Occurrence], error) {
	marks, err := s.Store.PageOfMarks(ctx, a.Subject(), from, to, paging, keep)
	page := store.Page[Occurrence]{Items: []Occurrence{}, NextCursor: marks.NextCursor}
	b.Log = marks.Items
	for _, m := range marks.Items {
		page.Items = append(page.Items, s.speaker(a).occurrence(b, b.DoseOf(m)))
	}
	return page, err
}
