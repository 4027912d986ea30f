package llm_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"petlore/shared/llm"
	"petlore/shared/llm/llmtest"
)

func TestWhatFallsBack(t *testing.T) {
	for _, tt := range []struct {
		name               string
		resp               response
		buffered, streamed bool // the second provider answers
		rests              bool // and is asked first the next time
	}{
		{"an answer", response{Text: "一"}, false, false, false},
		{"a refusal of the content", response{Finish: "content_filter"}, false, false, false},
		{"a rejected request", response{Status: 400}, true, true, false},
		{"an empty answer", response{Text: " "}, true, true, false},
		{"a bad key", response{Status: 401}, true, true, true},
		{"no credit", response{Status: 402}, true, true, true},
		{"a hang", response{Hang: true}, true, true, true},
		{"a break after some words", response{Text: "先禁食", Break: true}, true, false, true},
	} {
		bothWays(t, tt.name, func(t *testing.T, first *llmtest.Server, req llm.Request) {
			first.Reply(tt.resp)
			second, now := llmtest.New(t), time.Now()
			model := llm.WithFallback(first.Model(), second.Model(), func() time.Time { return now })
			ask := func() (reply llm.Reply, askedFirst bool) {
				ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
				defer cancel()
				before := len(first.Requests())
				reply, _ = model.Generate(ctx, req)
				return reply, len(first.Requests()) > before
			}
			want := tt.buffered && req.OnText == nil || tt.streamed && req.OnText != nil
			if got, _ := ask(); (got.Text == "OK") != want || got.Fallback != want || (len(second.Requests()) > 0) != want {
				t.Errorf("got %+v after %d requests to the second", got, len(second.Requests()))
			}
			if got, askedFirst := ask(); askedFirst == tt.rests || tt.rests && !got.Fallback {
				t.Errorf("next, got %+v, and asked the first: %v", got, askedFirst)
			}
			first.Reply(response{Text: "一"})
			now = now.Add(time.Minute)
			if got, _ := ask(); got.Text != "一" || got.Fallback {
				t.Errorf("a minute later, got %+v", got)
			}
		})
	}
}

func TestAProviderAtRestIsStillAskedIfTheOtherFails(t *testing.T) {
	first, second := llmtest.New(t), llmtest.New(t)
	first.Reply(response{Status: 402}, response{Text: "一"})
	second.Reply(response{Text: "二"}, response{Status: 402})
	model := llm.WithFallback(first.Model(), second.Model(), time.Now)
	for _, want := range []string{"二", "一", "一"} {
		if got, err := model.Generate(t.Context(), question()); got.Text != want {
			t.Errorf("got %+v, %v, want %s", got, err, want)
		}
	}
	if n := len(second.Requests()); n != 2 {
		t.Errorf("the second was asked %d times", n)
	}
}

func TestAProviderThatIsWritingIsNotGivenUp(t *testing.T) {
	bothWays(t, "", func(t *testing.T, first *llmtest.Server, req llm.Request) {
		first.Reply(response{Drip: 5 * time.Millisecond})
		second := llmtest.New(t)
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		if _, err := llm.WithFallback(first.Model(), second.Model(), time.Now).Generate(ctx, req); !errors.Is(err, context.DeadlineExceeded) || len(second.Requests()) > 0 {
			t.Errorf("got %v after %d requests to the second", err, len(second.Requests()))
		}
	})
}

func TestOnlyADeltaWithSomethingInItIsASignOfLife(t *testing.T) {
	for delta, alive := range map[string]bool{
		`{}`: false, `{"role":"assistant","content":"","reasoning_content":null,"tool_calls":[]}`: false,
		`{"reasoning_content":"嗯"}`: true, `{"reasoning":"a"}`: true, `{"reasoning_details":[{"text":"a"}]}`: true,
		`{"content":[{"type":"thinking"}]}`: true, `{"content":"a"}`: true,
	} {
		t.Run(delta, func(t *testing.T) {
			t.Parallel()
			provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/event-stream")
				for range 40 {
					fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":%s}]}\n\n", delta)
					w.(http.Flusher).Flush()
					time.Sleep(20 * time.Millisecond)
				}
				fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"好"},"finish_reason":"stop"}]}`+"\n\n")
			}))
			defer provider.Close()
			m, err := llm.NewModel(llm.Config{BaseURL: provider.URL, Model: "m"})
			if err != nil {
				t.Fatal(err)
			}
			_, err = m.Generate(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.User, Content: "在吗"}}, Patience: 500 * time.Millisecond})
			if answered := err == nil; answered != alive {
				t.Errorf("got %v", err)
			}
		})
	}
}
