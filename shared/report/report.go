// Package report sums up a pet on one page for a vet. No model has a part in it.
package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/reminder"
	"petlore/shared/store"
)

// What keeps it to a page. Allergies, conditions and medicines are never cut.
const (
	recentDays  = 90
	checkinDays = 30
	maxEvents   = 10
	maxWeights  = 6
)

// Report is what a vet asks first. An empty list means that nothing is recorded,
// which is not the same as an entry that says "none".
type Report struct {
	Pet        store.Pet  `json:"pet"`
	Date       civil.Date `json:"date"`
	Allergies  []Item     `json:"allergies"`
	Conditions []Item     `json:"conditions"`
	Medicines  []Item     `json:"medicines"`
	Vaccines   []Item     `json:"vaccines"`
	Deworming  []Item     `json:"deworming"`
	Spayed     []Item     `json:"spayed"`
	Diet       []Item     `json:"diet"`
	Weights    []Weight   `json:"weights" doc:"Newest first"`
	Events     []Item     `json:"events" doc:"Of the last 90 days, newest first"`
	Checkins   Checkins   `json:"checkins" doc:"Of the last 30 days"`
	Text       string     `json:"text" doc:"All of it as plain text, in the owner's language"`
}

// Item is a fact.
type Item struct {
	ID      string        `json:"id"`
	Content string        `json:"content"`
	Date    civil.Date    `json:"date,omitempty"`
	Source  memory.Source `json:"source"`
	Until   civil.Date    `json:"until,omitempty" doc:"The last day of a course"`
	Due     civil.Date    `json:"due,omitempty" doc:"When the next is due"`
	Pending bool          `json:"pending,omitempty" doc:"The owner has yet to confirm it"`
}

// Weight is one weighing.
type Weight struct {
	Date civil.Date `json:"date"`
	Kg   float64    `json:"kg"`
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
	days, err := st.Checkins(ctx, a.Subject(), today.AddDays(-recentDays), today, store.Paging{})
	if err != nil {
		return Report{}, err
	}
	k := known{a.Pet, set, now}
	r := Report{
		Pet: a.Pet, Date: today,
		Allergies: k.slot(memory.Allergy), Conditions: k.slot(memory.ChronicDisease), Medicines: k.slot(memory.Medication),
		Vaccines: k.slot(memory.VaccineDate), Deworming: k.slot(memory.DewormDate),
		Spayed: k.slot(memory.Spayed), Diet: k.slot(memory.DietBrand),
		Weights: k.weights(days.Items), Events: k.events(), Checkins: sumUp(days.Items, today.AddDays(1-checkinDays)),
	}
	r.Text = r.render(a.Lang())
	return r, nil
}

// known is a pet's memory at one moment.
type known struct {
	pet store.Pet
	set *memory.Set
	now time.Time
}

// slot returns the facts that fill a slot, and those that wait to change one.
func (k known) slot(slot memory.Slot) []Item {
	facts := k.set.Select(func(f *memory.Fact) bool { return f.Slot == slot && f.Holds(k.now) })
	pending := k.set.Select(func(f *memory.Fact) bool {
		challenges := func(g memory.Fact) bool { return g.ID == f.Replaces }
		return slot.Safety() && f.Status == memory.Pending && (f.Slot == slot || slices.ContainsFunc(facts, challenges))
	})
	return append(k.items(facts), k.items(pending)...)
}

func (k known) events() []Item {
	today := civil.DateOf(k.now)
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
	items := make([]Item, len(facts))
	for i, f := range facts {
		items[i] = Item{ID: f.ID, Content: f.Content, Date: f.Date, Source: f.Source, Until: f.Value.Until, Pending: f.Status == memory.Pending}
		if f.Slot != "" && !f.Slot.Safety() {
			items[i].Date = f.Value.Date // the day it was mentioned would pass for the day it was done
		}
		if next, ok := reminder.Due(k.pet, f); ok {
			items[i].Due = next.To
		}
	}
	return items
}

func newestFirst(f, g memory.Fact) int {
	return cmp.Or(cmp.Compare(g.Date, f.Date), cmp.Compare(g.ID, f.ID))
}

// weights joins the check-ins' weights with the remembered ones, and thins them
// to one a week so that daily weighing still shows a trend.
func (k known) weights(days []store.Checkin) []Weight {
	var all []Weight
	for _, f := range k.set.Select(func(f *memory.Fact) bool { return f.Slot == memory.Weight && f.Status == memory.Active }) {
		all = append(all, Weight{f.Date, f.Value.Kg})
	}
	for _, c := range days {
		all = append(all, Weight{c.Date, c.WeightKg})
	}
	for _, f := range k.set.Select(func(f *memory.Fact) bool {
		return f.Slot == memory.Weight && f.Status == memory.Outdated && f.OutdatedReason == memory.Conflict
	}) {
		all = append(all, Weight{f.Date, f.Value.Kg})
	}
	slices.SortStableFunc(all, func(v, w Weight) int { return cmp.Compare(w.Date, v.Date) })
	kept := []Weight{}
	for _, w := range all {
		if n := len(kept); w.Kg > 0 && n < maxWeights && (n == 0 || w.Date <= kept[n-1].Date.AddDays(-7)) {
			kept = append(kept, w)
		}
	}
	return kept
}

func sumUp(days []store.Checkin, from civil.Date) (sum Checkins) {
	total := 0
	for _, c := range days {
		if c.Date < from {
			continue
		}
		sum.Count++
		total += c.Score
		if c.Appetite == store.LowAppetite || c.Appetite == store.NoAppetite {
			sum.PoorAppetite++
		}
	}
	if sum.Count > 0 {
		sum.Average = new(math.Round(float64(total) / float64(sum.Count)))
	}
	return sum
}
