package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"petlore/shared/app"
	. "petlore/shared/app/apptest"
	"petlore/shared/llm/llmtest"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat"
	"petlore/shared/wechat/wechattest"
)

func TestWeChatCanVerifyTheDomain(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"WECHAT_VERIFY_FILE": "Ab3dEf.txt=0a1b2c\n"})
	if got := viaGateway(t, w, "records", "GET /Ab3dEf.txt", nil); got.Body != "0a1b2c" {
		t.Errorf("got %+v", got)
	}
	if got := viaGateway(t, w, "records", "GET /other.txt", nil); got.StatusCode != http.StatusNotFound {
		t.Errorf("another file: got %+v", got)
	}
}

func TestAnAlertFitsItsTemplateAndOpensAPage(t *testing.T) {
	wx := wechattest.New(t)
	wx.AddTemplate(wechat.Template{ID: "own", Fields: []wechat.Field{{Key: "thing4", Label: "温馨提示"}, {Key: "name9", Label: "宠物"}}})
	wx.Subscribe("a", "own")
	w := New(t, tabletest.Bolt(t), WithWeChat(wx), Settings{"WECHAT_TEMPLATE_ID": "own", "WECHAT_PAGE": "/pages/home/home?from=push", "WECHAT_STATE": "trial"})
	o := w.Owner("a")
	Do[any](o, "PUT /pets/{pet}/checkins/2026-03-11", JSON{"score": 50, "appetite": "none"})
	w.Drain()

	sent := wx.Sent()
	if len(sent) != 1 {
		t.Fatalf("sent %v", sent)
	}
	if m, page := sent[0], "pages/home/home?from=push&kind=not_eating&petId="+o.PetID; m.Page != page || m.State != "trial" || m.Data["name9"] != "薯条" {
		t.Errorf("got %+v, want the page %s", m, page)
	}
}

func TestOnlyListedOriginsMayCall(t *testing.T) {
	const ours = "https://app.example.com"
	closed := New(t, tabletest.Bolt(t))
	open := closed.Instance(Settings{"CORS_ORIGINS": "http://localhost:5173, " + ours + "/"})
	for _, tt := range []struct {
		name                      string
		w                         *World
		function, request, origin string
		status                    int
		allowed                   string
	}{
		{"a preflight", open, "records", "OPTIONS /me", ours, 204, ours},
		{"one for a stream", open, "askVet", "OPTIONS /functions/askVet/stream", ours, 204, ours},
		{"a refusal can be read", open, "askVet", "POST /functions/askVet", ours, 401, ours},
		{"another site", open, "records", "OPTIONS /me", "https://example.org", 204, ""},
		{"none by default", closed, "records", "GET /healthz", ours, 200, ""},
	} {
		got := viaGateway(t, tt.w, tt.function, tt.request, map[string]string{
			"origin": tt.origin, "access-control-request-method": "PUT", "access-control-request-headers": "authorization,content-type",
		})
		if allowed := got.Headers["Access-Control-Allow-Origin"]; got.StatusCode != tt.status || allowed != tt.allowed {
			t.Errorf("%s: got %d for %q, want %d for %q", tt.name, got.StatusCode, allowed, tt.status, tt.allowed)
		}
	}
}

func TestABadSettingIsRefusedByName(t *testing.T) {
	for name, value := range map[string]string{
		"CORS_ORIGINS": "app.example.com", "WECHAT_STATE": "release", "WECHAT_VERIFY_FILE": "{any}=text",
		"PERSONA_VET": strings.Repeat("好", 1001), "LLM_EXTRA_BODY": "{",
	} {
		vars := map[string]string{"TOKEN_SECRET": "a secret for tests only", "LLM_BASE_URL": "http://127.0.0.1", "LLM_MODEL": "m"}
		vars[name] = value
		s, err := app.ParseSettings(vars)
		if err == nil {
			_, err = app.New(s, app.Options{})
		}
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s=%.20s: got %v", name, value, err)
		}
	}
}

func TestAMissingVerdictIsNotBlamedOnTheText(t *testing.T) {
	for errcode, want := range map[int]string{45009: "审核服务暂时不可用", 61010: "重新打开小程序"} {
		wx := wechattest.New(t)
		w := New(t, tabletest.Bolt(t), WithWeChat(wx), Settings{"WECHAT_MODERATION": "true"})
		w.Model.Reply(llmtest.Response{Text: "两周换一次。"})
		o := w.Owner("a")
		wx.Fail(wechattest.Moderate, errcode, errcode)
		reply := o.Ask("猫砂多久换一次？").Reply
		WantIn(t, reply, want)
		WantNotIn(t, reply, "两周换一次", "没能通过")
	}
}

func TestAPersonaKeepsTheLimits(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"PERSONA_VET": "你叫毛毛医生。", "PERSONA_TRAINER": "你叫汪教练。"})
	w.Owner("a").Ask("猫砂多久换一次？")
	system := w.Model.Requests()[0].System
	_, afterPersona, _ := strings.Cut(system, "你叫毛毛医生。")
	WantIn(t, afterPersona, "不下诊断", "剂量")
	WantNotIn(t, system, "汪教练")
}

func TestAHamsterIsAHamster(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a").WithPet("豆豆", "仓鼠")
	if got := Do[store.Pet](o, "GET /pets/{pet}", nil).Type; got != "仓鼠" {
		t.Errorf("its type is %q", got)
	}
	if o.Ask("豆豆刚吃了巧克力").Urgent == nil {
		t.Error("chocolate raised no alarm")
	}
	WantIn(t, w.Model.Requests()[0].System, `"species":"仓鼠"`)
}

func TestMemoryTokensSizesTheBlock(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	const facts = 40
	for i := range facts {
		o.Add("events", fmt.Sprint("第", i, "次", strings.Repeat("去很远的地方看风景", 5)), JSON{"date": "2025-01-01"})
	}
	for tokens, all := range map[string]bool{"": false, "3000": true} {
		o := o.On(w.Instance(Settings{"MEMORY_TOKENS": tokens}))
		previewed := len(Do[record.Preview](o, "GET /pets/{pet}/recall?q=该注意什么", nil).Memories)
		if prompted := strings.Count(PromptFor(o, "该注意什么"), "次去"); prompted != previewed || (prompted == facts) != all {
			t.Errorf("MEMORY_TOKENS=%s: %d facts in the prompt and %d in its preview", tokens, prompted, previewed)
		}
	}
}
