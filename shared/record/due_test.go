package record_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/store"
)

func TestRemindersFollowTheSlots(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w, wx := apptest.WithSubscriptions(t, w, "ann", 5)
		o := w.Owner("ann")
		o.Add("health", "打了狂犬疫苗", apptest.JSON{"date": "2025-03-20"})
		o.Add("health", "做了体外驱虫", apptest.JSON{"date": "2026-02-20"})
		w.Wait(47*time.Hour - time.Minute) // 08:59, a week before the vaccine is due
		apptest.WantInbox(t, o)
		w.Wait(time.Minute)
		apptest.WantInbox(t, o, store.VaccineDue)
		if n := apptest.InboxOf(o)[0]; !strings.Contains(n.Message, "狂犬疫苗到期日是2026-03-20") || len(wx.Sent()) != 1 {
			t.Errorf("got %+v and %d messages", n, len(wx.Sent()))
		}

		o.Add("health", "做了体外驱虫", apptest.JSON{"date": "2026-03-13"}) // ahead of time
		o = apptest.DaysLater(o, 28)
		apptest.WantInbox(t, o, store.VaccineDue)
		o = apptest.DaysLater(o, 1)
		apptest.WantInbox(t, o, store.DewormDue, store.VaccineDue)
		if got := o.Memories(); len(got) != 2 {
			t.Errorf("a reminder is no fact, but got %q", apptest.Contents(got))
		}
	})
}

func TestCareThatWasRepeatedInOtherWordsIsNotDue(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		for _, jabs := range [][2]string{{"打了猫三联", "打了疫苗"}, {"打了疫苗", "打了猫三联"}} {
			o := w.Owner(jabs[0])
			o.Add("health", jabs[0], apptest.JSON{"date": "2025-03-20"})
			o.Add("health", jabs[1], apptest.JSON{"date": "2026-03-01"})
			apptest.WantInbox(t, apptest.DaysLater(o, 5))
		}
	})
}

func TestReminderIntervalsAreChangedOneByOne(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.Do[store.Pet](o, "PUT /pets/{pet}", `{"reminderDays":{"core":1095,"internal":30}}`)
		o.Add("health", "打了猫三联", apptest.JSON{"date": "2024-06-01"})
		w.Wait(12 * time.Hour)
		apptest.WantInbox(t, o)

		pet := apptest.Do[store.Pet](o, "PUT /pets/{pet}", `{"reminderDays":{"core":0}}`)
		if want := map[string]int{"internal": 30}; !maps.Equal(pet.ReminderDays, want) {
			t.Errorf("got %v, want %v", pet.ReminderDays, want)
		}
		w.Wait(time.Minute)
		apptest.WantInbox(t, o) // overdue, but it is ten at night
		w.Wait(11 * time.Hour)
		apptest.WantInbox(t, o, store.VaccineDue)
	})
}

func TestBirthdayGoesToTheInboxEachYear(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w, wx := apptest.WithSubscriptions(t, w, "ann", 5)
		o := w.Owner("ann")
		apptest.Do[store.Profile](o, "PUT /me", `{"timezone":"Europe/London","language":"en"}`)
		apptest.Do[store.Pet](o, "PUT /pets/{pet}", `{"birthday":"2023-03-11"}`)
		w.Wait(time.Hour)
		apptest.WantInbox(t, o) // three in the morning there
		w.Wait(6 * time.Hour)
		apptest.Do[store.Pet](o, "PUT /pets/{pet}", `{"breed":"tabby"}`)
		w.Wait(time.Hour)
		apptest.WantInbox(t, o, store.Birthday)

		n := apptest.InboxOf(apptest.DaysLater(o, 365))[0]
		if !strings.Contains(n.Message, "turns 4") || n.Status != store.InboxOnly || len(wx.Sent()) > 0 {
			t.Errorf("got %+v and %d messages", n, len(wx.Sent()))
		}
	})
}
