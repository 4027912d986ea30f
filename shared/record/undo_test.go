package record_test

import (
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

func post(o Owner, body any) record.Memory {
	return Do[record.Memory](o, "POST /pets/{pet}/memories", body)
}

func takeBack(o Owner, r store.Receipt) Response {
	return o.Send("POST /me/undo", JSON{"token": r.Undo})
}

func TestAReceiptNamesAllAndItsUndoTakesAll(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("ann")
		kept := post(o, `{"slot":"allergy","value":{"name":"小麦"}}`)
		for body, things := range map[string][]string{
			`{"slot":"allergy","value":{"name":"玉米、小麦、大豆"}}`: {"玉米", "已经记着了：对小麦过敏", "大豆"},
			`{"category":"health","content":"今天做了体内外驱虫"}`:    {"体内", "体外"},
		} {
			receipt := post(o, body).Receipt
			WantIn(t, receipt.Text, things...)
			WantFault(t, "the undo", takeBack(o, receipt), "")
			WantContents(t, o.Memories(), kept.Content)
			WantFault(t, "a second undo", takeBack(o, receipt), fault.Conflict)
		}
	}, NoModel)
}

func TestUndoRefusesWhatHasChangedSince(t *testing.T) {
	o := cat(t)
	carer := Joins(o, "bo", store.Carer)
	added := post(o, `{"slot":"medication","value":{"name":"速诺","dose":"50mg"}}`)
	edited := Do[record.Memory](carer, "PUT /pets/{pet}/memories/"+added.ID+"?confirm=true", `{"value":{"dose":"62.5mg"}}`)
	WantFault(t, "after a carer's edit", takeBack(o, added.Receipt), fault.Conflict)
	WantFault(t, "with the carer's token", takeBack(o, edited.Receipt), fault.Conflict)
	WantFault(t, "the carer's own", takeBack(carer, edited.Receipt), "")
	WantFault(t, "once that is undone", takeBack(o, added.Receipt), "")
	WantContents(t, o.Memories())
	WantFault(t, "no token", takeBack(o, store.Receipt{}), fault.Invalid)
}

func TestUndoingAnOlderEntryLeavesTheNewer(t *testing.T) {
	o := cat(t)
	for _, values := range [][2]string{
		{`"measurement","value":{"name":"肌酐","amount":180,"date":"2025-10-01"}`, `"measurement","value":{"name":"肌酐","amount":210}`},
		{`"vaccine_date","value":{"kind":"rabies","date":"2025-03-01"}`, `"vaccine_date","value":{"kind":"rabies","date":"2026-03-01"}`},
	} {
		older, newer := post(o, `{"slot":`+values[0]+`}`), post(o, `{"slot":`+values[1]+`}`)
		Do[JSON](o, "POST /pets/{pet}/memories/"+older.ID+"/undo?confirm=true", JSON{"version": Reread(o, older.View).Version})
		if was, is := Reread(o, older.View).Status, Reread(o, newer.View).Status; was != "deleted" || is != "active" {
			t.Errorf("%s: the older is %s and the newer %s", newer.Content, was, is)
		}
	}
}

func TestARepeatIsNoNews(t *testing.T) {
	o := New(t, tabletest.Bolt(t), NoModel).Owner("ann")
	o.Add("health", "对鸡肉过敏")
	first := o.Ask("它对鸡肉过敏")
	o.World.Wait(time.Hour)
	if next := o.Ask("好的", first); len(first.Remembered)+len(next.Remembered) > 0 {
		t.Errorf("noted %q and %q", Contents(first.Remembered), Contents(next.Remembered))
	}
}

func TestASaveThatIsSentAgainIsOne(t *testing.T) {
	o := cat(t)
	bodies := []string{
		`{"category":"health","content":"吐了"}`, `{"slot":"measurement","value":{"name":"血糖","amount":9.1}}`, `{"slot":"weight","value":{"kg":4.2}}`,
		`{"slot":"medication","value":{"name":"速诺","dose":"50mg"}}`, `{"slot":"medication","date":"2026-03-16","value":{"name":"速诺","dose":"25mg"}}`,
		`{"slot":"vaccine_date","value":{"kind":"rabies","date":"2025-03-01"}}`, `{"slot":"diet_brand","content":"主粮是皇家","value":{}}`,
	}
	for _, body := range bodies {
		if first, again := post(o, body), post(o, body); again.ID != first.ID || again.Receipt.Undo != "" {
			t.Errorf("%s: sent again, got %+v", body, again.Receipt)
		}
	}
	for range 2 {
		Do[JSON](o, "POST /pets/{pet}/reminders", `{"text":"梳毛","times":["19:00"],"everyDays":1}`)
		Do[JSON](o, "POST /pets/{pet}/reminders", `{"text":"复查","date":"2026-04-01"}`)
	}
	if facts, reminders := All[JSON](o, "/pets/{pet}/memories?status=all"), All[JSON](o, "/pets/{pet}/reminders"); len(facts) != len(bodies) || len(reminders) != 2 {
		t.Errorf("got %d facts and %d reminders", len(facts), len(reminders))
	}
}

func TestOnlyTheOwnerTakesBackADeath(t *testing.T) {
	o := cat(t)
	carer := Joins(o, "bo", store.Carer)
	death := post(o, `{"slot":"deceased","value":{}}`)
	path := "/pets/{pet}/memories/" + death.ID
	WantFault(t, "a carer's delete", carer.Send("DELETE "+path+"?confirm=true", nil), fault.Forbidden)
	WantFault(t, "a carer's edit", carer.Send("PUT "+path+"?confirm=true", `{"slot":""}`), fault.Forbidden)
	WantFault(t, "a carer's undo", carer.Send("POST "+path+"/undo?confirm=true", `{"version":1}`), fault.Forbidden)
	if takeBack(o, death.Receipt); Do[store.Pet](o, "GET /pets/{pet}", nil).Deceased {
		t.Error("the owner's undo left the pet deceased")
	}
}

func TestAnEditThatCannotBeSaysWhy(t *testing.T) {
	o := cat(t)
	weight, intact := post(o, `{"slot":"weight","value":{"kg":4.2}}`), post(o, `{"slot":"spayed","value":{"none":true}}`)
	for _, tt := range []struct{ id, change, why string }{
		{weight.ID, `{"value":{"kg":0}}`, "大于0"},
		{weight.ID, `{"value":{"amount":0,"unit":"kg"}}`, "大于0"},
		{intact.ID, `{"value":{"none":true,"date":"2026-03-01"}}`, "不能有日期"},
		{intact.ID, `{"date":"2026-03-01"}`, "不能有日期"},
	} {
		r := o.Send("PUT /pets/{pet}/memories/"+tt.id+"?confirm=true", tt.change)
		WantFault(t, tt.change, r, fault.Invalid)
		WantIn(t, r.Body.String(), tt.why)
	}
	same := Do[record.Memory](o, "PUT /pets/{pet}/memories/"+weight.ID+"?confirm=true", `{"value":{"kg":4.2}}`).Receipt
	if WantIn(t, same.Text, "没有变化"); same.Undo != "" {
		t.Error("there is an undo for nothing")
	}
}

func TestAnUnlikelyWeightIsQuestionedByEveryName(t *testing.T) {
	o := cat(t)
	for _, body := range []string{
		`{"slot":"weight","value":{"kg":42}}`, `{"category":"health","content":"体重42公斤"}`,
		`{"slot":"measurement","value":{"name":"体重","amount":84,"unit":"斤"}}`, `{"slot":"measurement","value":{"name":"Weight","amount":42}}`,
	} {
		r := o.Send("POST /pets/{pet}/memories", body)
		WantFault(t, body, r, fault.ConfirmationRequired)
		WantIn(t, r.Body.String(), "太重了")
	}
	WantNotIn(t, BodyOf(o, "/pets/{pet}/measurements"), "points")
	Do[JSON](o, "POST /pets/{pet}/memories?confirm=true", `{"slot":"weight","value":{"kg":42}}`)
	WantIn(t, BodyOf(o, "/pets/{pet}/measurements"), `"amount":42`)
}

func TestUndoLeavesWhatAnotherHasSaidToo(t *testing.T) {
	o := cat(t)
	carer := Joins(o, "bo", store.Carer)
	const chicken, beef = `{"slot":"allergy","value":{"name":"鸡肉"}}`, `{"slot":"allergy","value":{"name":"牛肉"}}`
	shared, own := post(o, chicken), post(o, beef)
	post(carer, chicken)
	post(o, beef)
	WantFault(t, "what the carer has said too", o.Send("POST /me/undo", JSON{"token": shared.Receipt.Undo}), fault.Conflict)
	takeBack(o, own.Receipt)
	WantContents(t, o.Memories(), "对鸡肉过敏")
}
