package triage

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"petlore/shared/language"
)

// Durations, in hours.
const (
	minute = 1.0 / 60
	day    = 24
	week   = 7 * day
)

// spans are the groups that a duration joins once it is long enough.
var spans = []struct {
	group string
	hours float64
}{{"minutes", 5 * minute}, {"hours", 1}, {"half-day", 12}, {"day", day}, {"days", 2 * day}}

// tooOften is the count that earns the group "thrice".
const tooOften = 3

// quantities returns the amounts of time, of occasions, of tablets and of units as words, in the group
// "unit-" and the unit's name.
func quantities(text string, amounts []language.Amount) []language.Match {
	var words []language.Match
	for _, a := range amounts {
		if before := text[:a.Start]; a.Unit == "" && (before == "day " || strings.HasSuffix(before, " day ")) {
			a.Unit = "day"
		}
		if a.Hours() > 0 || a.Unit == "times" || a.Unit == "tablet" || a.Unit == "iu" {
			words = append(words, language.Match{Group: "unit-" + a.Unit, Start: a.Start, End: a.End})
		}
	}
	return words
}

// markQuantities adds groups such as "thrice", "days" and "fever" to the tokens whose numbers earn them.
func (m *message) markQuantities() {
	for i := range m.tokens {
		t := &m.tokens[i]
		switch {
		case t.is("temperature"):
			t.groups = append(t.groups, m.temperatureGroups(t)...)
		case t.is("swollen") && strings.HasPrefix(m.text[t.end:], "到") && m.startsAmount(t.end+len("到")): // 体重涨到4.2
			t.groups = nil
		case t.is("breathe", "pant"):
			t.groups = append(t.groups, m.rateGroups(i)...)
		case t.is("past") && m.isThisMonth(i):
			t.drop("past")
		case t.is("unit-times"):
			t.groups = append(t.groups, m.countGroups(i)...)
		case t.is("unit-iu"):
			t.add("pill")
		case t.is("unit-tablet"):
			const handful = 4
			if t.groups = append(t.groups, "amount"); m.amountAt(t).Value >= handful {
				t.groups = append(t.groups, "pack")
			}
		case t.is("unit-minute", "unit-hour", "unit-day", "unit-week", "unit-month", "unit-year"):
			t.groups = append(t.groups, m.durationGroups(i)...)
		}
	}
	m.addUp("vomit")
	m.addUp("runs")
}

// amountsFrom returns the amounts that end at offset or after it.
func (m *message) amountsFrom(offset int) []language.Amount {
	i, _ := slices.BinarySearchFunc(m.amounts, offset, func(a language.Amount, at int) int { return a.End - at })
	return m.amounts[i:]
}

func (m *message) startsAmount(offset int) bool {
	rest := m.amountsFrom(offset + 1)
	return len(rest) > 0 && rest[0].Start == offset
}

// amountAt returns the amount that t is, or that stands just before it as in "three fits".
func (m *message) amountAt(t *token) language.Amount {
	if rest := m.amountsFrom(t.start - len(" ")); len(rest) > 0 && rest[0].End <= t.end {
		return rest[0]
	}
	return language.Amount{}
}

var ratePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ ?(?:an? |per |daily|every |each |/)`) })

func (m *message) countGroups(i int) []string {
	t := &m.tokens[i]
	rate := ratePattern().MatchString(m.text[t.end:]) || m.follows(i, closeBy) && m.tokens[i-1].is("unit-day", "daily")
	switch n := m.amountAt(t).Value; {
	case m.follows(i+1, 1) && m.tokens[i+1].is("unit-week", "unit-month", "unit-year"):
		return nil
	case n >= 2*tooOften:
		return []string{"thrice", "often"}
	case n >= tooOften:
		return []string{"thrice"}
	case n > 1 && !rate:
		return []string{"twice"}
	}
	return nil
}

// addUp counts a sign over the whole text: 早上吐了两次，刚才又吐了 is three times.
func (m *message) addUp(sign string) {
	var total float64
	for start, end := 0, 0; start < len(m.tokens); start = end {
		var times float64
		at, again := -1, false
		for end = start; end < len(m.tokens) && m.tokens[end].clause == m.tokens[start].clause; end++ {
			switch t := &m.tokens[end]; {
			case t.is(sign) && !t.denied:
				at = end
			case t.is("unit-times"):
				times += m.amountAt(t).Value
			case t.is("again"):
				again = true
			}
		}
		if before := total; at >= 0 || again && times > 0 && total > 0 {
			if total = max(total, times, 1); again {
				total = before + max(times, 1)
			}
			if before > 0 && total >= tooOften {
				last := &m.tokens[max(at, start)]
				last.groups = append(last.groups, "repeated")
			}
		}
	}
}

func (m *message) durationGroups(i int) []string {
	length := m.amountAt(&m.tokens[i])
	if length.Unit == "" { // "day 3"
		length.Unit = "day"
	}
	hours := length.Hours()
	suffix := func(group string) bool { return m.follows(i+1, 1) && m.tokens[i+1].is(group) }
	began := slices.ContainsFunc(m.tokens[max(0, i-closeBy):min(len(m.tokens), i+closeBy)], func(t token) bool { return t.is("onset", "last") })
	switch {
	case suffix("old"):
		return nil
	case hours > 2*week && !suffix("ago"): // an age, or a lasting state
		return []string{"spread"}
	case suffix("ago") && hours >= 2*week:
		return []string{"past"}
	case suffix("ago") && hours >= week:
		return []string{"last-week"}
	case suffix("ago") && !began && hours < day:
		return []string{"recent", "now"}
	case suffix("ago") && !began:
		return nil
	}
	var groups []string
	for _, s := range spans {
		if hours >= s.hours {
			groups = append(groups, s.group)
		}
	}
	return groups
}

// rateGroups judges the breaths that are counted near token i. They are a minute's unless the
// message says how many seconds.
func (m *message) rateGroups(i int) []string {
	const slowest, restful, tooFast, impossible = 8, 35, 41, 200
	near := m.tokens[max(0, i-closeBy):min(len(m.tokens), i+2*closeBy)]
	timed := slices.ContainsFunc(near, func(t token) bool { return t.is("unit-minute", "unit-second", "per-minute") })
	var rate float64
	scale, reach := 1.0, len("是每分钟 about ")
	for _, a := range m.amountsFrom(max(0, near[0].start-len(" "))) {
		if a.Start > near[len(near)-1].end+reach {
			break
		}
		at := m.tokenNear(a.Start)
		beside := at >= 0 && m.tokens[at].clause == m.tokens[i].clause && a.End >= m.tokens[i].start-len(" ") && a.Start <= m.tokens[i].end+reach
		if a.Unit == "second" && a.Value > 0 {
			scale = 60 / a.Value
		} else if (a.Unit == "" || a.Unit == "times") && (timed || beside) && a.Value < impossible {
			rate = max(rate, a.Value)
		}
	}
	switch rate *= scale; {
	case rate >= tooFast && (timed || !m.affirms("exertion")):
		return []string{"airless", "reading"}
	case rate >= slowest && rate <= restful:
		return []string{"calm"}
	}
	return nil
}

// temperatureGroups judges the body temperature that follows t, in either scale.
func (m *message) temperatureGroups(t *token) []string {
	const (
		lowest, chill, warmest, fever, highFever, highest = 30, 36.5, 39.3, 40, 40.5, 45 // °C
		reach                                             = 24                           // bytes
	)
	for _, a := range m.amountsFrom(t.end) {
		degrees := a.Value
		if degrees > highest {
			degrees = (degrees - 32) * 5 / 9
		}
		switch {
		case a.Start > t.end+reach:
			return nil
		case degrees < lowest || degrees > highest || a.Unit != "" && a.Unit != "degree":
		case degrees >= highFever:
			return []string{"reading", "fever", "high-fever"}
		case degrees >= fever:
			return []string{"reading", "fever"}
		case degrees < chill:
			return []string{"reading", "chill"}
		case degrees <= warmest:
			return []string{"calm"}
		default:
			return nil
		}
	}
	return nil
}

// isThisMonth reports whether token i names the month of the last few days, as "in January" may.
func (m *message) isThisMonth(i int) bool {
	const lately = -3 // days
	is := func(day time.Time) bool {
		return strings.HasSuffix(m.word(i), " "+strings.ToLower(day.Month().String()))
	}
	return !m.pet.Now.IsZero() && (is(m.pet.Now) || is(m.pet.Now.AddDate(0, 0, lately)))
}

// markCourses gives a count or a length of time its own subject. One that is said of a medicine, as
// in 吃了五天药 or "every 12 hours", makes no sign last longer or come more often.
func (m *message) markCourses() {
	ofMedicine := false
	for first, end := 0, 0; first < len(m.tokens); first = end {
		_, end = m.part(first)
		sign, pill := m.hasSign(first, end), m.anyOf(first, end, "pill", "injected")
		rate := m.anyOf(first, end, "unit-day") && m.anyOf(first, end, "unit-times")
		if ofMedicine = !sign && (pill || ofMedicine && rate); !ofMedicine {
			continue
		}
		for i := first; i < end; i++ {
			m.tokens[i].drop("thrice", "often", "minutes", "hours", "half-day", "day", "days")
		}
	}
}

// hasSign reports whether a range of tokens speaks of how the animal is.
func (m *message) hasSign(first, end int) bool {
	return slices.ContainsFunc(m.tokens[first:end], func(t token) bool {
		return t.is("worry", "seizure", "epilepsy", "poop", "pee", "tray", "squat", "breathe", "fasting") || t.denied && t.is("dine", "drink", "meal")
	})
}
