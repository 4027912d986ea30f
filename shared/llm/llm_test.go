package llm_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"petlore/shared/llm"
	"petlore/shared/llm/llmtest"
)

type response = llmtest.Response

func question() llm.Request {
	return llm.Request{System: "vet", Messages: []llm.Message{{Role: llm.User, Content: "猫吐了"}}, MaxTokens: 100}
}

// bothWays runs test buffered and streamed, each with a server of its own.
func bothWays(t *testing.T, name string, test func(*testing.T, *llmtest.Server, llm.Request)) {
	for way, onText := range map[string]func(string){"buffered": nil, "streamed": func(string) {}} {
		t.Run(name+"/"+way, func(t *testing.T) {
			t.Parallel()
			req := question()
			req.OnText = onText
			test(t, llmtest.New(t), req)
		})
	}
}

func TestTextAndToolsMakeTheRoundTrip(t *testing.T) {
	bothWays(t, "", func(t *testing.T, s *llmtest.Server, req llm.Request) {
		calls := []llm.ToolCall{{ID: "a", Name: "search", Arguments: `{"q":"呕吐"}`}, {ID: "b", Name: "list", Arguments: "{}"}}
		s.Reply(response{Text: "<think>嗯</think>\n查一下", ToolCalls: calls, Cached: 4}, response{Text: "先禁", Finish: "length"})
		req.Tools = []llm.Tool{{Name: "search", Description: "d", Parameters: []byte(`{"type":"object"}`)}}
		got, err := s.Model().Generate(t.Context(), req)
		want := llm.Reply{Text: "查一下", ToolCalls: calls, Usage: llm.Usage{PromptTokens: 6, CompletionTokens: 20, CachedTokens: 4}, Model: "test-model"}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("error %v, diff:\n%s", err, diff)
		}
		req.Messages = append(req.Messages,
			llm.Message{Role: llm.Assistant, ToolCalls: calls}, llm.Message{Role: llm.ToolResult, ToolCallID: "a", Content: "[]"})
		if got, err = s.Model().Generate(t.Context(), req); err != nil || !got.Cut || got.Text != "先禁" {
			t.Errorf("second round: got %+v, %v", got, err)
		}
		sent := s.Requests()[1]
		if diff := cmp.Diff(req.Messages, sent.Messages) + cmp.Diff(req.Tools, sent.Tools); diff != "" || sent.APIKey != "test-key" {
			t.Errorf("sent key %q and:\n%s", sent.APIKey, diff)
		}
	})
}

func TestFailures(t *testing.T) {
	const private = "test-key 猫吐了"
	errorBody := func(code, suffix string) string {
		return fmt.Sprintf(`{"error":{"code":%q,"message":%q}}`, code, private+suffix)
	}
	baseResp := func(code int) string {
		return fmt.Sprintf(`{"base_resp":{"status_code":%d,"status_msg":%q}}`, code, private)
	}
	for _, tt := range []struct {
		name  string
		resp  response
		want  string
		calls int
	}{
		{"500", response{Status: 500}, "busy or failing (HTTP 500)", 3},
		{"429", response{Status: 429}, "HTTP 429", 3},
		{"429 past the deadline", response{Status: 429, RetryAfter: "15"}, "HTTP 429", 1},
		{"no credit", response{Status: 429, Body: errorBody("insufficient_quota", "")}, "out of credit", 1},
		{"bad key", response{Status: 401, Body: errorBody(private, "")}, "API key", 1},
		{"bad path", response{Status: 404, Body: private}, "base URL or model", 1},
		{"MiniMax filter", response{Status: 422, Body: errorBody("", " (1026)")}, "content filter", 1},
		{"Zhipu filter", response{Status: 400, Body: errorBody("1301", "")}, "content filter", 1},
		{"no credit at Zhipu", response{Status: 429, Body: errorBody("1113", "")}, "out of credit", 1},
		{"no credit at Qwen", response{Status: 400, Body: errorBody("Arrearage", "")}, "out of credit", 1},
		{"Qwen filter", response{Status: 400, Body: errorBody("data_inspection_failed", "")}, "content filter", 1},
		{"filtered answer", response{Finish: "content_filter"}, "content filter", 1},
		{"rate limit in a 200", response{Body: baseResp(1002)}, "code 1002", 3},
		{"no credit in a 200", response{Body: baseResp(1008)}, "out of credit", 1},
		{"filter in a 200", response{Body: errorBody("", " (1027)")}, "content filter", 1},
		{"garbage", response{Body: "<html>" + private}, "the reply", 3},
		{"wrong shape", response{Body: `{"choices":"` + private + `"}`}, "the reply", 3},
		{"broken before any text", response{Text: "<think>嗯", Break: true}, "broke off", 3},
		{"empty", response{Text: " \n"}, "empty", 1},
		{"all reasoning", response{Text: "<think>" + private, Finish: "length"}, "reasoning used up", 1},
		{"10 MB", response{Body: strings.Repeat("x", 10<<20)}, "too large", 1},
		{"runaway answer", response{Text: strings.Repeat("x", 200<<10)}, "too large", 1},
	} {
		bothWays(t, tt.name, func(t *testing.T, s *llmtest.Server, req llm.Request) {
			ctx, cancel := context.WithTimeout(t.Context(), 14*time.Second)
			defer cancel()
			s.Reply(tt.resp)
			_, err := s.Model().Generate(ctx, req)
			if err == nil || !strings.Contains(err.Error(), tt.want) || len(s.Requests()) != tt.calls {
				t.Fatalf("got %v after %d calls, want %q after %d", err, len(s.Requests()), tt.want, tt.calls)
			}
			if errors.Is(err, llm.ErrRefused) != (tt.want == "content filter") {
				t.Errorf("wrong about ErrRefused: %v", err)
			}
			if strings.Contains(err.Error(), "test-key") || strings.Contains(err.Error(), "猫") {
				t.Errorf("the error leaks: %v", err)
			}
		})
	}
}

func TestRetryRecovers(t *testing.T) {
	bothWays(t, "", func(t *testing.T, s *llmtest.Server, req llm.Request) {
		s.Reply(response{Status: 429, RetryAfter: "0"}, response{Text: "好"})
		if got, err := s.Model().Generate(t.Context(), req); err != nil || got.Text != "好" {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestDeadlineEndsAHangOrDrip(t *testing.T) {
	for name, resp := range map[string]response{"hang": {Hang: true}, "drip": {Drip: time.Millisecond}} {
		bothWays(t, name, func(t *testing.T, s *llmtest.Server, req llm.Request) {
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			s.Reply(resp)
			if _, err := s.Model().Generate(ctx, req); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestStreamedTextIsReturnedAndNeverRepeated(t *testing.T) {
	const start = ": keep-alive\n\ndata: {\"choices\":[]}\n\ndata: {\"choices\":[{\"delta\":{\"content\":\"先禁食\"}}]}\n\n"
	for _, tt := range []struct {
		name    string
		resp    response
		refused bool
	}{
		{"dropped", response{Text: "先禁食<thi", Break: true}, false},
		{"no finish reason", response{Body: start + "data: [DONE]\n\n"}, false},
		{"aborted", response{Text: "先禁食", Finish: "insufficient_system_resource"}, false},
		{"error frame", response{Body: start + `data: {"error":{"message":"sensitive (1027)"}}` + "\n\n"}, true},
		{"error as a later key", response{Body: start + `data: {"type":"error","error":{"code":"content_filter","message":""}}` + "\n\n"}, true},
	} {
		s, req, streamed := llmtest.New(t), question(), ""
		s.Reply(tt.resp)
		req.OnText = func(piece string) { streamed += piece }
		got, err := s.Model().Generate(t.Context(), req)
		if err == nil || errors.Is(err, llm.ErrRefused) != tt.refused || got.Text != "先禁食" || streamed != got.Text || len(s.Requests()) != 1 {
			t.Errorf("%s: got %+v, %v, having streamed %q in %d calls", tt.name, got, err, streamed, len(s.Requests()))
		}
	}
}

func TestRefusedParametersAreDroppedAndRemembered(t *testing.T) {
	s := llmtest.New(t)
	s.Script(func(r llmtest.Request) response {
		for field, words := range map[string]string{
			"max_tokens":      "Unsupported parameter: max_tokens. Use max_completion_tokens.",
			"temperature":     "temperature is fixed",
			"response_format": "unknown response_format",
			"stream_options":  "unknown field stream_options",
		} {
			if r.Body[field] != nil {
				return response{Status: 400, Body: fmt.Sprintf(`{"error":{"message":%q}}`, words)}
			}
		}
		return response{Text: "{}"}
	})
	model, req := s.Model(), question()
	req.JSON, req.OnText = true, func(string) {}
	for _, calls := range []int{5, 6} {
		if _, err := model.Generate(t.Context(), req); err != nil || len(s.Requests()) != calls {
			t.Fatalf("got %v after %d calls, want success after %d", err, len(s.Requests()), calls)
		}
	}
	if last := s.Requests()[5]; last.MaxTokens <= req.MaxTokens || !strings.Contains(last.System, "JSON") {
		t.Errorf("sent limit %d and system %q", last.MaxTokens, last.System)
	}
}

func TestAnErrorThatEchoesThePromptTeachesNothing(t *testing.T) {
	s := llmtest.New(t)
	echo := response{Status: 400, Body: `{"error":{"message":"bad input: her temperature is 40"}}`}
	s.Reply(echo, echo, response{Text: "好"})
	model := s.Model()
	_, first := model.Generate(t.Context(), question())
	_, second := model.Generate(t.Context(), question())
	if first == nil || second != nil || string(s.Requests()[2].Body["temperature"]) != "0.01" {
		t.Errorf("got %v, then %v, with %+v", first, second, s.Requests())
	}
}

func TestHeadroomYieldsToASmallModel(t *testing.T) {
	s := llmtest.New(t)
	s.Reply(response{Status: 400, Body: `{"error":{"message":"Range of max_tokens should be [1, 2000]"}}`}, response{Text: "好"})
	if _, err := s.Model().Generate(t.Context(), question()); err != nil || s.Requests()[1].MaxTokens != question().MaxTokens {
		t.Errorf("got %v with %+v", err, s.Requests())
	}
}

func TestExtraBodyAndOpenAIReasoningModels(t *testing.T) {
	s := llmtest.New(t)
	model, err := llm.NewModel(llm.Config{BaseURL: s.URL + "/", Model: "gpt-5", ExtraBody: `{"thinking":{"type":"disabled"},"response_format":null}`})
	if err != nil {
		t.Fatal(err)
	}
	req := question()
	req.JSON = true
	if _, err := model.Generate(t.Context(), req); err != nil {
		t.Fatal(err)
	}
	for field, want := range map[string]string{
		"thinking": `{"type":"disabled"}`, "max_completion_tokens": "4196", "max_tokens": "", "temperature": "", "response_format": "",
	} {
		if got := string(s.Requests()[0].Body[field]); got != want {
			t.Errorf("%s: got %q, want %q", field, got, want)
		}
	}
}

func TestBadConfig(t *testing.T) {
	for want, cfg := range map[string]llm.Config{
		"base URL":    {BaseURL: "localhost:8080", Model: "m"},
		"no model":    {BaseURL: "http://localhost"},
		"JSON object": {BaseURL: "http://localhost", Model: "m", ExtraBody: "[1]"},
		`"stream"`:    {BaseURL: "http://localhost", Model: "m", ExtraBody: `{"stream":true}`},
	} {
		if _, err := llm.NewModel(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to name %s", err, want)
		}
	}
}

func TestEmbedKeepsOrderAcrossBatches(t *testing.T) {
	s := llmtest.New(t)
	var texts []string
	var want [][]float32
	for i := range 25 {
		texts = append(texts, fmt.Sprint("猫 fact ", i))
		want = append(want, llmtest.Vector(texts[i]))
	}
	if got, err := s.Embedder().Embed(t.Context(), texts); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %d vectors, not those wanted; error %v", len(got), err)
	}
	s.FailEmbeddings(401)
	if got, err := s.Embedder().Embed(t.Context(), texts); err == nil || got != nil {
		t.Errorf("with a bad key: got %d vectors, %v", len(got), err)
	}
}
