package care

import (
	"cmp"
	"iter"
	"slices"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
)

// LastDay is the day after which nothing is scheduled.
const LastDay civil.Date = "2199-12-31"

const (
	maxTimes  = 12 // a day
	maxDays   = 3660
	maxMonths = 120
)

// Schedule is when something is due, by the owner's clock: on one day, or from it
// every so many days or months, or on some days of the week.
type Schedule struct {
	Date        civil.Date      `json:"date"`
	Times       []string        `json:"times"` // such as "08:00", in order
	EveryDays   int             `json:"everyDays,omitempty"`
	Weekdays    memory.Weekdays `json:"weekdays,omitempty"`
	EveryMonths int             `json:"everyMonths,omitempty"`
	Until       civil.Date      `json:"until,omitempty"` // the last day
}

// Repeats reports whether s is for more than its first day.
func (s Schedule) Repeats() bool { return s.EveryDays > 0 || s.EveryMonths > 0 || s.Weekdays != "" }

// SameRhythm reports whether two schedules repeat alike.
func (s Schedule) SameRhythm(other Schedule) bool {
	return s.EveryDays == other.EveryDays && s.Weekdays == other.Weekdays && s.EveryMonths == other.EveryMonths
}

// Days yields the days of s from one day to another. It costs the same however long
// ago s began.
func (s Schedule) Days(from, to civil.Date) iter.Seq[civil.Date] {
	to, step := min(to, cmp.Or(s.Until, LastDay), LastDay), s.EveryDays
	if s.Weekdays != "" {
		step = 1
	}
	return func(yield func(civil.Date) bool) {
		if from > to {
			return
		}
		for n := max(s.Date.DaysUntil(from), 0) / max(step+31*s.EveryMonths, 1); ; n++ {
			day := s.Date.AddDays(n * step)
			if s.EveryMonths > 0 {
				day = s.Date.AddMonths(n * s.EveryMonths)
			}
			wanted := day >= from && (s.Weekdays == "" || s.Weekdays.Has(day.Weekday()))
			if day > to || wanted && !yield(day) || !s.Repeats() {
				return
			}
		}
	}
}

// First returns the first day of s from a day on, or "".
func (s Schedule) First(from civil.Date) civil.Date {
	for day := range s.Days(from, LastDay) {
		return day
	}
	return ""
}

// Fit puts s in its stored form, or says what is wrong with it.
func (s *Schedule) Fit() (err error) {
	if s.Date, err = civil.ParseDay(string(s.Date)); err != nil {
		return fault.NotADate.At("date", "date: %v", err)
	}
	if s.Until, err = civil.ParseField("until", string(s.Until)); err != nil {
		return err
	}
	s.Times = slices.Clone(s.Times)
	for i, text := range s.Times {
		if s.Times[i], err = civil.ParseClock("times", text); err != nil {
			return err
		}
	}
	slices.Sort(s.Times)
	switch s.Times, s.Until = slices.Compact(s.Times), s.Until.Last(); {
	case len(s.Times) > maxTimes:
		return fault.TooMany.At("times", "times is over the limit of %d times a day", maxTimes)
	case s.EveryDays < 0 || s.EveryDays > maxDays:
		return fault.OutOfRange.At("everyDays", "everyDays must be from 1 to %d", maxDays)
	case s.EveryMonths < 0 || s.EveryMonths > maxMonths:
		return fault.OutOfRange.At("everyMonths", "everyMonths must be from 1 to %d", maxMonths)
	case s.EveryDays > 0 && s.EveryMonths > 0, s.Weekdays != "" && s.EveryDays+s.EveryMonths > 0:
		return fault.Contradicts.At("everyDays", "give everyDays or everyMonths, not both, or weekdays alone")
	case s.Date > LastDay:
		return fault.OutOfRange.At("date", "date is after %s", LastDay)
	case s.Until != "" && s.Until < s.Date:
		return fault.BeforeStart.At("until", "until is before date")
	}
	return s.Weekdays.Fit("weekdays")
}
