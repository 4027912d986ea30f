package app_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/store/tabletest"
)

// A model that never finishes would hang this test, so it needs no stopwatch.
func TestEveryCallerGetsAnHonestAnswerFromASickModel(t *testing.T) {
	for name, response := range map[string]llmtest.Response{
		"hangs":         {Hang: true},
		"drips":         {Text: "滴答", Drip: 20 * time.Millisecond},
		"429":           {Status: http.StatusTooManyRequests, RetryAfter: "3600"},
		"500":           {Status: http.StatusInternalServerError},
		"garbage":       {Body: "<html>502</html>"},
		"error in 200":  {Body: `{"base_resp":{"status_code":1008,"status_msg":"insufficient balance"}}`},
		"10 MB":         {Text: strings.Repeat("滴答", 10<<20/6)},
		"only thinking": {Text: "<think>滴答", Finish: "length"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t, tabletest.Bolt(t))
			o := w.Owner("a")
			o.Add("health", "对鸡肉过敏")
			w.Model.Reply(response)
			o = o.On(w.Instance(Settings{"ANSWER_TIMEOUT": "600ms"}))

			for _, function := range []string{"askVet", "askTrainer"} {
				r := Do[chat.Result](o, "POST /functions/"+function, JSON{"message": "它能吃什么？"})
				WantIn(t, r.Reply, "没有回答", "对鸡肉过敏")
				if WantNotIn(t, r.Reply, "滴答"); !r.Degraded || !r.Remembering {
					t.Errorf("%s: %+v", function, r)
				}
			}
			if h := Listen(t, o, "它能吃什么？"); !h.Result.Degraded && h.Events[len(h.Events)-1] != "error" {
				t.Errorf("the stream passes for a good one: %q", h.Events)
			}
			if r := Do[chat.Summary](o, "POST /functions/summarizeHistory", JSON{"messages": Said("它很怕吸尘器")}); !r.Degraded {
				t.Errorf("summarizeHistory: %+v", r)
			}
			if r := Do[extract.Result](o, "POST /functions/extractMemory", JSON{"messages": Said("它很怕吸尘器")}); r.Status != "queued" {
				t.Errorf("extractMemory: %+v", r)
			}
		})
	}
}

func TestAnEmergencyGetsItsWarningWithEverythingDown(t *testing.T) {
	faulty := &faultyDriver{Driver: tabletest.Bolt(t)}
	w := New(t, faulty)
	o := w.Owner("a")
	w.Model.Reply(llmtest.Response{Status: http.StatusInternalServerError})
	faulty.arm(mishaps["throttling"], func(int) bool { return true })

	const emergency = "它好像吃了百合"
	for _, function := range []string{"askVet", "askTrainer"} {
		r := Do[chat.Result](o, "POST /functions/"+function, JSON{"message": emergency, "requestId": "r"})
		if r.Urgent == nil || !strings.HasPrefix(r.Reply, r.Urgent.Advice) || !r.Degraded || r.Remembering {
			t.Errorf("%s: %+v", function, r)
		}
	}
	if h := Listen(t, o, emergency); h.Events[0] != "urgent" {
		t.Errorf("the stream has %q", h.Events)
	}
	if r := o.Send(AskVet, JSON{"message": "猫砂多久换一次？"}); r.Fault() != fault.Unavailable || strings.Contains(r.Body.String(), "Throttling") {
		t.Errorf("an ordinary question: %s", r.Body)
	}
}

func TestAReplyThatCannotBeStoredIsStillGiven(t *testing.T) {
	faulty := &faultyDriver{Driver: tabletest.Bolt(t)}
	w := New(t, faulty)
	o := w.Owner("a")
	w.Model.Script(func(llmtest.Request) llmtest.Response {
		faulty.arm(mishaps["throttling"], func(int) bool { return true })
		return llmtest.Response{Text: "两周"}
	})
	if r := o.Ask("猫砂多久换一次？"); r.Reply != "两周" || r.Remembering || r.ConversationID != nil {
		t.Errorf("got %+v", r)
	}
}
