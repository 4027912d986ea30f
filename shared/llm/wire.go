package llm

import (
	"encoding/json"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// This file has the parts of the format that go-openai's types cannot hold.

// A completion is a whole reply, or one frame of a stream.
type completion struct {
	Choices []struct {
		Message      delta               `json:"message"`
		Delta        delta               `json:"delta"`
		FinishReason openai.FinishReason `json:"finish_reason"`
	} `json:"choices"`
	Usage *openai.Usage `json:"usage"`
}

type delta struct {
	Content   text       `json:"content"`
	Refusal   string     `json:"refusal"`
	ToolCalls []wireCall `json:"tool_calls"`
}

// saysAnything reports whether a frame has any of the model's text, reasoning or calls, in
// whatever form. A gateway may send frames with none for as long as the model hangs.
func saysAnything(frame []byte) bool {
	var chunk struct {
		Choices []struct{ Delta map[string]json.RawMessage }
	}
	_ = json.Unmarshal(frame, &chunk) // it has been read as a completion
	for _, choice := range chunk.Choices {
		for field, value := range choice.Delta {
			fromModel := field == "content" || field == "tool_calls" || field == "thinking" || strings.HasPrefix(field, "reasoning")
			if fromModel && !slices.Contains([]string{`""`, "null", "[]"}, string(value)) {
				return true
			}
		}
	}
	return false
}

// text is sent as a string, or as typed parts of which some may be reasoning.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var parts []struct {
		Type string
		Text text
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		if part.Type == "text" {
			*t += part.Text
		}
	}
	return err
}

type wireCall struct {
	openai.ToolCall
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

func encodeCall(call ToolCall) wireCall {
	return wireCall{
		openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}},
		json.RawMessage(call.Extra),
	}
}

// withExtras returns the JSON of encoded, the last of which are messages, with
// each tool call's Extra put back. It returns nil if no call has one.
func withExtras(encoded []openai.ChatCompletionMessage, messages []Message) (json.RawMessage, error) {
	hasExtra := func(m Message) bool {
		return slices.ContainsFunc(m.ToolCalls, func(call ToolCall) bool { return call.Extra != "" })
	}
	if !slices.ContainsFunc(messages, hasExtra) {
		return nil, nil
	}
	type calling struct {
		Role      Role       `json:"role"`
		Content   string     `json:"content,omitempty"`
		ToolCalls []wireCall `json:"tool_calls"`
	}
	all := make([]any, len(encoded))
	for i, m := range encoded {
		all[i] = m
	}
	for i, m := range messages {
		if hasExtra(m) {
			out := calling{Role: m.Role, Content: m.Content}
			for _, call := range m.ToolCalls {
				out.ToolCalls = append(out.ToolCalls, encodeCall(call))
			}
			all[len(encoded)-len(messages)+i] = out
		}
	}
	return json.Marshal(all)
}
