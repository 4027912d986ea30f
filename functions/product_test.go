//go:build aws

package functions_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"petlore/shared/civil"
	"petlore/shared/llm"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store/table"
	"petlore/shared/wechat/wechattest"
)

const (
	everyMinute = "rate(1 minute)"
	onMonday    = "cron(0 1 ? * MON *)" // 09:00 in Beijing
	advice      = "先观察两天，少量多餐。"
)

// noteAsked matches a fact that is to be given cues.
var noteAsked = regexp.MustCompile(`(?m)^([0-9a-f]{5}) "`)

// script extracts the facts that it knows from whatever mentions them, gives a
// cue, saves a fact by tool when told to, and otherwise gives the same advice.
func script(r llmtest.Request) llmtest.Response {
	const fact = `{"quote":%[1]q,"content":%[1]q,"subject":"pet","category":%[2]q,"confidence":95}`
	switch note := noteAsked.FindStringSubmatch(r.Last()); {
	case note != nil:
		return llmtest.Response{Text: `{"` + note[1] + `":["搬家"]}`}
	case r.JSON && strings.Contains(r.Last(), remindMe):
		return llmtest.Response{Text: `{"facts":[],"reminders":[{"quote":"` + remindMe + `","text":"梳毛","times":["20:00"],"everyDays":1}]}`}
	case r.JSON:
		var facts []string
		for text, category := range map[string]string{"对鸡肉过敏": "health", "喜欢睡纸箱": "behavior", "害怕吸尘器": "behavior"} {
			if strings.Contains(r.Last(), text) {
				facts = append(facts, fmt.Sprintf(fact, text, category))
			}
		}
		return llmtest.Response{Text: `{"facts":[` + strings.Join(facts, ",") + `]}`}
	case len(r.Tools) > 0 && strings.Contains(r.Last(), "爱吃南瓜") && r.Messages[len(r.Messages)-1].Role == llm.User:
		return llmtest.Response{ToolCalls: []llm.ToolCall{{ID: "1", Name: "saveMemory", Arguments: fmt.Sprintf(fact, "爱吃南瓜", "diet")}}}
	}
	return llmtest.Response{Text: advice}
}

// TestProduct takes one owner through everything, with every option on.
func TestProduct(t *testing.T) {
	embedder := llmtest.New(t)
	c := deploy(t, "EmbedBaseUrl="+embedder.URL, "EmbedModel=scripted", "Streaming=true", "LlmTools=true", "LlmVision=true",
		"SpeechBaseUrl="+embedder.URL, "SpeechModel=scripted", "WeChatModeration=true")
	c.model.Script(script)
	o := c.newOwner("the-owners-openid")

	for _, step := range []struct {
		name string
		run  func()
	}{
		{"an allergy is remembered and recalled", o.remember},
		{"the sweep makes up for what was lost or not yet due", o.sweepUp},
		{"both advisors do all that a turn can", o.converse},
		{"the owner shows photos and speaks", o.showAndSay},
		{"the owner keeps records", o.keepRecords},
		{"alerts reach WeChat", o.checkIn},
		{"the owner sets a reminder", o.setReminder},
		{"the owner keeps a care record", o.keepCareRecord},
		{"what is said is done, once", o.sayAndDo},
		{"two nights pass", func() { o.later(); o.later() }},
		{"a typed fact has been given cues", func() { o.do("GET /pets/PET/memories", "", "搬家") }},
		{"each function takes a direct invocation", o.invokeDirectly},
		{"nobody gets in without a token", o.refuseStrangers},
		{"the reminder falls due and is marked", o.giveDose},
		{"a carer joins, helps and leaves", o.share},
		{"erasure leaves nothing", o.erase},
		{"every route was driven", o.coverRoutes},
		{"the logs have the alarms' metrics and nothing private", o.inspectLogs},
	} {
		t.Log(step.name)
		step.run()
		c.deliver()
	}
	if len(embedder.Embedded()) == 0 {
		t.Error("nothing was embedded")
	}
	for function, role := range c.roles {
		unused := slices.DeleteFunc(sorted(role), func(p permission) bool { return c.used[function][p] })
		t.Logf("%s did not need %v", function, unused)
	}
}

func (o *owner) ran(want ...string) {
	o.t.Helper()
	contains(o.t, "the functions invoked", strings.Join(o.deliver(), " "), want...)
}

func (o *owner) remember() {
	o.do("POST /functions/askVet", `{"message":"薯条对鸡肉过敏"}`, advice, `"degraded":false`)
	o.ran("upkeep")
	o.do("POST /functions/askTrainer", `{"message":"能用鸡肉干做奖励吗？"}`, advice)
	requests := o.model.Requests()
	last := requests[len(requests)-1]
	contains(o.t, "the prompt of another function", last.System, "对鸡肉过敏")
	if last.APIKey != secrets["LLM_API_KEY"] {
		o.t.Errorf("the model got the key %q, want the one in SSM", last.APIKey)
	}
}

func (o *owner) sweepUp() {
	o.model.Reply(llmtest.Response{Status: http.StatusUnauthorized})
	o.do("POST /functions/askVet", `{"message":"记住，薯条喜欢睡纸箱"}`, `"status":"waiting"`)
	o.model.Script(script)
	if o.lose() == 0 {
		o.t.Error("the turn invoked nothing")
	}
	o.fire(everyMinute)
	o.ran("extractMemory")
	o.do("GET /pets/PET/memories", "", "喜欢睡纸箱")

	o.do("POST /functions/askVet", `{"message":"薯条害怕吸尘器"}`)
	o.deliver()
	o.later()
	o.do("GET /pets/PET/memories", "", "害怕吸尘器")
}

// later makes every job due, as time would, and sweeps.
func (o *owner) later() {
	for _, row := range o.rows(table.Jobs) {
		if row["due"] != nil {
			o.administer("dynamodb", target("DynamoDB_20120810.UpdateItem"), fmt.Appendf(nil, `{"TableName":"%s-Jobs","Key":{"pk":%s,"sk":%s},
				"UpdateExpression":"SET due = :due, #data.due = :due","ExpressionAttributeNames":{"#data":"data"},
				"ExpressionAttributeValues":{":due":{"S":%q}}}`, stack, row["pk"], row["sk"], time.Now().UTC().Add(-time.Second).Format(time.RFC3339)))
		}
	}
	o.fire(everyMinute)
	o.deliver()
}

func (c *cloud) rows(name table.Name) []map[string]json.RawMessage {
	scan := c.administer("dynamodb", target("DynamoDB_20120810.Scan"), fmt.Appendf(nil, `{"TableName":"%s-%s"}`, stack, name))
	return decode[struct{ Items []map[string]json.RawMessage }](c.t, scan).Items
}

func (o *owner) converse() {
	for _, name := range []string{"askVet", "askTrainer"} {
		ask := "POST /functions/" + name
		r := o.try(ask+"/stream", `{"message":"薯条刚吃了百合花"}`)
		contains(o.t, "a stream", r.Headers["Content-Type"]+r.Body, "text/event-stream", "event: urgent\n", "event: delta\n", "event: done\n", advice)

		first := o.do(ask, `{"message":"薯条爱吃南瓜","requestId":"`+name+`"}`)
		o.do(ask, `{"message":"薯条爱吃南瓜","requestId":"`+name+`"}`, first.ConversationID)
		if r := o.try(ask, `{"message":"在吗","conversationId":"`+o.petID+`","requestId":"released"}`); r.StatusCode != http.StatusNotFound {
			o.t.Errorf("a conversation that does not exist: got %d %s", r.StatusCode, r.Body)
		}
		for range 4 {
			o.do(ask, fmt.Sprintf(`{"message":%q,"conversationId":%q}`, strings.Repeat("还有什么要注意的吗？", 60), first.ConversationID))
		}
		if name == "askTrainer" { // so that the sweep has to invoke it too
			o.lose()
			o.fire(everyMinute)
		}
		o.ran("summarizeHistory")
		o.do("GET /pets/PET/conversations/"+first.ConversationID, "", "爱吃南瓜")
		o.do("POST /functions/extractMemory", fmt.Sprintf(`{"petId":"PET","conversationId":%q}`, first.ConversationID), `"status":"done"`)
	}
	o.do("GET /pets/PET/memories", "", "爱吃南瓜")
	o.do("POST /functions/extractMemory", `{"petId":"PET","messages":[{"role":"user","content":"今天它还是害怕吸尘器"}]}`, `"status":"done"`)
	o.do("POST /functions/summarizeHistory", `{"messages":[{"role":"user","content":"它有点软便"}]}`, `"degraded":false`)
	if len(o.wechat.Moderated()) == 0 {
		o.t.Error("nothing was moderated")
	}
}

func (o *owner) keepRecords() {
	o.do("GET /", "", "<html")
	o.do("GET /healthz", "", "ok")
	o.do("GET /me", "", "Asia/Shanghai")
	o.do("GET /pets?limit=1", "", "薯条")
	o.do("PUT /pets/PET", `{"breed":"橘猫"}`, "橘猫")
	o.do("GET /pets/PET", "", "橘猫")
	o.do("GET /pets/PET/recall?q=%E9%B8%A1%E8%82%89", "", "对鸡肉过敏")
	o.do("GET /pets/PET/conversations", "", `"id"`)
	chat := decode[struct{ Items []struct{ ID string } }](o.t, []byte(o.try("GET /pets/PET/conversations", "").Body)).Items[0]
	o.do("POST /me/feedback", `{"conversationId":"`+chat.ID+`","turn":1,"rating":"down","comment":"太长"}`)
	o.do("GET /me/feedback", "", "太长")
	o.do("GET /me/conversations", "", `"items"`)
	o.try("GET /me/conversations/PET", "") // she has a pet, so no chat is about her alone
	for range 3 {
		o.do("POST /me/signals", `{"kind":"skipped_long_reply"}`)
	}
	for subject, category := range map[string]string{"/pets/PET": "behavior", "/me": "identity"} {
		all := subject + "/memories"
		o.do("POST "+all+"/batch", fmt.Sprintf(`{"memories":[{"category":%q,"content":"住在成都"}]}`, category), "住在成都")
		one := all + "/" + o.do("POST "+all, fmt.Sprintf(`{"category":%q,"content":"每天早起"}`, category), "每天早起").ID
		o.do("POST "+one+"/confirm", "{}")
		version := o.do("PUT "+one+"?confirm=true", `{"content":"每天晚起"}`, "每天晚起").Version
		o.do("POST "+one+"/undo?confirm=true", fmt.Sprintf(`{"version":%d}`, version), "每天早起")
		o.do("GET "+one, "", "每天早起")
		o.do("GET "+all+"?q=%E6%88%90%E9%83%BD", "", "住在成都")
		o.do("DELETE "+one+"?confirm=true", "", `"deleted"`)
		o.do("GET "+subject+"/events", "", "每天晚起")
		o.do("GET "+subject+"/snapshot", "", "住在成都")
	}
}

func (o *owner) checkIn() {
	// Reminders wait for the daytime, so she lives where it is now noon.
	now := time.Now().UTC()
	o.do("PUT /me", fmt.Sprintf(`{"timezone":"Etc/GMT%+d"}`, now.Hour()-12))
	today := civil.DateOf(now)
	pushed := func(what string, cause func()) {
		o.t.Helper()
		o.wechat.Subscribe(o.openID, wechattest.TemplateID)
		before := len(o.wechat.Sent())
		cause()
		o.deliver()
		if got := len(o.wechat.Sent()) - before; got != 1 {
			o.t.Errorf("%s: WeChat got %d messages, want 1", what, got)
		}
	}
	for day := range 3 {
		o.do("PUT /pets/PET/checkins/"+string(today.AddDays(-2-day)), `{"score":40,"weightKg":5,"note":"不太想动"}`)
	}
	pushed("the weekly rule, through the sweep", func() { o.fire(onMonday); o.lose(); o.fire(everyMinute) })
	o.fire(onMonday)
	o.ran("analyzeCheckinTrend")
	pushed("a check-in", func() { o.do("PUT /pets/PET/checkins/"+string(today), `{"score":70,"appetite":"none"}`, "not_eating") })
	pushed("a reminder", func() {
		o.do("POST /pets/PET/memories", fmt.Sprintf(`{"category":"health","content":"打了猫三联","slot":"vaccine_date","date":%q}`, today.AddDays(-364)))
		o.deliver()
		o.later()
	})
	pushed("a client's own", func() {
		o.do("POST /functions/sendSubscribeMessage", `{"content":"该称体重啦","requestId":"once"}`, `"status":"sent"`)
		o.do("POST /functions/sendSubscribeMessage", `{"content":"该称体重啦","requestId":"once"}`, `"status":"sent"`)
	})
	o.do("GET /me/notifications", "", "low_mood", "not_eating", "vaccine_due")
	o.do("POST /functions/analyzeCheckinTrend", `{"petId":"PET"}`, `"checkins":4`)
	o.do("GET /pets/PET/checkins", "", "不太想动")
	for range 5 {
		o.do("POST /pets/PET/moods", `{"emotion":"anxious","confidence":90}`)
	}
	o.do("GET /pets/PET/moods", "", "anxious")
	o.do("GET /pets/PET/report", "", "鸡肉")
}

func (o *owner) invokeDirectly() {
	for name, want := range map[string]string{
		"askVet": advice, "askTrainer": advice, "summarizeHistory": advice, "extractMemory": `"status":"done"`,
		"analyzeCheckinTrend": `"checkins":4`, "sendSubscribeMessage": `"inbox_only"`, "login": `"consent":true`, "records": o.petID,
		"transcribe": `"text":`,
	} {
		event := string(read(o.t, name, "event.json"))
		contains(o.t, name, string(o.invoke(name, []byte(strings.Replace(event, "demo", o.openID, 1)))), want)
		o.invoke(name, []byte(strings.Replace(event, "demo", "new-to-"+name, 1))) // which opens an account
	}
}

func (o *owner) erase() {
	o.do("GET /me/export", "", "对鸡肉过敏")
	o.do("POST /functions/askVet", `{"message":"它今天睡了很久"}`)
	o.do("PUT /me", `{"consent":false}`, `"consent":false`)
	o.do("DELETE /pets/PET?confirm=true", "")
	o.ran("upkeep")
	o.do("DELETE /me?confirm=true", "")
	o.ran("upkeep")
	for _, name := range table.Names() {
		if rows := string(encode(o.rows(name))); strings.Contains(rows, o.petID) || strings.Contains(rows, o.openID) {
			o.t.Errorf("%s still holds the pet or its owner: %.900s", name, rows)
		}
	}
}
