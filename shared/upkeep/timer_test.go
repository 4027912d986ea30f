package upkeep_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/care"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/wechat/wechattest"
)

const twiceDaily = `{"text":"喂药","times":["20:00","8：00"],"everyDays":1}`

func TestEachOccurrenceIsSentOnceAtItsTime(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		h := homeIn(t, w)
		if v := h.set(twiceDaily); v.Next.Format(time.RFC3339) != "2026-03-11T20:00:00+08:00" {
			t.Errorf("next is %v", v.Next)
		}
		h.waitUntil("03-11 19:59")
		h.wantSent()
		w.Advance(time.Minute)
		var both sync.WaitGroup
		for _, instance := range []*World{h.World.Instance(), h.World.Instance()} {
			both.Go(func() { instance.Wait(0) })
		}
		both.Wait()
		h.waitUntil("03-11 20:05")
		h.wantSent("喂药")
		h.wantDay("", "08:00 喂药 open", "20:00 喂药 open!")
	})
}

func TestAfterAnOutageOneMessageTellsWhatWasMissed(t *testing.T) {
	h := newHome(t)
	h.set(twiceDaily)
	h.waitUntil("06-20 09:00")
	h.wantSent("喂药")
	WantIn(t, InboxOf(h.Owner)[0].Message, "此前还有")
	h.wantDay("2026-05-01", "08:00 喂药 open!", "20:00 喂药 open!")
	h.wantDay("", "08:00 喂药 open!", "20:00 喂药 open")
}

func TestRemindersOfOneMomentShareAMessageAndAMarkedOneIsLeftOut(t *testing.T) {
	h := newHome(t)
	var last record.Reminder
	for _, text := range []string{"喂药", "补液", "滴眼药"} {
		last = h.set(JSON{"text": text, "times": []string{"20:00"}})
	}
	h.mark(last.ID, "2026-03-11T20:00:00+08:00", "done")
	h.waitUntil("03-11 20:00")
	h.wantSent("喂药；补液")
	h.wantState(care.Over)
}

func TestAChangeOfZoneNeitherRepeatsNorLosesOne(t *testing.T) {
	h := newHome(t)
	v := h.set(twiceDaily)
	h.waitUntil("03-11 20:00")
	h.mark(v.ID, "2026-03-11T12:00:00Z", "done")
	Do[JSON](h.Owner, "PUT /me", `{"timezone":"America/Los_Angeles"}`) // five in the morning there
	h.waitUntil("03-11 23:00")
	h.wantSent("喂药", "喂药")
	h.waitUntil("03-12 11:00") // their 20:00, which was given already
	h.wantSent("喂药", "喂药")
	h.wantDay("", "08:00 喂药 open!", "20:00 喂药 done")

	Do[JSON](h.Owner, "PUT /me", `{"timezone":"Asia/Shanghai"}`) // back, to 11:00 on the 12th
	h.World.Drain()
	h.wantSent("喂药", "喂药", "喂药")
	h.wantDay("", "08:00 喂药 open!", "20:00 喂药 open")
}

func TestMovingATimeMovesItsOccurrence(t *testing.T) {
	h := newHome(t)
	v := h.set(twiceDaily)
	h.waitUntil("03-13 10:00")
	h.mark(v.ID, "2026-03-13T08:00:00+08:00", "done")
	Do[JSON](h.Owner, "PUT /pets/{pet}/reminders/"+v.ID, `{"times":["09:00","21:00"]}`)
	h.wantDay("2026-03-12", "09:00 喂药 open!", "21:00 喂药 open!")
	h.wantDay("", "09:00 喂药 done", "21:00 喂药 open") // and no second morning dose
	Do[JSON](h.Owner, "DELETE /pets/{pet}/reminders/"+v.ID, nil)
	h.waitUntil("03-13 22:00")
	h.wantDay("", "08:00 喂药 done")
	h.wantSent("喂药")
}

func TestAReminderFollowsItsMedicine(t *testing.T) {
	h := newHome(t)
	first := h.prescribe(JSON{"name": "泼尼松龙", "dose": "5mg", "times": []string{"08:00", "20:00"}})
	v := h.set(JSON{"memoryId": first.ID, "text": "喂泼尼松龙 5 mg", "everyDays": 1})
	h.waitUntil("03-12 08:00")
	h.prescribe(JSON{"name": "泼尼松龙", "dose": "2.5mg"})
	h.wantDay("2026-03-11", "08:00 喂泼尼松龙 5mg open", "20:00 喂泼尼松龙 5mg open!")
	h.wantDay("", "08:00 喂泼尼松龙 2.5mg open!", "20:00 喂泼尼松龙 2.5mg open")

	stop := h.prescribe(JSON{"name": "泼尼松龙", "stopped": true})
	h.wantState(care.Active)
	h.waitUntil("03-12 20:00")
	WantIn(t, InboxOf(h.Owner)[0].Message, "泼尼松龙是停药了吗")
	confirmed := Do[memory.View](h.Owner, "POST /pets/{pet}/memories/"+stop.ID+"/confirm", JSON{})
	h.wantState(care.Over)
	h.wantDay("")
	if r := h.mark(v.ID, "2026-03-12T20:00:00+08:00", "done"); r.Code != 422 {
		t.Errorf("marking a stopped dose: got %s", r.Body)
	}
	h.waitUntil("03-14 07:00")

	Do[JSON](h.Owner, "POST /pets/{pet}/memories/"+stop.ID+"/undo?confirm=true", JSON{"version": confirmed.Version})
	Do[JSON](h.Owner, "DELETE /pets/{pet}/memories/"+stop.ID+"?confirm=true", nil)
	h.wantState(care.Active)
	h.waitUntil("03-14 08:00")
	h.wantSent("喂泼尼松龙 5mg", "先确认再给：喂泼尼松龙 2.5mg", "喂泼尼松龙 2.5mg")

	h.prescribe(JSON{"name": "泼尼松龙", "dose": "4mg", "perDay": 1})
	h.wantDay("2026-03-15", "08:00 喂泼尼松龙 4mg open")
}

func TestAReminderEndsWithItsCourse(t *testing.T) {
	h := newHome(t)
	h.set(JSON{"memoryId": h.prescribe(JSON{"name": "速诺", "until": "2026-03-13"}).ID, "everyDays": 1})
	h.wantDay("2026-03-14")
	h.waitUntil("03-20 10:00")
	h.wantDay("2026-03-13", "09:00 速诺 open!")
	h.wantState(care.Over)
	h.wantSent("已错过，不要补给：速诺") // the timer has not run since it began
}

func TestRemindersStopForADeceasedOrMutedPet(t *testing.T) {
	h := newHome(t)
	h.set(twiceDaily)
	Do[JSON](h.Owner, "PUT /pets/{pet}", `{"deceased":true}`)
	h.wantDay("")
	h.wantState(care.Over)
	h.waitUntil("03-12 10:00")
	Do[JSON](h.Owner, "PUT /pets/{pet}", `{"deceased":false,"muted":["reminder"]}`)
	h.waitUntil("03-12 20:00")
	h.wantDay("", "08:00 喂药 open!", "20:00 喂药 open!")
	h.wantSent()
}

func TestRemindersOutlastABan(t *testing.T) {
	h := newHome(t)
	h.set(twiceDaily)
	for _, disabled := range []bool{true, false} {
		if _, err := h.World.App.Sessions.SetDisabled(t.Context(), "ann", disabled); err != nil || len(h.wx.Sent()) > 0 {
			t.Fatal(err, h.wx.Sent())
		}
		h.World.Wait(11 * time.Hour)
	}
	h.wantSent("喂药")
}

func TestABusyWeChatIsTriedAgain(t *testing.T) {
	h := newHome(t)
	h.set(twiceDaily)
	h.wx.Fail(wechattest.Send, -1, -1, -1)
	for minute := range 6 {
		h.waitUntil(fmt.Sprint("03-11 20:0", minute))
	}
	h.wantSent("喂药")
}

func TestASweepReachesEveryPetThatIsDue(t *testing.T) {
	h := newHome(t)
	for i := range 30 {
		o := h.WithPet(fmt.Sprint("pet ", i), "cat")
		Do[JSON](o, "POST /pets/{pet}/reminders", JSON{"text": "喂药", "times": []string{[]string{"20:00", "20:01"}[i/25]}})
	}
	h.World.Drain()
	h.World.Advance(10 * time.Hour)
	st, pets := h.World.App.Store, map[string]int{}
	for shard := range store.Shards {
		for span, err := range st.DueTimers(t.Context(), shard, 5) {
			due, inErr := st.JobsIn(t.Context(), span)
			if err != nil || inErr != nil || len(due) != 5 {
				t.Fatal(due, err, inErr)
			}
			for _, job := range due {
				pets[job.PetID]++
			}
		}
	}
	if len(pets) != 25 {
		t.Errorf("got %d pets, want 25", len(pets))
	}
}
