package llm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

const (
	reasoningHeadroom = 4096 // tokens
	minTemperature    = 0.01
	maxTemperature    = 1

	// blank stands in for empty text, which go-openai would leave out.
	blank = " "
)

// quirks is a set of ways in which an endpoint departs from the usual request.
type quirks uint32

const (
	wantsCompletionTokens quirks = 1 << iota
	refusesTemperature
	refusesResponseFormat
	refusesStreamOptions
	refusesHeadroom
	wantsReasoningBack
	refusesReasoningWithTools
)

// knownQuirks covers the hosts that have deprecated max_tokens, and so might
// ignore it instead of refusing it.
func knownQuirks(host string) quirks {
	if strings.HasPrefix(host, "api.minimax") || host == "api.openai.com" {
		return wantsCompletionTokens
	}
	return 0
}

// explain returns a quirk, not among those already allowed for, that would
// account for err. It returns zero if there is none.
func (q quirks) explain(err error) quirks {
	f, ok := errors.AsType[*failure](err)
	names := func(words ...string) bool { return ok && errors.Is(f, ErrRejected) && f.mentions(words...) }
	for _, sign := range []struct {
		quirk quirks
		seen  bool
	}{
		{wantsCompletionTokens, errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated)},
		{refusesTemperature, errors.Is(err, openai.ErrReasoningModelLimitationsOther)},
		{refusesTemperature, errors.Is(err, openai.ErrReasoningSamplingUnsupported)},
		{wantsCompletionTokens, names("max_completion_tokens") && names("unsupported", "not supported", "instead")},
		{refusesTemperature, names("temperature")},
		{refusesResponseFormat, names("response_format", "json_object", "json mode")},
		{refusesStreamOptions, names("stream_options", "include_usage")},
		{refusesHeadroom, names("max_tokens", "max_completion_tokens", "context length")},
		{refusesReasoningWithTools, errors.Is(err, openai.ErrReasoningToolsRequireResponses)},
		{refusesReasoningWithTools, names("reasoning_effort") && names("tools")},
		{wantsReasoningBack, names("reasoning_content")},
	} {
		if sign.seen && q&sign.quirk == 0 {
			return sign.quirk
		}
	}
	return 0
}

func (r Request) streams() bool { return r.OnText != nil || r.Peek != nil || r.Patience > 0 }

func checkRequest(req Request) error {
	for _, m := range req.Messages {
		if !slices.Contains([]Role{User, Assistant, ToolResult}, m.Role) {
			return fmt.Errorf("a message has the unknown role %.20q", m.Role)
		}
	}
	return nil
}

func (m *model) encode(req Request, q quirks) openai.ChatCompletionRequest {
	out := openai.ChatCompletionRequest{Model: m.name, ReasoningEffort: m.effort, Messages: encodeMessages(req, q)}
	limit := req.MaxTokens
	if limit > 0 && q&refusesHeadroom == 0 {
		limit += reasoningHeadroom
	}
	if q&wantsCompletionTokens != 0 {
		out.MaxCompletionTokens = limit
	} else {
		out.MaxTokens = limit //nolint:staticcheck // deprecated by OpenAI, and the only name most others know
	}
	if q&refusesTemperature == 0 {
		out.Temperature = min(max(req.Temperature, minTemperature), maxTemperature)
	}
	if req.JSON && q&refusesResponseFormat == 0 {
		out.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	if req.streams() && q&refusesStreamOptions == 0 {
		out.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if len(req.Tools) > 0 && q&refusesReasoningWithTools != 0 {
		out.ReasoningEffort = openai.ReasoningEffortNone
	}
	for _, tool := range req.Tools {
		out.Tools = append(out.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	return out
}

func encodeMessages(req Request, q quirks) []openai.ChatCompletionMessage {
	var out []openai.ChatCompletionMessage
	system := req.System
	if req.JSON && !strings.Contains(strings.ToLower(system), "json") { // JSON mode demands the word
		system = strings.TrimSpace(system + "\n\nAnswer in JSON.")
	}
	if system != "" {
		out = append(out, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: system})
	}
	for _, m := range req.Messages {
		message := openai.ChatCompletionMessage{Role: string(m.Role), Content: m.Content, ToolCallID: m.ToolCallID}
		for _, call := range m.ToolCalls {
			message.ToolCalls = append(message.ToolCalls, encodeCall(call).ToolCall)
		}
		if len(m.ToolCalls) == 0 {
			message.Content = cmp.Or(m.Content, blank)
		}
		if len(m.Images) > 0 {
			message.Content, message.MultiContent = "", encodeParts(m.Images, message.Content)
		}
		if m.Role == Assistant && q&wantsReasoningBack != 0 {
			message.ReasoningContent = blank
		}
		out = append(out, message)
	}
	return out
}

func encodeParts(images []string, text string) (parts []openai.ChatMessagePart) {
	for _, url := range images {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: url}})
	}
	return append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: text})
}
