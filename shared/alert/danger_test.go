package alert_test

import (
	"slices"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/llm/llmtest"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

// wantDangers checks the titles of the dangers that have not been withdrawn, newest first.
func wantDangers(t *testing.T, o Owner, want ...string) {
	t.Helper()
	o.World.Drain()
	var got []string
	for _, n := range InboxOf(o) {
		if !n.Withdrawn && (n.Kind == store.DangerousReading || n.Kind == store.DoubledDose) {
			got = append(got, n.Title)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func glucose(amount float64, clock string) JSON {
	return JSON{"name": "血糖", "amount": amount, "unit": "mmol/L", "time": clock}
}

func TestTheFamilyHearsOfADangerousReading(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("ann")
		carer := CarerOf(o)
		add := func(value JSON, date string) record.Memory {
			w.Advance(time.Minute)
			return Do[record.Memory](carer, "POST /pets/{pet}/memories", JSON{"slot": "measurement", "value": value, "date": date})
		}
		add(glucose(2.2, "08:00"), "2026-03-10")
		add(glucose(9, "05:00"), "2026-03-11")
		wantDangers(t, o)

		low := add(glucose(2.1, "06:00"), "2026-03-11")
		wantDangers(t, o, "血糖过低：2.1 mmol/L")
		WantIn(t, InboxOf(o)[0].Message, "不要再打胰岛素")
		path := "/pets/{pet}/memories/" + low.ID + "?confirm=true"
		Do[JSON](carer, "PUT "+path, JSON{"value": glucose(2.4, "06:00")})
		wantDangers(t, o, "血糖过低：2.4 mmol/L")
		slip := Do[record.Memory](carer, "PUT "+path, JSON{"value": glucose(24, "06:00")})
		wantDangers(t, o)
		Do[JSON](carer, "POST /me/undo", JSON{"token": slip.Receipt.Undo})
		wantDangers(t, o, "血糖过低：2.4 mmol/L")

		add(glucose(2.9, "06:15"), "2026-03-11") // the same low
		add(glucose(6, "07:00"), "2026-03-11")
		wantDangers(t, o, "血糖过低：2.4 mmol/L")
		again := CheckIn(o, 0, JSON{"measurements": []JSON{glucose(3, "09:00")}})
		wantDangers(t, carer, "血糖过低：3 mmol/L", "血糖过低：2.4 mmol/L")
		Do[JSON](o, "POST /me/undo", JSON{"token": again.Receipt.Undo})
		wantDangers(t, carer, "血糖过低：2.4 mmol/L")
		w.Advance(14*time.Hour + 10*time.Minute) // past midnight
		add(glucose(2, "23:55"), "2026-03-11")
		wantDangers(t, carer, "血糖过低：2 mmol/L", "血糖过低：2.4 mmol/L")
		if slices.ContainsFunc(o.Memories(), func(f memory.View) bool { return f.Source == memory.Inferred }) {
			t.Error("the reading is remembered twice")
		}
	})
}

func TestADoubledDoseThatIsReadLateReachesTheFamily(t *testing.T) {
	const told = "我刚打了胰岛素"
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("ann")
	carer := CarerOf(o)
	insulin := Enter(o, "medication", `{"name":"胰岛素","dose":"2U","times":["10:00","22:00"]}`)
	first := Do[record.Marked](o, "POST /pets/{pet}/medicines/"+insulin.ID+"/doses", JSON{})

	readings := Readings{told: {{"do": "mark", "target": "{id:胰岛素}"}}}
	w.Model.Script(func(r llmtest.Request) llmtest.Response {
		if r.JSON {
			return llmtest.Response{Status: 400}
		}
		return readings.Answer(r)
	})
	w.Advance(20 * time.Minute)
	carer.Ask(told)
	wantDangers(t, o)

	w.Model.Script(readings.Answer)
	w.Wait(30 * time.Minute)
	wantDangers(t, o, "胰岛素可能重复给了，请联系兽医")
	wantDangers(t, carer, "胰岛素可能重复给了，请联系兽医")

	Do[JSON](o, "POST /me/undo", JSON{"token": first.Receipt.Undo}) // that was a slip of the thumb
	wantDangers(t, carer)
}
