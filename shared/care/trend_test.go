package care

import (
	"testing"

	"petlore/shared/civil"
)

const (
	sunday   = civil.Date("2026-03-08")
	gap      = -1 // a day with no check-in
	unscored = -2
)

// ending returns one check-in for each value, the last on sunday.
func ending[T comparable](skip T, fill func(*Day, T), values []T) (s Days) {
	for i, v := range values {
		if c := (Day{Date: sunday.AddDays(i + 1 - len(values)), Score: 80}); v != skip {
			fill(&c, v)
			s = append(s, c)
		}
	}
	return s
}

func scores(v ...int) Days {
	return ending(gap, func(c *Day, n int) { c.Score, c.Unscored = max(n, 0), n == unscored }, v)
}

func appetites(v ...string) Days {
	return ending("gap", func(c *Day, a string) { c.Ate, c.Fasted = a == "normal" || a == "low", a == "none" }, v)
}

func TestTrends(t *testing.T) {
	const low, falling, fasting = "a low week", "a decline", "a fast"
	for _, tt := range []struct {
		name    string
		kind    string
		species string
		days    Days
		want    bool
	}{
		{"no check-ins", low, "cat", nil, false},
		{"three of 100 are not divided by seven", low, "cat", scores(100, 100, 100), false},
		{"two low days are too few", low, "cat", scores(10, 10), false},
		{"a mean of 60", low, "cat", scores(60, 60, 60), false},
		{"a mean just under 60", low, "cat", scores(60, 60, 59), true},
		{"zero is a score", low, "cat", scores(0, 0, 0), true},
		{"no score is not zero", low, "cat", scores(70, 70, 70, unscored), false},
		{"nor one of the three", low, "cat", scores(10, 10, unscored), false},
		{"the seventh day back counts", low, "cat", scores(10, gap, gap, gap, gap, 10, 10), true},
		{"the eighth does not", low, "cat", scores(10, gap, gap, gap, gap, gap, 10, 10), false},

		{"seven falling days", falling, "cat", scores(95, 90, 85, 75, 65, 55, 45), true},
		{"six", falling, "cat", scores(90, 85, 75, 65, 55, 45), false},
		{"no score on the seventh", falling, "cat", scores(90, 85, 75, 65, 55, 45, unscored), false},
		{"a level day", falling, "cat", scores(95, 90, 85, 85, 65, 55, 45), false},
		{"a gap", falling, "cat", scores(95, 90, 85, gap, 75, 65, 55, 45), false},
		{"a fall that ended on Monday", falling, "cat", scores(95, 90, 85, 75, 65, 55, 45, 80, 80, 80, 80, 80, 80), true},
		{"one that ended the week before", falling, "cat", scores(95, 90, 85, 75, 65, 55, 45, 80, 80, 80, 80, 80, 80, 80), false},

		{"a cat, today", fasting, "cat", appetites("none"), true},
		{"a rabbit, today", fasting, "rabbit", appetites("none"), true},
		{"a low appetite", fasting, "cat", appetites("low", "low"), false},
		{"a cat, yesterday, and no word since", fasting, "cat", appetites("none", ""), true},
		{"a cat that eats again", fasting, "cat", appetites("none", "normal"), false},
		{"a cat, two days ago", fasting, "cat", appetites("none", "gap", "gap"), false},
		{"a dog, one day", fasting, "dog", appetites("normal", "none"), false},
		{"a dog, two days", fasting, "dog", appetites("none", "none"), true},
		{"a dog, two days apart", fasting, "dog", appetites("none", "gap", "none"), false},
	} {
		got, found := tt.days.LowWeek(sunday)
		switch tt.kind {
		case falling:
			got, found = tt.days.Decline(MondayOf(sunday), sunday)
		case fasting:
			got, found = tt.days.Fast(sunday.AddDays(-1), sunday, tt.species)
		}
		if found != tt.want {
			t.Errorf("%s: %s: got %+v, want an alert: %v", tt.kind, tt.name, got, tt.want)
		}
	}
}
