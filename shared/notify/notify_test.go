package notify_test

import (
	"bytes"
	"context"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/notify"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/wechat/wechattest"
)

const sendRoute = "POST /functions/sendSubscribeMessage"

func TestBareMessageIsDelivered(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		const content = "您的宠物本周心情指数偏低，建议多陪伴并留意它的饮食" // 25 characters
		w, wx := apptest.WithSubscriptions(t, w, "ann", 1)
		o := w.Instance(apptest.Settings{"WECHAT_TEMPLATE_ID": ""}).Login("ann") // with no pet to name
		if r := o.Send(sendRoute, apptest.JSON{"content": content}); r.Fault() != fault.ConsentRequired {
			t.Errorf("without consent: got %s", r.Body)
		}
		apptest.Do[store.Profile](o, "PUT /me", `{"consent":true}`)
		r := apptest.Do[notify.Result](o, sendRoute, apptest.JSON{"templateId": wechattest.TemplateID, "content": content})
		if sent := wx.Sent(); r.Status != store.Sent || len(sent) != 1 || !strings.HasPrefix(sent[0].Data["thing2"], "您的宠物本周心情指数偏低") {
			t.Errorf("got %+v, and WeChat %+v", r, sent)
		}
		if n := apptest.InboxOf(o)[0]; n.ID != r.ID || n.Message != content {
			t.Errorf("the inbox holds %+v", n)
		}
		if r := apptest.Do[notify.Result](o, sendRoute, `{"content":"hi"}`); r.Status != store.InboxOnly || !strings.Contains(r.Reason, "templateId") {
			t.Errorf("with no template: got %+v", r)
		}
	})
}

func TestWeChatAnswers(t *testing.T) {
	fail := func(codes ...int) func(*wechattest.Server) {
		return func(wx *wechattest.Server) { wx.Fail(wechattest.Send, codes...) }
	}
	var logged bytes.Buffer
	apptest.Each(t, func(t *testing.T, world *apptest.World) {
		defer slog.SetDefault(slog.Default())
		slog.SetDefault(slog.New(slog.NewTextHandler(&logged, nil)))
		for _, tt := range []struct {
			name        string
			arrange     func(*wechattest.Server)
			first, last store.Delivery
			calls, sent int
		}{
			{"accepted", fail(), store.Sent, store.Sent, 1, 1},
			{"not subscribed", fail(43101), store.InboxOnly, store.InboxOnly, 1, 0},
			{"token expired", fail(42001), store.Sent, store.Sent, 2, 1},
			{"token refused twice", fail(40001, 40001), store.Failed, store.Failed, 2, 0},
			{"busy, then accepted", fail(-1, 43108), store.Queued, store.Sent, 3, 1},
			{"busy for ever", fail(-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1), store.Queued, store.Failed, 10, 0},
			{"bad value", fail(47003), store.Failed, store.Failed, 1, 0},
			{"bad template", fail(40037), store.Failed, store.Failed, 1, 0},
			{"bad secret", func(wx *wechattest.Server) { wx.Fail(wechattest.Token, 40125) }, store.Failed, store.Failed, 0, 0},
			{"time-out", func(wx *wechattest.Server) { wx.Hang(wechattest.Send) }, store.Unknown, store.Unknown, 1, 1},
		} {
			w, wx := apptest.WithSubscriptions(t, world, tt.name, 5)
			o := w.Owner(tt.name)
			if tt.first == store.Unknown {
				o = o.On(w.Instance(apptest.Settings{"ANSWER_TIMEOUT": "4s"}))
			}
			tt.arrange(wx)
			req := apptest.JSON{"content": "私密的话", "requestId": "r1"}
			first := apptest.Do[notify.Result](o, sendRoute, req)
			for range max(tt.calls, 2) {
				w.Wait(time.Hour)
			}
			last := apptest.Do[notify.Result](o, sendRoute, req)
			if first.Status != tt.first || last.Status != tt.last || last.ID != first.ID {
				t.Errorf("%s: got %+v and then %+v, want %s and %s", tt.name, first, last, tt.first, tt.last)
			}
			if calls, sent := wx.Calls(wechattest.Send), len(wx.Sent()); calls != tt.calls || sent != tt.sent {
				t.Errorf("%s: %d calls sent %d messages, want %d and %d", tt.name, calls, sent, tt.calls, tt.sent)
			}
			apptest.WantInbox(t, o, store.Custom)
			logged.WriteString(first.Reason + last.Reason)
		}
	})
	if !strings.Contains(logged.String(), "message not confirmed sent") {
		t.Error("no failure was logged")
	}
	if leak := regexp.MustCompile(wechattest.Secret + `|access_token|secret=|token-|私密`).FindString(logged.String()); leak != "" {
		t.Errorf("a log or a reason holds %q", leak)
	}
}

func TestDeclinedAlertStaysInTheInbox(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w, wx := apptest.WithSubscriptions(t, w, "ann", 0)
		o := w.Owner("ann")
		apptest.CheckIn(o, 0, apptest.JSON{"score": 50, "appetite": "none"})
		w.Wait(time.Hour)
		w.Wait(time.Hour)
		if n := apptest.InboxOf(o)[0]; n.Status != store.InboxOnly || !strings.Contains(n.Reason, "43101") || wx.Calls(wechattest.Send) != 1 {
			t.Errorf("got %+v after %d calls", n, wx.Calls(wechattest.Send))
		}
	})
}

func TestSendCutOffByACrashIsNotRepeated(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		w, wx := apptest.WithSubscriptions(t, w, "ann", 5)
		o := w.Owner("ann")
		w.Driver = crashAfterSend{w.Driver, wx}
		doomed := w.Instance()
		apptest.CheckIn(o.On(doomed), 0, apptest.JSON{"score": 50, "appetite": "none"})
		doomed.Drain()
		w.Wait(time.Hour)
		if n := apptest.InboxOf(o)[0]; n.Status != store.Unknown || len(wx.Sent()) != 1 {
			t.Errorf("got %+v after %d messages", n, len(wx.Sent()))
		}
	})
}

// crashAfterSend writes nothing once WeChat has had a message.
type crashAfterSend struct {
	table.Driver
	wx *wechattest.Server
}

func (c crashAfterSend) Commit(ctx context.Context, writes []table.Write) error {
	if len(c.wx.Sent()) > 0 {
		return context.Canceled
	}
	return c.Driver.Commit(ctx, writes)
}
