package chat_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
	"petlore/shared/reading"
	"petlore/shared/store/tabletest"
)

func TestThinkingWithOnlyAClosingTagIsNotKept(t *testing.T) {
	w := New(t, tabletest.Bolt(t), Settings{"LLM_MODEL": "qwq-32b"})
	o := w.Owner("a")
	w.Model.Reply(llmtest.Response{Text: "<urgency>emergency</urgency>马上送医。"})
	for _, message := range []string{"它好像吃了百合", "它有点不对劲"} {
		r := Listen(t, o, message).Result
		if want := r.Urgent.Advice + "\n\n马上送医。"; r.Reply != want {
			t.Errorf("got %q, want %q", r.Reply, want)
		}
		stored := o.Send("GET /pets/"+o.PetID+"/conversations/"+*r.ConversationID, nil).Body.String()
		WantIn(t, stored, "马上送医", `"writtenBy":{"model":"qwq-32b","prompt":"`)
		WantNotIn(t, stored, llmtest.Thought)
	}
}

func TestAReplyCutByTheContextWindowSaysSo(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.Model.Reply(llmtest.Response{Text: "可以喂，但是", Finish: "length"})
	want := o.Ask("能喂鸡胸吗？").Reply
	if got := o.On(w.Instance(Settings{"LLM_MODEL": "glm-5"})).Ask("能喂鸡胸吗？").Reply; got != want || got == "可以喂，但是" {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDictationAtEachProvider(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	for _, tt := range []struct {
		model, words string
		want         fault.Code
	}{
		{"asr-1.0", "它对鸡肉过敏", ""},
		{"step-asr", "它对鸡肉过敏", ""},
		{"glm-asr", "它对鸡肉过敏", ""},
		{"glm-asr", strings.Repeat("它对鸡肉过敏", 30), fault.TooLarge},
	} {
		r := o.On(w.Instance(Settings{"SPEECH_BASE_URL": w.Model.URL, "SPEECH_MODEL": tt.model})).
			Send(transcribe, JSON{"audio": llmtest.Speech("audio/wav", tt.words)})
		if r.Fault() != tt.want || strings.Contains(r.Body.String(), tt.words) != (tt.want == "") {
			t.Errorf("%s: got %s, want %q", tt.model, r.Body, tt.want)
		}
	}
}

// withSecond returns an instance of w that has a second provider.
func withSecond(t *testing.T, w *World, more Settings) (*World, *llmtest.Server) {
	second := llmtest.New(t)
	second.Script(func(r llmtest.Request) llmtest.Response {
		if r.JSON {
			return llmtest.Response{Text: `{"facts":[{"quote":"它很怕吸尘器","category":"behavior","content":"怕吸尘器","confidence":90}]}`}
		}
		return llmtest.Response{Text: secondsAnswer}
	})
	return w.Instance(Settings{"FALLBACK_BASE_URL": second.URL, "FALLBACK_MODEL": "second"}, more), second
}

const secondsAnswer = "一到两周换一次。"

// The time-out bounds each answer, so one that is whole was in time.
func TestOwnersGetWholeAnswersFromTheSecondProvider(t *testing.T) {
	for name, response := range map[string]llmtest.Response{
		"refusing":      {Status: http.StatusServiceUnavailable},
		"rate-limiting": {Status: http.StatusTooManyRequests, RetryAfter: "2"},
		"hanging":       {Hang: true},
		"out of credit": {Body: `{"base_resp":{"status_code":1008,"status_msg":"insufficient balance"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t, tabletest.Bolt(t))
			o := w.Owner("a")
			w.Model.Reply(response)
			w, _ = withSecond(t, w, Settings{"ANSWER_TIMEOUT": "3s", "DAILY_MODEL_LIMIT": "4"})
			o = o.On(w)
			const question = "猫砂多久换一次？"
			for way, ask := range map[string]func() (text string, degraded bool){
				"whole":    func() (string, bool) { r := o.Ask(question); return r.Reply, r.Degraded },
				"streamed": func() (string, bool) { r := Listen(t, o, question).Result; return r.Reply, r.Degraded },
				"summary": func() (string, bool) {
					r := Do[chat.Summary](o, "POST /functions/summarizeHistory", JSON{"messages": Said("它很怕吸尘器")})
					return r.Summary, r.Degraded
				},
			} {
				w.Advance(2 * time.Minute) // so that the first is tried again
				tried := len(w.Model.Requests())
				if text, degraded := ask(); text != secondsAnswer || degraded || len(w.Model.Requests()) == tried {
					t.Errorf("%s: got %q, degraded %v, after %d tries of the first", way, text, degraded, len(w.Model.Requests())-tried)
				}
			}
			w.Advance(2 * time.Minute)
			WantIn(t, o.Send("POST /functions/extractMemory", JSON{"messages": Said("它很怕吸尘器")}).Body.String(), `"done"`, `"content":"怕吸尘器"`,
				`"readBy":{"model":"second","prompt":"`+reading.PromptHash())
			if r := o.Send(AskVet, JSON{"message": question}); r.Fault() != fault.QuotaExceeded {
				t.Errorf("four calls were not four charges: %s", r.Body)
			}
		})
	}
}

func TestAPhotoIsNotSentToTheSecondProviderButItsQuestionIs(t *testing.T) {
	w := New(t, tabletest.Bolt(t))
	o := w.Owner("a")
	w.Model.Reply(llmtest.Response{Hang: true})
	w, second := withSecond(t, w, Settings{"LLM_VISION": "true", "ANSWER_TIMEOUT": "3s", "DAILY_MODEL_LIMIT": "1"})
	r := Do[chat.Result](o.On(w), AskVet, JSON{"message": "爪子这样了", "images": []string{llmtest.Photo()}})
	if WantIn(t, r.Reply, secondsAnswer, unseen); r.Degraded || r.ImagesSeen || len(second.Requests()[0].Messages[0].Images) > 0 {
		t.Errorf("got %+v", r)
	}
}
