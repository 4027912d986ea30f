package record_test

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/record"
)

// This file is what the people of a trial do about doses.

// screenRow is a row of Today that someone has in front of them.
type screenRow struct {
	record.Occurrence
	sheet *sheet
}

// nearby returns the doses of s that anyone might be looking at.
func (tr *trial) nearby(s *sheet) []sheetDose {
	return s.doses(tr.today().AddDays(-7), tr.today().AddDays(4), tr.zone)
}

// load has the actor read yesterday's and today's lists.
func (tr *trial) load() (screen []screenRow) {
	for _, day := range []civil.Date{tr.today(), tr.today().AddDays(-1)} {
		for _, o := range All[record.Occurrence](tr.actor.Owner, "/me/today?date="+string(day)) {
			i := slices.IndexFunc(tr.sheets, func(s *sheet) bool { return s.name == o.Name })
			screen = append(screen, screenRow{o, tr.sheets[i]})
		}
	}
	return screen
}

// row picks one of s from a screen, and finds the dose that is still as that shows it.
func (tr *trial) row(s *sheet, screen []screenRow) (row screenRow, d sheetDose, found bool) {
	row = pick(tr, "row", slices.DeleteFunc(slices.Clone(screen), func(row screenRow) bool { return row.sheet != s })...)
	tr.needs(row.Date >= tr.today().AddDays(-7))
	same := slices.DeleteFunc(tr.nearby(s), func(d sheetDose) bool {
		return !d.due.Equal(row.Due) || d.amount != row.Dose || d.status() != string(row.Status) || d.mark.by != row.By
	})
	if tr.needs(len(same) < 2); len(same) == 1 {
		d = same[0]
	}
	return row, d, len(same) == 1
}

func (tr *trial) tap(s *sheet) {
	screen := tr.load()
	if !tr.tapRow(s, screen) {
		tr.rt.Fatal("a tap on a fresh screen was refused")
	}
	tr.oldScreen = screen
}

func (tr *trial) tapOldScreen(s *sheet) { tr.tapRow(s, tr.oldScreen) }

// tapRow marks an open row or takes a mark back, and reports whether that was accepted.
func (tr *trial) tapRow(s *sheet, screen []screenRow) bool {
	row, d, found := tr.row(s, screen)
	route := "POST /pets/{pet}/medicines/" + row.MemoryID + "/doses"
	if row.ReminderID != "" && pick(tr, "by its reminder", true, false) {
		route = "POST /pets/{pet}/reminders/" + row.ReminderID + "/log"
	}
	status, given := "open", time.Time{}
	if row.Status == "open" {
		status = pick(tr, "status", "done", "done", "skipped")
	}
	body := JSON{"due": row.Due, "version": row.Version, "status": status}
	if status == "done" {
		if given = tr.now(); given.Sub(row.Due).Abs() < 2*Day && pick(tr, "says when", false, true) {
			body["at"] = given
		} else if row.Due.Before(given) {
			given = row.Due
		}
	}
	a, asked := tr.insist(route, body)
	switch {
	case a.Code == http.StatusConflict || a.Code == http.StatusNotFound:
		return false
	case !a.ok() || !found:
		tr.rt.Fatalf("the row is on paper: %v; the answer: %s", found, a.Body)
	}
	tr.mark(s, d, a, asked, status, given)
	return true
}

// giveNow names no row. Which dose it was is the product's to say, but not one that was given.
func (tr *trial) giveNow(s *sheet) {
	e, taken := s.on(tr.today())
	tr.needs(taken)
	extra := pick(tr, "extra", false, true)
	a, asked := tr.insist("POST /pets/{pet}/medicines/"+e.id+"/doses", JSON{"extra": extra})
	doses := tr.nearby(s)
	i := slices.IndexFunc(doses, func(d sheetDose) bool {
		return d.scheduled() && d.date == a.Date && d.due.Equal(a.Due) && d.status() != "done" && d.entry.amountAt(d.clock) == a.Dose
	})
	switch now := tr.now(); {
	case a.ok() && a.Extra && slices.Contains(e.amounts, a.Dose):
		tr.mark(s, sheetDose{place: place{date: tr.today(), clock: now.Format("15:04")}, amount: a.Dose}, a, asked, "done", now)
	case a.ok() && !a.Extra && !extra && i >= 0:
		doses[i].amount = a.Dose
		tr.mark(s, doses[i], a, asked, "done", now)
	default:
		tr.rt.Fatalf("no such dose was to be given: %s", a.Body)
	}
}

func (e sheetEntry) amountAt(clock string) string { return e.amounts[slices.Index(e.times, clock)] }

// insist repeats a request with ?confirm=true if it is asked to.
func (tr *trial) insist(route string, body any) (a answer, asked bool) {
	if a = tr.try(route, body); a.Fault() == fault.ConfirmationRequired {
		return tr.try(route+"?confirm=true", body), true
	}
	return a, false
}

// mark writes down what was done about d. It was to be asked about if, and only if, it came too soon.
func (tr *trial) mark(s *sheet, d sheetDose, a answer, asked bool, status string, given time.Time) {
	if soon := status == "done" && s.tooSoon(d, given); soon != asked {
		tr.rt.Fatalf("too soon: %v; asked: %v", soon, asked)
	}
	row, m := s.rowFor(d)
	m.status, m.amount, m.by, m.marked, m.given = status, "", "", time.Time{}, given
	if status != "open" {
		m.amount, m.by, m.marked = d.amount, tr.actor.name, tr.now()
	}
	tr.write(s, a, func() { s.marks[row] = m })
}

// rowFor returns the mark of d, saying which dose it is now. An open one stays on the
// sheet whatever is undone.
func (s *sheet) rowFor(d sheetDose) (row int, m sheetMark) {
	row, m = cmp.Or(d.row, len(s.marks)+1), cmp.Or(d.mark, sheetMark{place: d.place, status: "open"})
	if m.nth, m.of, m.times = d.nth, d.of, d.times; d.open() {
		s.marks[row] = m
	}
	return row, m
}

// putOff is refused if the dose would reach the next one, or be over two days late.
func (tr *trial) putOff(s *sheet) {
	row, d, _ := tr.row(s, tr.load())
	doses := tr.nearby(s)
	tr.needs(d.open() && !slices.ContainsFunc(doses, func(o sheetDose) bool { return o.due.Equal(d.due) && o.place != d.place }))
	to := slices.MaxFunc([]time.Time{d.due, tr.now()}, time.Time.Compare).Truncate(time.Minute).Add(pick(tr, "by", 30*time.Minute, 3*time.Hour, 14*time.Hour))
	refused := to.Sub(instant(d.date, d.clock, tr.zone)) > 2*Day || s.stoppedBetween(d.date, civil.DateOf(to.In(tr.zone))) ||
		slices.ContainsFunc(doses, func(o sheetDose) bool { return o.scheduled() && o.due.After(d.due) && !o.due.After(to) })
	a := tr.try("POST /pets/{pet}/reminders/"+row.ReminderID+"/later", JSON{"due": row.Due, "to": to})
	if a.ok() == refused {
		tr.rt.Fatalf("to be refused: %v; the answer: %s", refused, a.Body)
	}
	if a.ok() {
		row, m := s.rowFor(d)
		m.putOff = to.UTC()
		tr.write(s, a, func() { s.marks[row] = m })
	}
}
