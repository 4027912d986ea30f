package api_test

import (
	"strings"
	"testing"

	"petlore/shared/app/apptest"
	"petlore/shared/fault"
	"petlore/shared/store/tabletest"
	"petlore/shared/wechat/wechattest"
)

func TestTextThatOthersSeeIsModerated(t *testing.T) {
	wx := wechattest.New(t)
	wx.Forbid("违禁")
	w := apptest.New(t, tabletest.Bolt(t), apptest.NoModel, apptest.Settings{
		"WECHAT_BASE_URL": wx.URL, "WECHAT_APP_ID": wechattest.AppID, "WECHAT_APP_SECRET": wechattest.Secret, "WECHAT_MODERATION": "true",
	})
	owner, member := w.Owner("an"), w.Login("bo")
	id := func(route, body, field string) string {
		return apptest.Do[apptest.JSON](owner, route, body)[field].(string)
	}
	code := id("POST /pets/{pet}/invites", `{"role":"viewer"}`, "code")
	reminder := id("POST /pets/{pet}/reminders", `{"text":"梳毛","everyDays":1}`, "id")
	fact := id("POST /pets/{pet}/memories", `{"category":"diet","content":"爱吃南瓜"}`, "id")

	for _, tt := range []struct {
		who         apptest.Owner
		route, body string
		unchecked   fault.Code
	}{
		{member, "POST /me/invites/accept", `{"code":"` + code + `","nickname":"TEXT"}`, fault.Unavailable},
		{owner, "PUT /me", `{"nickname":"TEXT"}`, fault.Unavailable},
		{owner, "POST /pets", `{"name":"TEXT"}`, fault.Unavailable},
		{owner, "PUT /pets/{pet}", `{"name":"TEXT"}`, fault.Unavailable},
		{owner, "PUT /pets/{pet}", `{"breed":"TEXT种"}`, fault.Unavailable},
		{owner, "POST /pets/{pet}/reminders", `{"text":"TEXT","everyDays":1}`, fault.Unavailable},
		{owner, "PUT /pets/{pet}/reminders/" + reminder, `{"text":"TEXT吧"}`, fault.Unavailable},
		{owner, "POST /pets/{pet}/memories", `{"slot":"allergy","value":{"name":"TEXT"}}`, ""},
		{owner, "POST /pets/{pet}/memories/batch", `{"memories":[{"category":"diet","content":"TEXT"}]}`, ""},
		{owner, "PUT /pets/{pet}/memories/" + fact, `{"content":"爱吃TEXT"}`, ""},
		{owner, "PUT /pets/{pet}/checkins/2026-03-11", `{"score":80,"note":"吃了TEXT"}`, ""},
		{owner, "PUT /pets/{pet}/checkins/2026-03-10", `{"score":80,"measurements":[{"name":"TEXT","amount":1}]}`, ""},
		{owner, "POST /functions/extractMemory", `{"petId":"` + owner.PetID + `","messages":[{"role":"user","content":"它对TEXT过敏"}]}`, ""},
	} {
		send := func(text string) apptest.Response {
			return tt.who.Send(tt.route, strings.Replace(tt.body, "TEXT", text, 1))
		}
		if r := send("违禁"); r.Fault() != fault.Invalid {
			t.Fatalf("%s with forbidden text: %s", tt.route, r.Body)
		}
		wx.Fail(wechattest.Moderate, 61010)
		if r := send("冬瓜"); r.Fault() != tt.unchecked {
			t.Errorf("%s with no verdict: %s", tt.route, r.Body)
		}
		if r := send("土豆"); r.Fault() != "" {
			t.Errorf("%s with harmless text: %s", tt.route, r.Body)
		}
	}

	emergency := apptest.Do[apptest.JSON](owner, "PUT /pets/{pet}/checkins/2026-03-11", `{"score":20,"note":"它吃了百合，违禁"}`)
	if emergency["urgent"] == nil || emergency["saved"] != false {
		t.Errorf("a refused emergency: %v", emergency)
	}

	alone := w.Owner("cy")
	checks := wx.Calls(wechattest.Moderate)
	apptest.Do[apptest.JSON](owner, "PUT /pets/{pet}", `{"name":"土豆","type":"cat","birthday":"2020-01-01"}`)
	apptest.Do[apptest.JSON](owner, "POST /me/memories", `{"category":"state","content":"有点累"}`)
	owner.Send("POST /functions/summarizeHistory", `{"messages":[{"role":"user","content":"你好"}]}`)
	apptest.ExtractFrom(alone, apptest.Said("它对鸡肉过敏"))
	if got := wx.Calls(wechattest.Moderate) - checks; got != 0 {
		t.Errorf("text that is unchanged or private took %d checks", got)
	}
}
