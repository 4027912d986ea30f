package record_test

import (
	"maps"
	"slices"
	"time"

	"pgregory.net/rapid"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/fault"
)

// This file is what the people of a trial do to prescriptions, reminders and the clock.

const memoriesPath = "/pets/{pet}/memories"

var trialClocks = []string{"08:00", "20:00", "09:00", "21:00", "12:00", "15:00", "06:00", "23:30", "00:30"}

// steps returns all that can happen. What is listed twice happens twice as often.
func (tr *trial) steps() map[string]func(*rapid.T) {
	steps := map[string]func(*rapid.T){"": func(*rapid.T) { tr.check() }}
	for name, step := range map[string]func(*sheet){
		"prescribe": tr.prescribe, "prescribe again": tr.prescribe, "correct": tr.correct, "rename": tr.rename, "delete": tr.delete,
		"stop": tr.stop, "say it is stopped": tr.sayStopped, "answer": tr.answer, "undo": tr.undo, "undo again": tr.undo,
		"remind": func(s *sheet) { tr.remind(s, tr.today()) }, "move": tr.move, "cancel": tr.cancel, "put off": tr.putOff,
		"tap": tr.tap, "tap again": tr.tap, "tap an old screen": tr.tapOldScreen, "give now": tr.giveNow,
		"wait": tr.wait, "wait again": tr.wait, "wait for a dose": tr.waitForDose, "outage": tr.outage, "travel": tr.travel,
		"ask": func(*sheet) { tr.checkPrompt() },
	} {
		steps[name] = func(*rapid.T) {
			tr.actor = pick(tr, "who", tr.people...)
			step(tr.sheets[pick(tr, "medicine", 0, 0, 0, 1)])
		}
	}
	return steps
}

func (tr *trial) times(n int) []string {
	return slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.SampledFrom(trialClocks), n, n, rapid.ID).Draw(tr.rt, "times")))
}

// prescription draws one that starts on a date.
func (tr *trial) prescription(date civil.Date) sheetEntry {
	e := sheetEntry{date: date, times: tr.times(pick(tr, "a day", 2, 1, 2, 1, 3)), everyDays: 1}
	e.amounts = slices.Repeat([]string{tr.newAmount()}, len(e.times))
	switch pick(tr, "kind", "daily", "daily", "course", "alternate", "varied", "weekdays", "spaced", "as needed") {
	case "course":
		e.until = date.AddDays(pick(tr, "days", 0, 1, 4))
	case "alternate":
		e.everyDays = 2
	case "varied":
		e.amounts[0] = tr.newAmount()
	case "weekdays":
		e.everyDays, e.weekdays = 0, pick(tr, "weekdays", []string{"wed", "thu"}, []string{"mon", "wed", "fri"}, []string{"tue", "sat"})
	case "spaced":
		e.minHours = 7
	case "as needed":
		e.times, e.amounts, e.everyDays, e.minHours = nil, e.amounts[:1], 0, 8
	}
	return e
}

// value is e as a form sends it, with every field.
func (e sheetEntry) value(name string) JSON {
	if e.stop {
		return JSON{"name": name, "stopped": true}
	}
	v := JSON{
		"name": name, "dose": e.amounts[0], "doses": []string{}, "perDay": len(e.times), "times": append([]string{}, e.times...),
		"everyDays": e.everyDays, "weekdays": append([]string{}, e.weekdays...), "asNeeded": e.times == nil, "minHours": e.minHours, "until": e.until,
	}
	if len(e.distinctAmounts()) > 1 {
		v["dose"], v["doses"] = "", e.amounts
	}
	return v
}

func (e sheetEntry) distinctAmounts() []string { return slices.Compact(slices.Clone(e.amounts)) }

// enter adds an entry. One that would end the medicine must ask first, and is told yes.
func (tr *trial) enter(s *sheet, e sheetEntry) {
	body := JSON{"slot": "medication", "value": e.value(s.name)}
	if !e.startsNow {
		body["date"] = e.date
	}
	_, wasTaken := s.on(tr.today())
	a := tr.must("POST "+memoriesPath+"?confirm=true", body)
	asked := a.Status == "pending"
	if e.id, e.entered = a.ID, tr.now(); asked {
		tr.must("POST "+memoriesPath+"/"+a.ID+"/confirm", JSON{})
		a.Receipt.Undo = ""
	}
	tr.write(s, a, func() { s.entries[e.id] = e })
	if _, taken := s.on(tr.today()); wasTaken && !taken && !asked {
		tr.rt.Fatal("the medicine has ended without the owner's word")
	}
}

// prescribe also restarts a medicine that was stopped.
func (tr *trial) prescribe(s *sheet) {
	now := pick(tr, "starts now", true, false)
	e := tr.prescription(tr.today())
	if e.startsNow = now; !now {
		e = tr.prescription(tr.today().AddDays(pick(tr, "in days", 1, 0, -1, 2, -5)))
	}
	tr.enter(s, e)
}

func (tr *trial) anyPrescription(s *sheet) sheetEntry {
	return pick(tr, "entry", slices.DeleteFunc(s.inOrder(), func(e sheetEntry) bool { return e.stop })...)
}

func (tr *trial) correct(s *sheet) {
	old := tr.anyPrescription(s)
	e := tr.prescription(old.date.AddDays(pick(tr, "days later", 0, 0, 1, -1)))
	e.id, e.entered, e.startsNow = old.id, old.entered, old.startsNow && e.date == old.date
	a := tr.must("PUT "+memoriesPath+"/"+e.id+"?confirm=true", JSON{"date": e.date, "value": e.value(s.name)})
	tr.write(s, a, func() { s.entries[e.id] = e })
}

func (tr *trial) rename(s *sheet) {
	e, name := tr.anyPrescription(s), tr.newName()
	a := tr.must("PUT "+memoriesPath+"/"+e.id+"?confirm=true", JSON{"value": JSON{"name": name}})
	tr.write(s, a, func() { s.name = name })
}

func (tr *trial) delete(s *sheet) {
	e := pick(tr, "entry", s.inOrder()...)
	tr.write(s, tr.must("DELETE "+memoriesPath+"/"+e.id+"?confirm=true", nil), func() { delete(s.entries, e.id) })
}

// standing returns the prescription in force or else the next, and skips the step if the medicine is over.
func (tr *trial) standing(s *sheet) sheetEntry {
	ahead := s.from(tr.today())
	tr.needs(len(ahead) > 0)
	return ahead[0]
}

func (tr *trial) stop(s *sheet) {
	e, body := tr.standing(s), JSON{}
	stop := sheetEntry{stop: true, date: tr.today()}
	if e.date < stop.date && pick(tr, "since yesterday", false, true) {
		stop.date = stop.date.AddDays(-1)
		body["date"] = stop.date
	}
	a := tr.must("POST /pets/{pet}/medicines/"+e.id+"/stop?confirm=true", body)
	stop.id, stop.entered = a.ID, tr.now()
	tr.write(s, a, func() { s.stop(stop) })
}

// stop enters a stop in the place of any that waits, and of what had been planned for after it.
func (s *sheet) stop(stop sheetEntry) {
	maps.DeleteFunc(s.entries, func(_ string, e sheetEntry) bool {
		return e.pending || !e.stop && e.date > stop.date && e.entered.Before(stop.entered)
	})
	stop.pending = false
	s.entries[stop.id] = stop
}

func (tr *trial) sayStopped(s *sheet) {
	tr.standing(s)
	_, asked := s.question()
	tr.needs(!asked)
	q := sheetEntry{stop: true, pending: true, date: tr.today()}
	a := tr.must("POST "+memoriesPath, JSON{"slot": "medication", "value": q.value(s.name)})
	q.id, q.entered = a.ID, tr.now()
	tr.write(s, a, func() {
		maps.DeleteFunc(s.entries, func(_ string, e sheetEntry) bool { return e.pending })
		s.entries[q.id] = q
	})
}

func (tr *trial) answer(s *sheet) {
	q, asked := s.question()
	if tr.needs(asked); pick(tr, "it is stopped", true, false) {
		tr.write(s, tr.must("POST "+memoriesPath+"/"+q.id+"/confirm", JSON{}), func() { s.stop(q) })
	} else {
		tr.write(s, tr.must("DELETE "+memoriesPath+"/"+q.id+"?confirm=true", nil), func() { delete(s.entries, q.id) })
	}
}

// undo must work on the last thing done to a medicine. On anything earlier it may be
// refused, and must be if what that did has been changed since.
func (tr *trial) undo(*sheet) {
	tr.receipts = slices.DeleteFunc(tr.receipts, func(r paperReceipt) bool { return tr.now().Sub(r.issued) > 20*time.Hour })
	i := len(tr.receipts) - pick(tr, "receipts ago", 1, 1, 2, 3, 4)
	tr.needs(i >= 0)
	r := tr.receipts[i]
	tr.actor, tr.receipts = r.holder, slices.Delete(tr.receipts, i, i+1)
	switch a := tr.try("POST /me/undo", JSON{"token": r.token}); {
	case !a.ok() && (a.Fault() != fault.Conflict || r.write == tr.writes[r.sheet]):
		tr.rt.Fatalf("refused: %s", a.Body)
	case a.ok() && !r.sheet.undo(r.before, r.after):
		tr.rt.Fatal("the undo has overwritten a later change")
	}
	tr.writes[r.sheet]++
}

// remind asks for a reminder from a day on. Asking for a second gives the first.
func (tr *trial) remind(s *sheet, from civil.Date) {
	ahead := s.from(tr.today())
	if len(ahead) == 0 || ahead[0].times == nil {
		return
	}
	a := tr.must("POST /pets/{pet}/reminders", JSON{"memoryId": ahead[0].id, "date": from})
	if s.reminder.id == "" {
		tr.write(s, a, func() { s.reminder = sheetReminder{a.ID, from, tr.now()} })
	} else if a.ID != s.reminder.id {
		tr.rt.Fatal("the medicine has two reminders")
	}
}

// move gives the present and coming prescriptions new times for those of the present one.
func (tr *trial) move(s *sheet) {
	old := tr.standing(s).times
	tr.needs(s.reminder.id != "" && old != nil)
	times := tr.times(len(old))
	tr.needs(!passesMidnight(old, times) && !passesMidnight(times, old))
	a := tr.must("PUT /pets/{pet}/reminders/"+s.reminder.id, JSON{"times": times})
	tr.write(s, a, func() {
		for _, e := range s.from(tr.today()) {
			amountAt := map[string]string{}
			for i, clock := range e.times {
				if j := slices.Index(old, clock); j >= 0 {
					clock = times[j]
				}
				amountAt[clock] = e.amounts[i]
			}
			if e.times != nil && len(amountAt) == len(e.times) { // two doses never become one
				e.times, e.amounts = slices.Sorted(maps.Keys(amountAt)), nil
				for _, clock := range e.times {
					e.amounts = append(e.amounts, amountAt[clock])
				}
				s.entries[e.id] = e
			}
		}
	})
}

// passesMidnight reports whether the last of some times may have become the first of others.
// The sheet knows a dose only by its place in the day, so follow_test.go has those moves.
func passesMidnight(from, to []string) bool {
	const day = "2026-01-01"
	return len(from) > 1 && instant(day, to[0], time.UTC).Add(Day).Sub(instant(day, from[len(from)-1], time.UTC)) <= 6*time.Hour
}

func (tr *trial) cancel(s *sheet) {
	tr.needs(s.reminder.id != "" && pick(tr, "really", true, false))
	tr.write(s, tr.must("DELETE /pets/{pet}/reminders/"+s.reminder.id, nil), func() { s.reminder = sheetReminder{} })
}

func (tr *trial) wait(*sheet) {
	tr.pass(pick(tr, "for", 10*time.Minute, time.Hour, 2*time.Hour, 5*time.Hour, 11*time.Hour, Day))
}

// waitForDose goes to just before or after the next dose, where most faults lie.
func (tr *trial) waitForDose(s *sheet) {
	ahead := tr.timers[s].ahead
	tr.needs(len(ahead) > 0)
	d := tr.until(ahead[0].due) + pick(tr, "and", 10*time.Minute, time.Hour, 100*time.Minute, -20*time.Minute)
	tr.needs(d > 0)
	tr.pass(d)
}

// until is in whole minutes. The clock creeps on as it is read, so it is always just past one.
func (tr *trial) until(t time.Time) time.Duration { return t.Sub(tr.now().Truncate(time.Minute)) }

// pass lets time go by, with the timer running whenever a dose falls due.
func (tr *trial) pass(d time.Duration) {
	for d > 0 {
		step := d
		for _, timer := range tr.timers {
			if len(timer.ahead) > 0 {
				step = min(step, tr.until(timer.ahead[0].due))
			}
		}
		tr.jump(step)
		d -= step
	}
}

func (tr *trial) outage(*sheet) {
	tr.jump(pick(tr, "for", 3*time.Hour, 14*time.Hour, 30*time.Hour, 4*Day))
}

func (tr *trial) jump(d time.Duration) {
	tr.world.Wait(d)
	tr.rt.Logf("%s", tr.now().Format("Mon 01-02 15:04"))
	for _, p := range tr.people {
		p.Token = tr.world.Login(p.name).Token
	}
	tr.checkPushes(true)
}

func (tr *trial) travel(*sheet) {
	name := pick(tr, "to", "America/New_York", "Asia/Shanghai", "Europe/London")
	zone, err := time.LoadLocation(name)
	if err != nil {
		tr.rt.Fatal(err)
	}
	tr.actor, tr.zone = tr.people[0], zone
	tr.must("PUT /me", JSON{"timezone": name})
}
