package alert_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"petlore/shared/alert"
	"petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

// untilMonday is from the start of a World to the next weekly run.
const untilMonday = 5*apptest.Day - time.Hour

// fireWeekly delivers EventBridge's event for a moment, and runs what follows.
func fireWeekly(t *testing.T, w *apptest.World, at time.Time) {
	l, err := w.App.Lambda("analyzeCheckinTrend")
	if err == nil {
		_, err = l.Invoke(t.Context(), fmt.Appendf(nil, `{
			"version": "0", "id": "53dc4d37-cffa-4f76-80c9-8b7d4a4d2eaa", "detail-type": "Scheduled Event", "source": "aws.events",
			"account": "123456789012", "time": %q, "region": "ap-east-1",
			"resources": ["arn:aws:events:ap-east-1:123456789012:rule/weekly"], "detail": {}}`, at.UTC().Format(time.RFC3339)))
	}
	if err != nil {
		t.Error(err)
	}
	w.Drain()
}

func TestLowWeekIsToldOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const fact = "一周状态偏低，精神不好：3次打卡平均45分"
		w, wx := apptest.WithSubscriptions(t, w, "ann", 5)
		o := w.Owner("ann")
		w.Advance(untilMonday)
		apptest.CheckInScores(o, 1, 50, 40, 45)

		at := w.Now()
		var both sync.WaitGroup
		for _, instance := range []*apptest.World{w.Instance(), w.Instance()} {
			both.Go(func() { fireWeekly(t, instance, at) })
		}
		both.Wait()
		fireWeekly(t, w, at)
		w.Wait(time.Hour)

		apptest.WantInbox(t, o, store.LowMood)
		apptest.WantFacts(t, o, fact)
		if f := o.Memories()[0]; f.Source != memory.Inferred || f.Origin != memory.FromCheckin || f.Version != 1 {
			t.Errorf("got %+v", f)
		}
		sent := wx.Sent()
		if len(sent) != 1 || sent[0].To != "ann" || sent[0].Data["thing1"] != "薯条" || sent[0].Data["time3"] != "2026-03-16 09:00" {
			t.Errorf("WeChat got %+v, want one message", sent)
		}
		if n := apptest.InboxOf(o)[0]; n.Status != store.Sent || n.PetID != o.PetID {
			t.Errorf("got %+v", n)
		}
		o.Ask("该给它买什么玩具？")
		if prompt := w.Model.Requests()[0].Briefing(); !strings.Contains(prompt, fact) {
			t.Errorf("the vet was not told: %s", prompt)
		}

		apptest.CheckIn(o, 1, apptest.JSON{"score": 60})
		apptest.WantFacts(t, o, "一周状态偏低，精神不好：3次打卡平均50分")
		apptest.CheckIn(o, 1, apptest.JSON{"score": 95})
		apptest.WantFacts(t, o)
	})
}

func TestWeekIsTheSevenCompleteDays(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w.Advance(untilMonday)
		at := w.Now()
		cases := map[string]struct {
			zone   string
			scores map[int]int // by days before Monday
			low    bool
		}{
			"three of 100":              {"Asia/Shanghai", map[int]int{3: 100, 2: 100, 1: 100}, false},
			"Monday to Sunday, in gaps": {"Asia/Shanghai", map[int]int{7: 10, 4: 10, 1: 10}, true},
			"the Sunday before":         {"Asia/Shanghai", map[int]int{8: 10, 4: 10, 1: 10}, false},
			"the day of the run":        {"Asia/Shanghai", map[int]int{7: 10, 4: 10, 0: 10}, false},
			"months ago":                {"Asia/Shanghai", map[int]int{92: 10, 91: 10, 90: 10}, false},
			"where it is still Sunday":  {"America/New_York", map[int]int{3: 10, 2: 10, 1: 10}, true},
		}
		for name, tt := range cases {
			o := w.Owner(name)
			apptest.Do[store.Profile](o, "PUT /me", apptest.JSON{"timezone": tt.zone})
			for ago, score := range tt.scores {
				apptest.CheckIn(o, ago, apptest.JSON{"score": score})
			}
		}
		w.Advance(3 * apptest.Day) // it is the event's time that counts
		fireWeekly(t, w, at)
		for name, tt := range cases {
			if got := apptest.InboxOf(w.Login(name)); (len(got) > 0) != tt.low {
				t.Errorf("%s: got %+v, want low_mood: %v", name, got, tt.low)
			}
		}
	})
}

func TestHalfPastMidnightIsTheNewDay(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		w.Advance(untilMonday - 8*time.Hour - 30*time.Minute) // in UTC it is Sunday afternoon
		for _, day := range []string{"2026-03-09", "2026-03-14", "2026-03-16"} {
			apptest.Do[record.CheckedIn](o, "PUT /pets/{pet}/checkins/"+day, `{"score":10}`)
		}
		if got := apptest.Do[alert.Trend](o, "POST /functions/analyzeCheckinTrend", `{}`); got.Checkins != 2 {
			t.Errorf("got %+v, want the 14th and the 16th", got)
		}
		w.Wait(9 * time.Hour)
		apptest.WantInbox(t, o) // the 9th and the 14th are too few
	})
}

func TestDecliningIsRaisedOnceFromAnyWeekday(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		scores := []int{95, 90, 85, 75, 65, 55, 45, 44}
		var pets []apptest.Owner // pet i starts on day i; the odd ones fall for an eighth day
		for o := w.Owner("ann"); len(pets) < 7; {
			pets = append(pets, o.WithPet(fmt.Sprint(len(pets)), "cat"))
		}
		for day := range 22 {
			token := apptest.DaysLater(pets[0], 1).Token
			for i := range pets {
				pets[i].Token = token
				if nth := day - i; nth >= 0 && nth < 7+i%2 {
					if r := apptest.CheckIn(pets[i], 0, apptest.JSON{"score": scores[nth]}); (len(r.Alerts) == 1) != (nth == 6) {
						t.Errorf("pet %d, day %d: got %+v", i, nth+1, r.Alerts)
					}
				}
			}
		}
		told := map[string]int{}
		for _, n := range apptest.InboxOf(pets[0]) {
			if n.Kind == store.Declining {
				told[n.PetID]++
			}
		}
		for i, o := range pets {
			if told[o.PetID] != 1 {
				t.Errorf("pet %d: raised %d times, want once", i, told[o.PetID])
			}
		}
	})
}

func TestMutedAndDeceasedRaiseNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		muted, gone := w.Owner("ann"), w.Owner("bob")
		apptest.Do[store.Pet](muted, "PUT /pets/{pet}", `{"muted":["low_mood"]}`)
		apptest.Do[store.Pet](gone, "PUT /pets/{pet}", `{"deceased":true,"birthday":"2020-03-11"}`)
		for _, o := range []apptest.Owner{muted, gone} {
			apptest.CheckInScores(o, 1, 10, 10)
			apptest.CheckIn(o, 0, apptest.JSON{"score": 10, "appetite": "none"})
		}
		w.Wait(untilMonday)
		apptest.WantInbox(t, muted, store.NotEating)
		apptest.WantInbox(t, gone)
		apptest.WantFacts(t, gone)
	})
}

func TestServeCatchesUpOnAMissedRun(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.CheckInScores(o, 0, 10, 10, 10)
		w.Wait(untilMonday - time.Minute)
		apptest.WantInbox(t, o)

		restarted := w.Instance()
		apptest.WantInbox(t, apptest.DaysLater(o.On(restarted), 6), store.LowMood)

		late := w.Owner("bob") // would be alerted if the run were made again
		days := []store.Checkin{{Date: apptest.BeijingDay(w, 4)}, {Date: apptest.BeijingDay(w, 3)}, {Date: apptest.BeijingDay(w, 2)}}
		if _, err := record.Service(w.App.Records).ImportCheckins(t.Context(), late.Access(), days); err != nil {
			t.Fatal(err)
		}
		w.Instance().Wait(time.Second)
		apptest.WantInbox(t, late)
	})
}

func TestAnalyzeOnlyReads(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const route = "POST /functions/analyzeCheckinTrend"
		o := w.Owner("ann")
		if got := o.Send(route, `{}`).Body.String(); strings.TrimSpace(got) != `{"checkins":0,"average":null,"alerts":[]}` {
			t.Errorf("got %s", got)
		}
		apptest.CheckIn(o, 7, apptest.JSON{"score": 100})
		apptest.CheckInScores(o, 0, 50, 40, 45)
		got := apptest.Do[alert.Trend](o, route, apptest.JSON{"petId": o.PetID})
		if got.Checkins != 3 || *got.Average != 45 || len(got.Alerts) != 1 || got.Alerts[0].Kind != store.LowMood {
			t.Errorf("got %+v", got)
		}
		apptest.WantInbox(t, o)
		apptest.WantFacts(t, o)
		if r := o.WithPet("可乐", "dog").Send(route, `{}`); !strings.Contains(r.Body.String(), "petId") {
			t.Errorf("of two pets: got %s", r.Body)
		}
	})
}
