package rules

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file reads the dates, intervals and weight of a slot's value.

const hoursPerDay, maxPerDay = 24, 24

func noValue(parsed, int) (memory.Value, bool) { return memory.Value{}, true }

// date returns the date in clause i or, failing that, in one that tells of nothing else.
func (t parsed) date(i int) civil.Date {
	date := dateIn(t.clauses[i].text, t.said)
	for _, c := range t.clauses {
		if date == "" && !c.has("planned", "next") && len(language.Topics(c.text)) == 0 && !t.future(dateIn(c.text, t.said)) {
			date = dateIn(c.text, t.said)
		}
	}
	return date
}

func dateIn(text string, said time.Time) civil.Date {
	span, _ := language.When(text, said)
	return span.Date
}

func (t parsed) future(date civil.Date) bool { return date > civil.DateOf(t.said) }

// careValue reads when something was done, its kind if the text names exactly
// one, and how long it lasts if the text says so.
func careValue(slot memory.Slot) func(parsed, int) (memory.Value, bool) {
	return func(t parsed, i int) (memory.Value, bool) {
		c := t.clauses[i]
		value := memory.Value{Date: t.date(i)}
		if kinds := c.kinds(slot); len(kinds) == 1 {
			value.Kind = memory.Kind(kinds[0])
		}
		for _, later := range t.clauses[i:] {
			if due := dateIn(later.text, t.said); slot != memory.Spayed && later.has("next") && t.future(due) {
				value.Due = due
			} else if slot != memory.Spayed && (later.span == c.span || later.bare(0, len(later.text))) {
				value.EveryDays = cmp.Or(value.EveryDays, int(later.interval()/hoursPerDay))
			}
		}
		return value, !t.future(value.Date) && !c.has("planned")
	}
}

// careKinds are the kinds that each slot has, which are also groups of names.txt.
var careKinds = map[memory.Slot][]string{memory.VaccineDate: {"core", "rabies", "other"}, memory.DewormDate: {"internal", "external"}}

// kinds returns the kinds of a slot that c names.
func (c slotClause) kinds(slot memory.Slot) []string {
	return slices.DeleteFunc(slices.Clone(careKinds[slot]), func(kind string) bool { return len(c.named(kind)) == 0 })
}

var (
	intervalPattern = anyCase(`(?:每隔?|有效期?|管|\bevery |\b(?:good|valid) for )$`)
	lastsPattern    = anyCase(`^(?:有效|期|[吃打做]?一次)`)
	// termPattern matches the length in "a 3-year shot", but not in "a 3-year-old".
	termPattern = anyCase(`\d[- ](?:year|month) (?:rabies|shot|vaccin|booster|dhpp|fvrcp)`)
	// namedIntervals are those that have no number, in days.
	namedIntervals = map[string]float64{"alternate": 2, "weekly": 7, "monthly": 30}
)

// interval returns how many hours c says there are between doses, or 0.
func (c slotClause) interval() float64 {
	for _, a := range c.amounts {
		term := termPattern().FindStringIndex(c.text)
		if a.Hours() > 0 && (intervalPattern().MatchString(c.text[:a.Start]) || lastsPattern().MatchString(c.text[a.End:]) || term != nil && a.Start <= term[0] && term[0] < a.End) {
			return a.Hours()
		}
	}
	for _, m := range c.grammar {
		if days, ok := namedIntervals[m.Group]; ok && c.count() <= 1 {
			return days * hoursPerDay
		}
	}
	return 0
}

// count returns the number in 两次 or "twice", or 0.
func (c slotClause) count() int {
	if i := slices.IndexFunc(c.amounts, func(a language.Amount) bool { return a.Unit == "times" }); i >= 0 {
		return int(min(c.amounts[i].Value, maxPerDay+1))
	}
	return 0
}

// newestPattern matches what leads to the new one of two figures: 从5mg加到10mg.
var newestPattern = anyCase(`(?:到|成|为|\bto )$`)

// newest returns the only one of some amounts, or the one that another has changed to.
func (c slotClause) newest(amounts []language.Amount) (language.Amount, bool) {
	for _, a := range amounts {
		if len(amounts) == 1 || newestPattern().MatchString(c.text[:a.Start]) {
			return a, true
		}
	}
	return language.Amount{}, false
}

// kg returns the last amount in clause i that is what the pet weighs, or 0.
func (t parsed) kg(i int) float64 {
	const nameLength = 8 // letters: the pet's name may stand by the amount
	c := t.clauses[i]
	for _, a := range slices.Backward(c.amounts) {
		if t.hint != "" && a.End-a.Start == len(c.text) {
			a.Unit = cmp.Or(a.Unit, "kg") // a bare number, as in a form
		}
		kg, ok := language.Kg(a.Value, a.Unit)
		alone := !slices.Contains([]string{"g", "oz", "liang"}, a.Unit) && c.bare(a.End, len(c.text)) && len(c.substance(0, a.Start)) <= nameLength
		if ok && (t.hint != "" || len(c.named("weight")) > 0 || alone) && !c.differs(a) && language.PossibleWeight("", kg) {
			return kg
		}
	}
	return 0
}

// differs reports whether a is a difference, an aim, a load or denied, going by
// the words just before it.
func (c slotClause) differs(a language.Amount) bool {
	const reach = 6 // bytes of substance: two Chinese characters or a short word
	return slices.ContainsFunc(append(c.words("difference", "planned"), c.negations...), func(m language.Match) bool {
		return m.End <= a.Start && len(string(c.substance(m.End, a.Start))) <= reach
	})
}

func weightValue(t parsed, i int) (memory.Value, bool) {
	value := memory.Value{Kg: t.kg(i), Date: t.date(i)}
	return value, value.Kg > 0 && !t.future(value.Date)
}
