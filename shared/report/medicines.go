package report

import (
	"cmp"
	"slices"
	"strings"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// Doses counts what became of a medicine's doses. One that is not marked may
// still have been given.
type Doses struct {
	Name       string     `json:"name"`
	Given      int        `json:"given"`
	Skipped    int        `json:"skipped"`
	Unmarked   int        `json:"unmarked"`
	LastMissed civil.Date `json:"lastMissed,omitempty" doc:"The last day with one skipped"`
}

// Step is a dose that starts on a later day.
type Step struct {
	Date    civil.Date `json:"date"`
	Regimen string     `json:"prescription"`
	Until   civil.Date `json:"until,omitempty" doc:"Its last day, unless the next follows on"`
}

// medicines returns what the pet takes or is about to, with whatever waits to change that, and
// what it has lately stopped taking.
func (k known) medicines() (current, ended []Item) {
	current, ended = k.slot(memory.Medication), []Item{}
	for _, plan := range k.book.Medicines() {
		p, state := plan.Medicine.Standing(k.today())
		if p.Fact == nil {
			p = plan.Medicine.StoppedOnly()
		}
		it := k.medicine(plan.Medicine, p, state)
		if i := slices.IndexFunc(current, func(c Item) bool { return c.ID == it.ID }); i >= 0 {
			current[i] = it
		} else if state == care.Upcoming {
			current = append(current, it)
		} else if state == care.Over && it.Ended.Within(k.today().AddDays(-recentDays), "") {
			ended = append(ended, it)
		}
	}
	slices.SortStableFunc(ended, func(a, b Item) int { return cmp.Compare(b.Ended, a.Ended) })
	return current, ended
}

// medicine tells of m from its value, since the words that last changed it may be
// no more than "down to 2.5 mg".
func (k known) medicine(m *care.Medicine, p care.Prescription, state care.State) Item {
	it, v := k.item(*p.Fact), p.Value
	if it.Until, it.Upcoming = cmp.Or(lastDay(p), it.Until), state == care.Upcoming; state == care.Over {
		it.Ended, it.Until = p.Ended, ""
	}
	for _, next := range m.After(max(k.today(), p.From)) {
		regimen := cmp.Or(care.Regimen(next.Value, k.access.Lang()), next.Content)
		it.Next = append(it.Next, Step{next.From, language.OneLine(regimen), lastDay(next)})
	}
	if v.Name == "" || v.Dose == "" && !wordedFromValue(*p.Fact) {
		return it // its words may hold a dose that nobody could read
	}
	regimen := care.Regimen(v, k.access.Lang())
	it.Medicine, it.Note = language.OneLine(v.Name+" "+regimen), language.OneLine(care.Note(*p.Fact))
	if i := slices.Index(m.Prescriptions, p); i > 0 {
		if was := care.Regimen(m.Prescriptions[i-1].Value, k.access.Lang()); was != regimen {
			it.Was, it.Date = language.OneLine(was), p.Date // a change with no date holds from when it was told
		}
	}
	return it
}

// lastDay returns the day after which p runs out or is stopped, if there is one.
func lastDay(p care.Prescription) civil.Date {
	if p.Ended == "" {
		return ""
	}
	return p.To
}

// wordedFromValue reports whether f came from a form, so that its words say no
// more than its value and its note.
func wordedFromValue(f memory.Fact) bool {
	return slices.ContainsFunc([]language.Lang{language.Chinese, language.English}, func(lang language.Lang) bool {
		return strings.HasPrefix(language.Key(f.Content), language.Key(care.Sentence(f.Slot, memory.Value{Name: f.Value.Name, Dose: f.Value.Dose}, lang)))
	})
}

// doses counts the occurrences that have fallen due or been marked, by medicine.
func (k known) doses(doses []care.Dose) []Doses {
	byID := map[*care.Plan]*Doses{}
	for _, o := range doses {
		if o.Plan == nil || o.Plan.Medicine == nil || o.Status() == care.Unmarked && (!o.Overdue(k.now) || o.Date == k.today()) {
			continue // today's may yet be given
		}
		d := cmp.Or(byID[o.Plan], &Doses{Name: language.OneLine(o.Plan.Medicine.Name)})
		switch byID[o.Plan] = d; o.Status() {
		case care.Done:
			d.Given++
		case care.Skipped:
			d.Skipped, d.LastMissed = d.Skipped+1, o.Date
		case care.Unmarked:
			d.Unmarked++
		}
	}
	all := []Doses{}
	for _, d := range byID {
		all = append(all, *d)
	}
	slices.SortFunc(all, func(a, b Doses) int { return cmp.Compare(a.Name, b.Name) })
	return all
}
