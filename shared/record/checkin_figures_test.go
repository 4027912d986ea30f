package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/alert"
	"petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
)

func checkinsOf(o apptest.Owner) []record.Checkin {
	return apptest.All[record.Checkin](o, "/pets/{pet}/checkins")
}

func TestWeightIsOneSeries(t *testing.T) {
	sources := map[string]func(o apptest.Owner){
		"check-in": func(o apptest.Owner) { apptest.CheckIn(o, 0, apptest.JSON{"weightKg": 4}) },
		"form":     func(o apptest.Owner) { o.Add("health", "体重4公斤") },
		"chat":     func(o apptest.Owner) { o.Ask("记住，它现在体重4公斤") },
	}
	fact := func(o apptest.Owner) string {
		return " /pets/{pet}/memories/" + checkinsOf(o)[1].MemoryID + "?confirm=true"
	}
	corrections := map[string]struct {
		do   func(o apptest.Owner)
		kg   float64
		left []string
	}{
		"corrected in the check-in": {func(o apptest.Owner) { apptest.CheckIn(o, 0, apptest.JSON{"weight": "4,9"}) }, 4.9, nil},
		"removed in the check-in":   {func(o apptest.Owner) { apptest.CheckIn(o, 0, apptest.JSON{"weight": ""}) }, 0, nil},
		"still a loss":              {func(o apptest.Owner) { apptest.CheckIn(o, 0, apptest.JSON{"weight": "9斤"}) }, 4.5, []string{apptest.LossTitle(10)}},
		"edited in memory":          {func(o apptest.Owner) { apptest.Do[memory.View](o, "PUT"+fact(o), `{"content":"体重4.9公斤"}`) }, 4.9, nil},
		"deleted in memory":         {func(o apptest.Owner) { apptest.Do[memory.View](o, "DELETE"+fact(o), nil) }, 0, nil},
		"the earlier one was wrong": {func(o apptest.Owner) { apptest.CheckIn(o, 10, apptest.JSON{"weightKg": 4.1}) }, 4, nil},
	}
	for source, weigh := range sources {
		for name, correction := range corrections {
			t.Run(source+"/"+name, func(t *testing.T) {
				apptest.Each(t, func(t *testing.T, w *apptest.World) {
					o := w.Owner("ann")
					apptest.CheckIn(o, 10, apptest.JSON{"weightKg": 5})
					weigh(o)
					w.Drain()
					if r := apptest.CheckIn(o, 0, apptest.JSON{"score": 80}); r.WeightKg != 4 {
						t.Fatalf("the check-in shows %v kg, want 4", r.WeightKg)
					}
					apptest.WantAlerts(t, o, apptest.LossTitle(20))
					correction.do(o)
					apptest.WantAlerts(t, o, correction.left...)
					if got := checkinsOf(o)[1].WeightKg; got != correction.kg || len(apptest.InboxOf(o)) != 1 {
						t.Errorf("the check-in shows %v kg beside %d alerts, want %v kg and one", got, len(apptest.InboxOf(o)), correction.kg)
					}
				}, apptest.NoModel)
			})
		}
	}
}

func TestWeightLossIsRaisedOnTheDay(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		for name, o := range map[string]apptest.Owner{"with consent": w.Owner("ann"), "without": w.Login("bob").WithPet("薯条", "cat")} {
			apptest.CheckIn(o, 31, apptest.JSON{"weightKg": 5})
			if r := apptest.CheckIn(o, 0, apptest.JSON{"weightKg": 4}); len(r.Alerts) != 1 || r.Alerts[0].Kind != store.WeightLoss || r.WeightKg != 4 {
				t.Errorf("%s: got %+v", name, r)
			}
		}
		o := apptest.DaysLater(w.Login("ann"), 40)
		o.PetID = apptest.All[store.Pet](o, "/pets")[0].ID
		if r := apptest.CheckIn(o, 0, apptest.JSON{"weightKg": 3.95}); len(r.Alerts) > 0 {
			t.Errorf("the same loss is raised again: %+v", r.Alerts)
		}
	})
}

func TestUnlikelyWeightIsAskedAbout(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const route = "PUT /pets/{pet}/checkins/2026-03-01"
		o := w.Owner("ann")
		if r := o.Send(route, `{"weightKg":42}`); r.Fault() != fault.ConfirmationRequired || !strings.Contains(r.Body.String(), "42 kg") || len(checkinsOf(o)) > 0 {
			t.Fatalf("got %s", r.Body)
		}
		apptest.Do[record.CheckedIn](o, route+"?confirm=true", `{"weightKg":42}`)
		apptest.Do[record.CheckedIn](o, route, `{"weightKg":42,"score":80}`) // answered already
		apptest.CheckIn(o, 6, apptest.JSON{"weightKg": 4.2})
		apptest.WantAlerts(t, o)
		apptest.CheckIn(o, 0, apptest.JSON{"weightKg": 3.69})
		apptest.WantAlerts(t, o, apptest.LossTitle(12))
	})
}

func TestNotEatingByMistake(t *testing.T) {
	for _, daysOn := range []int{0, 1} {
		apptest.Each(t, func(t *testing.T, w *apptest.World) {
			w, wx := apptest.WithSubscriptions(t, w, "ann", 5)
			o := w.Owner("ann")
			apptest.CheckIn(o, 0, apptest.JSON{"appetite": "none"})
			apptest.CheckIn(o, 0, apptest.JSON{"appetite": "normal"})
			if apptest.WantAlerts(t, o); len(wx.Sent()) > 0 || len(apptest.InboxOf(o)) != 1 {
				t.Errorf("got pushes %+v and the inbox %+v, want one entry that was never pushed", wx.Sent(), apptest.InboxOf(o))
			}
			w.Advance(time.Hour + time.Duration(daysOn)*apptest.Day)
			apptest.CheckIn(o, 0, apptest.JSON{"appetite": "none"})
			if apptest.WantAlerts(t, o, "不吃东西，请今天联系兽医"); len(wx.Sent()) != 1 {
				t.Errorf("%d days on: got pushes %+v, want one", daysOn, wx.Sent())
			}
		})
	}
}

func TestCheckinNeedsNoScore(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const route = "PUT /pets/{pet}/checkins/2026-03-11"
		o := w.Owner("ann")
		o.Add("health", "体重4公斤")
		for _, tt := range []struct {
			body   string
			scored bool
		}{{`{"appetite":"low","weightKg":0}`, false}, {`{"score":0}`, true}, {`{"unscored":true}`, false}} {
			for _, answer := range []string{o.Send(route, tt.body).Body.String(), o.Send("GET /pets/{pet}/checkins", nil).Body.String()} {
				if strings.Contains(answer, `"score"`) != tt.scored || !strings.Contains(answer, `"weightKg":4`) {
					t.Errorf("after %s: got %s", tt.body, answer)
				}
			}
		}
		if got := apptest.Do[alert.Trend](o, "POST /functions/analyzeCheckinTrend", `{}`); got.Checkins != 1 || got.Average != nil {
			t.Errorf("got %+v, want one check-in and no average", got)
		}
		if apptest.CheckIn(o, 0, apptest.JSON{"appetite": "", "weightKg": 0}); len(checkinsOf(o)) > 0 {
			t.Errorf("an emptied check-in is listed: %+v", checkinsOf(o))
		}
	})
}

func TestCheckinMeasurementsAreFacts(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const route = "PUT /pets/{pet}/checkins/2026-03-11"
		o := w.Owner("ann")
		for _, tt := range []struct {
			measurements string
			want         []string
		}{
			{`{"name":"呼吸频率","amount":62,"unit":"次/分"},{"name":"饮水量","amount":0,"unit":"ml"}`, []string{"呼吸频率 62 次/分", "饮水量 0 ml"}},
			{`{"name":"呼吸频率","amount":26,"unit":"次/分"}`, []string{"呼吸频率 26 次/分", "饮水量 0 ml"}},
			{`{"name":"饮水量","unit":"ML"}`, []string{"呼吸频率 26 次/分"}},
		} {
			apptest.Do[record.CheckedIn](o, route, `{"measurements":[`+tt.measurements+`]}`)
			var shown []string
			for _, m := range checkinsOf(o)[0].Measurements {
				shown = append(shown, fmt.Sprint(m.Name, " ", *m.Amount, " ", m.Unit))
			}
			if facts := slices.Sorted(slices.Values(apptest.Contents(o.Memories()))); !slices.Equal(shown, tt.want) || !slices.Equal(facts, tt.want) {
				t.Errorf("%s: the check-in shows %q and memory %q, want %q", tt.measurements, shown, facts, tt.want)
			}
		}
		if r := o.Send(route, `{"measurements":[{"name":" ","amount":1}]}`); r.Fault() != fault.Invalid {
			t.Errorf("no name: got %s", r.Body)
		}
		apptest.Do[store.Profile](o, "PUT /me", `{"consent":false}`)
		if r := o.Send(route, `{"measurements":[{"name":"体温","amount":39}]}`); r.Fault() != fault.ConsentRequired {
			t.Errorf("no consent: got %s", r.Body)
		}
	})
}

// Format 1 kept a weight in its check-in's row, with or without a fact beside it.
func TestWeightsInRowsStayInTheSeries(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		slip := o.Add("health", "体重6公斤", apptest.JSON{"date": apptest.BeijingDay(w, 5)})
		a := o.Access()
		err := w.App.Store.Update(t.Context(), a.Scope(), func(tx *store.Tx) error {
			tx.PutCheckin(a.Subject(), store.Checkin{Date: apptest.BeijingDay(w, 9), Score: 80, WeightKg: 5})
			tx.PutCheckin(a.Subject(), store.Checkin{Date: apptest.BeijingDay(w, 5), Score: 80, WeightKg: 6, MemoryID: slip.ID})
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		apptest.Do[memory.View](o, "DELETE /pets/{pet}/memories/"+slip.ID+"?confirm=true", nil)
		apptest.CheckIn(o, 0, apptest.JSON{"weightKg": 4.5})
		apptest.WantAlerts(t, o, apptest.LossTitle(10))
		all, err := record.Service(w.App.Records).Series(t.Context(), a, "", "", "")
		if days := checkinsOf(o); err != nil || len(all[0].Points) != 2 || days[0].WeightKg != 5 || days[1].WeightKg != 0 {
			t.Errorf("got %+v and %+v, %v; want 5 kg and 4.5 kg alone", days, all, err)
		}
	})
}
