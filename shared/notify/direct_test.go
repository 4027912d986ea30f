package notify_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"petlore/shared/app/apptest"
	"petlore/shared/ids"
	"petlore/shared/notify"
	"petlore/shared/store"
	"petlore/shared/store/table"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat"
	"petlore/shared/wechat/wechattest"
)

const heldMessages = 200

// rush is a process that has committed a reminder for each of many owners, and is about to push them.
type rush struct {
	world   *apptest.World
	wx      *wechattest.Server
	service notify.Service
	held    []held
}

type held struct {
	owner apptest.Owner
	to    store.Access
	store.Notification
}

func newRush(t *testing.T) *rush {
	wx := wechattest.New(t)
	w := apptest.New(t, tabletest.Bolt(t), apptest.WithWeChat(wx))
	r := &rush{world: w, wx: wx, service: notify.Service{Store: w.App.Store, WeChat: wx.Client(), TemplateID: wechattest.TemplateID}}
	for i := range heldMessages {
		o := w.Login(fmt.Sprint(i))
		wx.Subscribe(fmt.Sprint(i), wechattest.TemplateID)
		a, n := o.Access(), store.Notification{ID: ids.At(w.Now()), Kind: store.ReminderDue, Message: "喂药", CreatedAt: w.Now()}
		if err := w.App.Store.Update(t.Context(), a.Scope(), func(tx *store.Tx) error { n = r.service.Hold(tx, a.ID, n); return nil }); err != nil {
			t.Fatal(err)
		}
		r.held = append(r.held, held{o, a, n})
	}
	return r
}

// push starts on every message, and returns what waits for their end.
func (r *rush) push(ctx context.Context) (wait func()) {
	var pushes sync.WaitGroup
	for _, h := range r.held {
		pushes.Go(func() { _ = r.service.Push(ctx, h.to, h.Notification) }) // the inbox says what became of it
	}
	return pushes.Wait
}

func (r *rush) count(status store.Delivery) (n int) {
	for _, h := range r.held {
		if apptest.InboxOf(h.owner)[0].Status == status {
			n++
		}
	}
	return n
}

// wantSentOnce lets another process sweep up what is left.
func (r *rush) wantSentOnce(t *testing.T, want int) {
	t.Helper()
	r.world.Instance().Wait(time.Minute)
	if sent, noted := len(r.wx.Sent()), r.count(store.Sent); sent != want || noted != want {
		t.Errorf("%d messages were sent and %d noted as sent, want %d", sent, noted, want)
	}
}

// killedAtCommit lets a commit land, and nothing follow it.
type killedAtCommit struct{ table.Driver }

func (d killedAtCommit) Commit(ctx context.Context, writes []table.Write) error {
	err := d.Driver.Commit(ctx, writes)
	if err == nil {
		<-ctx.Done()
		runtime.Goexit()
	}
	return err
}

func TestAKillLosesOnlyTheMessagesAboutToLeave(t *testing.T) {
	r := newRush(t)
	r.service.Store = store.New(killedAtCommit{r.world.Driver}, store.Options{Now: r.world.Now})
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	r.push(ctx)()
	lost := r.count(store.Unknown)
	if lost > 4 {
		t.Errorf("%d messages are in doubt that never left", lost)
	}
	r.wantSentOnce(t, heldMessages-lost)
}

func TestOnlyMessagesInFlightAreInDoubt(t *testing.T) {
	for path, mostInDoubt := range map[string]int{"/stable_token": 0, "/subscribe/send": heldMessages} {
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
			wait := r.push(ctx)
			for range max(mostInDoubt, 1) {
				<-arrived
			}
			if got := r.count(store.Unknown); got != mostInDoubt {
				t.Errorf("a kill now would leave %d in doubt, want %d", got, mostInDoubt)
			}
			shutDown() // which, unlike a kill, leaves none
			close(answer)
			wait()
			r.wantSentOnce(t, heldMessages)
		})
	}
}
