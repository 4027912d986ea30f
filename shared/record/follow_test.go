package record_test

import (
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
)

func (d *dosing) on(day int) string {
	d.World.Wait(inMarch("11 10:00").AddDate(0, 0, day-11).Sub(d.World.Now()))
	return d.today()
}

func (d *dosing) giveNow() Response {
	return d.Send("POST /pets/{pet}/medicines/"+d.entry+"/doses", JSON{})
}

func TestAShortNameIsNoSecondMedicine(t *testing.T) {
	o := cat(t)
	added := tell(t, o, medicine("甘精胰岛素", "2单位"), medicine("胰岛素", "3单位"))
	if got := medicines(o); got != "甘精胰岛素 2单位 current?" {
		t.Fatalf("got %s", got)
	}
	if accept(o, added); medicines(o) != "甘精胰岛素 3单位 current (2单位)" {
		t.Errorf("accepted: got %s", medicines(o))
	}
	if tell(t, o, medicine("胰岛素", "")); medicines(o) != "甘精胰岛素 3单位 current (2单位)" {
		t.Errorf("mentioned: got %s", medicines(o))
	}
}

func TestAReminderThatCameFirstFollowsItsMedicine(t *testing.T) {
	d := &dosing{T: t, Owner: cat(t)}
	d.reminder = d.do("POST /pets/{pet}/reminders", JSON{"text": "喂贝那普利", "times": []string{"09:30", "21:30"}, "everyDays": 1}).ID
	d.give("11 09:30")
	prescribed := d.prescribe("", `"dose":"5mg","perDay":2`)
	d.entry = prescribed.ID
	WantFault(t, "another dose", d.giveNow(), fault.ConfirmationRequired)
	d.do("POST /pets/{pet}/reminders", JSON{"memoryId": d.entry})
	d.want(d.on(12), "09:30 喂贝那普利 5mg open, 21:30 喂贝那普利 5mg open")

	WantFault(t, "undoing", d.undo(prescribed), "")
	d.want(d.today(), "09:30 喂贝那普利 open, 21:30 喂贝那普利 open")
}

func TestAOneOffReminderDoublesNoDose(t *testing.T) {
	d := dosingAt(t, morningAndEvening)
	for _, text := range []string{"喂贝那普利", "买贝那普利"} {
		d.do("POST /pets/{pet}/reminders", JSON{"text": text, "times": []string{"21:00"}})
	}
	d.want(d.today(), "08:00 贝那普利 5mg open, 20:00 贝那普利 5mg open, 21:00 买贝那普利 open")
}

func TestADoseMovedPastMidnightKeepsItsAmount(t *testing.T) {
	d := dosingAt(t, morningAndEvening+`,"doses":["5mg","2.5mg"]`)
	d.give("11 08:00")
	d.World.Wait(time.Minute)
	d.do("PUT /pets/{pet}/reminders/"+d.reminder, JSON{"times": []string{"08:00", "00:30"}})
	d.want(d.today(), "00:30 贝那普利 2.5mg open, 08:00 贝那普利 5mg done")
	d.waitTill("12 00:30", "12 08:00")
	d.want(d.pushes(), "00:30 2.5mg, 08:00 5mg")
}

func TestANewDoseAloneKeepsTheSchedule(t *testing.T) {
	t.Run("and its least gap", func(t *testing.T) {
		d := &dosing{T: t, Owner: cat(t)}
		d.entry = d.prescribe("2026-03-01", `"dose":"5mg","asNeeded":true,"minHours":24`).ID
		WantFault(t, "the first", d.giveNow(), "")
		d.World.Wait(8 * time.Hour)
		d.prescribe("", `"dose":"2.5mg"`)
		WantFault(t, "the second", d.giveNow(), fault.ConfirmationRequired)
	})
	t.Run("before there is a reminder", func(t *testing.T) {
		d := &dosing{T: t, Owner: cat(t)}
		d.prescribe("2026-03-01", `"dose":"5mg","perDay":2`)
		d.do("POST /pets/{pet}/reminders", JSON{"memoryId": d.prescribe("2026-03-05", `"dose":"2.5mg"`).ID})
		d.want(d.on(12), "08:00 贝那普利 2.5mg open, 20:00 贝那普利 2.5mg open")
	})
	t.Run("in either order, and through an edit", func(t *testing.T) {
		d := &dosing{T: t, Owner: cat(t)}
		d.entry = d.prescribe("2026-03-13", `"dose":"2.5mg"`).ID
		d.prescribe("2026-03-01", `"dose":"5mg","everyDays":2`)
		d.do("POST /pets/{pet}/reminders", JSON{"memoryId": d.entry})
		d.want(d.on(13)+"|"+d.on(14), "09:00 贝那普利 2.5mg open|")
		d.do("PUT "+memoriesPath+"/"+d.entry+"?confirm=true", JSON{"value": memory.Value{Times: "10:00"}})
		d.want(d.on(15)+"|"+d.on(16), "10:00 贝那普利 2.5mg open|")
	})
}

func TestALaterDaysDoseIsQuestioned(t *testing.T) {
	d := dosingAt(t, morningAndEvening)
	route := "POST /pets/{pet}/reminders/" + d.reminder + "/log"
	WantFault(t, "given", d.Send(route, JSON{"due": inMarch("16 20:00")}), fault.ConfirmationRequired)
	WantFault(t, "skipped", d.Send(route, JSON{"due": inMarch("16 20:00"), "status": "skipped"}), "")
}

func TestUndoingAMergeBringsBackItsReminder(t *testing.T) {
	d := dosingAt(t, `"times":["08:00"]`)
	other := d.do("POST "+memoriesPath, `{"slot":"medication","date":"2026-03-02","value":{"name":"替米沙坦","dose":"4mg","times":["09:00"]}}`)
	d.do("POST /pets/{pet}/reminders", JSON{"memoryId": other.ID})
	renamed := d.rename()
	d.do("POST /pets/{pet}/reminders", JSON{"text": "梳毛", "times": []string{"19:00"}})
	WantFault(t, "undoing", d.undo(renamed), "")
	d.want(d.today(), "08:00 贝那普利 5mg open, 09:00 替米沙坦 4mg open, 19:00 梳毛 open")
}
