package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/record"
	"petlore/shared/store"
)

// dosing is a cat that has had 5mg of 贝那普利 since 1 March, at ten on Wednesday the 11th.
type dosing struct {
	*testing.T
	Owner
	entry, reminder string
}

// dosingAt starts one, with a reminder. schedule is some fields of a value.
func dosingAt(t *testing.T, schedule string) *dosing {
	d := &dosing{T: t, Owner: cat(t)}
	d.entry = d.prescribe("2026-03-01", `"dose":"5mg",`+schedule).ID
	d.reminder = d.do("POST /pets/{pet}/reminders", JSON{"memoryId": d.entry}).ID
	return d
}

const morningAndEvening = `"times":["08:00","20:00"]`

func (d *dosing) do(route string, body any) answer {
	d.Helper()
	defer d.World.Wait(0)
	return Do[answer](d.Owner, route, body)
}

func (d *dosing) prescribe(date, value string) answer {
	d.Helper()
	return d.do("POST "+memoriesPath+"?confirm=true", fmt.Sprintf(`{"slot":"medication","date":%q,"value":{"name":"贝那普利",%s}}`, date, value))
}

func (d *dosing) rename() answer {
	return d.do("PUT "+memoriesPath+"/"+d.entry+"?confirm=true", `{"value":{"name":"替米沙坦"}}`)
}

func (d *dosing) stop() { d.do("POST /pets/{pet}/medicines/"+d.entry+"/stop?confirm=true", nil) }

func (d *dosing) undo(a answer) Response {
	return d.Send("POST /me/undo", JSON{"token": a.Receipt.Undo})
}

func inMarch(when string) time.Time {
	t, _ := time.ParseInLocation("2006-01-02 15:04", "2026-03-"+when, civil.Beijing)
	return t
}

// waitTill runs the timer at each of some times, such as "11 20:00".
func (d *dosing) waitTill(times ...string) {
	for _, when := range times {
		d.World.Wait(inMarch(when).Sub(d.World.Now()))
	}
}

func (d *dosing) putOff(due, to string) Response {
	defer d.World.Wait(0)
	return d.Send("POST /pets/{pet}/reminders/"+d.reminder+"/later", JSON{"due": inMarch(due), "to": inMarch(to)})
}

func (d *dosing) give(due string) {
	d.Helper()
	d.do("POST /pets/{pet}/reminders/"+d.reminder+"/log", JSON{"due": inMarch(due)})
}

func (d *dosing) want(got, want string) {
	d.Helper()
	if got != want {
		d.Errorf("\n got %s\nwant %s", got, want)
	}
}

func (d *dosing) today() string {
	var rows []string
	for _, o := range All[record.Occurrence](d.Owner, "/me/today") {
		rows = append(rows, fmt.Sprint(o.Due.Format("15:04 "), o.Text, " ", o.Status))
	}
	return strings.Join(rows, ", ")
}

func (d *dosing) pushes() string {
	var messages []string
	for _, n := range slices.Backward(InboxOf(d.Owner)) {
		if n.Kind == store.ReminderDue {
			messages = append(messages, strings.NewReplacer("薯条 ", "", "：贝那普利", "").Replace(n.Message))
		}
	}
	return strings.Join(messages, ", ")
}

func TestAStopLeavesNothingToGive(t *testing.T) {
	for name, steps := range map[string]func(*dosing){
		"with two steps planned for one day": func(d *dosing) {
			d.prescribe("2026-03-12", `"dose":"4mg"`)
			d.prescribe("2026-03-12", `"dose":"3mg"`)
			d.stop()
		},
		"confirmed after the next step of a taper began": func(d *dosing) {
			d.prescribe("2026-03-12", `"dose":"4mg"`)
			question := d.prescribe("", `"stopped":true`)
			d.waitTill("12 07:00")
			d.do("POST "+memoriesPath+"/"+question.ID+"/confirm", nil)
		},
		"confirmed after a rename": func(d *dosing) {
			question := d.prescribe("", `"stopped":true`)
			d.rename()
			d.do("POST "+memoriesPath+"/"+question.ID+"/confirm", nil)
		},
		"after a question that a prescription answered": func(d *dosing) {
			d.prescribe("", `"stopped":true`)
			d.prescribe("2026-03-12", `"dose":"4mg"`)
			d.stop()
		},
		"dated to the day of such a question": func(d *dosing) {
			d.prescribe("", `"stopped":true`)
			d.prescribe("2026-03-12", `"dose":"4mg"`)
			d.do("POST /pets/{pet}/medicines/"+d.entry+"/stop?confirm=true", JSON{"date": "2026-03-11"})
		},
		"of a restart that has yet to begin": func(d *dosing) {
			d.stop()
			d.prescribe("2026-03-12", `"dose":"4mg"`)
			d.stop()
		},
		"with last night's dose put off": func(d *dosing) {
			d.putOff("11 20:00", "12 07:30")
			d.waitTill("12 07:00")
			d.stop()
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := dosingAt(t, morningAndEvening)
			steps(d)
			d.waitTill("12 09:00")
			d.want(d.today(), "")
			WantNotIn(t, d.pushes(), "07:30", "08:00")
		})
	}
}

func TestAReminderTakesItsMedicinesNewName(t *testing.T) {
	d := dosingAt(t, `"times":["20:00"]`)
	renamed := d.rename()
	d.want(d.today(), "20:00 替米沙坦 5mg open")
	d.undo(renamed)
	d.want(d.today(), "20:00 贝那普利 5mg open")
}

func TestUndoingARenameNeverSplitsAMedicine(t *testing.T) {
	d := dosingAt(t, morningAndEvening)
	renamed := d.rename()
	Enter(d.Owner, "medication", `{"name":"替米沙坦","dose":"4mg"}`)
	WantFault(t, "undo", d.undo(renamed), fault.Conflict)
}

func TestUndoingACancelNeverMakesASecondReminder(t *testing.T) {
	d := dosingAt(t, morningAndEvening)
	cancelled := d.do("DELETE /pets/{pet}/reminders/"+d.reminder, nil)
	d.do("POST /pets/{pet}/reminders", JSON{"memoryId": d.entry})
	WantFault(t, "undo", d.undo(cancelled), fault.Conflict)
}

func TestOnceADayBecomesTwiceJustAfterADose(t *testing.T) {
	d := dosingAt(t, `"times":["09:00"]`)
	d.give("11 09:00")
	d.prescribe("", `"dose":"3mg",`+morningAndEvening)
	d.want(d.today(), "08:00 贝那普利 5mg done, 20:00 贝那普利 3mg open")
}

func TestANewZoneKeepsTheDaysOfEveryOtherDay(t *testing.T) {
	d := dosingAt(t, `"times":["20:00"],"everyDays":2`)
	d.waitTill("12 07:00") // a day off, but still the 11th in New York
	d.prescribe("", `"dose":"3mg","times":["20:00"],"everyDays":2`)
	d.do("PUT /me", JSON{"timezone": "America/New_York"})
	d.waitTill("12 22:00")
	d.want(d.today(), "")
}

func TestDosesOnDaysRunningAreNotTooSoon(t *testing.T) {
	d := dosingAt(t, `"times":["09:00"],"weekdays":["wed","thu"]`)
	d.give("11 09:00")
	d.waitTill("12 09:00")
	d.want(d.pushes(), "09:00 5mg")
}

func TestDosesPrescribedCloseTogetherAreNotTooSoon(t *testing.T) {
	d := newDiabetic(t)
	d.give("08:00")
	d.move("08:00", "12:00")
	d.at("03-12 12:00")
	WantIn(t, d.row("12:00").TooSoon, "间隔太短") // it was to come at 20:00 when the first was given

	d.at("03-13 08:00")
	d.give("08:00")
	d.at("03-13 10:30")
	WantFault(t, "well before its time", d.mark(d.Owner, d.row("12:00"), "done"), fault.ConfirmationRequired)
	d.at("03-13 12:00")
	WantNotIn(t, InboxOf(d.carer)[0].Message, "先别给")
	d.give("12:00")

	d.move("08:00", "08:30") // a slip for 20:30
	d.at("03-14 08:00")
	d.give("08:00")
	d.at("03-14 08:30")
	WantFault(t, "half an hour apart", d.mark(d.Owner, d.row("08:30"), "done"), fault.ConfirmationRequired)
}

func TestAnOpenDoseHasItsPrescriptionsNote(t *testing.T) {
	d := newDiabetic(t)
	post(d.Owner, `{"slot":"medication","content":"甘精胰岛素3U，必须饭后打","date":"2026-03-12","value":{"name":"甘精胰岛素","dose":"3U"}}`)
	if got := d.row("20:00").Directions; got != "必须饭后打" {
		t.Errorf("got %q", got)
	}
}

func TestADoseIsNotPutOffOntoTheNext(t *testing.T) {
	d := dosingAt(t, morningAndEvening)
	WantFault(t, "onto the next", d.putOff("11 08:00", "11 20:00"), fault.Invalid)
	WantFault(t, "short of it", d.putOff("11 08:00", "11 11:00"), "")
}

func TestAnExtraDoseAtTheTimeOfAnotherIsTakenBackAlone(t *testing.T) {
	d := dosingAt(t, `"times":["10:00"]`)
	d.give("11 10:00")
	doses := "POST /pets/{pet}/medicines/" + d.entry + "/doses?confirm=true"
	extra := Do[record.Occurrence](d.Owner, doses, JSON{"extra": true, "dose": "1mg"})
	rows := All[record.Occurrence](d.Owner, "/me/today")
	row := rows[slices.IndexFunc(rows, func(o record.Occurrence) bool { return o.Dose == extra.Dose })]
	d.do(doses, JSON{"due": row.Due, "version": row.Version, "status": "open"})
	d.want(d.today(), "10:00 贝那普利 5mg done")
}

func TestAMarkIsTakenBackAfterItsReminderIsGone(t *testing.T) {
	d := dosingAt(t, morningAndEvening)
	d.give("11 08:00")
	d.do("DELETE /pets/{pet}/reminders/"+d.reminder, nil)
	row := All[record.Occurrence](d.Owner, "/me/today")[0]
	d.do("POST /pets/{pet}/reminders/"+row.ReminderID+"/log", JSON{"due": row.Due, "status": "open"})
	d.want(d.today(), "")
}

// Under a day so long ago, the guard would not see it.
func TestADoseGivenNowIsNotFiledUnderLastWeek(t *testing.T) {
	d := dosingAt(t, morningAndEvening)
	log := "POST /pets/{pet}/reminders/" + d.reminder + "/log"
	WantFault(t, "given now", d.Send(log, JSON{"due": inMarch("05 08:00"), "at": d.World.Now()}), fault.Invalid)
	WantFault(t, "given then", d.Send(log, JSON{"due": inMarch("05 08:00"), "at": inMarch("05 09:00")}), "")
}

func TestEachDoseIsPushedOnce(t *testing.T) {
	for name, tt := range map[string]struct {
		steps func(*dosing)
		want  string
	}{
		"though its time is moved the next morning": {func(d *dosing) {
			d.waitTill("11 20:00", "12 07:00")
			d.do("PUT /pets/{pet}/reminders/"+d.reminder, JSON{"times": []string{"21:00"}})
		}, "20:00 5mg"},
		"though a correction makes it the day's second": {func(d *dosing) {
			d.waitTill("11 20:00")
			d.do("PUT "+memoriesPath+"/"+d.entry+"?confirm=true", `{"value":{`+morningAndEvening+`}}`)
		}, "20:00 5mg"},
		"though a new prescription puts it behind the clock": {func(d *dosing) {
			d.waitTill("11 15:00")
			d.prescribe("", `"dose":"3mg","times":["12:00"]`)
		}, "12:00 3mg"},
		"and again when put off, in whichever zone": {func(d *dosing) {
			d.waitTill("11 20:00")
			d.putOff("11 20:00", "11 21:00")
			d.do("PUT /me", JSON{"timezone": "Europe/London"})
			d.waitTill("11 21:00")
			d.do("PUT /me", JSON{"timezone": "Asia/Tokyo"})
		}, "20:00 5mg, 13:00 5mg"},
		"though it is a course's last, and an outage lasts past midnight": {func(d *dosing) {
			d.do("PUT "+memoriesPath+"/"+d.entry+"?confirm=true", `{"value":{"until":"2026-03-11"}}`)
			d.waitTill("12 00:10")
		}, "2026-03-11 20:00 5mg"},
	} {
		t.Run(name, func(t *testing.T) {
			d := dosingAt(t, `"times":["20:00"]`)
			tt.steps(d)
			d.want(d.pushes(), tt.want)
		})
	}
}
