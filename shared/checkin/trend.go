package checkin

import (
	"cmp"
	"math"
	"slices"
	"time"

	"petlore/shared/alert"
	"petlore/shared/civil"
	"petlore/shared/store"
)

// This file holds the rules on score and appetite. They do no I/O and read no clock.

const (
	weekDays    = 7
	lowMinimum  = 3  // check-ins in a week
	lowMean     = 60 // a week's mean under this is low
	declineDays = 7

	// lookBack is how many days before the last one a run is followed.
	lookBack = 37
)

// The kinds of alert that are looked for, in the order in which they are told.
var (
	checkinAlerts = []store.AlertKind{store.Declining, store.NotEating}                // after each check-in, beside a low week
	weeklyAlerts  = []store.AlertKind{store.LowMood, store.Declining}                  // by the weekly run
	dayAlerts     = []store.AlertKind{store.NotEating, store.Declining, store.LowMood} // all that rest on scores and appetite
)

// fastingDays is how many days without food are too many for a species. Small
// animals and unknown ones get the shorter wait.
func fastingDays(species string) int {
	if species == "dog" {
		return 2
	}
	return 1
}

// series is a pet's check-ins, oldest first.
type series []store.Checkin

// span is the days from one to another, both included.
type span struct{ from, to civil.Date }

func daysEnding(last civil.Date, n int) span { return span{last.AddDays(1 - n), last} }

// find applies the rule for a kind of alert to a span, as of its last day.
func (s series) find(kind store.AlertKind, in span, species string) (alert.Alert, bool) {
	s = s.within(span{to: in.to})
	switch kind {
	case store.LowMood:
		return s.scored().lowMood(daysEnding(in.to, weekDays))
	case store.Declining:
		return s.scored().declining(in)
	case store.NotEating:
		return s.notEating(in, fastingDays(species))
	default:
		return alert.Alert{}, false
	}
}

// alerts returns what the rules for these kinds find as of a day.
func (s series) alerts(day civil.Date, pet store.Pet, kinds ...store.AlertKind) []alert.Alert {
	var found []alert.Alert
	for _, kind := range kinds {
		in := daysEnding(day, weekDays)
		if kind == store.NotEating {
			in = daysEnding(day, 2) // yesterday's check-in may be made after midnight
		}
		if al, ok := s.find(kind, in, pet.Type); ok && alert.Wanted(pet, kind) {
			found = append(found, al)
		}
	}
	return found
}

// current returns what a check-in made today may have to tell.
func (s series) current(today civil.Date, pet store.Pet) []alert.Alert {
	found := s.alerts(today, pet, checkinAlerts...)
	for day := today; day >= today.AddDays(-weekDays); day = day.AddDays(-1) {
		if low := s.alerts(day, pet, store.LowMood); len(low) > 0 && s.closesWeek(day, today) {
			return append(found, low...)
		}
	}
	return found
}

// closesWeek reports whether the seven days up to a day are judged as a week.
// Monday to Sunday are, once they are over. So are those up to any score if they
// hold one from before its Monday, as no calendar week has both.
func (s series) closesWeek(day, today civil.Date) bool {
	monday := mondayOf(day)
	if day == monday.AddDays(weekDays-1) {
		return day < today
	}
	week := s.within(daysEnding(day, weekDays)).scored()
	return len(week) > 0 && week[0].Date < monday && week.last().Date == day
}

func mondayOf(day civil.Date) civil.Date {
	return day.AddDays(-(int(day.Start(time.UTC).Weekday()-time.Monday) + weekDays) % weekDays)
}

// recheck judges the alerts that a change to a day may bear on, each as of its own last day.
func (s series) recheck(changed civil.Date, species string) alert.Recheck {
	return func(told alert.Alert) (alert.Alert, bool) {
		if told.To < changed || !slices.Contains(dayAlerts, told.Kind) {
			return told, true
		}
		return s.find(told.Kind, span{told.To, told.To}, species)
	}
}

func (s series) lowMood(in span) (alert.Alert, bool) {
	week := s.within(in)
	mean := week.mean()
	shown := math.Floor(mean*10) / 10 // never rounded up to the threshold
	return alert.Alert{Kind: store.LowMood, From: in.from, To: in.to, Count: len(week), Now: shown}, len(week) >= lowMinimum && mean < lowMean
}

// declining finds a long enough fall that reaches into the span, wherever it began.
func (s series) declining(in span) (alert.Alert, bool) {
	for ; len(s) > 0 && s.last().Date >= in.from; s = s[:len(s)-1] {
		run := s.tail(func(before, after store.Checkin) bool { return after.Score < before.Score })
		if len(run) >= declineDays {
			al := run.alert(store.Declining)
			al.Was, al.Now = float64(run[0].Score), float64(run.last().Score)
			return al, true
		}
	}
	return alert.Alert{}, false
}

// notEating finds a fast that nothing since says is over.
func (s series) notEating(in span, days int) (alert.Alert, bool) {
	s = s.where(func(c store.Checkin) bool { return c.Appetite != "" })
	if len(s) == 0 || s.last().Date < in.from || s.last().Appetite != store.NoAppetite {
		return alert.Alert{}, false
	}
	run := s.tail(func(before, _ store.Checkin) bool { return before.Appetite == store.NoAppetite })
	return run.alert(store.NotEating), len(run) >= days
}

// tail returns the unbroken days at the end of s of which each follows on from
// the one before.
func (s series) tail(follows func(before, after store.Checkin) bool) series {
	i := len(s) - 1
	for i > 0 && follows(s[i-1], s[i]) && s[i-1].Date.AddDays(1) == s[i].Date {
		i--
	}
	return s[i:]
}

func (s series) alert(kind store.AlertKind) alert.Alert {
	return alert.Alert{Kind: kind, From: s[0].Date, To: s.last().Date, Count: len(s)}
}

func (s series) last() store.Checkin { return s[len(s)-1] }

func (s series) scored() series {
	return s.where(func(c store.Checkin) bool { return !c.Unscored })
}

// mean returns the mean score, or NaN of no check-ins.
func (s series) mean() float64 {
	sum := 0
	for _, c := range s {
		sum += c.Score
	}
	return float64(sum) / float64(len(s))
}

func (s series) within(in span) series {
	first, _ := s.position(in.from)
	end, found := s.position(in.to)
	if found {
		end++
	}
	return s[first:end]
}

func (s series) where(keep func(store.Checkin) bool) series {
	return slices.DeleteFunc(slices.Clone(s), func(c store.Checkin) bool { return !keep(c) })
}

// position returns where a day's check-in is, or would be.
func (s series) position(day civil.Date) (int, bool) {
	return slices.BinarySearchFunc(s, day, func(c store.Checkin, d civil.Date) int { return cmp.Compare(c.Date, d) })
}
