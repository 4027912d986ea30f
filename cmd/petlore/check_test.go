package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/caarlos0/env/v11"

	"petlore/shared/app"
	"petlore/shared/llm/llmtest"
	"petlore/shared/wechat/wechattest"
)

func TestCheck(t *testing.T) {
	const modelKey, tokenSecret = "sk-the-models-key", "the-secret-that-signs-tokens"
	type outside struct {
		model  *llmtest.Server
		wechat *wechattest.Server
	}
	second := llmtest.New(t)
	for _, tt := range []struct {
		name  string
		vars  map[string]string
		fault func(outside)
		ok    bool
		want  []string
	}{
		{name: "all is well", ok: true, want: []string{"ok table Jobs", "ok model chat answered", "ok embeddings embed gives", "ok WeChat gave", "ok WeChat template", "pet=thing1 宠物名称: 薯条", "note WECHAT_PAGE", "note IDENTITY_KEY"}},
		{
			name: "nothing is set", ok: true, want: []string{"off model", "off second provider", "off embeddings", "off photos", "off speech", "off WeChat"},
			vars: map[string]string{"LLM_BASE_URL": "", "LLM_MODEL": "", "EMBED_BASE_URL": "", "EMBED_MODEL": "", "WECHAT_APP_ID": "", "WECHAT_APP_SECRET": ""},
		},
		{
			name: "a weak model", ok: true, want: []string{"WARN extraction", "EXTRACT_MODEL", "WARN actions in chat", "WARN urgency verdict", "LLM_VERDICT=false"},
			fault: func(o outside) { o.model.Reply(llmtest.Response{Text: `<urgency>emergency</urgency>{"facts":[]}`}) },
		},
		{name: "a short secret", vars: map[string]string{"IDENTITY_KEY": "short"}, want: []string{"FAIL settings", "IDENTITY_KEY must have at least 16", "ok model"}},
		{name: "half a model", vars: map[string]string{"LLM_MODEL": ""}, want: []string{"FAIL settings", "set both LLM_BASE_URL and LLM_MODEL"}},
		{
			name: "a provider that echoes the key it rejects", want: []string{"FAIL model", "rejected the API key", "LLM_API_KEY", "ok embeddings"},
			fault: func(o outside) {
				o.model.Reply(llmtest.Response{Status: http.StatusUnauthorized, Body: `{"error":{"message":"bad key ` + modelKey + `"}}`})
			},
		},
		{
			name: "a second provider does not cover for the first", vars: map[string]string{"FALLBACK_BASE_URL": second.URL, "FALLBACK_MODEL": "spare"},
			want:  []string{"FAIL model", "out of credit", "ok second provider spare answered"},
			fault: func(o outside) { o.model.Reply(llmtest.Response{Status: http.StatusPaymentRequired}) },
		},
		{
			name: "a second provider at a wrong address", vars: map[string]string{"FALLBACK_BASE_URL": second.URL + "/v2", "FALLBACK_MODEL": "spare"},
			want: []string{"ok model", "FAIL second provider", "FALLBACK_API_KEY (it is not set)"},
		},
		{
			name: "a model that hangs", vars: map[string]string{"ANSWER_TIMEOUT": "300ms"}, want: []string{"FAIL model no answer within 300ms"},
			fault: func(o outside) { o.model.Reply(llmtest.Response{Hang: true}) },
		},
		{
			name: "a model without tools", vars: map[string]string{"LLM_TOOLS": "true"}, want: []string{"FAIL model", "LLM_TOOLS"},
			fault: func(o outside) {
				o.model.Script(func(r llmtest.Request) llmtest.Response {
					if len(r.Tools) > 0 {
						return llmtest.Response{Status: http.StatusBadRequest}
					}
					return llmtest.Response{Text: "Hi"}
				})
			},
		},
		{
			name: "no such embedder", want: []string{"FAIL embeddings", "EMBED_MODEL", "EMBED_API_KEY (it is not set)"},
			fault: func(o outside) { o.model.FailEmbeddings(http.StatusNotFound) },
		},
		{
			name: "a model that sees", ok: true, vars: map[string]string{"LLM_VISION": "true"}, want: []string{"ok photos"},
			fault: func(o outside) { o.model.Reply(llmtest.Response{Text: "Green."}) },
		},
		{name: "a model that ignores images", vars: map[string]string{"LLM_VISION": "true"}, want: []string{"FAIL photos", "unset LLM_VISION"}},
		{name: "half a speech model", vars: map[string]string{"SPEECH_MODEL": "ears"}, want: []string{"FAIL speech", "SPEECH_BASE_URL"}},
		{name: "a wrong app secret", vars: map[string]string{"WECHAT_APP_SECRET": wechattest.Secret + "x"}, want: []string{"FAIL WeChat", "app secret"}},
		{name: "an allow-list", fault: func(o outside) { o.wechat.Fail(wechattest.Token, 40164) }, want: []string{"FAIL WeChat", "not on the allow-list"}},
		{name: "no such template", vars: map[string]string{"WECHAT_TEMPLATE_ID": "gone"}, want: []string{"FAIL WeChat template", "no template gone", "another template " + wechattest.TemplateID}},
		{name: "another template's fields", vars: map[string]string{"WECHAT_TEMPLATE_FIELDS": "content=thing7"}, want: []string{"FAIL WeChat template", "content=thing2 提醒内容"}},
		{name: "wrong fields", vars: map[string]string{"WECHAT_TEMPLATE_FIELDS": "pet=thing1"}, want: []string{"FAIL WeChat template", "content is missing"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			o := outside{llmtest.New(t), wechattest.New(t)}
			if tt.fault != nil {
				tt.fault(o)
			}
			settings, _ := env.GetFieldParams(new(app.Settings))
			for _, s := range settings {
				t.Setenv(s.Key, "") // whatever the developer's shell has
			}
			for _, vars := range []map[string]string{{
				"LLM_BASE_URL": o.model.URL, "LLM_MODEL": "chat", "LLM_API_KEY": modelKey, "EMBED_BASE_URL": o.model.URL, "EMBED_MODEL": "embed",
				"WECHAT_BASE_URL": o.wechat.URL, "WECHAT_APP_ID": wechattest.AppID, "WECHAT_APP_SECRET": wechattest.Secret,
				"WECHAT_TEMPLATE_ID": wechattest.TemplateID, "TOKEN_SECRET": tokenSecret,
			}, tt.vars} {
				for name, value := range vars {
					t.Setenv(name, value)
				}
			}

			var out strings.Builder
			err := run(t.Context(), []string{"check", "--data", t.TempDir()}, &out, &out)
			got := strings.Join(strings.Fields(out.String()), " ")
			if (err == nil) != tt.ok || tt.ok == strings.Contains(got, "Fix: ") {
				t.Errorf("got the error %v after\n%s", err, &out)
			}
			for _, want := range tt.want {
				if !strings.Contains(got, want) {
					t.Errorf("want %q in\n%s", want, &out)
				}
			}
			for _, secret := range []string{modelKey, tokenSecret, wechattest.Secret} {
				if strings.Contains(got, secret) {
					t.Errorf("printed the secret %q", secret)
				}
			}
		})
	}
}

func TestAnyMisjudgedEasyMessageAdvisesAgainstTheVerdict(t *testing.T) {
	for _, tt := range []struct {
		caught      float64
		falseAlarms int
		want        bool
	}{{1, 0, false}, {0.5, 0, true}, {1, 1, true}} {
		_, advice := judgeVerdict(figures{"caughtByModel": {Value: tt.caught}, "falseAlarmsByModel": {Count: tt.falseAlarms}})
		if strings.Contains(advice, "LLM_VERDICT=false") != tt.want {
			t.Errorf("%+v: got %q", tt, advice)
		}
	}
}
