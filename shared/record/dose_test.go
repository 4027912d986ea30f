package record_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/record"
	"petlore/shared/store"
)

// diabetic is a cat on insulin at 08:00 and 20:00, with its owner and a carer, at 08:00 on 12 March.
type diabetic struct {
	*testing.T
	Owner
	carer              Owner
	medicine, reminder string
}

func newDiabetic(t *testing.T) *diabetic { return diabeticOf(t, cat(t)) }

func diabeticOf(t *testing.T, o Owner) *diabetic {
	t.Parallel()
	d := &diabetic{T: t, Owner: o}
	d.carer = Joins(d.Owner, "bo", store.Carer)
	d.medicine = d.prescribe("2026-03-01", `"dose":"2U","times":["08:00","20:00"]`).ID
	d.reminder = Do[record.Reminder](d.Owner, "POST /pets/{pet}/reminders", JSON{"memoryId": d.medicine}).ID
	d.at("03-11 20:00")
	d.give("20:00")
	d.at("03-12 08:00")
	return d
}

func (d *diabetic) prescribe(date, value string) record.Memory {
	return post(d.Owner, `{"slot":"medication","date":"`+date+`","value":{"name":"甘精胰岛素",`+value+`}}`)
}

// at runs the jobs at a time in Beijing, such as "03-12 08:10".
func (d *diabetic) at(when string) {
	at, _ := time.ParseInLocation("2006-01-02 15:04", "2026-"+when, Start.Location())
	d.World.Wait(at.Sub(d.World.Now()) + time.Second)
}

func (d *diabetic) row(clock string) record.Occurrence {
	d.Helper()
	for _, o := range All[record.Occurrence](d.Owner, "/me/today") {
		if o.Due.Format("15:04") == clock {
			return o
		}
	}
	d.Fatal("nothing is due at", clock)
	return record.Occurrence{}
}

func (d *diabetic) mark(by Owner, row record.Occurrence, status string) Response {
	return by.Send("POST /pets/{pet}/reminders/"+d.reminder+"/log", JSON{"due": row.Due, "status": status, "version": row.Version})
}

func (d *diabetic) give(clock string) {
	d.Helper()
	WantFault(d.T, "giving "+clock, d.mark(d.Owner, d.row(clock), "done"), "")
}

func (d *diabetic) move(times ...string) {
	Do[JSON](d.Owner, "PUT /pets/{pet}/reminders/"+d.reminder, JSON{"times": times})
	d.World.Drain()
}

// wantDay compares a day of March with lines such as "08:00 2U open".
func (d *diabetic) wantDay(day int, want ...string) {
	d.Helper()
	var got []string
	for _, o := range All[record.Occurrence](d.carer, fmt.Sprintf("/me/today?date=2026-03-%02d", day)) {
		got = append(got, fmt.Sprint(o.Due.Format("15:04 "), o.Dose, " ", o.Status))
	}
	if strings.Join(got, ", ") != strings.Join(want, ", ") {
		d.Errorf("on %d March: got %q, want %q", day, got, want)
	}
}

// wantAsked checks how many reminders the carer has had since the morning's, and returns the last.
func (d *diabetic) wantAsked(n int) string {
	d.Helper()
	inbox := InboxOf(d.carer)
	if len(inbox) != n+2 {
		d.Errorf("got %d more reminders, want %d; the last is %s", len(inbox)-2, n, inbox[0].Message)
	}
	return inbox[0].Message
}

func TestMovingAGivenDoseDoesNotAskForItAgain(t *testing.T) {
	d := newDiabetic(t)
	d.give("08:00")
	d.at("03-12 08:10")
	d.move("09:00", "20:00")
	d.at("03-12 09:00")
	d.wantDay(12, "09:00 2U done", "20:00 2U open")
	d.wantAsked(0)
	WantIn(t, medicines(d.Owner), "09:00/20:00")
}

func TestADoseThatIsMovedIsStillOneDose(t *testing.T) {
	d := newDiabetic(t)
	d.give("08:00")
	d.at("03-12 20:00")
	d.at("03-12 20:10")
	d.move("08:00", "21:00")
	d.wantDay(12, "08:00 2U done", "21:00 2U open")
	d.at("03-12 21:00")
	d.give("21:00")
	d.wantAsked(2)

	d.at("03-13 08:00")
	d.at("03-13 20:30")
	d.move("08:00", "20:00")
	d.wantDay(13, "08:00 2U open", "20:00 2U open")
	d.wantAsked(4)
}

func TestPuttingOffOneDoseLeavesTheOthers(t *testing.T) {
	d := newDiabetic(t)
	later := Do[record.Marked](d.carer, "POST /pets/{pet}/reminders/"+d.reminder+"/later", JSON{"due": d.row("08:00").Due, "to": "2026-03-12T09:30:00+08:00"})
	d.wantDay(12, "09:30 2U open", "20:00 2U open")
	d.wantDay(13, "08:00 2U open", "20:00 2U open")
	d.at("03-12 09:30")
	d.wantAsked(1)
	takeBack(d.carer, later.Receipt)
	d.wantDay(12, "08:00 2U open", "20:00 2U open")

	once := Do[record.Reminder](d.Owner, "POST /pets/{pet}/reminders", `{"text":"复查","times":["09:40"]}`)
	d.at("03-12 09:45")
	Do[JSON](d.Owner, "POST /pets/{pet}/reminders/"+once.ID+"/later", JSON{"due": once.Next, "to": "2026-03-20T10:00:00+08:00"})
	d.wantDay(20, "08:00 2U open", "10:00  open", "20:00 2U open")
}

func TestAMedicineHasOneReminder(t *testing.T) {
	d := newDiabetic(t)
	again := func(by Owner, body any) {
		t.Helper()
		if got := Do[record.Reminder](by, "POST /pets/{pet}/reminders", body); got.ID != d.reminder {
			t.Errorf("%v: got another reminder, %+v", body, got)
		}
	}
	again(d.carer, JSON{"memoryId": d.medicine, "times": []string{"08:00", "20:00"}, "everyDays": 1})
	again(d.carer, `{"text":"打胰岛素","times":["08:00","20:00"],"everyDays":1}`)
	Do[JSON](d.Owner, "POST /pets/{pet}/medicines/"+d.medicine+"/stop?confirm=true", nil)
	d.wantDay(13)
	again(d.Owner, JSON{"memoryId": d.prescribe("2026-03-14", `"dose":"1U","perDay":2`).ID})
	d.wantDay(14, "08:00 1U open", "20:00 1U open")
	if other := Do[record.Reminder](d.Owner, "POST /pets/{pet}/reminders", `{"text":"打胰岛素前测血糖","times":["07:50"],"everyDays":1}`); other.MemoryID != "" {
		t.Errorf("a reminder about something else follows the medicine: %+v", other)
	}
}

func TestThePrescriptionSaysHowOften(t *testing.T) {
	d := newDiabetic(t)
	d.prescribe("2026-03-13", `"dose":"4U","perDay":1`)
	d.prescribe("2026-03-15", `"dose":"3U","everyDays":2`)
	d.prescribe("2026-03-18", `"doses":["2U","1U"],"times":["08:00","20:00"],"weekdays":["thu"],"until":"2026-03-25"`)
	d.wantDay(13, "08:00 4U open")
	d.wantDay(15, "08:00 3U open")
	d.wantDay(16)
	d.wantDay(18)
	d.wantDay(19, "08:00 2U open", "20:00 1U open")
	d.wantDay(26)
	WantFault(t, "a third time", d.Send("PUT /pets/{pet}/reminders/"+d.reminder, `{"times":["08:00","14:00","20:00"]}`), fault.Invalid)
}

func TestAMorningAndAnEveningDoseAreAskedAbout(t *testing.T) {
	d := newDiabetic(t)
	d.prescribe("2026-03-13", `"dose":"2U","times":["08:00"]`)
	const evening = `{"slot":"medication","date":"2026-03-13","value":{"name":"甘精胰岛素","dose":"1U","times":["20:00"]}}`
	WantFault(t, "the evening's", d.Send("POST /pets/{pet}/memories", evening), fault.ConfirmationRequired)
	Do[JSON](d.Owner, "POST /pets/{pet}/memories?both=true", evening)
	d.wantDay(13, "08:00 2U open", "20:00 1U open")
}

func TestADoseTooSoonIsAskedAbout(t *testing.T) {
	d := newDiabetic(t)
	d.give("08:00")
	Do[JSON](d.Owner, "PUT /me", `{"timezone":"Pacific/Kiritimati"}`) // six hours ahead
	d.at("03-12 13:59")
	Do[JSON](d.Owner, "PUT /pets/{pet}/reminders/"+d.reminder, `{"times":["08:00","19:00"]}`)
	d.World.Drain()
	WantIn(t, d.wantAsked(1), "先别给", "14:00给过")
	WantFault(t, "marking it", d.mark(d.carer, d.row("19:00"), "done"), fault.ConfirmationRequired)
	WantFault(t, "giving it", d.carer.Send("POST /pets/{pet}/medicines/"+d.medicine+"/doses", nil), fault.ConfirmationRequired)
	Do[JSON](d.carer, "POST /pets/{pet}/medicines/"+d.medicine+"/doses?confirm=true", nil)
	d.wantDay(12, "08:00 2U done", "19:00 2U done")
}

func TestAStaleScreenMarksNothing(t *testing.T) {
	d := newDiabetic(t)
	open := d.row("08:00")
	d.prescribe("", `"dose":"1U","times":["08:00","20:00"]`)
	WantFault(t, "a dose that has changed", d.mark(d.Owner, open, "done"), fault.Conflict)
	d.give("08:00")
	mine := d.row("08:00")
	d.mark(d.carer, mine, "open")
	d.mark(d.carer, d.row("08:00"), "done")
	WantFault(t, "taking back another's mark unseen", d.mark(d.Owner, mine, "open"), fault.Conflict)
	if now := d.row("08:00"); now.Status != "done" || now.Dose != "1U" || len(now.TakenBack) != 1 {
		t.Errorf("got %+v", now)
	}
}

func TestPastDaysKeepTheirDose(t *testing.T) {
	d := newDiabetic(t)
	d.give("08:00")
	d.at("03-12 12:00")
	d.prescribe("", `"dose":"3U","times":["08:00","20:00"]`)
	d.mark(d.Owner, d.row("08:00"), "open")
	d.give("08:00")
	d.wantDay(12, "08:00 2U done", "20:00 3U open")

	d.at("03-16 10:00")
	d.prescribe("2026-03-14", `"dose":"4U","times":["08:00","20:00"]`)
	d.prescribe("2025-10-01", `"dose":"10U","until":"2025-10-07"`)
	d.wantDay(13, "08:00 3U open", "20:00 3U open")
	d.wantDay(14, "08:00 4U open", "20:00 4U open")
	stop := "POST /pets/{pet}/medicines/" + d.medicine + "/stop?confirm=true"
	WantFault(t, "a stop before the start", d.Send(stop, `{"date":"2026-02-01"}`), fault.Invalid)
	Do[JSON](d.Owner, stop, `{"date":"2026-03-15"}`)
	d.wantDay(15)
	d.wantDay(12, "08:00 2U done", "20:00 3U open")
}

func TestAMedicineOutlivesItsMistakes(t *testing.T) {
	d := newDiabetic(t)
	d.give("08:00")
	mistyped := d.prescribe("2026-03-12", `"dose":"25U","times":["08:00","20:00"]`)
	Do[JSON](d.Owner, "PUT /pets/{pet}/memories/"+mistyped.ID+"?confirm=true", `{"value":{"name":"地特胰岛素"}}`)
	WantIn(t, Do[record.Memory](d.Owner, "DELETE /pets/{pet}/memories/"+mistyped.ID+"?confirm=true", nil).Receipt.Text, "现在是：在用地特胰岛素 2U")
	d.wantDay(12, "08:00 2U done", "20:00 2U open")
	Do[JSON](d.Owner, "DELETE /pets/{pet}/reminders/"+d.reminder, nil)
	if log := All[record.LoggedDose](d.Owner, "/pets/{pet}/doses"); len(log) != 2 || log[1].Name != "地特胰岛素" || log[1].Text != "甘精胰岛素 2U" {
		t.Errorf("the log is %+v", log)
	}
}

func TestAFormsPrescriptionIsWhole(t *testing.T) {
	o := cat(t)
	prescribe := func(value, note string) string {
		o.World.Advance(Day)
		post(o, `{"slot":"medication","note":"`+note+`","value":{"name":"速诺","dose":"50mg",`+value+`}}`)
		return All[record.Medicine](o, "/pets/{pet}/medicines")[0].Memory.Content
	}
	prescribe(`"perDay":2,"until":"2026-03-30"`, "")
	for _, tt := range [][3]string{
		{`"everyDays":2,"until":"2026-03-30"`, "", "速诺 50mg 每2天1次 用到2026-03-30"},
		{`"everyDays":2`, "", "在用速诺 50mg 每2天1次"},
		{`"everyDays":2`, "随餐", "在用速诺 50mg 每2天1次；随餐"},
	} {
		if got := prescribe(tt[0], tt[1]); got != tt[2] {
			t.Errorf("got %s, want %s", got, tt[2])
		}
	}
}

func TestAMedicineThatIsGivenAsNeeded(t *testing.T) {
	o := cat(t)
	doses := "POST /pets/{pet}/medicines/" + post(o, `{"slot":"medication","value":{"name":"美洛昔康","dose":"0.5ml","asNeeded":true,"minHours":8}}`).ID + "/doses"
	for range 2 {
		Do[JSON](o, doses, `{"note":"吐出来一半","requestId":"first"}`)
	}
	o.World.Advance(7 * time.Hour)
	WantIn(t, BodyOf(o, "/me/today"), `"asNeeded":true`, "10:00给过美洛昔康")
	WantFault(t, "seven hours on", o.Send(doses, nil), fault.ConfirmationRequired)
	o.World.Advance(time.Hour)
	takeBack(o, Do[record.Marked](o, doses, `{"dose":"0.3ml"}`).Receipt)
	log := All[record.LoggedDose](o, "/pets/{pet}/doses")
	if len(log) != 2 || log[0].Due != nil || log[0].Note != "吐出来一半" || log[1].Status != "open" || len(log[1].TakenBack) != 1 {
		t.Errorf("the log is %+v", log)
	}
}

func TestTheEndOfTimeIsNoTrouble(t *testing.T) {
	o := cat(t)
	Do[JSON](o, "POST /pets/{pet}/reminders", `{"text":"喂药","everyDays":1,"until":"9999-12-31"}`)
	WantIn(t, BodyOf(o, "/me/today?date=9999-12-31"), `"items":[]`)
	WantNotIn(t, BodyOf(o, "/pets/{pet}/reminders.ics"), "UNTIL")
}

func TestANoteIsAddedToAMarkThatWasSeen(t *testing.T) {
	d := newDiabetic(t)
	open := d.row("08:00")
	d.give("08:00")
	given := d.row("08:00")
	d.at("03-12 08:10")
	log := "POST /pets/{pet}/reminders/" + d.reminder + "/log"
	note := func(row record.Occurrence) JSON {
		return JSON{"due": row.Due, "status": "done", "version": row.Version, "note": "漏了一点"}
	}
	WantFault(t, "a note from before the mark", d.carer.Send(log, note(open)), fault.Conflict)

	noted := Do[record.Marked](d.carer, log, note(given))
	if now := d.row("08:00"); now.Note != "漏了一点" || now.By != given.By || !now.At.Equal(given.At) {
		t.Errorf("with the note: got %+v", now)
	}
	Do[JSON](d.carer, "POST /me/undo", JSON{"token": noted.Receipt.Undo})
	if now := d.row("08:00"); now.Note != "" || now.Status != "done" || len(now.TakenBack) > 0 {
		t.Errorf("with the note taken back: got %+v", now)
	}
}
