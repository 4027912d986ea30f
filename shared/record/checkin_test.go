package record_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
)

func TestCheckinChangesOnlyWhatItNames(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.CheckIn(o, 0, apptest.JSON{"score": 80, "appetite": "low", "note": "有点蔫"})
		apptest.CheckIn(o, 0, apptest.JSON{"score": 0})
		apptest.CheckInScores(o, 10, 70, 71, 72) // from 27 February to 1 March
		for query, want := range map[string]int{"limit=1": 4, "from=2026-03": 2, "to=2026-02": 2, "from=2026/2/28&to=2026-03-01": 2} {
			if got := apptest.All[store.Checkin](o, "/pets/{pet}/checkins?"+query); len(got) != want {
				t.Errorf("%s: got %+v, want %d days", query, got, want)
			}
		}
		got := apptest.All[store.Checkin](o, "/pets/{pet}/checkins")[3]
		if want := (store.Checkin{Date: "2026-03-11", Appetite: "low", Note: "有点蔫"}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestCheckinRefusals(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o, other := w.Owner("ann"), w.Owner("bob")
		const today = "PUT /pets/{pet}/checkins/2026-03-11"
		for _, tt := range []struct {
			route, body string
			code        fault.Code
			names       string
		}{
			{today, `{}`, fault.Invalid, "score"},
			{today, `{"score":101}`, fault.Invalid, "score"},
			{today, `{"score":-1}`, fault.Invalid, "score"},
			{today, `{"score":"80"}`, fault.Invalid, "score"},
			{today, `{"score":80,"appetite":"huge"}`, fault.Invalid, "appetite"},
			{today, `{"score":80,"weightKg":-4}`, fault.Invalid, "weightKg"},
			{today, `{"score":80,"weightKg":5200}`, fault.Invalid, "weightKg"},
			{today, `{"score":80,"note":"` + strings.Repeat("好", 4001) + `"}`, fault.TooLarge, "note"},
			{"PUT /pets/{pet}/checkins/2026-03-12", `{"score":80}`, fault.Invalid, "future"},
			{"PUT /pets/{pet}/checkins/2026-02-30", `{"score":80}`, fault.Invalid, "date"},
			{"PUT /pets/{pet}/checkins/2026-03", `{"score":80}`, fault.Invalid, "date"},
			{"GET /pets/{pet}/checkins?from=soon", ``, fault.Invalid, "from"},
			{"GET /pets/{pet}/checkins?from=2026-03-02&to=2026-03-01", ``, fault.Invalid, "from"},
			{"POST /pets/{pet}/moods", `{"emotion":" ","confidence":80}`, fault.Invalid, "emotion"},
			{"POST /pets/{pet}/moods", `{"emotion":"sad","confidence":101}`, fault.Invalid, "confidence"},
			{"POST /pets/{pet}/moods", `{"emotion":"sad","confidence":80,"time":"2027-01-01T00:00:00Z"}`, fault.Invalid, "time"},
			{"PUT /pets/{pet}", `{"muted":["spam"]}`, fault.Invalid, "muted"},
			{"PUT /pets/{pet}", `{"reminderDays":{"bath":30}}`, fault.Invalid, "reminderDays"},
			{"PUT /pets/{pet}", `{"reminderDays":{"core":-1}}`, fault.Invalid, "reminderDays.core"},
			{"POST /functions/sendSubscribeMessage", `{"content":" "}`, fault.Invalid, "content"},
			{"PUT /pets/" + other.PetID + "/checkins/2026-03-11", `{"score":80}`, fault.NotFound, "pet"},
			{"GET /pets/" + other.PetID + "/report", ``, fault.NotFound, "pet"},
			{"POST /functions/analyzeCheckinTrend", `{"petId":"` + other.PetID + `"}`, fault.NotFound, "pet"},
			{"POST /functions/sendSubscribeMessage", `{"content":"hi","petId":"` + other.PetID + `"}`, fault.NotFound, "pet"},
		} {
			if r := o.Send(tt.route, tt.body); r.Fault() != tt.code || !strings.Contains(r.Body.String(), tt.names) {
				t.Errorf("%s %.60s: got %s, want %s naming %s", tt.route, tt.body, r.Body, tt.code, tt.names)
			}
		}
		if got := apptest.All[store.Checkin](o, "/pets/{pet}/checkins"); len(got) > 0 {
			t.Errorf("a refusal stored %+v", got)
		}
	})
}

func TestCorrectedWeightLeavesOneFact(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.CheckIn(o, 5, apptest.JSON{"score": 80, "weightKg": 5})
		for _, tt := range []struct {
			daysAgo int
			kg      float64
			want    string
		}{
			{0, 6.1, "体重6.1公斤"},
			{0, 5.1, "体重5.1公斤"},
			{0, 5.1, "体重5.1公斤"},
			{9, 4.9, "体重5.1公斤"}, // an older day does not take the slot
			{9, 4.8, "体重5.1公斤"},
			{0, 0, "体重5公斤"}, // nor does a removed weight leave it empty
			{5, 0, "体重4.8公斤"},
		} {
			apptest.CheckIn(o, tt.daysAgo, apptest.JSON{"score": 80, "weightKg": tt.kg})
			apptest.WantFacts(t, o, tt.want)
		}
		if f := o.Memories()[0]; f.Slot != memory.Weight || f.Value.Kg != 4.8 || f.Source != memory.UserStated || f.Origin != memory.FromCheckin {
			t.Errorf("got %+v", f)
		}
		o.Ask("它以前的体重是多少公斤？")
		if prompt := w.Model.Requests()[0].Briefing(); strings.Contains(prompt, "6.1公斤") || !strings.Contains(prompt, "4.8公斤") {
			t.Errorf("the model was shown a wrong weight: %s", prompt)
		}
	})
}

func TestCorrectedCheckinWithdrawsItsAlertsFact(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const fact = "没有食欲，从2026-03-11起不吃东西"
		o := w.Owner("ann")
		if r := apptest.CheckIn(o, 0, apptest.JSON{"score": 50, "appetite": "none"}); len(r.Alerts) != 1 || r.Alerts[0].Kind != store.NotEating {
			t.Fatalf("got %+v, want not_eating", r.Alerts)
		}
		apptest.CheckIn(o, 0, apptest.JSON{"score": 55})
		apptest.WantFacts(t, o, fact)
		apptest.CheckIn(o, 0, apptest.JSON{"appetite": "normal"})
		apptest.WantFacts(t, o)
		apptest.CheckIn(o, 0, apptest.JSON{"appetite": "none"})
		apptest.WantFacts(t, o, fact)

		apptest.Do[memory.View](o, "DELETE /pets/{pet}/memories/"+o.Memories()[0].ID+"?confirm=true", nil)
		apptest.CheckIn(o, 0, apptest.JSON{"score": 40})
		apptest.CheckIn(o, 1, apptest.JSON{"appetite": "none"}) // the same fast
		apptest.WantFacts(t, o)
		apptest.WantInbox(t, o, store.NotEating, store.NotEating)
	})
}

func TestCheckinWithoutConsent(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Login("ann").WithPet("薯条", "cat")
		if r := o.Send("PUT /pets/{pet}/checkins/2026-03-11", `{"score":80,"note":"秘密"}`); r.Fault() != fault.ConsentRequired {
			t.Errorf("a note: got %s", r.Body)
		}
		if r := apptest.CheckIn(o, 0, apptest.JSON{"score": 20, "note": "秘密：它吃了百合"}); r.Urgent == nil || r.Saved || !strings.Contains(r.Reason, "consent") {
			t.Errorf("an emergency: got %+v", r)
		}
		if r := apptest.CheckIn(o, 0, apptest.JSON{"score": 20, "appetite": "none", "weightKg": 4}); !r.Saved {
			t.Errorf("figures alone: got %+v", r)
		}
		apptest.WantInbox(t, o, store.NotEating)
		apptest.WantFacts(t, o)
		for _, row := range tabletest.Dump(t, w.Driver) {
			if strings.Contains(string(row.Data), "秘密") {
				t.Errorf("the note is in %v", row.Key)
			}
		}
	})
}

type unreadableStore struct{ table.Driver }

func (unreadableStore) Query(context.Context, table.Query) (table.Page, error) {
	return table.Page{}, errors.New("down")
}

func TestAPriorityNoteIsRemembered(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		note := func(daysAgo int, text string) {
			w.Advance(time.Minute)
			apptest.CheckIn(o, daysAgo, apptest.JSON{"score": 80, "note": text})
			w.Drain()
		}
		note(2, "它很怕吸尘器")
		apptest.WantFacts(t, o)
		note(1, "它昨天打了狂犬，记住")
		note(0, "它对青霉素过敏")
		note(0, "它又过敏了") // names nothing, beside an allergy that has a name
		facts := o.Memories()
		slices.SortFunc(facts, func(a, b memory.View) int { return strings.Compare(a.Content, b.Content) })
		if len(facts) != 2 || facts[0].Slot != memory.Allergy || facts[0].Origin != memory.FromCheckin || facts[1].Date != "2026-03-09" {
			t.Fatalf("got %+v, want the allergy and a vaccine of 9 March", facts)
		}

		note(0, "它对青霉素过敏")
		apptest.Do[memory.View](o, "DELETE /pets/{pet}/memories/"+facts[0].ID+"?confirm=true", nil)
		note(0, "它对青霉素过敏") // unchanged, so not read again
		apptest.WantFacts(t, o, "昨天打了狂犬")
		if chats := apptest.All[store.Conversation](o, "/pets/{pet}/conversations"); len(chats) > 0 {
			t.Errorf("a note is listed as a chat: %+v", chats)
		}
	}, apptest.NoModel)
}

func TestCheckinNoteIsTriagedFirst(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		entry := apptest.JSON{"score": 20, "note": "它吃了百合"}
		if r := apptest.CheckIn(o, 0, entry); r.Urgent == nil || !r.Saved {
			t.Errorf("got %+v", r)
		}
		w.Driver = unreadableStore{w.Driver}
		o = o.On(w.Instance())
		if r := apptest.CheckIn(o, 0, entry); r.Urgent == nil || r.Saved {
			t.Errorf("with the store down: got %+v", r)
		}
		if r := o.Send("PUT /pets/{pet}/checkins/2026-03-11", `{"score":80}`); r.Code < 500 {
			t.Errorf("no emergency, with the store down: got %d", r.Code)
		}
	})
}

func TestRunOfMoodsBecomesOneFact(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		hear := func(emotion string, confidences ...int) {
			for _, c := range confidences {
				w.Advance(time.Hour)
				apptest.Do[store.Mood](o, "POST /pets/{pet}/moods", apptest.JSON{"emotion": emotion, "confidence": c})
			}
		}
		hear("anxious", 90, 90)
		hear("happy", 90)
		hear("anxious", 90, 30, 90)
		apptest.WantFacts(t, o)
		hear("Anxious", 90, 90, 90, 90)
		apptest.WantFacts(t, o, "叫声连续几次听起来焦虑")
		if f := o.Memories()[0]; f.Source != memory.Inferred || f.Origin != memory.FromAudio || f.Version != 1 {
			t.Errorf("got %+v", f)
		}
		if got := apptest.All[store.Mood](o, "/pets/{pet}/moods?limit=3"); len(got) != 10 || !got[0].Time.After(got[9].Time) {
			t.Errorf("got %+v, want ten, newest first", got)
		}
	})
}

func TestImportedCheckinsRaiseNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.CheckIn(o, 30, apptest.JSON{"score": 99})
		a := o.Access()
		var days []store.Checkin
		for i := range 100 {
			days = append(days, store.Checkin{Date: apptest.BeijingDay(w, 20+i), Score: i, Appetite: store.NoAppetite, WeightKg: float64(4 + i)})
		}
		if n, err := record.Service(w.App.Records).ImportCheckins(t.Context(), a, append(days, store.Checkin{Date: "soon"})); n != 0 || !errors.Is(err, fault.Invalid) {
			t.Errorf("with a bad day: added %d, %v", n, err)
		}
		for _, want := range []int{99, 0} {
			if n, err := record.Service(w.App.Records).ImportCheckins(t.Context(), a, days); n != want || err != nil {
				t.Errorf("added %d, %v; want %d", n, err, want)
			}
		}
		w.Wait(6 * apptest.Day)
		apptest.WantInbox(t, o)
		apptest.WantFacts(t, o, "体重4公斤")
	})
}

func TestDaysSentAtOnceStillMakeARun(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann").WithPet("可乐", "dog")
		var both sync.WaitGroup
		for ago, instance := range []*apptest.World{w.Instance(), w.Instance()} {
			both.Go(func() {
				o.On(instance).Send("PUT /pets/{pet}/checkins/"+string(apptest.BeijingDay(w, ago)), `{"score":50,"appetite":"none"}`)
			})
		}
		both.Wait()
		apptest.WantInbox(t, o, store.NotEating)
	})
}
