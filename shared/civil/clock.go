package civil

import (
	"strings"
	"time"

	"golang.org/x/text/width"

	"petlore/shared/fault"
)

// Clock is the layout of a time of day.
const Clock = "15:04"

// ParseClock reads the time of day in a request's field, and returns it as HH:MM.
func ParseClock(field, text string) (string, error) {
	t, err := time.Parse(Clock, strings.TrimSpace(width.Fold.String(text)))
	if err != nil {
		return "", fault.NotATime.At(field, "%s: %.20q is not a time of day: write HH:MM, from 00:00 to 23:59", field, text)
	}
	return t.Format(Clock), nil
}

// At returns when a zone's clocks show a time, given as HH:MM, on the day d. As in
// iCalendar, a time that is shown twice means the first, and one that is skipped
// means as long after the change as it would have been: 02:30 becomes 03:30.
func (d Date) At(clock string, zone *time.Location) time.Time {
	wall, _ := time.Parse(time.DateOnly+Clock, string(d)+clock) // zero on failure
	byOffsetAt := func(t time.Time) time.Time {
		_, offset := t.In(zone).Zone()
		return wall.Add(-time.Duration(offset) * time.Second).In(zone)
	}
	old, changed := byOffsetAt(wall.AddDate(0, 0, -1)), byOffsetAt(wall.AddDate(0, 0, 1))
	if !old.Equal(changed) && old.Format(Clock) != clock && changed.Format(Clock) == clock {
		return changed
	}
	return old
}

// AddMonths keeps the day of the month, or takes the last of a shorter month.
func (d Date) AddMonths(n int) Date {
	t := d.Start(time.UTC)
	later := t.AddDate(0, n, 0)
	if later.Day() != t.Day() {
		later = later.AddDate(0, 0, -later.Day())
	}
	return DateOf(later)
}

// Weekday returns the day of the week on which d starts.
func (d Date) Weekday() time.Weekday { return d.Start(time.UTC).Weekday() }
