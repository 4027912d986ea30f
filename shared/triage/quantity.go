package triage

import (
	"regexp"
	"slices"
	"strings"
	"sync"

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

// quantities returns the amounts of time, of occasions and of tablets as words, in the group
// "unit-" and the unit's name.
func quantities(text string, amounts []language.Amount) []language.Match {
	var words []language.Match
	for _, a := range amounts {
		if before := text[:a.Start]; a.Unit == "" && (before == "day " || strings.HasSuffix(before, " day ")) {
			a.Unit = "day"
		}
		if a.Hours() > 0 || a.Unit == "times" || a.Unit == "tablet" {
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
		case t.is("breathe") && m.isFastRate(i):
			t.groups = append(t.groups, "airless", "reading")
		case t.is("unit-times"):
			t.groups = append(t.groups, m.countGroups(i)...)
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

// isFastRate reports whether too many breaths for a minute are counted near token i.
func (m *message) isFastRate(i int) bool {
	const tooFast, impossible = 45, 200
	near := m.tokens[max(0, i-closeBy):min(len(m.tokens), i+2*closeBy)]
	for _, a := range m.amountsFrom(max(0, near[0].start-len(" "))) {
		if a.Start > near[len(near)-1].end+len(" ") {
			break
		}
		if (a.Unit == "" || a.Unit == "times") && a.Value >= tooFast && a.Value < impossible {
			return slices.ContainsFunc(near, func(t token) bool { return t.is("unit-minute", "per-minute") })
		}
	}
	return false
}

// temperatureGroups judges the body temperature that follows t, in either scale.
func (m *message) temperatureGroups(t *token) []string {
	const (
		lowest, chill, fever, highFever, highest = 30, 36.5, 40, 40.5, 45 // °C
		reach                                    = 24                     // bytes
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
		default:
			return nil
		}
	}
	return nil
}
