package record_test

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
)

// This file is the oracle: a sheet of paper for each medicine, read one day at a time.
// It uses nothing of package care.

// sheet is all that the family has written down about one medicine.
type sheet struct {
	name     string
	entries  map[string]sheetEntry // by the id of its memory
	reminder sheetReminder         // zero if it has none
	marks    map[int]sheetMark     // numbered from 1
}

// sheetEntry is a prescription or a stop.
type sheetEntry struct {
	id            string
	date, until   civil.Date
	entered       time.Time
	startsNow     bool // it was given no date
	stop, pending bool

	times, amounts []string // no times if it is given as needed
	everyDays      int
	weekdays       []string
	minHours       int
}

type sheetReminder struct {
	id   string
	from civil.Date
	set  time.Time
}

// place says which dose something is about: the nth of a day's, which was then at clock.
type place struct {
	date    civil.Date
	nth, of int // 0 for an extra dose
	clock   string
	times   string // of all the day's
}

type sheetMark struct {
	place
	status, amount, by string
	marked, given      time.Time
	putOff             time.Time
}

// sheetDose is a dose that is due, or a mark that belongs to none.
type sheetDose struct {
	place
	entry  sheetEntry // zero if it is not scheduled
	amount string
	due    time.Time
	putOff bool
	row    int // of its mark, or 0
	mark   sheetMark
}

func (d sheetDose) scheduled() bool { return d.entry.id != "" }
func (d sheetDose) status() string  { return cmp.Or(d.mark.status, "open") }
func (d sheetDose) open() bool      { return d.status() == "open" }

func instant(day civil.Date, clock string, zone *time.Location) time.Time {
	t, _ := time.ParseInLocation("2006-01-02 15:04", string(day)+" "+clock, zone)
	return t
}

// inOrder returns the entries that count, by date and then as entered.
func (s *sheet) inOrder() []sheetEntry {
	all := slices.SortedFunc(maps.Values(s.entries), func(a, b sheetEntry) int {
		return cmp.Or(cmp.Compare(a.date, b.date), a.entered.Compare(b.entered))
	})
	return slices.DeleteFunc(all, func(e sheetEntry) bool { return e.pending })
}

func (e sheetEntry) runsOn(day civil.Date) bool {
	return e.id != "" && !e.stop && (e.until == "" || day <= e.until)
}

// on returns the prescription in force on a day.
func (s *sheet) on(day civil.Date) (last sheetEntry, taken bool) {
	for _, e := range s.inOrder() {
		if e.date <= day {
			last = e
		}
	}
	return last, last.runsOn(day)
}

// from returns the prescriptions that are in force on a day or will be after it.
func (s *sheet) from(day civil.Date) []sheetEntry {
	return slices.DeleteFunc(s.inOrder(), func(e sheetEntry) bool {
		holder, taken := s.on(max(day, e.date))
		return !taken || holder.id != e.id
	})
}

// question returns the stop that waits for the owner's word. A later prescription answers it.
func (s *sheet) question() (sheetEntry, bool) {
	for _, q := range s.entries {
		if q.pending {
			return q, !slices.ContainsFunc(s.inOrder(), func(e sheetEntry) bool { return !e.stop && e.entered.After(q.entered) })
		}
	}
	return sheetEntry{}, false
}

func (s *sheet) stoppedBetween(after, through civil.Date) bool {
	return slices.ContainsFunc(s.inOrder(), func(e sheetEntry) bool { return e.stop && after < e.date && e.date <= through })
}

// fallsOn reports whether e has doses on a day, counting its days from first.
func (e sheetEntry) fallsOn(day, first civil.Date) bool {
	if e.weekdays != nil {
		return slices.Contains(e.weekdays, strings.ToLower(day.Weekday().String()[:3]))
	}
	return first.DaysUntil(day)%e.everyDays == 0
}

// schedule returns what is due on a day, by letting each entry up to it have its say.
func (s *sheet) schedule(day civil.Date, zone *time.Location) (doses []sheetDose) {
	var (
		before sheetEntry
		first  civil.Date
	)
	for _, e := range s.inOrder() {
		if e.date > day {
			break
		}
		if !e.startsNow || !before.runsOn(e.date) || e.everyDays != before.everyDays {
			first = e.date // else every other day stays on the same days
		}
		had := len(doses)
		doses = slices.DeleteFunc(doses, func(d sheetDose) bool {
			return e.stop || !e.startsNow || e.date != day || e.entered.Sub(d.due) < 90*time.Minute
		})
		kept := len(doses)
		for i, clock := range e.times {
			stillOwed := e.entered.Sub(instant(day, clock, zone)) < 90*time.Minute && len(e.times)-i <= had-kept &&
				kept > 0 && instant(day, clock, time.UTC).Sub(instant(day, doses[kept-1].clock, time.UTC)) >= 4*time.Hour
			if e.runsOn(day) && e.fallsOn(day, first) && (i >= kept || stillOwed) && (kept == 0 || clock > doses[kept-1].clock) {
				doses = append(doses, sheetDose{place: place{date: day, clock: clock}, entry: e, amount: e.amounts[i], due: instant(day, clock, zone)})
			}
		}
		before = e
	}
	var times []string
	for _, d := range doses {
		times = append(times, d.clock)
	}
	for i := range doses {
		doses[i].nth, doses[i].of, doses[i].times = i+1, len(doses), strings.Join(times, " ")
	}
	return doses
}

// among returns which of a day's doses p is about, or -1.
func (p place) among(doses []sheetDose) int {
	if p.nth == 0 || len(doses) == 0 {
		return -1
	}
	if p.of == len(doses) {
		return p.nth - 1
	}
	off := func(d sheetDose) time.Duration {
		return instant(p.date, p.clock, time.UTC).Sub(instant(p.date, d.clock, time.UTC)).Abs()
	}
	if d := slices.MinFunc(doses, func(a, b sheetDose) int { return cmp.Compare(off(a), off(b)) }); off(d) < 4*time.Hour {
		return d.nth - 1
	}
	return -1
}

// doses returns those of the days from one to another with their marks, in order of time.
func (s *sheet) doses(from, to civil.Date, zone *time.Location) (all []sheetDose) {
	for day := from; day <= to; day = day.AddDays(1) {
		doses := s.schedule(day, zone)
		for _, row := range s.rowsOf(day, len(doses)) {
			m := s.marks[row]
			if i := m.among(doses); i >= 0 && doses[i].row == 0 {
				d := &doses[i]
				d.row, d.mark = row, m
				if to := m.putOff.In(zone); !to.IsZero() && (!d.open() || !s.stoppedBetween(day, civil.DateOf(to))) {
					d.due, d.putOff = to, true
				}
			} else if m.status != "open" {
				all = append(all, sheetDose{place: m.place, due: instant(day, m.clock, zone), row: row, mark: m})
			}
		}
		all = append(all, doses...)
	}
	for i, d := range all {
		if !d.open() {
			all[i].amount = d.mark.amount
		}
	}
	slices.SortStableFunc(all, func(a, b sheetDose) int { return a.due.Compare(b.due) })
	return all
}

// rowsOf returns the marks of a day that has n doses, those with the best claim to one first.
func (s *sheet) rowsOf(day civil.Date, n int) []int {
	rank := func(m sheetMark) int {
		rank := 2 * slices.Index([]string{"done", "skipped", "open"}, m.status)
		if m.of != n {
			rank++
		}
		return rank
	}
	rows := slices.DeleteFunc(slices.Collect(maps.Keys(s.marks)), func(row int) bool { return s.marks[row].date != day })
	slices.SortFunc(rows, func(i, j int) int {
		a, b := s.marks[i], s.marks[j]
		return cmp.Or(rank(a)-rank(b), a.marked.Compare(b.marked), cmp.Compare(a.clock, b.clock), i-j)
	})
	return rows
}

func (s *sheet) reminds(d sheetDose) bool {
	return d.scheduled() && s.reminder.id != "" && d.date >= s.reminder.from
}

// gap is half the interval of e, or its minHours.
func (e sheetEntry) gap() time.Duration {
	hours := 24 * float64(e.everyDays)
	if e.weekdays != nil {
		hours = math.Inf(1)
		for i := range 7 {
			for n := 1; n <= 7; n++ {
				if day := e.date.AddDays(i); e.fallsOn(day, "") && e.fallsOn(day.AddDays(n), "") {
					hours = min(hours, 24*float64(n))
				}
			}
		}
	}
	if len(e.times) > 1 {
		hours = 24 / float64(len(e.times))
	}
	return time.Duration(max(hours/2, float64(e.minHours)) * float64(time.Hour))
}

// tooSoon reports whether d, given at a moment, would be too near another. Two that the
// same times put close together may be half as far apart as those, but no nearer than half the gap.
// An earlier day's dose keeps the gap of its own prescription, if that is shorter.
func (s *sheet) tooSoon(d sheetDose, at time.Time) bool {
	e, _ := s.on(d.date)
	return slices.ContainsFunc(slices.Collect(maps.Values(s.marks)), func(m sheetMark) bool {
		gap := e.gap()
		if d.scheduled() && m.times == d.times && (m.date != d.date || m.nth != d.nth) {
			planned := instant(d.date, d.clock, time.UTC).Sub(instant(m.date, strings.Fields(m.times)[m.nth-1], time.UTC)).Abs()
			gap = min(gap, max(gap/2, planned/2))
		}
		if step, taken := s.on(m.date); taken && d.scheduled() && m.nth > 0 && m.date < d.date {
			gap = min(gap, step.gap())
		}
		gap = max(gap, time.Duration(e.minHours)*time.Hour)
		return m.status == "done" && at.Sub(m.given).Abs() < gap
	})
}

func (s *sheet) copy() sheet {
	return sheet{s.name, maps.Clone(s.entries), s.reminder, maps.Clone(s.marks)}
}

// undo puts back what differs between two earlier states of s. It returns false if any
// of that has been changed since.
func (s *sheet) undo(before, after sheet) bool {
	ok := putBack(&s.name, before.name, after.name) && putBack(&s.reminder, before.reminder, after.reminder)
	return ok && putBackEach(s.entries, before.entries, after.entries) && putBackEach(s.marks, before.marks, after.marks)
}

func putBack[T any](now *T, before, after T) bool {
	if reflect.DeepEqual(before, after) {
		return true
	}
	unchanged := reflect.DeepEqual(*now, after)
	*now = before
	return unchanged
}

func putBackEach[K comparable, V any](now, before, after map[K]V) bool {
	keys := maps.Clone(before)
	maps.Copy(keys, after)
	for key := range keys {
		v := now[key]
		if !putBack(&v, before[key], after[key]) {
			return false
		}
		if now[key] = v; reflect.ValueOf(v).IsZero() {
			delete(now, key)
		}
	}
	return true
}
