package record_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/store"
)

// This file checks that no dose is asked for twice, and none is silently dropped.

// paperTimer is what has become of the doses that a sheet's reminder covers.
type paperTimer struct {
	reminder string      // its id
	ahead    []sheetDose // at the last look, soonest first
	passed   []sheetDose // as they were whenever their time was seen to have passed
	pushed   []sheetDose
	settled  time.Time // when the reminder and the entries were all there
}

var missedLine = regexp.MustCompile(`^此前还有(\d+)次`)

// checkPushes reads what has been sent since the last look. In between, either the clock
// has moved or someone has done something.
func (tr *trial) checkPushes(clockMoved bool) {
	tr.world.Wait(0)
	lines, missed := tr.newMessage(), 0
	if n := len(lines) - 1; n >= 0 && missedLine.MatchString(lines[n]) {
		missed, _ = strconv.Atoi(missedLine.FindStringSubmatch(lines[n])[1])
		lines = lines[:n]
	}
	var least, most int
	for _, s := range tr.sheets {
		line := ""
		if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "："+s.name+" ") }); i >= 0 {
			line = lines[i]
			lines = slices.Delete(lines, i, i+1)
		}
		atLeast, atMost := tr.checkLine(s, line, clockMoved)
		least, most = least+atLeast, most+atMost
	}
	if len(lines) > 0 || clockMoved && (missed < least || missed > most) {
		tr.rt.Fatalf("the push has %q besides, and %d missed, want %d to %d", lines, missed, least, most)
	}
}

// newMessage returns the lines of the one message, if any, that each of the people has been sent.
func (tr *trial) newMessage() []string {
	var copies [][]string
	for _, p := range tr.people {
		var messages []string
		for _, n := range InboxOf(p.Owner) {
			if n.Kind == store.ReminderDue && !p.read[n.ID] {
				messages, p.read[n.ID] = append(messages, n.Message), true
			}
		}
		copies = append(copies, messages)
	}
	if len(copies[0]) > 1 || !slices.Equal(copies[0], copies[1]) {
		tr.rt.Fatalf("want one message at most, and the same for both: %q", copies)
	}
	if len(copies[0]) == 0 {
		return nil
	}
	tr.rt.Logf("pushed: %s", copies[0][0])
	return strings.Split(copies[0][0], "；")
}

// checkLine checks what a push says of s, which is "" for nothing. It returns how many
// earlier doses the push must and may count as missed.
func (tr *trial) checkLine(s *sheet, line string, clockMoved bool) (least, most int) {
	timer := tr.timers[s]
	if s.reminder.id != "" && s.reminder.id != timer.reminder {
		*timer = paperTimer{reminder: s.reminder.id}
	}
	var past, ahead, owed []sheetDose
	for _, d := range s.doses(tr.today().AddDays(-7), tr.today().AddDays(8), tr.zone) {
		if s.reminds(d) && d.due.After(tr.now()) {
			ahead = append(ahead, d)
		} else if s.reminds(d) {
			past = append(past, d)
		}
	}
	arrived := slices.DeleteFunc(slices.Clone(past), func(d sheetDose) bool { return !timer.awaited(d, clockMoved) })
	for _, d := range arrived {
		if !tr.among(s, timer.passed, d, clockMoved) && !s.stoppedBetween(d.date, tr.today()) {
			owed = append(owed, d)
		}
	}
	if line == "" && len(owed) > 0 && !slices.ContainsFunc(past, func(d sheetDose) bool { return !d.open() && !d.due.Before(owed[len(owed)-1].due) }) {
		tr.rt.Fatalf("%s was dropped in silence", tr.line(s, owed[len(owed)-1]))
	}
	if line != "" {
		candidates := arrived
		if !clockMoved { // a change may bring to light a dose of today
			candidates = slices.DeleteFunc(slices.Clone(past), func(d sheetDose) bool { return d.date != tr.today() && !d.putOff && !timer.ranAhead(d) })
		}
		d := tr.pushedDose(s, line, candidates, clockMoved)
		if len(owed) > 0 && owed[len(owed)-1].due.After(d.due) {
			tr.rt.Fatalf("pushed %s, want %s", line, tr.line(s, owed[len(owed)-1]))
		}
		timer.pushed = append(timer.pushed, d)
		least, most = openBesides(owed, d), openBesides(arrived, d)
	}
	timer.ahead, timer.settled = ahead, s.reminder.set
	for _, d := range past {
		if !slices.ContainsFunc(timer.passed, func(old sheetDose) bool { return old.place == d.place && old.due.Equal(d.due) }) {
			timer.passed = append(timer.passed, d)
		}
	}
	for _, e := range s.entries {
		timer.settled = slices.MaxFunc([]time.Time{timer.settled, e.entered}, time.Time.Compare)
	}
	return least, most
}

// awaited reports whether d was still to come at the last look. If a change has put it
// behind the clock, that counts unless it is before the medicine was even entered.
func (timer *paperTimer) awaited(d sheetDose, clockMoved bool) bool {
	return slices.ContainsFunc(timer.ahead, func(old sheetDose) bool {
		return old.date == d.date && old.nth == d.nth && old.of == d.of && (clockMoved || !old.putOff && d.due.After(timer.settled))
	})
}

// ranAhead reports whether a dose of d's day or an earlier one was still to come at the last look.
func (timer *paperTimer) ranAhead(d sheetDose) bool {
	return slices.ContainsFunc(timer.ahead, func(old sheetDose) bool { return old.date <= d.date })
}

// pushedDose returns which of the candidates a line asks for, which it must do for the first time.
func (tr *trial) pushedDose(s *sheet, line string, candidates []sheetDose, clockMoved bool) sheetDose {
	var allowed []string
	for _, d := range slices.Backward(candidates) {
		if d.open() && !tr.among(s, tr.timers[s].pushed, d, clockMoved) {
			if allowed = append(allowed, tr.line(s, d)); tr.line(s, d) == whyTooSoon.ReplaceAllString(line, "（先别给）") {
				return d
			}
		}
	}
	tr.rt.Fatalf("pushed %q, but only these are open and were not asked for before: %q", line, allowed)
	return sheetDose{}
}

// among reports whether d is one of some earlier doses. It is a new one if it has been
// put off since, or if it was moved to a later time and that has now come.
func (tr *trial) among(s *sheet, earlier []sheetDose, d sheetDose, clockMoved bool) bool {
	return slices.ContainsFunc(earlier, func(old sheetDose) bool {
		if old.date != d.date || d.putOff {
			return old.date == d.date && old.putOff && old.due.Equal(d.due)
		}
		return old.among(s.schedule(d.date, tr.zone)) == d.nth-1 && (old.clock >= d.clock || !clockMoved && !tr.timers[s].ranAhead(d))
	})
}

func openBesides(doses []sheetDose, pushed sheetDose) (n int) {
	for _, d := range doses {
		if d.open() && d.place != pushed.place {
			n++
		}
	}
	return n
}

var whyTooSoon = regexp.MustCompile(`（先别给[^）]*）`)

// line is how a push is to ask for d now, but for the details of why it is too soon.
func (tr *trial) line(s *sheet, d sheetDose) string {
	when := d.due.Format("15:04")
	if day := civil.DateOf(d.due); day != tr.today() {
		when = string(day) + " " + when
	}
	line := fmt.Sprintf("薯条 %s：%s %s", when, s.name, d.amount)
	if tr.now().Sub(d.due) > d.entry.gap() {
		line = "已错过，不要补给：" + line
	} else if tr.looksTooSoon(s, d) {
		line += "（先别给）"
	}
	if _, asked := s.question(); asked {
		line += "（" + s.name + "是停药了吗？确认之前照常提醒。）"
	}
	return line
}
