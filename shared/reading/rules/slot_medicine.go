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

// This file reads the dose, the schedule and the end of a medicine.

// doses returns the amounts of medicine in c, and any bare fraction, which may be of a
// tablet. "5 mg/kg" is none, and of 从5mg加到10mg only the second is.
func (c slotClause) doses() []language.Amount {
	doses := slices.DeleteFunc(slices.Clone(c.amounts), func(a language.Amount) bool { return !c.isDose(a) })
	// In 早上2单位晚上改成1单位 the second does not replace the first.
	if a, ok := c.newest(doses); ok && (len(doses) == 1 || len(hoursOf(c.text)) <= 1) {
		return []language.Amount{a}
	}
	return doses
}

func (c slotClause) isDose(a language.Amount) bool {
	dose := slices.Contains([]string{"mg", "mcg", "ml", "iu", "tablet", "drop"}, a.Unit) || a.Unit == "" && 0 < a.Value && a.Value < 1
	return dose && !ratioPattern().MatchString(c.text[a.End:])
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

// details returns clause i and those after it that only add a dose, a frequency or a length. It
// passes over a remark such as 饭后吃.
func (t parsed) details(i int) []slotClause {
	details := []slotClause{t.clauses[i]}
	for _, c := range t.clauses[i+1:] {
		switch {
		case len(c.medicines()) > 0, c.strays() && !endsOnPattern().MatchString(c.text):
			return details
		case !c.has("stopped") && len(c.negations) == 0 && (c.bare(0, len(c.text)) || endsOnPattern().MatchString(c.text)):
			details = append(details, c)
		}
	}
	return details
}

// strays reports whether c turns to another matter than a medicine and the meals around it.
func (c slotClause) strays() bool {
	dayOff := weekPattern().MatchString(c.text) && leftOutPattern().MatchString(c.text) // 周末不吃 is not about appetite
	return !dayOff && len(c.named("medication"))+len(c.doses()) == 0 && slices.ContainsFunc(language.Topics(c.text), func(t language.Topic) bool {
		return !slices.Contains([]string{"medication", "mealtime", "food"}, t.Name)
	})
}

// isDetail reports whether text is only a dose, a frequency or a length.
func isDetail(text string) bool {
	c := clauseAt(text, 0, len(text))
	return len(c.names) == 0 && c.bare(0, len(text)) && (c.has(frequencies...) || slices.ContainsFunc(c.amounts, func(a language.Amount) bool { return a.Unit != "" }))
}

// frequencies are the groups of words for how often.
var frequencies = []string{"daily", "once_daily", "twice_daily", "alternate", "weekly", "monthly"}

// frequency returns how many doses a day c gives, or else how many days apart.
func (c slotClause) frequency() (perDay, everyDays int) {
	counted := slices.ContainsFunc(c.amounts, func(a language.Amount) bool {
		return a.Unit == "times" && a.Value <= maxPerDay && c.beside(c.words("daily"), span{a.Start, a.End})
	})
	switch hours := c.interval(); {
	case hours > hoursPerDay:
		return 0, int(hours / hoursPerDay)
	case c.has("twice_daily"):
		return 2, 0
	case counted:
		return c.count(), 0
	case hours >= 1 && math.Mod(hoursPerDay, hours) == 0:
		return int(hoursPerDay / hours), 0
	case c.has("once_daily"):
		return 1, 0
	}
	return 0, 0
}

// totalPattern matches a dose, written as \x00, that may be a whole day's: 每天100mg, "100 mg a day".
var totalPattern = anyCase(`[每一][天日][^次晚\x00]*\x00[^次]*$|\x00 ?(?:a day|per day|daily|/d)`)

func medicineValue(t parsed, i int) (memory.Value, bool) {
	v, _ := t.prescription(i)
	return v, true
}

// prescription reads the medicine of clause i. whole reports that this accounts for every number
// and time of day about it. If not, the value leaves out what those may bear on.
func (t parsed) prescription(i int) (v memory.Value, whole bool) {
	details := t.details(i)
	end := i + 1
	for end < len(t.clauses) && len(t.clauses[end].medicines()) == 0 {
		end++
	}
	if len(details[0].medicines()) > 1 || len(dosesIn(t.clauses[i:end])) > 1 {
		return v, len(dosesIn(t.clauses[i:end])) == 0 // whose dose it is cannot be told, or which of a taper's holds
	}
	var total bool
	for _, c := range details {
		perDay, everyDays := c.frequency()
		v.Dose, v.Until = cmp.Or(v.Dose, c.dose()), cmp.Or(v.Until, t.lastDay(c))
		v.PerDay, v.EveryDays = max(v.PerDay, perDay), cmp.Or(everyDays, v.EveryDays)
		total = total || c.dose() != "" && totalPattern().MatchString(strings.Replace(c.text, c.dose(), "\x00", 1))
	}
	later := slices.ContainsFunc(t.clauses[:end], func(c slotClause) bool { // 明天开始吃
		return t.future(dateIn(c.text, t.said)) && !c.strays() && !endsOnPattern().MatchString(c.text)
	})
	switch start, days := t.date(i), courseDays(details); {
	case slices.ContainsFunc(t.clauses, func(c slotClause) bool { return c.has("ongoing") }):
		v.Until = ""
	case v.Until != "" || days == 0:
	case start != "" && !start.IsMonth():
		v.Until = start.AddDays(days - 1)
	case !later:
		v.Until = civil.DateOf(t.said).AddDays(days - 1)
	}
	dose, schedule := total && v.PerDay > 1, false
	for _, c := range t.clauses[:end] {
		read := slices.ContainsFunc(details, func(d slotClause) bool { return d.span == c.span })
		if read || len(c.names) == 0 && !c.strays() {
			d, s := c.unread(read, v.PerDay)
			// A remark may be the schedule, as 隔日吃 is, or limit it.
			remark := !read && c.from > details[0].from && (v.Dose != "" && v.PerDay == 0 || c.has("except") || weekPattern().MatchString(c.text))
			dose, schedule = dose || d, schedule || s || remark
		}
	}
	if dose {
		v.Dose = ""
	}
	if schedule {
		v = memory.Value{Dose: v.Dose}
	}
	return v, !dose && !schedule && !later && (v.Until != "" || courseDays(details) == 0)
}

var (
	datePattern    = anyCase(aDate)
	leftOutPattern = anyCase(`不用?[吃喂餵给給打][\s\pP]*$`)
	weekPattern    = anyCase(`[周週]|星期|[礼禮]拜|week`)
	// lastedPattern matches what follows a time that has passed.
	lastedPattern = anyCase(`^(?:了|[以之]?前| ago| now)`)
)

// unread reports whether c has a number or a time that may bear on the dose or on the schedule
// and is in neither. read says that its frequency and course have been read.
func (c slotClause) unread(read bool, perDay int) (dose, schedule bool) {
	var lengths []float64 // in hours: those that were read
	if read {
		lengths = []float64{c.interval(), float64(c.courseDays() * hoursPerDay)}
		if c.has("daily") && (c.count() > 0 || c.dose() != "" || c.has("twice_daily")) {
			lengths = append(lengths, hoursPerDay)
		}
	}
	all := span{0, len(c.text)}
	dates, times := c.matches(datePattern, all), len(clocksOf(c.text, time.Time{}).found.Times)
	periods := len(periodPattern().FindAllString(language.Fold(c.text), -1))
	schedule = !read && c.has(frequencies...) || len(dates) > 1 && !endsOnPattern().MatchString(c.text) || times > 0 && times != perDay || periods > max(perDay, 1) ||
		c.has("weekly") && strings.Contains(strings.ToLower(c.text), "day")
	skipped := slices.Concat(dates, c.matches(clockPattern, all))
	for _, m := range c.names {
		skipped = append(skipped, span{m.Start, m.End})
	}
	for _, a := range c.amounts {
		switch at := slices.Index(lengths, a.Hours()); {
		case anyCovers(skipped, a), a.Value == 1 && (a.Unit == "" && c.text[a.Start] != '1' || a.Unit == "times" && read), read && c.isDose(a):
		case a.Hours() > 0 && at >= 0:
			lengths[at] = 0
		case a.Hours() > 0:
			schedule = schedule || !lastedPattern().MatchString(c.text[a.End:]) && !slotWords().Has(c.text, "ongoing") || c.has("stopped")
		case a.Unit != "times":
			return true, true
		case !read || int(a.Value) != perDay:
			// 一周两次 leaves the dose as it is, and 分两次 does not.
			dose, schedule = dose || !c.beside(c.periods(), span{a.Start, a.End}), true
		}
	}
	return dose, schedule
}

// periods returns the words in c for a length of time.
func (c slotClause) periods() []language.Match {
	words := c.words(frequencies...)
	for _, a := range c.amounts {
		if a.Hours() > 0 {
			words = append(words, language.Match{Start: a.Start, End: a.End})
		}
	}
	return words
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
