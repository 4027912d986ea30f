package care

import (
	"slices"
	"testing"
	"time"

	"petlore/shared/civil"
)

func TestSchedules(t *testing.T) {
	at := func(times ...string) []string { return times }
	for _, tt := range []struct {
		name, zone, from string
		schedule         Schedule
		want             []string // the first four
	}{
		{"once", "Asia/Shanghai", "2026-01-01", Schedule{Date: "2026-01-15", Times: at("09:00")}, at("2026-01-15T09:00:00+08:00")},
		{"once, and past", "Asia/Shanghai", "2026-01-16", Schedule{Date: "2026-01-15", Times: at("09:00")}, nil},
		{"a course", "UTC", "2026-01-02", Schedule{Date: "2026-01-01", Times: at("00:00", "20:00"), EveryDays: 1, Until: "2026-01-02"},
			at("2026-01-02T00:00:00Z", "2026-01-02T20:00:00Z")},
		{"every third day, ten years on", "UTC", "2036-01-01", Schedule{Date: "2026-01-01", Times: at("08:00"), EveryDays: 3, Until: "2036-01-05"},
			at("2036-01-03T08:00:00Z")},
		{"weekdays", "UTC", "2026-03-11", Schedule{Date: "2026-03-01", Times: at("08:00"), Weekdays: "mon thu", Until: "2026-03-16"},
			at("2026-03-12T08:00:00Z", "2026-03-16T08:00:00Z")},
		{"the 31st", "UTC", "2028-02-01", Schedule{Date: "2026-01-31", Times: at("08:00"), EveryMonths: 1},
			at("2028-02-29T08:00:00Z", "2028-03-31T08:00:00Z", "2028-04-30T08:00:00Z", "2028-05-31T08:00:00Z")},
		{"a leap day, yearly", "UTC", "2024-03-01", Schedule{Date: "2024-02-29", Times: at("08:00"), EveryMonths: 12},
			at("2025-02-28T08:00:00Z", "2026-02-28T08:00:00Z", "2027-02-28T08:00:00Z", "2028-02-29T08:00:00Z")},
		{"a time that the clocks skip", "America/Los_Angeles", "2026-03-08", Schedule{Date: "2026-03-01", Times: at("02:30", "03:30", "08:00"), EveryDays: 1},
			at("2026-03-08T03:30:00-07:00", "2026-03-08T08:00:00-07:00", "2026-03-09T02:30:00-07:00", "2026-03-09T03:30:00-07:00")},
		{"a time that they show twice", "Europe/London", "2026-10-25", Schedule{Date: "2026-03-01", Times: at("01:30", "08:00"), EveryDays: 1},
			at("2026-10-25T01:30:00+01:00", "2026-10-25T08:00:00Z", "2026-10-26T01:30:00Z", "2026-10-26T08:00:00Z")},
		{"a day with no midnight", "America/Santiago", "2026-09-06", Schedule{Date: "2026-09-06", Times: at("00:00")}, at("2026-09-06T01:00:00-03:00")},
	} {
		zone, err := time.LoadLocation(tt.zone)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		b := Open(Pages{Reminders: Reminders{Items: []Reminder{{ID: "r", Schedule: tt.schedule}}}, Zone: zone})
		for _, d := range b.Doses(civil.Date(tt.from), civil.Date(tt.from).AddDays(4*366)) {
			got = append(got, d.Due.Format(time.RFC3339))
		}
		got = slices.Compact(got)
		got = got[:min(len(got), 4)]
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
