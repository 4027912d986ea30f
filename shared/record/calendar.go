package record

import (
	"context"
	"fmt"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/store"
)

const (
	localLayout   = "20060102T150405"
	calendarYears = 10 // for which a calendar lists its zone's changes of clock
	shortestMonth = 28
	longestMonth  = 31
)

// Calendar returns a pet's reminders as iCalendar: an event with an alarm for each
// time of day, and for each step of a taper. Those of a medicine that is over are left out.
func (s Service) Calendar(ctx context.Context, a store.Access) (string, error) {
	book, err := Book(ctx, s.Store, a, "", "")
	if err != nil {
		return "", err
	}
	now := s.now(a)
	cal, first := ics.NewCalendarFor("Petlore"), civil.DateOf(now)
	for _, r := range book.Reminders.Items {
		first = min(first, r.Date)
	}
	addZone(cal, first.At("00:00", book.Zone).Add(-time.Second), now.AddDate(calendarYears, 0, 0))
	for _, p := range book.Plans {
		if _, goesOn := book.Next(p, now); !goesOn && p.Medicine != nil {
			continue
		}
		for i, stretch := range p.Reminded() {
			for n, slot := range stretch.Slots {
				summary := s.speaker(a).say("event", "{pet}", language.OneLine(a.Pet.Name), "{text}", language.OneLine(p.Label(slot.Dose, a.Lang())))
				for j, rule := range recurrences(stretch.Schedule, book.Zone) {
					addEvent(cal, fmt.Sprintf("%s-%d-%d-%d@petlore", p.Reminder.ID, i, n, j), rule, slot.Time, summary, now)
				}
			}
		}
	}
	return cal.Serialize(ics.WithNewLineWindows), nil
}

func addEvent(cal *ics.Calendar, id string, r recurrence, clock, summary string, now time.Time) {
	event := cal.AddEvent(id)
	event.SetDtStampTime(now)
	event.SetProperty(ics.ComponentPropertyDtStart, r.first.At(clock, time.UTC).Format(localLayout), ics.WithTZID(now.Location().String()))
	event.SetProperty(ics.ComponentPropertyDuration, "PT5M")
	event.SetSummary(summary)
	if r.rule != "" {
		event.AddRrule(r.rule)
	}
	alarm := event.AddAlarm()
	alarm.SetAction(ics.ActionDisplay)
	alarm.SetTrigger("PT0S")
	alarm.SetProperty(ics.ComponentPropertyDescription, summary)
}

// recurrence is an event's first day and its RRULE, which is "" for once.
type recurrence struct {
	first civil.Date
	rule  string
}

// recurrences returns the events that together fall on the days of a schedule.
func recurrences(s care.Schedule, zone *time.Location) (all []recurrence) {
	switch {
	case s.Weekdays != "":
		days := s.Weekdays.List()
		for i, day := range days {
			days[i] = strings.ToUpper(day[:2])
		}
		all = []recurrence{{s.Date, "FREQ=WEEKLY;BYDAY=" + strings.Join(days, ",")}}
	case s.EveryMonths > 0:
		all = monthly(s)
	case s.EveryDays > 0:
		all = []recurrence{{s.Date, fmt.Sprintf("FREQ=DAILY;INTERVAL=%d", s.EveryDays)}}
	default:
		return []recurrence{{first: s.Date}}
	}
	if s.Until != "" && s.Until < care.LastDay {
		for i := range all {
			all[i].rule += ";UNTIL=" + s.Until.AddDays(1).At("00:00", zone).Add(-time.Second).UTC().Format(localLayout+"Z")
		}
	}
	return all
}

// monthly takes the last day of a month that is too short, which iCalendar would skip.
// February gets an event of its own, since Android's calendar ignores BYSETPOS.
func monthly(s care.Schedule) []recurrence {
	rule := fmt.Sprintf("FREQ=MONTHLY;INTERVAL=%d", s.EveryMonths)
	day := s.Date.Start(time.UTC).Day()
	switch {
	case day <= shortestMonth:
		return []recurrence{{s.Date, rule}}
	case day == longestMonth:
		return []recurrence{{s.Date, rule + ";BYMONTHDAY=-1"}}
	}
	var all []recurrence
	for _, part := range []struct {
		february bool
		rule     string
	}{{false, fmt.Sprintf(";BYMONTH=1,3,4,5,6,7,8,9,10,11,12;BYMONTHDAY=%d", day)}, {true, ";BYMONTH=2;BYMONTHDAY=-1"}} {
		for first := range s.Days(s.Date, s.Date.AddMonths(12*s.EveryMonths)) {
			if (first.Start(time.UTC).Month() == time.February) == part.february {
				all = append(all, recurrence{first, rule + part.rule})
				break
			}
		}
	}
	return all
}

// addZone describes the zone of from, with its changes of clock up to a moment.
func addZone(cal *ics.Calendar, from, to time.Time) {
	zone := cal.AddTimezone(from.Location().String())
	for t := from; !t.IsZero() && t.Before(to); _, t = t.ZoneBounds() {
		before := t.Add(-time.Second)
		_, offset := before.Zone()
		var period ics.ComponentBase
		period.SetProperty(ics.ComponentPropertyDtStart, t.In(time.FixedZone("", offset)).Format(localLayout))
		period.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetfrom), before.Format("-0700"))
		period.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetto), t.Format("-0700"))
		if t.IsDST() {
			zone.Components = append(zone.Components, &ics.Daylight{ComponentBase: period})
		} else {
			zone.Components = append(zone.Components, &ics.Standard{ComponentBase: period})
		}
	}
}
