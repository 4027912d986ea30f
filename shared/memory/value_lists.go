package memory

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"petlore/shared/fault"
)

// The lists in a [Value] are lists in JSON. Here they are text, so that values compare with ==.

// Times are times of day with spaces between, such as "08:00 20:00".
type Times string

// TimesOf joins times of day.
func TimesOf(list ...string) Times { return Times(strings.Join(list, " ")) }

// List returns each time.
func (t Times) List() []string { return strings.Fields(string(t)) }

// MarshalJSON writes a list.
func (t Times) MarshalJSON() ([]byte, error) { return json.Marshal(t.List()) }

// UnmarshalJSON reads a list.
func (t *Times) UnmarshalJSON(data []byte) error { return readList(data, t, TimesOf) }

// Doses are the doses of one day, a line each.
type Doses string

// DosesOf joins doses.
func DosesOf(list ...string) Doses {
	lines := make([]string, len(list))
	for i, dose := range list {
		lines[i] = strings.Join(strings.Fields(dose), " ")
	}
	return Doses(strings.Join(lines, "\n"))
}

// List returns each dose.
func (d Doses) List() []string {
	if d == "" {
		return nil
	}
	return strings.Split(string(d), "\n")
}

// MarshalJSON writes a list.
func (d Doses) MarshalJSON() ([]byte, error) { return json.Marshal(d.List()) }

// UnmarshalJSON reads a list.
func (d *Doses) UnmarshalJSON(data []byte) error { return readList(data, d, DosesOf) }

// Weekdays are days of the week with spaces between, such as "mon thu".
type Weekdays string

var weekdayNames = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// WeekdaysOf joins days of the week.
func WeekdaysOf(list ...string) Weekdays { return Weekdays(strings.Join(list, " ")) }

// List returns each day.
func (w Weekdays) List() []string { return strings.Fields(string(w)) }

// Has reports whether day is one of w.
func (w Weekdays) Has(day time.Weekday) bool {
	return strings.Contains(string(w), weekdayNames[(day+6)%7])
}

// Fit shortens each day to three letters and puts them in order. field names w in an error.
func (w *Weekdays) Fit(field string) error {
	var days []string
	for _, day := range strings.Fields(strings.ToLower(string(*w))) {
		if days = append(days, day[:min(len(day), 3)]); !slices.Contains(weekdayNames, days[len(days)-1]) {
			return fault.NotAChoice.At(field, "%s: %.20q is not one of %q", field, day, weekdayNames)
		}
	}
	*w = WeekdaysOf(slices.DeleteFunc(slices.Clone(weekdayNames), func(day string) bool { return !slices.Contains(days, day) })...)
	return nil
}

// MarshalJSON writes a list.
func (w Weekdays) MarshalJSON() ([]byte, error) { return json.Marshal(w.List()) }

// UnmarshalJSON reads a list.
func (w *Weekdays) UnmarshalJSON(data []byte) error { return readList(data, w, WeekdaysOf) }

func readList[T ~string](data []byte, to *T, join func(...string) T) error {
	var list []string
	err := json.Unmarshal(data, &list)
	*to = join(list...)
	return err
}
