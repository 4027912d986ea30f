package triage

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Durations, in hours.
const (
	minute = 1.0 / 60
	day    = 24
	week   = 7 * day
)

var unitHours = map[string]float64{
	"unit-minute": minute, "unit-hour": 1, "unit-day": day, "unit-week": week, "unit-month": 30 * day, "unit-year": 365 * day,
}

// spans are the groups that a duration joins once it is long enough.
var spans = []struct {
	group string
	hours float64
}{{"minutes", 5 * minute}, {"hours", 1}, {"half-day", 12}, {"day", day}, {"days", 2 * day}}

var numberWords = map[string]float64{
	"半": 0.5, "一": 1, "二": 2, "两": 2, "俩": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "几": 3, "数": 3,
	"a": 1, "an": 1, "one": 1, "two": 2, "couple": 2, "second": 2, "three": 3, "third": 3, "few": 3, "several": 3, "many": 3,
	"multiple": 3, "four": 4, "fourth": 4, "five": 5, "fifth": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"twelve": 12, "dozen": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40,
}

var (
	countPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\d+(?:\.\d+)?|[半一二两俩三四五六七八九十几数]+|[a-z]+?)(?:[个多来半整+ -]|st|nd|rd|th|\bof|\bwhole|\bfull|\bmore)*$`)
	})
	readingPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^\d,。]{0,16}(\d+(?:\.\d+)?)`) })
)

// markQuantities adds groups such as "thrice", "days" and "fever" to the tokens whose numbers earn them.
func (m *message) markQuantities() {
	for i := range m.tokens {
		t := &m.tokens[i]
		if t.is("temperature") {
			t.groups = append(t.groups, temperatureGroups(m.text[t.end:])...)
		}
		if t.is("breathe") && m.isFastRate(i) {
			t.groups = append(t.groups, "airless")
		}
		for _, group := range t.groups {
			if strings.HasPrefix(group, "unit-") {
				t.groups = append(t.groups, m.countGroups(i, group)...)
			}
		}
	}
}

func (m *message) countGroups(i int, unit string) []string {
	const tooOften = 3
	n := countBefore(m.text[:m.tokens[i].start])
	if t := m.tokens[i]; n == 0 && m.text[t.start:t.end] == "day" { // "day 3"
		n = ordinalAfter(m.text[t.end:])
	}
	if unit == "unit-times" && n >= tooOften {
		return []string{"thrice"}
	}
	hours := n * unitHours[unit]
	suffix := func(group string) bool { return m.follows(i+1, 1) && m.tokens[i+1].is(group) }
	switch {
	case suffix("old"):
		return nil
	case suffix("ago") && hours >= 2*week:
		return []string{"past"}
	case suffix("ago") && hours >= week:
		return []string{"last-week"}
	case suffix("ago") && hours > 0 && hours < day:
		return []string{"recent"}
	case hours > 2*week: // an age, or a lasting state
		return []string{"spread"}
	}
	var groups []string
	for _, s := range spans {
		if hours >= s.hours {
			groups = append(groups, s.group)
		}
	}
	return groups
}

// isFastRate reports whether the clause of token i counts too many breaths for a minute.
func (m *message) isFastRate(i int) bool {
	const tooFast, impossible = 45, 200
	var perMinute bool
	var rate float64
	for j := max(0, i-closeBy); j < min(len(m.tokens), i+closeBy); j++ {
		if t := &m.tokens[j]; t.clause == m.tokens[i].clause {
			perMinute = perMinute || t.is("unit-minute")
			if j == i || t.is("unit-times", "unit-breaths") {
				rate = max(rate, countBefore(m.text[:t.start]))
			}
		}
	}
	return perMinute && rate >= tooFast && rate < impossible
}

// countBefore returns the number that text ends with, or 0. Of a range such as 三四 it takes the top.
func countBefore(text string) float64 {
	const longest = 32
	found := countPattern().FindStringSubmatch(text[max(0, len(text)-longest):])
	if found == nil {
		return 0
	}
	number := found[1]
	if n, err := strconv.ParseFloat(number, 64); err == nil {
		return n
	}
	if number[0] <= 'z' {
		return max(numberWords[number], numberWords[strings.TrimSpace(found[0])])
	}
	var tens, ones float64
	for _, r := range number {
		if r == '十' {
			tens, ones = max(ones, 1), 0
		} else {
			ones = max(ones, numberWords[string(r)])
		}
	}
	return 10*tens + ones
}

// ordinalAfter returns the number that text starts with, or 0.
func ordinalAfter(text string) float64 {
	word, _, _ := strings.Cut(strings.TrimLeft(text, " "), " ")
	return countBefore(strings.TrimRight(word, ",.!?"))
}

// temperatureGroups judges the body temperature that text starts with, in either scale.
func temperatureGroups(text string) []string {
	const (
		lowest, chill, fever, highFever, highest = 30, 36.5, 40, 40.5, 45 // °C
		longest                                  = 64
	)
	found := readingPattern().FindStringSubmatch(text[:min(len(text), longest)])
	if found == nil {
		return nil
	}
	degrees, _ := strconv.ParseFloat(found[1], 64) // the pattern admits only numbers
	if degrees > highest {
		degrees = (degrees - 32) * 5 / 9
	}
	switch {
	case degrees < lowest || degrees > highest:
		return nil
	case degrees >= highFever:
		return []string{"fever", "high-fever"}
	case degrees >= fever:
		return []string{"fever"}
	case degrees < chill:
		return []string{"chill"}
	}
	return nil
}
