package api_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/golang-jwt/jwt/v5"

	"petlore/shared/api"
	"petlore/shared/app"
	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/store/tabletest"
)

func TestBadTokensGetNowhere(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	claims := jwt.MapClaims{}
	if _, _, err := jwt.NewParser().ParseUnverified(o.Token, claims); err != nil {
		t.Fatal(err)
	}
	sign := func(method jwt.SigningMethod, claims jwt.MapClaims, key any) string {
		token, err := jwt.NewWithClaims(method, claims).SignedString(key)
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	secret := []byte(w.App.Settings.TokenSecret)
	for name, tt := range map[string]struct {
		token string
		want  fault.Code
	}{
		"signed as ours are": {sign(jwt.SigningMethodHS256, claims, secret), ""},
		"forged":             {sign(jwt.SigningMethodHS256, claims, []byte("a guess")), fault.Unauthenticated},
		"alg none":           {sign(jwt.SigningMethodNone, claims, jwt.UnsafeAllowNoneSignatureType), fault.Unauthenticated},
		"another algorithm":  {sign(jwt.SigningMethodHS512, claims, secret), fault.Unauthenticated},
		"no expiry":          {sign(jwt.SigningMethodHS256, jwt.MapClaims{"sub": claims["sub"]}, secret), fault.Unauthenticated},
		"none":               {"", fault.Unauthenticated},
	} {
		if got := (Owner{World: w, Token: tt.token}).Send("GET /pets", nil).Fault(); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
	w.Advance(8 * Day)
	if got := o.Send("GET /pets", nil).Fault(); got != fault.Unauthenticated {
		t.Errorf("expired: got %q", got)
	}
}

func TestRotatingTheTokenSecretKeepsAccounts(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w = w.Instance(Settings{"IDENTITY_KEY": w.App.Settings.TokenSecret, "TOKEN_SECRET": "another secret for tests"})
	if got := o.On(w).Send("GET /pets", nil).Fault(); got != fault.Unauthenticated {
		t.Errorf("the old token: got %q", got)
	}
	WantIn(t, w.Login("a").Send("GET /pets", nil).Body.String(), o.PetID)
}

func TestDevAnswersOnlyThisMachine(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	for _, tt := range []struct {
		host, site string
		want       int
	}{
		{"127.0.0.1:8080", "", http.StatusOK},
		{"localhost", "same-origin", http.StatusOK},
		{"rebound.example", "", http.StatusUnauthorized},
		{"localhost", "cross-site", http.StatusForbidden},
	} {
		req := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/2015-03-31/functions/login/invocations", strings.NewReader(`{"userInfo":{"openId":"a"}}`))
		req.Host = tt.host
		req.Header.Set("Sec-Fetch-Site", tt.site)
		rec := httptest.NewRecorder()
		if w.Handler.ServeHTTP(rec, req); rec.Code != tt.want {
			t.Errorf("host %s, site %q: status %d, want %d", tt.host, tt.site, rec.Code, tt.want)
		}
	}
}

// deployed returns a function as a Lambda has it: without Dev.
func deployed(t testing.TB, w *World) func(function string, event any) (string, error) {
	a, err := app.New(w.App.Settings, app.Options{Driver: w.Driver, Now: w.Now})
	if err != nil {
		t.Fatal(err)
	}
	return func(function string, event any) (string, error) {
		l, err := a.Lambda(function)
		if err != nil {
			t.Fatal(err)
		}
		payload, ok := event.([]byte)
		if !ok {
			payload, _ = json.Marshal(event)
		}
		result, err := l.Invoke(context.Background(), payload)
		if err != nil {
			return "", err
		}
		var out strings.Builder
		err = api.WriteResult(&out, result)
		return out.String(), err
	}
}

func throughGateway(path, token string, body JSON) events.APIGatewayProxyRequest {
	b, _ := json.Marshal(body)
	return events.APIGatewayProxyRequest{HTTPMethod: "POST", Path: path, Headers: map[string]string{"authorization": "Bearer " + token}, Body: string(b)}
}

func TestLambdaEvents(t *testing.T) {
	w := New(t, tabletest.Bolt(t), NoModel)
	a, b := w.Owner("a"), w.Owner("b")
	a.Add("health", "对鸡肉过敏")
	b.Add("health", "对牛肉过敏")
	invoke := deployed(t, w)
	asA := JSON{"message": "能吃什么？", "userInfo": JSON{"openId": "a"}}
	for _, tt := range []struct {
		name, function string
		event          any
		want           []string
	}{
		{"direct", "askVet", asA, []string{`"reply"`, "鸡肉"}},
		{"direct, with no caller", "askVet", JSON{"message": "嗨"}, []string{`"error"`, "userInfo.openId"}},
		{"direct, with a mistake", "askVet", JSON{"userInfo": asA["userInfo"]}, []string{`"error"`, `"invalid"`}},
		{"direct, to records", "records", JSON{"userInfo": asA["userInfo"], "path": "/pets"}, []string{a.PetID}},
		{"direct, to upkeep", "upkeep", asA, []string{"only schedules and jobs"}},
		{"gateway, naming another owner", "askVet", throughGateway("/functions/askVet", b.Token, asA), []string{`"statusCode": 200`, "牛肉"}},
		{"gateway, with only userInfo", "askVet", throughGateway("/functions/askVet", "", asA), []string{`"statusCode": 401`}},
		{"gateway, to another function's route", "askVet", throughGateway("/pets", a.Token, nil), []string{`"statusCode": 404`}},
		{"gateway, streamed", "askVet", throughGateway("/functions/askVet/stream", a.Token, asA), []string{`"statusCode":200`, "\x00\x00\x00\x00\x00\x00\x00\x00event: delta", "event: done"}},
		{"gateway, a refused stream", "askVet", throughGateway("/functions/askVet/stream", "", asA), []string{`"statusCode":401`, "\x00{"}},
		{"gateway, with a dev code", "login", throughGateway("/functions/login", "", JSON{"code": "dev:a", "userInfo": asA["userInfo"]}), []string{`"statusCode": 401`}},
		{"direct, with a dev code", "login", JSON{"code": "dev:a"}, []string{`"unauthenticated"`}},
		{"gateway, to the invocation route", "records", throughGateway("/2015-03-31/functions/login/invocations", "", asA), []string{`"statusCode": 404`}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got, err := invoke(tt.function, tt.event)
			if err != nil {
				t.Fatal(err)
			}
			WantIn(t, got, tt.want...)
		})
	}
}

// FuzzLambdaEvent holds that no payload is a fault on our side.
func FuzzLambdaEvent(f *testing.F) {
	w := New(f, tabletest.Bolt(f), NoModel)
	o := w.Owner("a")
	o.Add("health", "对鸡肉过敏")
	invoke := deployed(f, w)
	gateway, _ := json.Marshal(throughGateway("/functions/askVet", o.Token, JSON{"message": "吐了"}))
	f.Add(uint8(0), gateway)
	f.Add(uint8(0), []byte(`{"userInfo":{"openId":"a"},"message":"它对鸡肉过敏","history":[{"role":"user","content":"嗯"}],"requestId":"r"}`))
	f.Add(uint8(1), []byte(`{"userInfo":{"openId":"a"},"messages":[{"role":"user","content":"上周吐了","time":"2026-03-01 10:00"}]}`))
	f.Add(uint8(2), []byte(`{"userInfo":{"openId":"a"},"method":"GET","path":"/me/events?cursor=1-0&limit=2"}`))
	f.Add(uint8(2), []byte(`{"userInfo":{"openId":"a"},"path":"/me/export?cursor=eyJ9"}`))
	f.Add(uint8(2), []byte(`{"userInfo":{"openId":"a"},"method":"POST","path":"/me/memories","body":{"category":"state","content":"累","date":"2026/3/5"}}`))
	f.Fuzz(func(t *testing.T, which uint8, event []byte) {
		got, err := invoke([]string{"askVet", "extractMemory", "records"}[which%3], event)
		if err != nil && !strings.Contains(string(event), "petloreJob") || strings.Contains(got, `"statusCode": 5`) {
			t.Errorf("%s: %s, %v", event, got, err)
		}
	})
}
