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
	d.tells(d.Owner, "早上的胰岛素没打", JSON{"due": "08:00", "status": "skipped"})
	d.wantDay(12, "08:00 2U skipped", "20:00 2U done")

	d.at("03-13 07:00")
	d.tells(d.Owner, "今晚的胰岛素不打了", JSON{"due": "20:00", "status": "skipped"})
	d.wantDay(13, "08:00 2U open", "20:00 2U skipped")
	d.tells(d.Owner, "今晚的胰岛素照常", JSON{"due": "20:00", "status": "open"})
	d.wantDay(13, "08:00 2U open", "20:00 2U open")
	d.at("03-14 00:30")
	d.tells(d.Owner, "晚上的胰岛素12点10分打了", JSON{"due": "20:00", "time": "00:10"})
	d.wantDay(13, "08:00 2U open", "20:00 2U done")
}

func TestALaterDoseIsLeftOutAndTheGivenOneStays(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.give("08:00")
	d.at("03-12 16:00")
	d.tells(d.Owner, "胰岛素这次不打了", JSON{"status": "skipped"})
	d.at("03-13 00:30")
	d.tells(d.Owner, "早上的胰岛素不打了，要禁食", JSON{"status": "skipped", "due": "08:00"})
	d.wantDay(13, "08:00 2U skipped", "20:00 2U open")
	d.tells(d.Owner, "早上的胰岛素照常", JSON{"status": "open", "due": "08:00"})
	d.wantDay(12, "08:00 2U done", "20:00 2U skipped")
	d.wantDay(13, "08:00 2U open", "20:00 2U open")
}

func TestTodaysOnlyDoseToldAfterMidnightIsNotTheNext(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.prescribe("2026-03-12", `"dose":"2U","times":["08:00"]`)
	d.give("08:00")
	d.at("03-13 00:30")
	d.tells(d.Owner, "今天的胰岛素打过了", JSON{})
	d.wantDay(13, "08:00 2U open")
}

func TestADoseJustGivenIsOfNow(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.tells(d.Owner, "奶奶打过胰岛素了", JSON{"byOther": true})
	d.at("03-12 11:00")
	if r := d.tells(d.carer, "我刚打了胰岛素", JSON{}); r.Urgent == nil {
		t.Errorf("no warning in %+v", r)
	}
	d.at("03-12 16:45")
	d.tells(d.Owner, "刚想起来，胰岛素打过了", JSON{})
	d.tells(d.Owner, "要出门，刚给它打了胰岛素", JSON{})
	d.wantGiven("08:00 2U", "11:00 2U", "16:45 2U")
}

func TestAnotherAmountDoesNotOverwriteADoseThatWasTickedLate(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.at("03-12 14:00")
	d.give("08:00")
	d.tells(d.Owner, "中午12点打了1U胰岛素", JSON{"time": "12:00", "dose": "1U"})
	d.wantGiven("08:00 2U", "12:00 1U")
}

func TestAShortLastStepIsNotAskedAbout(t *testing.T) {
	d := newDiabetic(t)
	d.prescribe("2026-03-12", `"dose":"1.5U"`)
	d.prescribe("2026-03-13", `"dose":"1U","until":"2026-03-14"`)
	d.wantDay(14, "08:00 1U open", "20:00 1U open")
	d.wantDay(15)
}

func TestRemindersCloseTogetherKeepTheirTimesUnderTheirMedicine(t *testing.T) {
	o := cat(t)
	for _, clock := range []string{"12:00", "15:00", "18:00"} {
		Do[JSON](o, "POST /pets/{pet}/reminders", JSON{"text": "滴妥布霉素", "times": []string{clock}, "everyDays": 1})
	}
	post(o, `{"slot":"medication","value":{"name":"妥布霉素","perDay":3}}`)
	WantIn(t, BodyOf(o, "/pets/{pet}/reminders"), `"times":["12:00","15:00","18:00"]`)
}

func TestAnotherAmountHoursLaterIsAnotherDose(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.give("08:00")
	d.at("03-12 16:30")
	d.tells(d.Owner, "刚打了3U胰岛素", JSON{"dose": "3U"})
	WantIn(t, d.row("20:00").TooSoon, "16:30")
	d.at("03-12 16:40")
	d.tells(d.Owner, "说错了，是3ml", JSON{"dose": "3ml", "note": "挣扎了"})
	d.tells(d.Owner, "16点半补的那针漏了", JSON{"extra": true, "time": "16:30", "note": "漏了"})
	d.wantGiven("08:00 2U", "16:30 3ml 挣扎了；漏了")
}

func TestTwoPeopleTellOfOneDose(t *testing.T) {
	d := diabeticOf(t, catWithModel(t))
	d.tells(d.Owner, "我老公打过胰岛素了", JSON{"byOther": true})
	d.at("03-12 09:30")
	d.tells(d.carer, "早上的胰岛素我打了", JSON{"due": "08:00"})
	d.wantGiven("08:00 2U")

	d.at("03-12 20:00")
	d.give("20:00")
	d.at("03-12 21:30")
	if r := d.tells(d.carer, "晚上的胰岛素我打了", JSON{"due": "20:00"}); r.Urgent == nil {
		t.Errorf("no warning in %+v", r)
	}
	d.at("03-12 23:30")
	d.tells(d.carer, "说过了，晚上的胰岛素我打了", JSON{"due": "20:00"})
	d.wantGiven("08:00 2U", "20:00 2U", "20:00 2U")
}

func TestTheNextStepOfATaperIsNotTooSoon(t *testing.T) {
	d := newDiabetic(t)
	d.prescribe("2026-03-13", `"dose":"2U","times":["07:30"]`)
	d.at("03-12 20:00")
	d.give("20:00")
	d.at("03-13 07:30")
	d.give("07:30")
}

func TestOnceADayAfterTheMorningsDoseAsksForNoMore(t *testing.T) {
	d := newDiabetic(t)
	d.give("08:00")
	d.at("03-12 09:45")
	d.prescribe("", `"dose":"4U","times":["09:00"]`)
	d.wantDay(12, "08:00 2U done")
}

func TestJoinedHalvesKeepTheirDays(t *testing.T) {
	d := newDiabetic(t)
	d.prescribe("2026-03-13", `"dose":"2U","times":["08:00"],"everyDays":2,"until":"2026-03-16"`)
	evening := func(more string) Response {
		return d.Send("POST /pets/{pet}/memories?both=true", `{"slot":"medication","date":"2026-03-13","value":{"name":"甘精胰岛素","dose":"1U","times":["20:00"]`+more+`}}`)
	}
	WantFault(t, "another end", evening(`,"until":"2026-03-30"`), fault.Invalid)
	WantFault(t, "the same days", evening(""), "")
	d.wantDay(14)
	d.wantDay(15, "08:00 2U open", "20:00 1U open")
	d.wantDay(17)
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
	d.prescribe("2026-03-20", `"dose":"3U"`)
	brief := medicine("甘精胰岛素", "1U")
	brief.Value.Until = "2026-03-13"
	if r := tell(t, d.Owner, brief).Receipt; r.Status != store.Asks || !strings.Contains(r.Text, "不再提醒") {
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
		"give him his Apoquel after breakfast": true, "breakfast before Apoquel": false, "check skin 2h post Apoquel": false,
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
	for _, r := range [][2]string{{"10:30", "取出胰岛素"}, {"11:00", "早上打胰岛素"}, {"23:00", "晚上打胰岛素"}} {
		d.reminder = Do[record.Reminder](d.Owner, "POST /pets/{pet}/reminders", JSON{"text": r[1], "times": r[:1], "everyDays": 1}).ID
	}
	d.at("03-11 23:00")
	d.give("23:00")
	added := d.prescribe("2026-03-11", `"dose":"2U","perDay":2`)
	d.wantDay(11, "10:30  open", "11:00 2U open", "23:00  done")
	d.wantDay(12, "10:30  open", "11:00 2U open", "23:00 2U open")
	WantNotIn(t, BodyOf(d.Owner, "/me/today?date=2026-03-12"), "早上")
	takeBack(d.Owner, added.Receipt)
	d.wantDay(11, "10:30  open", "11:00  open", "23:00  done")
}

func TestAReminderAskedForWithAPrescriptionFollowsIt(t *testing.T) {
	const told = "医生开了贝那普利2.5mg一天两次，8点和20点提醒我喂药，提醒我滴眼药"
	o := catWithModel(t)
	Extracts(o.World, `{"facts":[{"quote":"贝那普利2.5mg一天两次","subject":"pet","category":"health","content":"贝那普利2.5mg一天两次","confidence":95,
		"slot":"medication","value":{"name":"贝那普利","dose":"2.5mg","perDay":2}}],"reminders":[
		{"quote":"提醒我滴眼药","text":"滴眼药","times":["09:00","21:00"],"everyDays":1},{"quote":"提醒我喂药","text":"喂药","times":["08:00","20:00"],"everyDays":1}]}`)
	if got := ExtractFrom(o, Said(told)).Reminders; len(got) != 2 || got[0].MemoryID != "" || got[1].MemoryID == "" {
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
