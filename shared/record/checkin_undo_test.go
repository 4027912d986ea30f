package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

const checkinToday = "PUT /pets/{pet}/checkins/2026-03-11"

func glucoses(amounts ...float64) JSON {
	var list []JSON
	for _, amount := range amounts {
		list = append(list, JSON{"name": "血糖", "amount": amount, "unit": "mmol/L"})
	}
	return JSON{"measurements": list}
}

func wantSeries(t *testing.T, o Owner, name string, want ...float64) {
	t.Helper()
	var got []float64
	for _, s := range All[care.Series](o, "/pets/{pet}/measurements?name="+name) {
		for _, p := range s.Points {
			got = append(got, p.Amount)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("%s is %v, want %v", name, got, want)
	}
}

func undoCheckin(o Owner, c record.CheckedIn) fault.Code {
	return o.Send("POST /me/undo", JSON{"token": c.Receipt.Undo}).Fault()
}

func TestACheckinReplacesOnlyItsOwnReadings(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("ann")
		for _, amount := range []float64{18.2, 9.1, 2.4} {
			Do[memory.View](o, "POST /pets/{pet}/memories", JSON{"slot": "measurement", "value": JSON{"name": "血糖", "amount": amount, "unit": "mmol/L"}})
		}
		CheckIn(o, 0, glucoses(12))
		wantSeries(t, o, "血糖", 18.2, 9.1, 2.4, 12)
		corrected := CheckIn(o, 0, JSON{"measurements": []JSON{{"name": "血糖", "amount": 13, "time": "8：00", "bound": ">"}}})
		wantSeries(t, o, "血糖", 18.2, 9.1, 2.4, 13)
		shown := checkinsOf(o)[0].Measurements
		if len(shown) != 4 || shown[0].Time != "08:00" || shown[0].Bound != ">" {
			t.Errorf("the day shows %+v", shown)
		}
		w.Advance(2 * time.Hour)
		if echo := CheckIn(o, 0, JSON{"measurements": shown}); echo.Receipt.Undo != "" {
			t.Errorf("sending the day back changed it: %s", echo.Receipt.Text)
		}
		Do[JSON](o, "POST /me/undo", JSON{"token": corrected.Receipt.Undo})
		wantSeries(t, o, "血糖", 18.2, 9.1, 2.4, 12)
		CheckIn(o, 0, JSON{"measurements": []JSON{{"name": "血糖"}}})
		wantSeries(t, o, "血糖", 18.2, 9.1, 2.4)

		CheckIn(o, 1, glucoses(20, 15, 9, 9, 8, 14, 19))
		wantSeries(t, o, "血糖&to=2026-03-10", 20, 15, 9, 9, 8, 14, 19)
		for _, amount := range []float64{5, 6} {
			CheckIn(o, 2, glucoses(slices.Repeat([]float64{amount}, 40)...))
			wantSeries(t, o, "血糖&from=2026-03-09&to=2026-03-09", slices.Repeat([]float64{amount}, 40)...)
		}
		if r := o.Send(checkinToday, glucoses(slices.Repeat([]float64{5}, 41)...)); r.Fault() != fault.TooLarge {
			t.Errorf("41 readings: got %s", r.Body)
		}
	})
}

func TestACheckinsFiguresAreCheckedAsAFormsAre(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("ann")
		for measurement, want := range map[string]fault.Code{
			`"name":"呼吸频率","amount":-5`:                fault.Invalid,
			`"name":"呼吸频率","amount":99999`:             fault.Invalid,
			`"name":"呼吸频率","amount":20,"time":"25:00"`: fault.Invalid,
			`"name":"weight","amount":0`:               fault.Invalid,
			`"name":"weight","amount":4,"unit":"ml"`:   fault.Invalid,
			`"name":"weight","amount":42,"unit":"kg"`:  fault.ConfirmationRequired,
			`"name":"weight","amount":4},{"name":"体重"`: fault.Invalid,
		} {
			if r := o.Send(checkinToday, `{"score":80,"measurements":[{`+measurement+`}]}`); r.Fault() != want || len(checkinsOf(o)) > 0 {
				t.Errorf("%s: got %s", measurement, r.Body)
			}
		}
		if c := CheckIn(o, 0, JSON{"measurements": []JSON{{"name": "体重", "amount": 8.6, "unit": "斤"}}}); c.WeightKg != 4.3 || !strings.Contains(c.Receipt.Text, "8.6斤") {
			t.Errorf("a measurement named 体重: got %+v", c)
		}
		if c := CheckIn(o, 1, glucoses(2.1)); c.Urgent != nil {
			t.Errorf("yesterday's low: got %+v", c.Urgent)
		}
		if c := CheckIn(o, 0, glucoses(9, 2.1)); c.Urgent == nil || !c.Saved {
			t.Errorf("today's low: got %+v", c)
		}
		if c := CheckIn(w.Login("bob").WithPet("薯条", "cat"), 0, glucoses(2.1)); c.Urgent == nil || c.Saved {
			t.Errorf("a low without consent: got %+v", c)
		}
	})
}

func TestAnEmergencyLetsNoUnlikelyWeightIn(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("ann")
		c := CheckIn(o, 0, JSON{"note": "它吃了百合", "weightKg": 42})
		if c.Urgent == nil || !c.Saved || c.Note == "" || c.WeightKg != 0 || c.Receipt.Status != store.Asks || !strings.Contains(c.Receipt.Text, "42") {
			t.Fatalf("got %+v", c)
		}
		wantSeries(t, o, "weight")
		Do[memory.View](o, "POST /pets/{pet}/memories/"+c.Receipt.MemoryID+"/confirm", nil)
		wantSeries(t, o, "weight", 42)
	}, NoModel)
}

func TestUndoTakesBackACheckinAndItsAlerts(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		for name, o := range map[string]Owner{"with consent": w.Owner("ann"), "without": w.Login("bob").WithPet("薯条", "cat")} {
			standing := func() int {
				w.Drain()
				return len(slices.DeleteFunc(InboxOf(o), func(n store.Notification) bool { return n.Withdrawn }))
			}
			CheckIn(o, 10, JSON{"weightKg": 5})
			entry := JSON{"score": 30, "appetite": "none", "weightKg": 4}
			if name == "with consent" {
				entry["measurements"] = glucoses(12)["measurements"]
			}
			first := CheckIn(o, 0, entry)
			correction := CheckIn(o, 0, JSON{"appetite": "normal", "weightKg": 4.9})
			if code := undoCheckin(o, first); code != fault.Conflict || len(first.Alerts) != 2 || standing() != 0 {
				t.Errorf("%s: undoing what was corrected gave %q, with %d alerts standing of %+v", name, code, standing(), first.Alerts)
			}
			Do[JSON](o, "POST /me/undo", JSON{"token": correction.Receipt.Undo})
			if wantSeries(t, o, "weight", 5, 4); standing() != 2 {
				t.Errorf("%s: with the correction undone %d alerts stand, want 2", name, standing())
			}
			Do[JSON](o, "POST /me/undo", JSON{"token": first.Receipt.Undo})
			wantSeries(t, o, "", 5)
			if days := Do[JSON](o, "POST /functions/analyzeCheckinTrend", `{}`)["checkins"]; fmt.Sprint(days) != "0" || standing() != 0 {
				t.Errorf("%s: with both undone the week has %v check-ins and %d alerts", name, days, standing())
			}
		}
	})
}

func TestUndoLeavesWhatACarerAddedSince(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		ann, bob := couple(w)
		hers := CheckIn(ann, 0, JSON{"score": 40, "note": "早上吐了"})
		CheckIn(bob, 0, JSON{"appetite": "low", "note": "晚上没事"})
		Do[JSON](ann, "POST /me/undo", JSON{"token": hers.Receipt.Undo})
		if c := checkinsOf(bob)[0]; !c.Unscored || c.Appetite != store.LowAppetite || c.Note != "晚上没事" {
			t.Errorf("got %+v", c)
		}
	})
}

func TestCheckinsToldOfAnyPetInOneTransaction(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		cat := w.Owner("ann")
		dog := cat.WithPet("可乐", "dog")
		tell := func(said time.Time, daysAgo ...int) error {
			a, st := cat.Access(), w.App.Store
			return st.Update(t.Context(), a.Scope(), func(tx *store.Tx) error {
				r, err := record.Begin(st, tx, a.Account, memory.Occasion{}).Open(t.Context(), dog.PetID)
				for _, ago := range daysAgo {
					if err == nil {
						_, err = r.AsTold(said).CheckIn(t.Context(), BeijingDay(w, ago), record.Entry{Appetite: new(store.NoAppetite)})
					}
				}
				return err
			})
		}
		said := w.App.Store.Now()
		if err := tell(said, 1, 0); err != nil || len(checkinsOf(cat)) > 0 {
			t.Fatalf("got %v, and for the cat %+v", err, checkinsOf(cat))
		}
		WantAlerts(t, dog, "2天不吃东西，请马上联系兽医")
		w.Advance(time.Hour)
		CheckIn(dog, 0, JSON{"appetite": "normal"})
		if err := tell(said, 0); err == nil || checkinsOf(dog)[1].Appetite != store.NormalAppetite {
			t.Errorf("words that were read late overrode a check-in: %v", err)
		}
	})
}

func TestACheckinLeavesAnotherPersonsReading(t *testing.T) {
	o := cat(t)
	CheckIn(Joins(o, "bo", store.Carer), 0, glucoses(2.2))
	CheckIn(o, 0, glucoses(8))
	wantSeries(t, o, "血糖", 2.2, 8)
}

func TestUndoLeavesWhatASecondPersonAlsoReported(t *testing.T) {
	for _, entry := range []JSON{{"appetite": "none"}, {"score": 20}, {"weightKg": 4.2}} {
		ann := cat(t)
		bob := CarerOf(ann)
		hers := CheckIn(ann, 1, entry)
		CheckIn(ann, 1, entry)
		CheckIn(bob, 1, JSON{"note": "看过了"})
		if code := undoCheckin(ann, hers); code != "" {
			t.Errorf("%v, which only she reported: got %q", entry, code)
		}

		hers = CheckIn(ann, 0, entry)
		CheckIn(bob, 0, entry)
		CheckIn(ann, 0, entry)
		slip := CheckIn(ann, 0, JSON{"appetite": "low", "score": 50, "weightKg": 4.3})
		if code := undoCheckin(ann, slip); code != "" {
			t.Errorf("a slip after %v: got %q", entry, code)
		}
		if code := undoCheckin(ann, hers); code != fault.Conflict || len(checkinsOf(bob)) != 2 {
			t.Errorf("%v, which both reported: got %q and %+v", entry, code, checkinsOf(bob))
		}
		WantNotIn(t, BodyOf(bob, "/pets/{pet}/checkins"), "reporters")
	}
}
