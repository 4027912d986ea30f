package report

import (
	"cmp"
	"slices"
	"strings"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reminder"
	"petlore/shared/store"
)

// Doses counts what became of a medicine's reminders. One that is not marked may
// still have been given.
type Doses struct {
	Name       string     `json:"name"`
	Given      int        `json:"given"`
	Skipped    int        `json:"skipped"`
	Unmarked   int        `json:"unmarked"`
	LastMissed civil.Date `json:"lastMissed,omitempty" doc:"The last day with one skipped or not marked"`
}

// medicines returns what the pet takes, with whatever waits to change that, and
// what it has lately stopped taking.
func (k known) medicines() (current, ended []Item) {
	current, ended = k.slot(memory.Medication), []Item{}
	for _, m := range k.set.Medicines(k.now) {
		it := k.medicine(m)
		if i := slices.IndexFunc(current, func(c Item) bool { return c.ID == it.ID }); i >= 0 {
			current[i] = it
		} else if m.State == memory.Over && m.Ended.Within(k.today().AddDays(-recentDays), "") {
			ended = append(ended, it)
		}
	}
	slices.SortStableFunc(ended, func(a, b Item) int { return cmp.Compare(b.Ended, a.Ended) })
	return current, ended
}

// medicine tells of m from its value, since the words that last changed it may be
// no more than "down to 2.5 mg".
func (k known) medicine(m memory.Medicine) Item {
	it, v := k.item(m.Fact), m.Fact.Value
	if it.Ended = m.Ended; m.State == memory.Over {
		it.Until = ""
	}
	if v.Name == "" || v.Dose == "" && !wordedFromValue(m.Fact) {
		return it // its words may hold a dose that nobody could read
	}
	prescription := care.Prescription(v, k.lang)
	it.Medicine, it.Note = plain(v.Name+" "+prescription), plain(care.Note(m.Fact.Content))
	if !wordedFromValue(m.Fact) {
		it.Note = it.Content
	}
	if len(m.Earlier) > 0 {
		if was := care.Prescription(m.Earlier[0].Value, k.lang); was != prescription {
			it.Was = plain(was)
		}
	}
	return it
}

// wordedFromValue reports whether f came from a form, so that its words say no
// more than its value and its note.
func wordedFromValue(f memory.Fact) bool {
	return slices.ContainsFunc([]language.Lang{language.Chinese, language.English}, func(lang language.Lang) bool {
		return strings.HasPrefix(language.Key(f.Content), language.Key(care.Sentence(f.Slot, memory.Value{Name: f.Value.Name, Dose: f.Value.Dose}, lang)))
	})
}

// doses counts the occurrences that have fallen due or been marked, by medicine.
func (k known) doses(occurrences []reminder.Occurrence) []Doses {
	byID := map[string]*Doses{}
	for _, o := range occurrences {
		f, follows := k.set.Get(o.MemoryID)
		if !follows || o.Status == store.Unmarked && (!o.Overdue || civil.DateOf(o.Due) == k.today()) {
			continue // today's may yet be given
		}
		d := cmp.Or(byID[f.ID], &Doses{Name: plain(cmp.Or(f.Value.Name, f.Content))})
		switch byID[f.ID] = d; o.Status {
		case store.Done:
			d.Given++
		case store.Skipped:
			d.Skipped, d.LastMissed = d.Skipped+1, civil.DateOf(o.Due)
		case store.Unmarked:
			d.Unmarked, d.LastMissed = d.Unmarked+1, civil.DateOf(o.Due)
		}
	}
	all := []Doses{}
	for _, d := range byID {
		all = append(all, *d)
	}
	slices.SortFunc(all, func(a, b Doses) int { return cmp.Compare(a.Name, b.Name) })
	return all
}
