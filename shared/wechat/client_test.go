package wechat_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"petlore/shared/wechat"
	"petlore/shared/wechat/wechattest"
)

const openID = "openid-of-amy"

func notice() wechat.Message {
	fields, _ := wechat.ParseFields("")
	m := wechat.Message{To: openID, TemplateID: wechattest.TemplateID, Page: "pages/inbox?a=1&b=2", Data: fields.Data("咪咪", "", time.Now())}
	m.Data[fields.Content] = strings.Repeat("喵", 25)
	return m
}

// wantKind checks that err is of exactly one kind, and that it leaks nothing.
func wantKind(t *testing.T, name string, err, want error) {
	t.Helper()
	if (err == nil) != (want == nil) {
		t.Errorf("%s: got %v, want %v", name, err, want)
	}
	for _, kind := range []error{
		wechat.ErrBadCode, wechat.ErrDeclined, wechat.ErrRejected, wechat.ErrSetup, wechat.ErrTryLater, wechat.ErrOutcomeUnknown,
	} {
		if errors.Is(err, kind) != errors.Is(want, kind) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
	for _, private := range []string{wechattest.Secret, "test-token", "test-code", openID} {
		if strings.Contains(fmt.Sprint(err), private) {
			t.Errorf("%s: the error leaks: %v", name, err)
		}
	}
}

func TestLogin(t *testing.T) {
	s := wechattest.New(t)
	c, code := s.Client(), s.Code(openID)
	_, err := c.Login(t.Context(), code+"&x=1")
	wantKind(t, "a code stays one parameter", err, wechat.ErrBadCode)
	s.Fail(wechattest.Login, -1)
	_, err = c.Login(t.Context(), code)
	wantKind(t, "busy", err, wechat.ErrTryLater)
	if got, err := c.Login(t.Context(), code); got != openID || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range []string{code, "", strings.Repeat("x", 1<<20)} {
		_, err = c.Login(t.Context(), bad)
		wantKind(t, "used, empty or huge", err, wechat.ErrBadCode)
	}
}

func TestWrongSettings(t *testing.T) {
	s := wechattest.New(t)
	wantKind(t, "right", s.Client().Prepare(t.Context()), nil)
	for name, cfg := range map[string]wechat.Config{
		"secret": {AppID: wechattest.AppID, Secret: "wrong", BaseURL: s.URL},
		"path":   {AppID: wechattest.AppID, Secret: wechattest.Secret, BaseURL: s.URL + "/v1"},
		"URL":    {AppID: wechattest.AppID, Secret: wechattest.Secret, BaseURL: "no scheme"},
	} {
		c := wechat.New(cfg)
		_, err := c.Login(t.Context(), s.Code(openID))
		wantKind(t, name, err, wechat.ErrSetup)
		wantKind(t, name, c.Prepare(t.Context()), wechat.ErrSetup)
		wantKind(t, name, c.Send(t.Context(), notice()), wechat.ErrSetup)
	}
}

func TestOneMessagePerSubscription(t *testing.T) {
	s := wechattest.New(t)
	s.Subscribe(openID, wechattest.TemplateID)
	wantKind(t, "first", s.Client().Send(t.Context(), notice()), nil)
	wantKind(t, "second", s.Client().Send(t.Context(), notice()), wechat.ErrDeclined)
	if sent := s.Sent(); len(sent) != 1 || sent[0].Page != notice().Page || sent[0].Data["thing2"] != strings.Repeat("喵", 19)+"…" {
		t.Errorf("delivered %+v", sent)
	}
}

func TestSendErrorsAreToldApartAndNotRetried(t *testing.T) {
	for code, want := range map[int]error{
		-1: wechat.ErrTryLater, 43108: wechat.ErrTryLater, 45009: wechat.ErrTryLater,
		43101: wechat.ErrDeclined,
		47003: wechat.ErrRejected, 45168: wechat.ErrRejected, 40003: wechat.ErrRejected,
		40037: wechat.ErrSetup, 41030: wechat.ErrSetup, 43107: wechat.ErrSetup, 99999: wechat.ErrSetup,
	} {
		s := wechattest.New(t)
		s.Fail(wechattest.Send, code)
		wantKind(t, fmt.Sprint(code), s.Client().Send(t.Context(), notice()), want)
		if n := s.Calls(wechattest.Send); n != 1 {
			t.Errorf("%d: %d calls", code, n)
		}
	}
}

func TestAHangIsUnknownOnlyOnceTheMessageHasLeft(t *testing.T) {
	for call, tt := range map[wechattest.Call]struct {
		want error
		sent int
	}{wechattest.Token: {wechat.ErrTryLater, 0}, wechattest.Send: {wechat.ErrOutcomeUnknown, 1}} {
		s := wechattest.New(t)
		s.Subscribe(openID, wechattest.TemplateID)
		s.Hang(call)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			for ctx.Err() == nil && s.Calls(call) == 0 {
				time.Sleep(time.Millisecond)
			}
			cancel()
		}()
		wantKind(t, string(call), s.Client().Send(ctx, notice()), tt.want)
		if len(s.Sent()) != tt.sent {
			t.Errorf("%s: delivered %d, want %d", call, len(s.Sent()), tt.sent)
		}
	}
}

func TestBrokenServer(t *testing.T) {
	for name, status := range map[string]int{"garbage": http.StatusOK, "bad gateway": http.StatusBadGateway} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Connection", "close")
			body := `{"access_token":"test-token","expires_in":7200}`
			if !strings.HasSuffix(r.URL.Path, "token") {
				w.WriteHeader(status)
				body = "cannot serve " + r.URL.RawQuery
			}
			_, _ = fmt.Fprint(w, body)
		}))
		c := wechat.New(wechat.Config{Secret: wechattest.Secret, BaseURL: server.URL})
		wantKind(t, name, c.Send(t.Context(), notice()), wechat.ErrOutcomeUnknown)
		_, err := c.Allowed(t.Context(), openID, "hi")
		wantKind(t, name, err, wechat.ErrTryLater)
		server.Close()
		wantKind(t, "down", c.Send(t.Context(), notice()), wechat.ErrTryLater)
		_, err = c.Login(t.Context(), "test-code")
		wantKind(t, "down", err, wechat.ErrTryLater)
	}
}

func TestTokenIsFetchedOnceAndRefreshedOnce(t *testing.T) {
	const senders = 16
	s := wechattest.New(t)
	c := s.Client()
	for round := 1; round <= 2; round++ {
		var wg sync.WaitGroup
		for range senders {
			s.Subscribe(openID, wechattest.TemplateID)
			wg.Go(func() { wantKind(t, "send", c.Send(t.Context(), notice()), nil) })
		}
		wg.Wait()
		if n := s.Calls(wechattest.Token); n != round || len(s.Sent()) != round*senders {
			t.Errorf("round %d: %d token calls, %d messages", round, n, len(s.Sent()))
		}
		s.ExpireToken()
	}
	s.Fail(wechattest.Moderate, 40001, 40001, 40001)
	_, err := c.Allowed(t.Context(), openID, "hi")
	wantKind(t, "a fresh token refused", err, wechat.ErrSetup)
	if n := s.Calls(wechattest.Moderate); n != 2 {
		t.Errorf("%d tries, want 2", n)
	}
}

func TestAllowed(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		want       bool
		calls      int
	}{
		{"plain", "猫吐了", true, 1},
		{"risky", "有违禁词", false, 1},
		{"blank", " \n", true, 0},
		{"at the limit", strings.Repeat("猫", 2500), true, 1},
		{"long", strings.Repeat("猫", 6000), true, 3},
		{"risky across the cut", strings.Repeat("猫", 2499) + "违禁词", false, 2},
		{"risky at the very end", strings.Repeat("🐈", 3000) + "违禁词", false, 3},
	} {
		s := wechattest.New(t)
		s.Forbid("违禁词")
		if got, err := s.Client().Allowed(t.Context(), openID, tt.text); got != tt.want || err != nil || len(s.Moderated()) != tt.calls {
			t.Errorf("%s: got %v, %v in %d calls", tt.name, got, err, len(s.Moderated()))
		}
	}
}
