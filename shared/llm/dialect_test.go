package llm_test

import (
	"testing"

	"petlore/shared/llm"
	"petlore/shared/llm/llmtest"
)

func TestARoundOfToolsInEachDialect(t *testing.T) {
	for _, tt := range []struct{ name, model, extra string }{
		{"signed calls", "gemini-3-flash", ""},
		{"tools without reasoning", "gpt-5.6", ""},
		{"even if the operator asks for it", "gpt-5.6", `{"reasoning_effort":"low"}`},
		{"one that go-openai checks itself", "gpt-6-luna", ""},
		{"typed parts", "magistral-medium", ""},
	} {
		bothWays(t, tt.name, func(t *testing.T, s *llmtest.Server, req llm.Request) {
			model, err := llm.NewModel(llm.Config{BaseURL: s.URL, Model: tt.model, ExtraBody: tt.extra})
			if err != nil {
				t.Fatal(err)
			}
			s.Reply(response{ToolCalls: []llm.ToolCall{{ID: "a", Name: "search", Arguments: `{"q":"呕吐"}`}}}, response{Text: "先禁食半天，再少量喂。"})
			req.Tools = []llm.Tool{{Name: "search", Parameters: []byte(`{"type":"object"}`)}}
			first, err := model.Generate(t.Context(), req)
			if err != nil {
				t.Fatal(err)
			}
			req.Messages = append(req.Messages,
				llm.Message{Role: llm.Assistant, ToolCalls: first.ToolCalls}, llm.Message{Role: llm.ToolResult, ToolCallID: "a", Content: "[]"})
			if got, err := model.Generate(t.Context(), req); err != nil || got.Text != "先禁食半天，再少量喂。" {
				t.Errorf("got %q, %v", got.Text, err)
			}
		})
	}
}

func TestReasoningWithOnlyAClosingTagIsRetractedOnceAndThenHeldBack(t *testing.T) {
	s := llmtest.New(t)
	model, err := llm.NewModel(llm.Config{BaseURL: s.URL, Model: "qwq-32b"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []int{1, 0} {
		req, shown, retractions := question(), "", 0
		req.OnText = func(piece string) { shown += piece }
		req.OnRetract = func() { shown, retractions = "", retractions+1 }
		if got, err := model.Generate(t.Context(), req); err != nil || got.Text != "OK" || shown != "OK" || retractions != want {
			t.Errorf("got %q, %v, showing %q after %d retractions, want %d", got.Text, err, shown, retractions, want)
		}
	}
}
