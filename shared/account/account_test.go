package account_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"petlore/shared/account"
	"petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/wechat/wechattest"
)

func TestInboxKeepsHowFarItWasRead(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const route = "PUT /me/notifications/read"
		o := w.Owner("ann")
		for _, text := range []string{"一", "二", "三"} {
			w.Advance(time.Second)
			o.Send("POST /functions/sendSubscribeMessage", apptest.JSON{"content": text})
		}
		inbox := apptest.InboxOf(o)
		for _, seen := range inbox[1:] { // the second comes from a device with an older list
			apptest.Do[account.ReadMark](o, route, apptest.JSON{"through": seen.ID})
		}
		if got := apptest.InboxOf(o); !got[0].Unread || got[1].Unread || got[2].Unread {
			t.Errorf("got %+v, want only the newest unread", got)
		}
		if r := w.Owner("bob").Send(route, apptest.JSON{"through": inbox[0].ID}); r.Fault() != fault.NotFound {
			t.Errorf("another owner's entry: got %s", r.Body)
		}
	})
}

func TestDeceasedPetsLeaveRoom(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := w.Owner("ann")
		apptest.Do[store.Pet](o, "PUT /pets/{pet}", `{"deceased":true}`)
		for i := range 50 {
			o.WithPet(fmt.Sprint(i), "bird")
		}
		for route, body := range map[string]string{"POST /pets": `{"name":"再一只"}`, "PUT /pets/{pet}": `{"deceased":false}`} {
			if r := o.Send(route, body); r.Fault() != fault.TooLarge {
				t.Errorf("%s: got %s, want the limit", route, r.Body)
			}
		}
	})
}

type frozenConversations struct{ table.Driver }

func (d frozenConversations) Commit(ctx context.Context, writes []table.Write) error {
	if slices.ContainsFunc(writes, func(w table.Write) bool { return w.Item.Table == table.Conversations }) {
		return errors.New("down")
	}
	return d.Driver.Commit(ctx, writes)
}

func TestWithdrawalThatFailsHalfwayStillDropsTheWords(t *testing.T) {
	for _, without := range []time.Duration{0, time.Hour} { // the waiting job has yet to run, or has run
		apptest.Each(t, func(t *testing.T, w *apptest.World) {
			kept, withdrawn := w.Owner("ann"), w.Owner("bob")
			kept.Ask("它很怕打雷")
			chat := withdrawn.Ask("它很怕打雷")
			failing := *w
			failing.Driver = frozenConversations{w.Driver}
			withdrawn.On(failing.Instance()).Send("PUT /me", `{"consent":false}`)
			if apptest.Do[store.Profile](withdrawn, "GET /me", nil).Consent {
				t.Fatal("the withdrawal itself did not stand")
			}
			w.Wait(without)
			apptest.Do[store.Profile](withdrawn, "PUT /me", `{"consent":true}`)
			withdrawn.Ask("谢谢", chat)
			if w.Wait(time.Hour); len(kept.Memories()) != 1 || len(withdrawn.Memories()) > 0 {
				t.Errorf("after %v: got %+v with consent and %+v without", without, kept.Memories(), withdrawn.Memories())
			}
		}, apptest.NoModel)
	}
}

func TestLoginThroughWeChat(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		wx := wechattest.New(t)
		w = w.Instance(apptest.WithWeChat(wx))
		o, code := w.Owner("openid-1"), wx.Code("openid-1")
		session := apptest.Do[account.Session](o, "POST /functions/login", apptest.JSON{"code": code})
		if o.Token = session.Token; !session.Consent || len(apptest.All[store.Pet](o, "/pets")) != 1 {
			t.Errorf("the same openid got another account: %+v", session)
		}
		if got := o.Send("POST /functions/login", apptest.JSON{"code": code}).Fault(); got != fault.Unauthenticated {
			t.Errorf("a used code: got %q", got)
		}
	})
}
