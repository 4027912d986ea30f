package alert_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	firstDayOff  = "不吃东西，请今天联系兽医"
	secondDayOff = "2天不吃东西，请马上联系兽医"
	thirdDayOff  = "3天不吃东西，请马上联系兽医"
	lowWeek      = "一周状态偏低，请多留意"
)

func TestEachFurtherLossIsTold(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		bob := apptest.CarerOf(o)
		for i, step := range []struct {
			kg   float64
			told int
		}{{5, 0}, {4.7, 1}, {4.6, 0}, {4.2, 1}, {4.2, 0}, {3.6, 1}} {
			w.Advance(apptest.Day)
			if r := apptest.CheckIn([]apptest.Owner{o, bob}[i%2], 0, apptest.JSON{"weightKg": step.kg}); len(r.Alerts) != step.told {
				t.Errorf("%v kg: got %+v, want %d alerts", step.kg, r.Alerts, step.told)
			}
		}
		apptest.WantAlerts(t, o, apptest.LossTitle(28), apptest.LossTitle(16), apptest.LossTitle(6))
		if slot := apptest.Do[memory.PetSnapshot](o, "GET /pets/{pet}/snapshot", nil).Slots[memory.Weight]; len(slot) != 1 || slot[0].Value.Kg != 3.6 {
			t.Errorf("the weight slot holds %+v", slot)
		}
		apptest.CheckIn(bob, 5, apptest.JSON{"weightKg": 4.8})
		apptest.WantAlerts(t, o, apptest.LossTitle(25), apptest.LossTitle(12))
		apptest.WantAlerts(t, bob, apptest.LossTitle(25), apptest.LossTitle(12))
	})
}

func TestLossesInAnyOrder(t *testing.T) {
	type weighing struct {
		daysAgo int
		kg      float64
	}
	for name, tt := range map[string]struct {
		weighings []weighing
		want      []string
	}{
		"a steep fall":             {[]weighing{{10, 6}, {0, 3.2}}, []string{apptest.LossTitle(46)}},
		"newest first":             {[]weighing{{0, 3.6}, {9, 4.2}, {18, 4.7}, {27, 5}}, []string{apptest.LossTitle(28)}},
		"entered a fortnight late": {[]weighing{{24, 5}, {14, 4.5}}, []string{apptest.LossTitle(10)}},
		"regained and lost again":  {[]weighing{{9, 5}, {6, 4.7}, {3, 5.5}, {0, 4.7}}, []string{apptest.LossTitle(14), apptest.LossTitle(6)}},
	} {
		t.Run(name, func(t *testing.T) {
			apptest.Each(t, func(t *testing.T, w *apptest.World) {
				o := w.Owner("ann")
				for _, at := range tt.weighings {
					w.Advance(time.Minute)
					apptest.Do[store.Checkin](o, "PUT /pets/{pet}/checkins/"+string(apptest.BeijingDay(w, at.daysAgo))+"?confirm=true", apptest.JSON{"weightKg": at.kg})
				}
				apptest.WantAlerts(t, o, tt.want...)
			})
		})
	}
}

func TestLossCorrectedToAWorseOneIsToldAfresh(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.CheckIn(o, 5, apptest.JSON{"weightKg": 5})
		apptest.CheckIn(o, 0, apptest.JSON{"weightKg": 4.7})
		if r := apptest.CheckIn(o, 0, apptest.JSON{"weightKg": 3.7}); len(r.Alerts) != 1 {
			t.Errorf("got %+v, want an alert", r.Alerts)
		}
		apptest.WantAlerts(t, o, apptest.LossTitle(26))
	})
}

func TestALossThatAnEarlierWeightMakesWorseIsToldAfresh(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.CheckIn(o, 20, apptest.JSON{"weightKg": 5})
		apptest.CheckIn(o, 1, apptest.JSON{"weightKg": 4.7})
		if r := apptest.CheckIn(o, 10, apptest.JSON{"weightKg": 5.6}); len(r.Alerts) != 1 {
			t.Errorf("got %+v, want an alert", r.Alerts)
		}
		apptest.WantAlerts(t, o, apptest.LossTitle(16))
	})
}

func TestAnAlertsFactIsInTheOwnersLanguage(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		bob := apptest.CarerOf(o)
		apptest.Do[store.Profile](bob, "PUT /me", `{"language":"en"}`)
		apptest.CheckIn(bob, 0, apptest.JSON{"appetite": "none"})
		apptest.WantFacts(t, o, "没有食欲，从2026-03-11起不吃东西")
	})
}

func TestALossIsWordedInEachPersonsUnit(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		bob := apptest.CarerOf(o)
		apptest.Do[store.Profile](bob, "PUT /me", `{"language":"en","weightUnit":"lb"}`)
		apptest.CheckIn(o, 5, apptest.JSON{"weightKg": 5})
		r := apptest.CheckIn(o, 0, apptest.JSON{"weight": "8.6斤"})
		for got, want := range map[string]string{r.Alerts[0].Message: "的8.6斤，", apptest.InboxOf(o)[0].Message: "的8.6斤，", apptest.InboxOf(bob)[0].Message: " lb on 2026-03-11"} {
			if !strings.Contains(got, want) {
				t.Errorf("got %q, want %q in it", got, want)
			}
		}
	})
}

func TestEachDayWithoutFoodIsTold(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		none, normal := apptest.JSON{"appetite": "none"}, apptest.JSON{"appetite": "normal"}
		cat := w.Owner("ann")
		bob, dog := apptest.CarerOf(cat), w.Owner("cy").WithPet("可乐", "dog")
		for range 3 {
			w.Advance(apptest.Day)
			for _, o := range []apptest.Owner{cat, bob, dog} {
				apptest.CheckIn(o, 0, none)
			}
		}
		apptest.WantAlerts(t, cat, thirdDayOff, secondDayOff, firstDayOff)
		apptest.WantAlerts(t, dog, thirdDayOff, secondDayOff)

		apptest.CheckIn(bob, 2, normal)
		apptest.CheckIn(dog, 2, normal)
		apptest.WantAlerts(t, cat, secondDayOff, firstDayOff)
		apptest.WantAlerts(t, dog, secondDayOff)

		apptest.CheckIn(cat, 2, none) // an earlier day is no news
		apptest.WantAlerts(t, bob, thirdDayOff, secondDayOff)
		apptest.WantInbox(t, bob, store.NotEating, store.NotEating, store.NotEating)
	})
}

func TestLowWeekFilledInLate(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		w.Wait(time.Hour) // this Monday's run is behind us
		apptest.CheckInScores(o, 20, 30, 30, 30)
		apptest.WantInbox(t, o) // too long ago to act on
		for _, daysAgo := range []int{4, 8, 6, 6, 5} {
			apptest.CheckIn(o, daysAgo, apptest.JSON{"score": 40})
		}
		apptest.WantAlerts(t, o, lowWeek)
		apptest.WantIn(t, apptest.InboxOf(o)[0].Message, "2026-03-02", "2026-03-08")
		apptest.WantInbox(t, apptest.DaysLater(o, 6), store.LowMood)
	})
}

func TestLowDaysAcrossAMonday(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		for _, score := range []int{90, 90, 90, 15, 15, 15, 15} { // from Wednesday
			apptest.CheckInScores(o, 0, score)
			o = apptest.DaysLater(o, 1)
		}
		apptest.WantAlerts(t, o, lowWeek)
		apptest.CheckInScores(o, 0, 90)
		o = apptest.DaysLater(o, 6)
		apptest.WantInbox(t, o, store.LowMood)
		apptest.CheckInScores(o, 8, 90, 90, 90)
		apptest.WantAlerts(t, o)
	})
}

func TestSundayWestOfBeijingIsInItsWeek(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		low, better := w.Owner("ann"), w.Owner("bob")
		w.Advance(untilMonday - time.Hour) // Sunday, 17:00 in Los Angeles
		for _, o := range []apptest.Owner{low, better} {
			apptest.Do[store.Profile](o, "PUT /me", apptest.JSON{"timezone": "America/Los_Angeles"})
			apptest.CheckInScores(o, 1, 55, 55, 55)
		}
		w.Wait(5 * time.Hour)
		apptest.CheckInScores(better, 1, 90) // at ten that night
		w.Wait(10 * time.Hour)
		apptest.WantInbox(t, low)
		w.Wait(time.Hour)
		apptest.WantInbox(t, better)
		apptest.WantInbox(t, low, store.LowMood)
		apptest.WantInbox(t, apptest.DaysLater(low, 7), store.LowMood)
	})
}

func TestDueDateFollowsItsRecord(t *testing.T) {
	edit := func(route string, body any) func(apptest.Owner, string) {
		return func(o apptest.Owner, id string) {
			apptest.Do[struct{}](o, strings.Replace(route, "{fact}", "/pets/{pet}/memories/"+id+"?confirm=true", 1), body)
		}
	}
	longer := edit("PUT /pets/{pet}", `{"reminderDays":{"rabies":1095}}`)
	given := func(o apptest.Owner, _ string) {
		o.Add("health", "打了狂犬疫苗", apptest.JSON{"date": "2026-03-11"})
	}
	for name, tt := range map[string]struct {
		change func(o apptest.Owner, factID string)
		due    []string // the dates that still stand
	}{
		"the year was wrong":  {edit("PUT {fact}", `{"value":{"kind":"rabies","date":"2026-03-11"}}`), nil},
		"the day was wrong":   {edit("PUT {fact}", `{"value":{"kind":"rabies","date":"2025-03-01"}}`), []string{"2026-03-01"}},
		"deleted":             {edit("DELETE {fact}", nil), nil},
		"a longer interval":   {longer, nil},
		"given":               {given, []string{"2026-03-11"}},
		"given, then changed": {func(o apptest.Owner, id string) { given(o, id); longer(o, id) }, []string{"2026-03-11"}},
	} {
		t.Run(name, func(t *testing.T) {
			apptest.Each(t, func(t *testing.T, w *apptest.World) {
				o := w.Owner("ann")
				bob := apptest.CarerOf(o)
				jab := o.Add("health", "打了狂犬疫苗", apptest.JSON{"date": "2025-03-11"})
				w.Wait(time.Minute)
				if n := apptest.InboxOf(bob); len(n) != 1 || n[0].Care != memory.RabiesVaccine {
					t.Fatalf("got %+v, want rabies to be due", n)
				}
				tt.change(o, jab.ID)
				w.Wait(time.Minute)
				standing := slices.DeleteFunc(apptest.InboxOf(bob), func(n store.Notification) bool { return n.Withdrawn })
				if !slices.EqualFunc(standing, tt.due, func(n store.Notification, day string) bool { return strings.Contains(n.Message, day) }) {
					t.Errorf("got %+v, want %q", standing, tt.due)
				}
			})
		})
	}
}

func TestAnOutageLeavesOneMessageForEachThingDue(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		o.Add("health", "做了体外驱虫", apptest.JSON{"date": "2026-02-12"})
		apptest.CheckInScores(o, 0, 10, 10, 10)
		w.Drain()
		w.Advance(6 * apptest.Day)
		w.Instance().Wait(time.Hour)
		if got := apptest.InboxOf(o); len(got) != 2 || got[0].Kind == got[1].Kind {
			t.Errorf("got %+v, want the flea treatment and the low week", got)
		}
	})
}
