// Package civil handles calendar dates, which mean the same in every time zone.
package civil

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Lambda's runtime has no zone files

	"golang.org/x/text/width"

	"petlore/shared/fault"
)

// Beijing is the default zone of an owner, and the zone of quotas and schedules.
var Beijing = time.FixedZone("Asia/Shanghai", 8*60*60)

// Date is a day ("2026-03-05") or a month ("2026-03"). Dates compare as
// strings, and "" is no date.
type Date string

const monthOnly = "2006-01"

// DateOf returns the day that t falls on in its own zone.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

// MonthOf returns the month that t falls in.
func MonthOf(t time.Time) Date { return Date(t.Format(monthOnly)) }

var (
	yearFirst = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d{1,2})(?: ?[-/.月] ?(\d{1,2}) ?[日号號]?| ?月)?$`)
	yearLast  = regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d+$`)
)

// Parse reads a day or month written year first, such as 2026-03-05, 2026/3/5,
// 2026年3月5日 or 2026-03. It does not guess at 03/05/2026.
func Parse(s string) (Date, error) {
	text := strings.TrimSpace(width.Fold.String(s))
	m := yearFirst.FindStringSubmatch(text)
	switch {
	case yearLast.MatchString(text):
		return "", fmt.Errorf("%.40q is ambiguous: write the year first, as YYYY-MM-DD", s)
	case m == nil:
		return "", fmt.Errorf("%.40q is not a date: write YYYY-MM-DD", s)
	}
	month, _ := strconv.Atoi(m[2]) // the pattern admits only digits
	d := Date(fmt.Sprintf("%s-%02d", m[1], month))
	if day, err := strconv.Atoi(m[3]); err == nil {
		d += Date(fmt.Sprintf("-%02d", day))
	}
	if d.Start(time.UTC).Year() < 1900 {
		return "", fmt.Errorf("%.40q is not a date on the calendar", s)
	}
	return d, nil
}

// ParseDay is Parse for places where a month is not enough.
func ParseDay(s string) (Date, error) {
	d, err := Parse(s)
	if d.IsMonth() {
		return "", fmt.Errorf("%.40q names no day: write YYYY-MM-DD", s)
	}
	return d, err
}

// ParseField reads the optional date in a request's field, and names the field if
// it is not one.
func ParseField(name, value string) (Date, error) {
	if value == "" {
		return "", nil
	}
	date, err := Parse(value)
	if err != nil {
		return "", fault.NotADate.At(name, "%s: %v", name, err)
	}
	return date, nil
}

// IsMonth reports whether d names a whole month.
func (d Date) IsMonth() bool { return len(d) == len(monthOnly) }

// Start returns the first moment of d in a zone, or the zero time for no date.
func (d Date) Start(zone *time.Location) time.Time {
	layout := time.DateOnly
	if d.IsMonth() {
		layout = monthOnly
	}
	t, _ := time.ParseInLocation(layout, string(d), zone) // zero on failure
	return t
}

// AddDays returns the day n days after the start of d.
func (d Date) AddDays(n int) Date { return DateOf(d.Start(time.UTC).AddDate(0, 0, n)) }

// DaysUntil returns how many days the start of later is after the start of d.
func (d Date) DaysUntil(later Date) int {
	return int(later.Start(time.UTC).Sub(d.Start(time.UTC)) / (24 * time.Hour))
}

// Last returns the last day of a month, and any other date unchanged.
func (d Date) Last() Date {
	if !d.IsMonth() {
		return d
	}
	return DateOf(d.Start(time.UTC).AddDate(0, 1, -1))
}

// Within reports whether d touches the span from one date to another, both
// included. An empty bound is open.
func (d Date) Within(from, to Date) bool {
	return d.Last() >= from && (to == "" || d <= to.Last())
}
