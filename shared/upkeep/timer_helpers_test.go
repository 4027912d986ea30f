package upkeep_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/care"
	"petlore/shared/memory"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat/wechattest"
)

// home is an owner with a cat and plenty of grants, at ten on 11 March 2026.
type home struct {
	testing.TB
	Owner
	wx *wechattest.Server
}

func newHome(t *testing.T) *home {
	t.Parallel()
	return homeIn(t, New(t, tabletest.Bolt(t)))
}

func homeIn(t testing.TB, w *World) *home {
	wx := wechattest.New(t)
	for range 50 {
		wx.Subscribe("ann", wechattest.TemplateID)
	}
	return &home{t, w.Instance(wechatSettings(wx)).Owner("ann"), wx}
}

func wechatSettings(wx *wechattest.Server) Settings {
	cfg := wx.Config()
	return Settings{"WECHAT_APP_ID": cfg.AppID, "WECHAT_APP_SECRET": cfg.Secret, "WECHAT_BASE_URL": cfg.BaseURL, "WECHAT_TEMPLATE_ID": wechattest.TemplateID}
}

func (h *home) set(body any) record.Reminder {
	h.Helper()
	return Do[record.Reminder](h.Owner, "POST /pets/{pet}/reminders", body)
}

// prescribe records a medicine.
func (h *home) prescribe(value JSON) memory.Fact { return h.record(memory.Medication, value) }

func (h *home) record(slot memory.Slot, value JSON) memory.Fact {
	h.Helper()
	return Do[memory.View](h.Owner, "POST /pets/{pet}/memories", JSON{"slot": slot, "value": value}).Fact
}

// waitUntil runs the jobs at a time such as "03-11 20:00" in Beijing.
func (h *home) waitUntil(when string) {
	h.Helper()
	at, err := time.ParseInLocation("2006-01-02 15:04", "2026-"+when, Start.Location())
	if err != nil {
		h.Fatal(err)
	}
	h.World.Wait(at.Sub(h.World.Now()))
	h.Token = h.World.Login("ann").Token
}

func (h *home) mark(id, due, status string) Response {
	return h.Send("POST /pets/{pet}/reminders/"+id+"/log", JSON{"due": due, "status": status})
}

// wantDay compares a day's list with lines such as "08:00 喂药 open", to which
// an overdue occurrence adds "!".
func (h *home) wantDay(date string, want ...string) {
	h.Helper()
	var got []string
	for _, o := range All[record.Occurrence](h.Owner, "/me/today?date="+date) {
		got = append(got, fmt.Sprint(o.Due.Format("15:04 "), o.Text, " ", o.Status, map[bool]string{true: "!"}[o.Overdue]))
	}
	if !slices.Equal(got, want) {
		h.Errorf("on %q: got %q, want %q", date, got, want)
	}
}

// wantSent compares all that has been pushed, and the inbox with that.
func (h *home) wantSent(want ...string) {
	h.Helper()
	var got []string
	for _, m := range h.wx.Sent() {
		got = append(got, m.Data["thing2"])
	}
	inbox := slices.DeleteFunc(All[store.Notification](h.Owner, "/me/notifications"), func(n store.Notification) bool {
		return n.Kind != store.ReminderDue || n.Status != store.Sent
	})
	if !slices.Equal(got, want) || len(inbox) != len(want) {
		h.Fatalf("got %q and %d in the inbox, want %s", got, len(inbox), strings.Join(want, ", "))
	}
}

func (h *home) wantState(want care.State) {
	h.Helper()
	if v := All[record.Reminder](h.Owner, "/pets/{pet}/reminders")[0]; v.State != want || (v.Next != nil) != (want == care.Active) {
		h.Errorf("got %s, next at %v, want %s", v.State, v.Next, want)
	}
}
