package care

import (
	"math"
	"slices"
	"time"

	"petlore/shared/civil"
)

// This file holds the rules on a pet's score and appetite.

const (
	// WeekDays is how many days are judged together.
	WeekDays = 7

	// TrendDays is how many days before the last one a run is followed.
	TrendDays = 37

	lowMinimum  = 3  // check-ins in a week
	lowMean     = 60 // a week's mean under this is low
	declineDays = 7
)

// Trend is a stretch of days that an owner should hear of, with the figures that show it.
type Trend struct {
	From, To civil.Date
	Count    int // of days, or of a loss the per cent
	Was, Now float64
}

// Day is what a check-in says of how a pet was.
type Day struct {
	Date        civil.Date
	Score       int
	Unscored    bool
	Ate, Fasted bool // neither if nobody said
}

// Days are a pet's check-ins, oldest first.
type Days []Day

// Week returns those of the seven days up to last.
func (s Days) Week(last civil.Date) Days {
	return s.where(func(d Day) bool { return d.Date.Within(last.AddDays(1-WeekDays), last) })
}

// Mean returns the mean score, if there is a score.
func (s Days) Mean() (mean float64, scored bool) {
	s, sum := s.scored(), 0
	for _, d := range s {
		sum += d.Score
	}
	return float64(sum) / float64(len(s)), len(s) > 0
}

// LowWeek finds a low mean in the seven days up to last.
func (s Days) LowWeek(last civil.Date) (Trend, bool) {
	week := s.Week(last).scored()
	mean, _ := week.Mean()
	shown := math.Floor(mean*10) / 10 // never rounded up to the threshold
	return Trend{From: last.AddDays(1 - WeekDays), To: last, Count: len(week), Now: shown}, len(week) >= lowMinimum && mean < lowMean
}

// ClosesWeek reports whether the seven days up to a day are judged as a week.
// Monday to Sunday are, once they are over. So are those up to any score if they
// hold one from before its Monday, as no calendar week has both.
func (s Days) ClosesWeek(day, today civil.Date) bool {
	monday := MondayOf(day)
	if day == monday.AddDays(WeekDays-1) {
		return day < today
	}
	week := s.Week(day).scored()
	return len(week) > 0 && week[0].Date < monday && week.last().Date == day
}

// MondayOf returns the first day of a day's week.
func MondayOf(day civil.Date) civil.Date {
	return day.AddDays(-(int(day.Start(time.UTC).Weekday()-time.Monday) + WeekDays) % WeekDays)
}

// Decline finds a long enough fall that reaches into the days from one to another,
// wherever it began.
func (s Days) Decline(from, to civil.Date) (Trend, bool) {
	s = s.where(func(d Day) bool { return !d.Unscored && d.Date <= to })
	for ; len(s) > 0 && s.last().Date >= from; s = s[:len(s)-1] {
		if run := s.tail(func(before, after Day) bool { return after.Score < before.Score }); len(run) >= declineDays {
			return Trend{run[0].Date, run.last().Date, len(run), float64(run[0].Score), float64(run.last().Score)}, true
		}
	}
	return Trend{}, false
}

// Fast finds too many days without food that reach into those from one to another,
// if nothing in these says that it is over.
func (s Days) Fast(from, to civil.Date, species string) (Trend, bool) {
	s = s.where(func(d Day) bool { return (d.Ate || d.Fasted) && d.Date <= to })
	if len(s) == 0 || s.last().Date < from || s.last().Ate {
		return Trend{}, false
	}
	run := s.tail(func(before, _ Day) bool { return before.Fasted })
	return Trend{From: run[0].Date, To: run.last().Date, Count: len(run)}, len(run) >= fastingDays(species)
}

// fastingDays is how many days without food are too many for a species. Small
// animals and unknown ones get the shorter wait.
func fastingDays(species string) int {
	if species == "dog" {
		return 2
	}
	return 1
}

// tail returns the unbroken days at the end of s of which each follows on from
// the one before.
func (s Days) tail(follows func(before, after Day) bool) Days {
	i := len(s) - 1
	for i > 0 && follows(s[i-1], s[i]) && s[i-1].Date.AddDays(1) == s[i].Date {
		i--
	}
	return s[i:]
}

func (s Days) last() Day { return s[len(s)-1] }

func (s Days) scored() Days { return s.where(func(d Day) bool { return !d.Unscored }) }

func (s Days) where(keep func(Day) bool) Days {
	return slices.DeleteFunc(slices.Clone(s), func(d Day) bool { return !keep(d) })
}
