package notify_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/ids"
	"petlore/shared/notify"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat"
	"petlore/shared/wechat/wechattest"
)

const heldMessages = 200

// rush is a process that has committed many reminders and is about to push them.
type rush struct {
	apptest.Owner
	wx      *wechattest.Server
	service notify.Service
	held    []store.Notification
}

func newRush(t *testing.T) *rush {
	wx := wechattest.New(t)
	w := apptest.New(t, tabletest.Bolt(t), apptest.Settings{
		"WECHAT_BASE_URL": wx.URL, "WECHAT_APP_ID": wechattest.AppID, "WECHAT_APP_SECRET": wechattest.Secret, "WECHAT_TEMPLATE_ID": wechattest.TemplateID,
	})
	r := &rush{Owner: w.Owner("an"), wx: wx, service: notify.Service{Store: w.App.Store, WeChat: wx.Client(), TemplateID: wechattest.TemplateID}}
	a := r.Access()
	for range heldMessages {
		wx.Subscribe("an", wechattest.TemplateID)
		n := store.Notification{ID: ids.At(w.Now()), PetID: r.PetID, Kind: store.ReminderDue, Message: "喂药", CreatedAt: w.Now()}
		if err := w.App.Store.Update(t.Context(), a.Scope(), func(tx *store.Tx) error { n = r.service.Hold(tx, a.ID, n); return nil }); err != nil {
			t.Fatal(err)
		}
		r.held = append(r.held, n)
	}
	return r
}

func (r *rush) count(status store.Delivery) (n int) {
	for _, entry := range apptest.All[store.Notification](r.Owner, "/me/notifications") {
		if entry.Status == status {
			n++
		}
	}
	return n
}

// wantEachSentOnce lets another process sweep up what is left.
func (r *rush) wantEachSentOnce(t *testing.T) {
	t.Helper()
	for next, i := r.World.Instance(), 0; i < 3; i++ {
		next.Wait(time.Minute)
	}
	if sent, noted := len(r.wx.Sent()), r.count(store.Sent); sent != heldMessages || noted != heldMessages {
		t.Errorf("of %d messages, %d were sent and %d noted as sent", heldMessages, sent, noted)
	}
}

func TestWhatAKilledProcessHeldIsStillPushed(t *testing.T) { newRush(t).wantEachSentOnce(t) }

func TestOnlyMessagesInFlightAreInDoubt(t *testing.T) {
	for path, mostInDoubt := range map[string]int{"/stable_token": 0, "/subscribe/send": 32} {
		t.Run("WeChat is slow at "+path, func(t *testing.T) {
			r := newRush(t)
			arrived, answer := make(chan bool, heldMessages), make(chan bool)
			behind, _ := url.Parse(r.wx.URL)
			slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				if strings.HasSuffix(req.URL.Path, path) {
					arrived <- true
					<-answer
				}
				httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, req)
			}))
			defer slow.Close()
			r.service.WeChat = wechat.New(wechat.Config{AppID: wechattest.AppID, Secret: wechattest.Secret, BaseURL: slow.URL})

			ctx, shutDown := context.WithCancel(t.Context())
			var pushes sync.WaitGroup
			a := r.Access()
			for _, n := range r.held {
				pushes.Go(func() { _ = r.service.Push(ctx, a, n) }) // the inbox says what became of it
			}
			for range max(mostInDoubt, 1) {
				<-arrived
			}
			if got := r.count(store.Unknown); got != mostInDoubt {
				t.Errorf("a kill now would leave %d in doubt, want %d", got, mostInDoubt)
			}
			shutDown() // which, unlike a kill, leaves none
			close(answer)
			pushes.Wait()
			r.wantEachSentOnce(t)
		})
	}
}
