package chat_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

var modelDown = llmtest.Response{Status: http.StatusUnauthorized} // which is not retried

// storedChats returns each chat's questions and replies, the last written in first.
func storedChats(o Owner) (chats [][]string) {
	for _, c := range All[store.Conversation](o, "/pets/{pet}/conversations?limit=2") {
		var turns []string
		for _, turn := range All[store.Turn](o, "/pets/{pet}/conversations/"+c.ID) {
			turns = append(turns, turn.Message+" "+turn.Reply)
		}
		chats = append(chats, turns)
	}
	return chats
}

func wantChats(t *testing.T, o Owner, want ...[]string) {
	t.Helper()
	if got := storedChats(o); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the chats are %q, want %q", got, want)
	}
}

// hangUp sends a request and leaves once the model has it.
func hangUp(o Owner, route string, req JSON) {
	ctx, leave := context.WithCancel(context.Background())
	defer leave()
	o.World.Model.Script(func(llmtest.Request) llmtest.Response {
		leave()
		return llmtest.Response{Hang: true}
	})
	within(ctx, o).Send(route, req)
}

// mishapsOfATurn are the ways in which an attempt ends with no good answer.
var mishapsOfATurn = []func(Owner, JSON){
	func(o Owner, req JSON) { hangUp(o, AskVet, req) },
	func(o Owner, req JSON) { hangUp(o, AskVet+"/stream", req) },
	func(o Owner, req JSON) { o.World.Model.Reply(modelDown); o.Send(AskVet, req) },
	func(o Owner, req JSON) {
		o.World.Model.Reply(llmtest.Response{Text: "先别", Break: true})
		o.Send(AskVet+"/stream", req)
	},
}

func TestARetryReplacesATurnThatHadNoGoodAnswer(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		for i, mishap := range mishapsOfATurn {
			o := w.Owner(fmt.Sprint(i))
			req := JSON{"message": "猫砂多久换", "requestId": "r"}
			mishap(o, req)
			w.Model.Reply(llmtest.Response{Text: "两周"}, llmtest.Response{Text: "问了第二遍"})
			for range 2 {
				if r := Do[chat.Result](o, AskVet, req); r.Reply != "两周" || r.Turn != 1 {
					t.Errorf("mishap %d: got %+v", i, r)
				}
			}
			if sent := LastAdvice(w).Messages; len(sent) != 1 || !strings.HasSuffix(sent[0].Content, "</context>\n\n猫砂多久换") {
				t.Errorf("mishap %d: the model was sent %+v", i, sent)
			}
			wantChats(t, o, []string{"猫砂多久换 两周"})
		}
	})
}

func TestAReopenedChatCanAskAgainDaysLater(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.Model.Reply(modelDown, llmtest.Response{Text: "好"})
	first := o.Ask("一")
	o.Ask("二", first)
	w.Advance(3 * Day)
	turn := All[store.Turn](o, "/pets/{pet}/conversations/"+*first.ConversationID)[0]
	Do[chat.Result](o, AskVet, JSON{"message": turn.Message, "requestId": turn.RequestID, "conversationId": first.ConversationID})
	wantChats(t, o, []string{"一 好", "二 好"})
}

// To the server, an attempt that died with its process is one that still runs.
func TestAskingAgainTakesOverFromAnAttemptThatStillRuns(t *testing.T) {
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		o.Ask("旧的")
		restarted := o.On(w.Instance())
		req := JSON{"message": "新的", "requestId": "r", "conversationKey": "k", "again": true, "history": Said("你好")}
		w.Model.Script(func(llmtest.Request) llmtest.Response {
			w.Model.Reply(llmtest.Response{Text: "第二次"})
			restarted.Send(AskVet, req)
			return llmtest.Response{Text: "第一次"}
		})
		if overtaken := Do[chat.Result](o, AskVet, req); overtaken.Remembering {
			t.Errorf("the first attempt: %+v", overtaken)
		}
		wantChats(t, o, []string{"新的 第二次"}, []string{"旧的 OK"})
	})
}

func TestAChatCarriedOnComesFirst(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	first := o.Ask("一")
	o.Ask("二")
	o.Ask("三")
	o.Ask("四", first)
	wantChats(t, o, []string{"一 OK", "四 OK"}, []string{"三 OK"}, []string{"二 OK"})
}

func TestARefusedOrRepeatedRequestKeepsItsWarning(t *testing.T) {
	const emergency = "它刚吃了百合花"
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	for _, req := range []JSON{
		{"message": strings.Repeat("。", 4001) + emergency},
		{"message": emergency, "history": slices.Repeat(Said("你好"), 401)},
	} {
		for _, route := range []string{AskVet, AskVet + "/stream"} {
			if r := o.Send(route, req); r.Fault() != fault.TooLarge || !strings.Contains(r.Body.String(), `"urgent":{"reason"`) {
				t.Errorf("%s: %s", route, r.Body)
			}
		}
	}
	Do[chat.Result](o, AskVet, JSON{"message": "你好", "requestId": "r"})
	if r := Do[chat.Result](o, AskVet, JSON{"message": emergency, "requestId": "r"}); r.Urgent == nil {
		t.Errorf("a request id used again: %+v", r)
	}
}

func TestABodyThatIsNotUTF8IsRefused(t *testing.T) {
	o := New(t, tabletest.Bolt(t)).Owner("a")
	const gbk = "\xca\xed\xcc\xf5" // 薯条
	for route, body := range map[string]string{AskVet: `{"message":"` + gbk + `"}`, "POST /pets": `{"name":"` + gbk + `"}`} {
		if r := o.Send(route, body); r.Fault() != fault.Invalid || !strings.Contains(r.Body.String(), "UTF-8") {
			t.Errorf("%s: %s", route, r.Body)
		}
	}
}

func TestAnAllergyToldInAnOutageGuardsTheNextReply(t *testing.T) {
	const advice = "可以给它吃点水煮鸡胸肉。"
	for name, limit := range map[string]string{"the model is down": "200", "the quota is spent": "0"} {
		t.Run(name, func(t *testing.T) {
			w := New(t, tabletest.Bolt(t), Settings{"DAILY_MODEL_LIMIT": limit})
			o := w.Owner("a")
			w.Model.Reply(modelDown)
			o.Send(AskVet, JSON{"message": "薯条对鸡肉过敏"})
			w.Drain()

			w.Model.Reply(llmtest.Response{Text: advice})
			r := o.On(w.Instance(Settings{"DAILY_MODEL_LIMIT": "200"})).Ask("能吃鸡肉吗？")
			WantIn(t, LastAdvice(w).Briefing(), "对鸡肉过敏")
			WantIn(t, strings.TrimPrefix(r.Reply, advice), "过敏")
		})
	}
}

func TestCallsThatTheProviderFailedHaveALimitOfTheirOwn(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"DAILY_MODEL_LIMIT": "2"})
	o := w.Owner("a")
	w.Model.Reply(modelDown)
	for range 10 {
		o.Ask("你好")
	}
	w.Model.Reply(llmtest.Response{Text: "好"}, modelDown)
	if r := o.Ask("你好"); r.Degraded {
		t.Errorf("after ten failures: %+v", r)
	}
	for range 60 {
		o.Send(AskVet, JSON{"message": "你好"})
	}
	if n := len(w.Model.Requests()); n != 50+2 {
		t.Errorf("%d calls, want the 50 that are forgiven and the limit", n)
	}
}

func TestEmbeddingsAreBounded(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	w = w.Instance(Settings{"EMBED_BASE_URL": w.Model.URL, "EMBED_MODEL": "e", "DAILY_MODEL_LIMIT": "2"})
	o := w.Owner("a")
	wantCalls := func(want int) {
		t.Helper()
		if got := len(w.Model.Embedded()); got != want {
			t.Errorf("%d texts were embedded, want %d", got, want)
		}
	}
	for range 10 {
		o.Send(AskVet, JSON{"message": "多久梳一次毛？"})
	}
	wantCalls(2)
	for i := range 10 {
		Do[JSON](o, "GET /pets/{pet}/recall?q=吸尘器", nil)
		o.Add("behavior", fmt.Sprintf("会%d个把戏", i))
		w.Drain()
	}
	wantCalls(6)
	w.Wait(24 * time.Hour)
	WantIn(t, strings.Join(w.Model.Embedded(), " "), "会9个把戏")
}
