package rules

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file reads the dates, doses and figures of a slot's value.

const hoursPerDay, maxPerDay = 24, 24

func noValue(parsed, int) (memory.Value, bool) { return memory.Value{}, true }

// details returns clause i and those after it that only add a dose, a frequency or a length.
func (t parsed) details(i int) []slotClause {
	end := i + 1
	for ; end < len(t.clauses); end++ {
		c := t.clauses[end]
		if len(c.medicines()) > 0 || c.has("stopped") || len(c.negations) > 0 || !c.bare(0, len(c.text)) && !endsOnPattern().MatchString(c.text) {
			break
		}
	}
	return t.clauses[i:end]
}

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

// doses returns the amounts of medicine in c, and any bare fraction, which may be of a
// tablet. "5 mg/kg" is none, and of 从5mg加到10mg only the second is.
func (c slotClause) doses() []language.Amount {
	doses := slices.DeleteFunc(slices.Clone(c.amounts), func(a language.Amount) bool {
		dose := slices.Contains([]string{"mg", "mcg", "ml", "iu", "tablet", "drop"}, a.Unit) || a.Unit == "" && 0 < a.Value && a.Value < 1
		return !dose || ratioPattern().MatchString(c.text[a.End:])
	})
	// In 早上2单位晚上改成1单位 the second does not replace the first.
	if a, ok := c.newest(doses); ok && (len(doses) == 1 || len(hoursOf(c.text)) <= 1) {
		return []language.Amount{a}
	}
	return doses
}

func dosesIn(clauses []slotClause) (doses []language.Amount) {
	for _, c := range clauses {
		doses = append(doses, c.doses()...)
	}
	return doses
}

// dose returns the one amount of medicine in c, as written.
func (c slotClause) dose() string {
	if doses := c.doses(); len(doses) == 1 && doses[0].Unit != "" {
		return c.text[doses[0].Start:doses[0].End]
	}
	return ""
}

var (
	ratioPattern  = anyCase(`^/(?:kg|lb|[dm]?l)`)
	endsOnPattern = anyCase(`(?:[吃用]到|\buntil |\bthrough )(.+)`)
	// coursePattern matches what leads to the length of a course.
	coursePattern = anyCase(`(?:[吃用喂餵打滴涂塗服]|[疗療]程|\bfor (?:another |the next )?)$`)
)

func medicineValue(t parsed, i int) (memory.Value, bool) {
	var v memory.Value
	details := t.details(i)
	end := i + 1
	for end < len(t.clauses) && len(t.clauses[end].medicines()) == 0 {
		end++
	}
	if len(details[0].medicines()) > 1 || len(dosesIn(t.clauses[i:end])) > 1 {
		return v, true // whose dose it is cannot be told, or which of a taper's holds
	}
	for _, c := range details {
		v.Dose, v.Until = cmp.Or(v.Dose, c.dose()), cmp.Or(v.Until, t.lastDay(c))
		switch hours := c.interval(); {
		case hours > hoursPerDay:
			v.EveryDays = int(hours / hoursPerDay)
		case c.has("daily") && c.count() > 0 && c.count() <= maxPerDay:
			v.PerDay = c.count()
		case hours >= 1 && math.Mod(hoursPerDay, hours) == 0:
			v.PerDay = int(hoursPerDay / hours)
		case c.has("twice_daily"):
			v.PerDay = 2
		case c.has("once_daily"):
			v.PerDay = cmp.Or(v.PerDay, 1)
		}
	}
	switch start, days := t.date(i), courseDays(details); {
	case slices.ContainsFunc(t.clauses, func(c slotClause) bool { return c.has("ongoing") }):
		v.Until = ""
	case v.Until != "" || days == 0:
	case start == "" || start.IsMonth():
		v.Until = civil.DateOf(t.said).AddDays(days - 1)
	default:
		v.Until = start.AddDays(days - 1)
	}
	return v, true
}

// lastDay returns the end that c states for a medicine, if that is still to come.
func (t parsed) lastDay(c slotClause) civil.Date {
	const horizon = 183 // days; further off, 吃到3月10日 more likely tells of the March just gone
	m, today := endsOnPattern().FindStringSubmatch(c.text), civil.DateOf(t.said)
	if m == nil {
		return ""
	}
	if plain := dateIn(m[1], t.said); plain != "" && plain.Last() >= today {
		return plain
	}
	if next := dateIn(m[0], t.said); next != "" && next.Last() >= today && next <= today.AddDays(horizon) {
		return next
	}
	return ""
}

// courseDays returns the first length that some clauses set for a course of medicine, or 0.
func courseDays(clauses []slotClause) (days int) {
	for _, c := range clauses {
		days = cmp.Or(days, c.courseDays())
	}
	return days
}

// courseDays returns the length that c sets for a course of medicine. In doubt
// it gives 0, since a medicine wrongly thought over is the worse mistake.
func (c slotClause) courseDays() int {
	const longestCourse = 30 // days; a longer time is as often how long it has been taken
	from := 0
	if names := c.named("medication"); len(names) > 0 {
		from = names[0].End
	}
	for _, a := range c.amounts {
		rest := language.Key(c.text[a.End:])
		set := (a.Start == from && from > 0 || coursePattern().MatchString(c.text[:a.Start])) && rest == "" && c.bare(from, a.Start) || strings.HasPrefix(rest, "course")
		if set && a.Hours() >= hoursPerDay && a.Hours() <= longestCourse*hoursPerDay {
			return int(a.Hours() / hoursPerDay)
		}
	}
	return 0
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

var (
	unitPattern = anyCase(`^[\d.,]+ ?([a-zμµ]{1,5}/[dm]?l|%|℃|°[cf]?|度|mmhg|bpm|次/分)?`)
	// readingClockPattern matches the hour between a reading's name and its figure.
	readingClockPattern = anyCase(`^ ?(?:at )?\d\d?(?:点半?|點半?|:\d\d)`)
	belowPattern        = anyCase(`(?:[<＜]|[低小][于於]|\b(?:under|below|less than)) ?$`)
	abovePattern        = anyCase(`(?:[>＞]|[高大][于於]|\b(?:over|above|more than)) ?$`)
	rangePattern        = anyCase(`(?:[(（]|[参參]考|正常|normal|ref)\D{0,12}([\d.]+) ?[-~–～] ?([\d.]+)`)
)

// figure returns the reading that follows the name of a measurement.
func (c slotClause) figure(name language.Match) (language.Amount, bool) {
	end := len(c.text)
	if next := slices.IndexFunc(c.names, func(m language.Match) bool { return m.Start >= name.End }); next >= 0 {
		end = c.names[next].Start
	}
	if at := rangePattern().FindStringIndex(c.text[name.End:end]); at != nil {
		end = name.End + at[0]
	}
	from := name.End
	if at := readingClockPattern().FindStringIndex(c.text[from:end]); at != nil && slices.ContainsFunc(c.amounts, func(a language.Amount) bool { return a.Start >= from+at[1] }) {
		from += at[1] // 血糖12点3.4, but not 血糖12点3
	}
	a, ok := c.newest(slices.DeleteFunc(slices.Clone(c.amounts), func(a language.Amount) bool { return a.Start < from || a.Start >= end }))
	unit := unitPattern().FindStringSubmatch(c.text[a.Start:])
	_, to := boundBefore(c.text[:a.Start])
	if !ok || unit == nil || a.Unit != "" && unit[1] == "" || !c.bare(from, to) || c.differs(a) || strings.IndexAny(c.text[a.End:], "月号日点/") == 0 && unit[1] == "" {
		return a, false
	}
	a.Unit = unit[1]
	return a, true
}

// boundBefore returns the "<" or ">" that text ends with, in a sign or in words, and where it starts.
func boundBefore(text string) (bound string, at int) {
	if m := belowPattern().FindStringIndex(text); m != nil {
		return "<", m[0]
	}
	if m := abovePattern().FindStringIndex(text); m != nil {
		return ">", m[0]
	}
	return "", len(text)
}

func measurementValue(t parsed, i int) (memory.Value, bool) {
	c := t.clauses[i]
	measured := c.measured()
	if len(measured) != 1 {
		return memory.Value{}, false
	}
	a, _ := c.figure(language.Match{Start: measured[0].from, End: measured[0].to})
	value := memory.Value{Amount: a.Value, Unit: a.Unit, Date: t.date(i)}
	value.Bound, _ = boundBefore(c.text[:a.Start])
	latest := t.before
	if latest == "" && cmp.Or(value.Date, civil.DateOf(t.said)) == civil.DateOf(t.said) {
		latest = t.said.Format(civil.Clock)
	}
	value.Time = readingTime(c.text[:a.Start]+" "+c.text[a.End:], latest)
	if m := rangePattern().FindStringSubmatch(c.text); m != nil {
		if ends := language.FindAmounts(m[1] + " ; " + m[2]); len(ends) == 2 && ends[0].Value < ends[1].Value {
			value.Low, value.High = ends[0].Value, ends[1].Value
		}
	}
	return value, !t.future(value.Date)
}

// readingTime returns the one time of day in text. A bare hour is the morning's
// if the evening's is after the latest that the reading can be, which may be unknown.
func readingTime(text, latest string) string {
	when := clocksOf(text, time.Time{})
	if len(when.found.Times) != 1 || when.unsure || when.found.Date != "" {
		return ""
	}
	at, err := time.Parse(civil.Clock, when.found.Times[0])
	if err != nil || when.bareHour && (latest == "" || at.Add(hoursPerDay/2*time.Hour).Format(civil.Clock) <= latest) {
		return ""
	}
	return when.found.Times[0]
}
