package record_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func catWithModel(t *testing.T) Owner { return New(t, tabletest.Bolt(t)).Owner("ann") }

// tells has a person say something in chat, of which the reader makes one mark of the insulin.
func (d *diabetic) tells(by Owner, message string, mark JSON) store.Receipt {
	d.Helper()
	mark["do"], mark["target"] = "mark", "{id:胰岛素}"
	d.World.Model.Script(Readings{message: {mark}}.Answer)
	receipts := by.Ask(message).Receipts
	if len(receipts) != 1 {
		d.Fatalf("%s: got %+v", message, receipts)
	}
	return receipts[0]
}

// wantGiven compares the doses of 12 March with lines such as "08:00 2U".
func (d *diabetic) wantGiven(want ...string) {
	d.Helper()
	var got []string
	for _, o := range All[record.LoggedDose](d.Owner, "/pets/{pet}/doses?from=2026-03-12") {
		if o.Status == "done" {
			got = append(got, strings.TrimSpace(fmt.Sprint(o.At.Format("15:04 "), o.Dose, " ", o.Note)))
		}
	}
	if strings.Join(got, ", ") != strings.Join(want, ", ") {
		d.Errorf("got %q, want %q", got, want)
	}
}

func TestADoseToldForALaterHourIsAnother(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.give("08:00")
	d.at("03-12 11:05")
	if r := d.tells(d.Owner, "11点打了胰岛素", JSON{"time": "11:00"}); r.Urgent == nil {
		t.Errorf("no warning in %+v", r)
	}
	d.tells(d.carer, "她11点打的胰岛素", JSON{"time": "11:00", "byOther": true})
	d.tells(d.Owner, "早上8点打过胰岛素", JSON{"time": "08:00"})
	d.wantGiven("08:00 2U", "11:00 2U")
}

func TestWhatIsToldOfAMarkedDoseCorrectsIt(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.give("08:00")
	d.at("03-12 15:05")
	if r := d.tells(d.Owner, "早上打了两个单位", JSON{"due": "08:00", "dose": "两个单位"}); r.Undo != "" {
		t.Errorf("a mere repeat changed something: %+v", r)
	}
	more := d.tells(d.Owner, "早上其实打了4U", JSON{"due": "08:00", "dose": "4U"})
	d.wantGiven("08:00 4U")
	takeBack(d.Owner, more)
	d.tells(d.Owner, "早上那针漏了一点", JSON{"due": "08:00", "note": "漏了一点"})
	d.tells(d.Owner, "早上那针其实15点才打", JSON{"due": "08:00", "time": "15:00"})
	d.wantGiven("15:00 2U 漏了一点")
	WantIn(t, d.row("20:00").TooSoon, "15:00")
}

func TestTonightsDoseToldAfterMidnightIsLastNights(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.at("03-13 00:20")
	d.tells(d.Owner, "今晚的胰岛素打过了", JSON{"due": "20:00"})
	d.wantDay(12, "08:00 2U open", "20:00 2U done")
	d.wantDay(13, "08:00 2U open", "20:00 2U open")
	d.tells(d.Owner, "今晚的胰岛素不打了", JSON{"due": "20:00", "status": "skipped"})
	d.wantDay(13, "08:00 2U open", "20:00 2U skipped")
}

func TestFewerDosesADayKeepTonights(t *testing.T) {
	for _, tt := range []struct{ at, date string }{{"08:30", ""}, {"12:00", ""}, {"12:00", "2026-03-12"}} {
		t.Run(tt.at+cmp.Or(tt.date, "now"), func(t *testing.T) {
			d := newDiabetic(t)
			d.give("08:00")
			d.at("03-12 " + tt.at)
			d.prescribe(tt.date, `"dose":"1U","times":["20:00"]`)
			d.at("03-12 20:00")
			d.wantDay(12, "08:00 2U done", "20:00 1U open")
			WantIn(t, d.wantAsked(1), "1U")
		})
	}
}

func TestWhatWouldEndDosesUnseenIsAskedAbout(t *testing.T) {
	d := newDiabetic(t)
	const add = "POST /pets/{pet}/memories"
	dose := func(date, value string) string {
		return `{"slot":"medication","date":"` + date + `","value":{"name":"甘精胰岛素",` + value + `}}`
	}
	WantFault(t, "one day's dose", d.Send(add, dose("2026-03-13", `"dose":"1U","until":"2026-03-13"`)), fault.ConfirmationRequired)
	once := medicine("甘精胰岛素", "1U")
	once.Value.Until = "2026-03-12"
	if r := tell(t, d.Owner, once).Receipt; r.Status != store.Asks {
		t.Errorf("got %+v", r)
	}
	d.wantDay(14, "08:00 2U open", "20:00 2U open")

	d.prescribe("2026-03-15", `"dose":"2U","times":["08:00"]`)
	evening := dose("2026-03-16", `"dose":"1U","times":["20:00"]`)
	WantFault(t, "the evening's, a day later", d.Send(add, evening), fault.ConfirmationRequired)
	Do[JSON](d.Owner, add+"?both=true", evening)
	d.wantDay(15, "08:00 2U open")
	d.wantDay(16, "08:00 2U open", "20:00 1U open")
}

func TestWordsOnTheScheduleKeepADoseForEachTime(t *testing.T) {
	d := newDiabetic(t)
	d.prescribe("2026-03-11", `"doses":["2U","1U"],"times":["08:00","20:00"]`)
	until, later := medicine("甘精胰岛素", ""), medicine("甘精胰岛素", "")
	until.Value.Until, later.Value.Times = "2026-03-20", "00:30 12:30"
	tell(t, d.Owner, until)
	d.wantDay(20, "08:00 2U open", "20:00 1U open")
	d.wantDay(21)
	tell(t, d.Owner, later)
	d.wantDay(14, "00:30 1U open", "12:30 2U open")
}

func TestALateReadingOnlyAsksAboutWhatWasChangedSince(t *testing.T) {
	d := newDiabetic(t)
	late := aimed(medicine("甘精胰岛素", "3U"), memory.Conflict)
	late.SaidAt, late.Target = d.World.Now(), d.medicine
	d.at("03-12 08:10")
	Do[JSON](d.Owner, "PUT /pets/{pet}/memories/"+d.medicine+"?confirm=true", `{"value":{"dose":"2.5U"}}`)
	if r := tell(t, d.Owner, late).Receipt; r.Status != store.Asks {
		t.Errorf("got %+v", r)
	}
	d.wantDay(13, "08:00 2.5U open", "20:00 2.5U open")
}

func TestEveryWayOfAskingForADoseIsItsOneReminder(t *testing.T) {
	d := newDiabetic(t)
	Do[JSON](d.Owner, "POST /pets/{pet}/reminders", JSON{"memoryId": post(d.Owner, `{"slot":"medication","value":{"name":"Apoquel","perDay":1}}`).ID})
	for text, same := range map[string]bool{
		"记得给薯条打胰岛素": true, "胰岛素注射": true, "给它打一针胰岛素": true, "测血糖再打胰岛素": false, "打完胰岛素喂饭": false,
		"give him his Apoquel after breakfast": true, "breakfast before Apoquel": false,
	} {
		got := Do[record.Reminder](d.carer, "POST /pets/{pet}/reminders", JSON{"text": text, "times": []string{"20:00"}, "everyDays": 1})
		if (got.MemoryID != "") != same {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestAMedicineTakesOverAllTheRemindersThatWereSetForIt(t *testing.T) {
	t.Parallel()
	d := &diabetic{T: t, Owner: cat(t)}
	d.carer = d.Owner
	for _, clock := range []string{"11:00", "23:00"} {
		d.reminder = Do[record.Reminder](d.Owner, "POST /pets/{pet}/reminders", JSON{"text": "打胰岛素", "times": []string{clock}, "everyDays": 1}).ID
	}
	d.at("03-11 23:00")
	d.give("23:00")
	added := d.prescribe("2026-03-11", `"dose":"2U","perDay":2`)
	d.wantDay(11, "11:00 2U open", "23:00  done")
	d.wantDay(12, "11:00 2U open", "23:00 2U open")
	takeBack(d.Owner, added.Receipt)
	d.wantDay(11, "11:00  open", "23:00  done")
}

func TestAReminderAskedForWithAPrescriptionFollowsIt(t *testing.T) {
	const told = "医生开了贝那普利2.5mg一天两次，8点和20点提醒我喂药"
	o := catWithModel(t)
	Extracts(o.World, `{"facts":[{"quote":"贝那普利2.5mg一天两次","subject":"pet","category":"health","content":"贝那普利2.5mg一天两次","confidence":95,
		"slot":"medication","value":{"name":"贝那普利","dose":"2.5mg","perDay":2}}],"reminders":[{"quote":"提醒我喂药","text":"喂药","times":["08:00","20:00"],"everyDays":1}]}`)
	if got := ExtractFrom(o, Said(told)).Reminders; len(got) != 1 || got[0].MemoryID == "" {
		t.Errorf("got %+v", got)
	}
}

func TestARenameThatJoinsTwoMedicinesSaysSo(t *testing.T) {
	d := newDiabetic(t)
	other := post(d.Owner, `{"slot":"medication","value":{"name":"匹莫苯丹","dose":"1.25mg"}}`)
	rename := func(name string) string {
		return Do[record.Memory](d.Owner, "PUT /pets/{pet}/memories/"+other.ID+"?confirm=true", JSON{"value": JSON{"name": name}}).Receipt.Text
	}
	WantNotIn(t, rename("贝那普利"), "同一种药")
	WantIn(t, rename("甘精胰岛素"), "同一种药")
}
