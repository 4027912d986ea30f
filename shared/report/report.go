// Package report sums up a pet on one page for a vet. No model has a part in it.
package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

// What keeps it to a page. Allergies, conditions, medicines, vaccines and abnormal
// results are never cut.
const (
	recentDays = 90
	maxEvents  = 10
	maxWeights = 6
	maxSeries  = 12
	maxPoints  = 4 // of a series
)

// Report is what a vet asks first. An empty list means that nothing is recorded,
// which is not the same as an entry that says "none".
type Report struct {
	Pet             store.Pet  `json:"pet"`
	Date            civil.Date `json:"date"`
	Allergies       []Item     `json:"allergies"`
	Conditions      []Item     `json:"conditions"`
	Medicines       []Item     `json:"medicines"`
	EndedMedicines  []Item     `json:"endedMedicines" doc:"Of the last 90 days, newest first"`
	Doses           []Doses    `json:"doses" doc:"Of the last 30 days, by medicine"`
	Vaccines        []Item     `json:"vaccines" doc:"The latest of each"`
	EarlierVaccines []Item     `json:"earlierVaccines"`
	Deworming       []Item     `json:"deworming"`
	Spayed          []Item     `json:"spayed"`
	Diet            []Item     `json:"diet"`
	Weights         []Weight   `json:"weights" doc:"Newest first"`
	WeightLoss      *Loss      `json:"weightLoss,omitempty" doc:"A fall that a weighing of the last 30 days shows"`
	Series          []Series   `json:"series" doc:"The 12 most recently measured; one with an abnormal result is never cut"`
	MoreSeries      int        `json:"moreSeries,omitempty" doc:"How many others there are"`
	Events          []Item     `json:"events" doc:"Of the last 90 days, newest first"`
	Checkins        Checkins   `json:"checkins" doc:"Of the last 30 days"`
	Text            string     `json:"text" doc:"All of it as plain text, in the owner's language"`
}

// Item is a fact.
type Item struct {
	ID      string        `json:"id"`
	Content string        `json:"content"`
	Date    civil.Date    `json:"date,omitempty" doc:"Only if one was given"`
	Source  memory.Source `json:"source"`
	Until   civil.Date    `json:"until,omitempty" doc:"The last day of a course"`
	Due     civil.Date    `json:"due,omitempty" doc:"When the next is due"`
	Pending bool          `json:"pending,omitempty" doc:"The owner has yet to confirm it"`

	Medicine string     `json:"medicine,omitempty" doc:"A drug's name, dose and schedule, to show in place of the content"`
	Note     string     `json:"note,omitempty" doc:"The owner's own words about it"`
	Was      string     `json:"was,omitempty" doc:"The dose before date"`
	Ended    civil.Date `json:"ended,omitempty"`
	Upcoming bool       `json:"upcoming,omitempty" doc:"It is not given before date"`
	Next     []Step     `json:"next,omitempty" doc:"The doses that start later, soonest first"`
}

// Checkins sums up the recent days.
type Checkins struct {
	Count        int      `json:"count"`
	Average      *float64 `json:"average"`
	PoorAppetite int      `json:"poorAppetite" doc:"Days with low or no appetite"`
}

// Make returns the report on the pet that a is open on.
func Make(ctx context.Context, st *store.Store, a store.Access) (Report, error) {
	now := st.Now().In(a.Zone())
	today := civil.DateOf(now)
	set, err := st.Memory(ctx, a.Subject())
	if err != nil {
		return Report{}, err
	}
	month := today.AddDays(1 - care.MonthDays)
	year, err := st.Checkins(ctx, a.Subject(), month.AddDays(-care.YearDays), today, store.Paging{}) // as far back as a loss counts
	if err != nil {
		return Report{}, err
	}
	weights := care.Weights(set.Entries()).With(store.WeightsOf(year.Items))
	if len(weights.Last(1)) == 0 { // an older check-in may hold the only ones
		older, err := st.Checkins(ctx, a.Subject(), "", month.AddDays(-care.YearDays), store.Paging{})
		if weights = care.Weights(set.Entries()).With(store.WeightsOf(older.Items)); err != nil {
			return Report{}, err
		}
	}
	book, err := record.Book(ctx, st, a, month, today)
	if err != nil {
		return Report{}, err
	}
	k := known{a, set, book, now}
	r := Report{
		Pet: a.Pet, Date: today,
		Allergies: k.slot(memory.Allergy), Conditions: k.slot(memory.ChronicDisease),
		Doses:    k.doses(book.Doses(month, today)),
		Vaccines: k.slot(memory.VaccineDate), EarlierVaccines: k.earlierVaccines(), Deworming: k.slot(memory.DewormDate),
		Spayed: k.slot(memory.Spayed), Diet: k.slot(memory.DietBrand),
		Events: k.events(), Checkins: sumUp(year.Items, month),
	}
	r.Pet.Name, r.Pet.Type, r.Pet.Breed, r.Pet.Sex = language.OneLine(a.Pet.Name), language.OneLine(a.Pet.Type), language.OneLine(a.Pet.Breed), language.OneLine(a.Pet.Sex)
	r.Medicines, r.EndedMedicines = k.medicines()
	r.Weights, r.WeightLoss = k.weights(weights)
	r.Series, r.MoreSeries = k.series()
	r.Text = writer{a}.report(r)
	return r, nil
}

// known is a pet's memory at one moment.
type known struct {
	access store.Access
	set    *memory.Set
	book   *care.Book
	now    time.Time
}

func (k known) today() civil.Date { return civil.DateOf(k.now) }

// slot returns the facts that fill a slot, and those that wait to change one.
func (k known) slot(slot memory.Slot) []Item {
	facts := k.set.Select(func(f *memory.Fact) bool { return f.Slot == slot && f.Holds(k.now) })
	pending := k.set.Select(func(f *memory.Fact) bool {
		challenges := func(g memory.Fact) bool { return g.ID == f.Replaces }
		return slot.Safety() && f.Status == memory.Pending && (f.Slot == slot || slices.ContainsFunc(facts, challenges))
	})
	return append(k.items(facts), k.items(pending)...)
}

func (k known) earlierVaccines() []Item {
	items := k.items(k.set.Select(func(f *memory.Fact) bool {
		return f.Slot == memory.VaccineDate && f.OnRecord() && !f.Holds(k.now) && f.Value.Date != ""
	}))
	for i := range items {
		items[i].Due = "" // a later one has answered it
	}
	return items
}

func (k known) events() []Item {
	today := k.today()
	facts := k.set.Select(func(f *memory.Fact) bool {
		return f.Slot == "" && f.Category != memory.Personality && f.Holds(k.now) && f.Date.Within(today.AddDays(-recentDays), today)
	})
	rank := func(f memory.Fact) int { // health is the last to be cut
		if f.Category == memory.Health {
			return 0
		}
		return 1
	}
	slices.SortFunc(facts, func(f, g memory.Fact) int { return cmp.Or(rank(f)-rank(g), newestFirst(f, g)) })
	return k.items(facts[:min(len(facts), maxEvents)])
}

func (k known) items(facts []memory.Fact) []Item {
	slices.SortFunc(facts, newestFirst)
	return each(facts, k.item)
}

func (k known) item(f memory.Fact) Item {
	it := Item{ID: f.ID, Content: language.OneLine(f.Content), Date: f.Date, Source: f.Source, Until: f.Value.Until, Pending: f.Status == memory.Pending}
	if f.Slot != "" && !f.Slot.Safety() {
		it.Date = f.Value.Date // the day it was mentioned would pass for the day it was done
	} else if !f.DateGiven(k.now.Location()) {
		it.Date = ""
	}
	if due, ok := k.access.Pet.Pace().Due(f); ok {
		it.Due = due.Next
	}
	return it
}

func newestFirst(f, g memory.Fact) int {
	return cmp.Or(cmp.Compare(g.Date, f.Date), cmp.Compare(g.ID, f.ID))
}

func sumUp(days []store.Checkin, from civil.Date) (sum Checkins) {
	var scored, total int
	for _, c := range days {
		if c.Date < from {
			continue
		}
		sum.Count++
		if !c.Unscored {
			scored, total = scored+1, total+c.Score
		}
		if c.Appetite == store.LowAppetite || c.Appetite == store.NoAppetite {
			sum.PoorAppetite++
		}
	}
	if scored > 0 {
		sum.Average = new(math.Round(float64(total) / float64(scored)))
	}
	return sum
}
