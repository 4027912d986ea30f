package record_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/google/go-cmp/cmp"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/record"
	"petlore/shared/report"
)

// This file compares what the product shows with the paper.

func (tr *trial) check() {
	tr.checkPushes(false)
	for n := -1; n <= 1; n++ {
		tr.checkDay(tr.today().AddDays(n))
	}
	tr.checkGiven()
	tr.checkCalendar()
	tr.checkReport()
}

// agree compares two lists in any order.
func (tr *trial) agree(what string, got, want []string) {
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		tr.rt.Fatalf("%s, at %s (-paper +product):\n%s", what, tr.now().Format(time.RFC3339), cmp.Diff(want, got))
	}
}

// listed returns the doses of s that a day's list has: those of its reminder, and any that is marked.
func (tr *trial) listed(s *sheet, day civil.Date) []sheetDose {
	return slices.DeleteFunc(s.doses(day.AddDays(-3), day.AddDays(3), tr.zone), func(d sheetDose) bool {
		return d.date != day && civil.DateOf(d.due) != day || d.open() && !s.reminds(d)
	})
}

// looksTooSoon goes by now for a dose of the last 24 hours, which may yet be given.
func (tr *trial) looksTooSoon(s *sheet, d sheetDose) bool {
	if late := tr.now().Sub(d.due); 0 < late && late < Day {
		return s.tooSoon(d, tr.now())
	}
	return s.tooSoon(d, d.due)
}

func (tr *trial) checkDay(day civil.Date) {
	const row = "%s %s %s %s by %q, too soon: %v, in question: %v"
	var got, want []string
	for _, o := range All[record.Occurrence](tr.actor.Owner, "/me/today?date="+string(day)) {
		got = append(got, fmt.Sprintf(row, o.Due.Format(time.RFC3339), o.Name, o.Dose, o.Status, o.By, o.TooSoon != "", o.Question != ""))
		if o.Status == "open" && o.Text != o.Name+" "+o.Dose {
			tr.rt.Fatalf("%s %s is shown as %s", o.Name, o.Dose, o.Text)
		}
	}
	for _, s := range tr.sheets {
		_, asked := s.question()
		for _, d := range tr.listed(s, day) {
			want = append(want, fmt.Sprintf(row, d.due.Format(time.RFC3339), s.name, d.amount, d.status(), d.mark.by, d.open() && tr.looksTooSoon(s, d), d.open() && asked))
		}
	}
	tr.agree("the list of "+string(day), got, want)
}

// checkGiven holds the dose log to what was written down when each dose was given.
func (tr *trial) checkGiven() {
	var got, want []string
	for _, o := range All[record.LoggedDose](tr.actor.Owner, "/pets/{pet}/doses") {
		if o.Status == "done" {
			got = append(got, fmt.Sprintln(o.At.UTC().Truncate(time.Minute), o.Name, o.Dose, o.By))
		}
	}
	for _, s := range tr.sheets {
		for _, m := range s.marks {
			if m.status == "done" {
				want = append(want, fmt.Sprintln(m.given.UTC().Truncate(time.Minute), s.name, m.amount, m.by))
			}
		}
	}
	tr.agree("the doses given", got, want)
}

// checkCalendar compares the coming days. A calendar does not know of one dose that was put off.
func (tr *trial) checkCalendar() {
	cal, err := ical.NewDecoder(tr.actor.Send("GET /pets/{pet}/reminders.ics", nil).Body).Decode()
	if err != nil {
		tr.rt.Fatal(err)
	}
	from, last := tr.now(), tr.today().AddDays(8)
	var got, want []string
	for _, event := range cal.Events() {
		summary, _ := event.Props.Text(ical.PropSummary)
		start, startErr := event.DateTimeStart(time.UTC)
		rule, err := event.RecurrenceSet(time.UTC)
		if err != nil || startErr != nil {
			tr.rt.Fatal(err, startErr)
		}
		moments := []time.Time{start}
		if rule != nil {
			moments = rule.Between(from, from.Add(10*Day), true)
		}
		for _, m := range moments {
			if m.After(from) && civil.DateOf(m) <= last {
				got = append(got, m.Format(time.RFC3339)+" "+summary)
			}
		}
	}
	for _, s := range tr.sheets {
		goesOn := slices.ContainsFunc(s.doses(tr.today().AddDays(-3), last, tr.zone), func(d sheetDose) bool { return s.reminds(d) && d.due.After(from) })
		for day := tr.today(); goesOn && day <= last; day = day.AddDays(1) {
			for _, d := range s.schedule(day, tr.zone) {
				if s.reminds(d) && d.due.After(from) {
					want = append(want, d.due.Format(time.RFC3339)+" 薯条："+s.name+" "+d.amount)
				}
			}
		}
	}
	tr.agree("the calendar", got, want)
}

var milligrams = regexp.MustCompile(`\d+mg`)

func (tr *trial) checkReport() {
	r := Do[report.Report](tr.actor.Owner, "GET /pets/{pet}/report", nil)
	var got, want []string
	for _, it := range r.Medicines {
		if name, regimen, _ := strings.Cut(it.Medicine, " "); !it.Pending && it.Date <= tr.today() {
			got = append(got, fmt.Sprint(name, slices.Compact(milligrams.FindAllString(regimen, -1))))
		}
	}
	for _, s := range tr.sheets {
		if e, taken := s.on(tr.today()); taken {
			want = append(want, fmt.Sprint(s.name, e.distinctAmounts()))
		}
		var tally report.Doses
		if i := slices.IndexFunc(r.Doses, func(d report.Doses) bool { return d.Name == s.name }); i >= 0 {
			tally = r.Doses[i]
		}
		tr.checkTally(s, tally)
	}
	tr.agree("the report's medicines", got, want)
}

// checkTally leaves it open whether a dose that was entered after its time counts as not marked.
func (tr *trial) checkTally(s *sheet, got report.Doses) {
	count, backdated := map[string]int{}, 0
	for _, d := range s.doses(tr.today().AddDays(-29), tr.today(), tr.zone) {
		switch {
		case d.open() && (!s.reminds(d) || d.date == tr.today() || d.due.After(tr.now()) || d.due.Before(s.reminder.set)):
		case d.open() && d.due.Before(d.entry.entered):
			backdated++
		default:
			count[d.status()]++
		}
	}
	if got.Given != count["done"] || got.Skipped != count["skipped"] || got.Unmarked < count["open"] || got.Unmarked > count["open"]+backdated {
		tr.rt.Fatalf("the report has %+v for %s, want %v and up to %d more not marked", got, s.name, count, backdated)
	}
}

// promptRecord is the care record as the advisor is shown it.
type promptRecord struct {
	CurrentMedicines []struct {
		promptPrescription
		Name            string
		Later           []promptPrescription
		SaidToBeStopped bool
	}
	DueToday []struct{ Time, Text, Status string }
}

type promptPrescription struct {
	NotBefore             civil.Date
	Dose                  string
	DoseAtEachTime, Times []string
}

func (tr *trial) checkPrompt() {
	var shown promptRecord
	if _, rest, found := strings.Cut(PromptFor(tr.actor.Owner, "今天的药怎么喂？"), "的照护记录（"); found {
		_, fields, _ := strings.Cut(rest, "{")
		if err := json.NewDecoder(strings.NewReader("{" + fields)).Decode(&shown); err != nil {
			tr.rt.Fatal(err)
		}
	}
	var got, want []string
	for _, m := range shown.CurrentMedicines {
		for _, p := range append(m.Later, m.promptPrescription) {
			amounts := slices.Compact(milligrams.FindAllString(fmt.Sprint(p.Dose, p.DoseAtEachTime), -1))
			got = append(got, fmt.Sprintln(m.Name, "from", max(p.NotBefore, tr.today()), amounts, p.Times, m.SaidToBeStopped))
		}
	}
	for _, d := range shown.DueToday {
		got = append(got, fmt.Sprintln(d.Time, milligrams.FindString(d.Text), d.Status))
	}
	for _, s := range tr.sheets {
		_, asked := s.question()
		for _, e := range s.from(tr.today()) {
			want = append(want, fmt.Sprintln(s.name, "from", max(e.date, tr.today()), e.distinctAmounts(), e.times, asked))
		}
		for _, d := range tr.listed(s, tr.today()) {
			want = append(want, fmt.Sprintln(d.due.Format("15:04"), d.amount, d.status()))
		}
	}
	tr.agree("the prompt", got, want)
}
