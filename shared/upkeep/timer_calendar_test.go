package upkeep_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-ical"
	"github.com/google/go-cmp/cmp"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/record"
)

// The parser and the expander of rules are not the library that writes the file.
func TestTheCalendarReadsBackAsTheSameOccurrences(t *testing.T) {
	h := newHome(t)
	Do[JSON](h.Owner, "PUT /me", `{"timezone":"America/Los_Angeles"}`)
	h.set(JSON{"text": strings.Repeat("喂药; 半片, 饭后\\", 8), "times": []string{"08:00", "23:30"}, "everyDays": 2, "date": "2026-10-20", "until": "2026-11-09"})
	h.set(JSON{"text": "复查\r\nEND:VEVENT", "date": "2027-01-15"})
	for _, date := range []string{"2026-03-15", "2026-03-29", "2026-03-30", "2026-03-31"} {
		h.set(JSON{"text": "驱虫 " + date, "date": date, "everyMonths": 1})
	}
	h.set(JSON{"memoryId": h.prescribe(JSON{"name": "速诺", "dose": "50mg", "until": "2026-03-17"}).ID, "everyDays": 1, "date": "2026-03-12"})
	stopped := h.prescribe(JSON{"name": "泼尼松龙"}).ID
	h.set(JSON{"memoryId": stopped, "everyDays": 1})
	Do[JSON](h.Owner, "POST /pets/{pet}/medicines/"+stopped+"/stop?confirm=true", nil)
	h.set(JSON{"text": "补液", "weekdays": []string{"mon", "thu"}, "date": "2026-03-11", "until": "2026-03-23"})
	for i, step := range []string{`"date":"2026-03-12","value":{"name":"Pred","doses":["10mg","5mg"],"times":["08:00","20:00"]}`,
		`"date":"2026-03-15","value":{"name":"Pred","dose":"5mg","everyDays":2,"until":"2026-03-20"}`} {
		if id := Do[memory.View](h.Owner, "POST /pets/{pet}/memories", `{"slot":"medication",`+step+`}`).ID; i == 0 {
			h.set(JSON{"memoryId": id})
		}
	}

	r := h.Send("GET /pets/{pet}/reminders.ics", nil)
	WantNotIn(t, r.Body.String(), "BYSETPOS") // which Android ignores
	cal, err := ical.NewDecoder(r.Body).Decode()
	if err == nil {
		err = ical.NewEncoder(new(strings.Builder)).Encode(cal) // which checks the required properties
	}
	if err != nil || !strings.HasPrefix(r.Header().Get("Content-Type"), "text/calendar") {
		t.Fatal(err, r.Header())
	}
	var got, want []string
	for _, event := range cal.Events() {
		summary, _ := event.Props.Text(ical.PropSummary)
		start, startErr := event.DateTimeStart(time.UTC)
		rule, err := event.RecurrenceSet(time.UTC)
		if err != nil || startErr != nil || len(event.Children) != 1 {
			t.Fatal(err, startErr, event.Children)
		}
		moments := []time.Time{start}
		if rule != nil {
			moments = rule.Between(Start, time.Date(2028, 4, 1, 0, 0, 0, 0, start.Location()), true)
		}
		for _, m := range moments {
			got = append(got, m.Format(time.RFC3339)+summary)
		}
	}
	for _, o := range h.occurrences("2026-03-11", "2028-03-31") {
		want = append(want, o.Due.Format(time.RFC3339)+"薯条："+o.Text)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || len(want) != 22+1+4*25+6+4+6+3 {
		t.Errorf("got %d, want %d:\n%s", len(got), len(want), cmp.Diff(slices.Sorted(slices.Values(want)), got))
	}

	i := slices.IndexFunc(cal.Children, func(c *ical.Component) bool { return c.Name == ical.CompTimezone })
	autumn := cal.Children[i].Children[1].Props
	if got := autumn.Get(ical.PropDateTimeStart).Value + autumn.Get(ical.PropTimezoneOffsetTo).Value; got != "20261101T020000-0800" {
		t.Errorf("the clocks go back at %s", got)
	}
}

func (h *home) occurrences(from, to civil.Date) (all []record.Occurrence) {
	book, err := record.Book(h.Context(), h.World.App.Store, h.Access(), from, to)
	if err != nil {
		h.Fatal(err)
	}
	for _, d := range book.Doses(from, to) {
		if d.Reminded() {
			all = append(all, record.Describe(h.Access(), book, d, h.World.Now()))
		}
	}
	return all
}
