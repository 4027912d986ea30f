package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	openai "github.com/sashabaranov/go-openai"
)

// Streams come in pieces short enough to split any tag, unless that would make
// too many of them.
const (
	pieceRunes = 3
	maxPieces  = 500
)

// A completion is a whole reply, or one frame of a stream.
type completion struct {
	Choices []choice      `json:"choices"`
	Usage   *openai.Usage `json:"usage,omitempty"`
}

type choice struct {
	Message      *delta              `json:"message,omitempty"`
	Delta        *delta              `json:"delta,omitempty"`
	FinishReason openai.FinishReason `json:"finish_reason"`
}

type delta struct {
	Role      string          `json:"role,omitempty"`
	Content   json.RawMessage `json:"content,omitempty"`
	ToolCalls []toolCall      `json:"tool_calls,omitempty"`
}

type toolCall struct {
	openai.ToolCall
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// An exchange is one chat request being answered. Errors in writing are
// dropped: they only mean that the client has left.
type exchange struct {
	w            http.ResponseWriter
	left, closed <-chan struct{}
	req          Request
	resp         Response
}

func (e *exchange) serve() {
	if e.resp.RetryAfter != "" {
		e.w.Header().Set("Retry-After", e.resp.RetryAfter)
	}
	switch {
	case e.resp.Hang:
		e.wait(nil)
	case e.resp.Body != "":
		if json.Valid([]byte(e.resp.Body)) {
			e.w.Header().Set("Content-Type", "application/json")
		}
		e.w.WriteHeader(cmp.Or(e.resp.Status, http.StatusOK))
		e.send(e.resp.Body)
	case e.resp.Status != 0:
		writeError(e.w, e.resp.Status, "scripted failure")
	case e.req.Stream:
		e.stream()
	default:
		e.buffered()
	}
}

// wait reports whether until came while the client was still listening.
func (e *exchange) wait(until <-chan time.Time) bool {
	select {
	case <-until:
		return true
	case <-e.left:
	case <-e.closed:
	}
	return false
}

func (e *exchange) send(text string) {
	_, _ = io.WriteString(e.w, text)
	_ = http.NewResponseController(e.w).Flush()
}

func (e *exchange) drip(send func(piece string)) {
	parts := pieces(cmp.Or(e.resp.Text, "."))
	for i := 0; e.wait(time.After(e.resp.Drip)); i++ {
		send(parts[i%len(parts)])
	}
}

func (e *exchange) buffered() {
	if e.resp.Drip == 0 && !e.resp.Break {
		message := delta{Role: openai.ChatMessageRoleAssistant, Content: e.req.content(e.resp.Text), ToolCalls: e.toolCalls()}
		writeJSON(e.w, http.StatusOK, completion{[]choice{{Message: &message, FinishReason: e.finishReason()}}, e.usage()})
		return
	}
	e.w.Header().Set("Content-Type", "application/json")
	e.send(`{"choices":[{"message":{"content":"`)
	if e.resp.Break {
		panic(http.ErrAbortHandler)
	}
	e.drip(e.send)
}

func (e *exchange) stream() {
	e.w.Header().Set("Content-Type", "text/event-stream")
	e.sendDelta(delta{Role: openai.ChatMessageRoleAssistant}, "")
	sendText := func(piece string) { e.sendDelta(delta{Content: e.req.content(piece)}, "") }
	if e.resp.Drip > 0 {
		e.drip(sendText)
		return
	}
	for _, piece := range pieces(e.resp.Text) {
		sendText(piece)
	}
	if e.resp.Break {
		panic(http.ErrAbortHandler)
	}
	for i, call := range e.toolCalls() {
		arguments := call.Function.Arguments
		call.Index, call.Function.Arguments = &i, ""
		e.sendDelta(delta{ToolCalls: []toolCall{call}}, "")
		for _, piece := range pieces(arguments) {
			e.sendDelta(delta{ToolCalls: []toolCall{{ToolCall: openai.ToolCall{Index: &i, Function: openai.FunctionCall{Arguments: piece}}}}}, "")
		}
	}
	e.sendDelta(delta{}, e.finishReason())
	if _, asked := e.req.Body["stream_options"]; asked {
		e.sendChunk(completion{Usage: e.usage()})
	}
	e.send("data: [DONE]\n\n")
}

func (e *exchange) sendDelta(d delta, reason openai.FinishReason) {
	e.sendChunk(completion{Choices: []choice{{Delta: &d, FinishReason: reason}}})
}

func (e *exchange) sendChunk(chunk completion) {
	data, _ := json.Marshal(chunk) // plain data always encodes
	e.send("data: " + string(data) + "\n\n")
}

func (e *exchange) toolCalls() (calls []toolCall) {
	for i, call := range e.resp.ToolCalls {
		calls = append(calls, toolCall{ToolCall: openai.ToolCall{
			ID:       cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(e.req.Messages), i)),
			Type:     openai.ToolTypeFunction,
			Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
		}})
	}
	if len(calls) > 0 && e.req.signsCalls() {
		calls[0].Extra = json.RawMessage(signature)
	}
	return calls
}

func (e *exchange) finishReason() openai.FinishReason {
	usual := openai.FinishReasonStop
	if len(e.resp.ToolCalls) > 0 {
		usual = openai.FinishReasonToolCalls
	}
	return cmp.Or(openai.FinishReason(e.resp.Finish), usual)
}

// usage counts one token for each character.
func (e *exchange) usage() *openai.Usage {
	prompt := utf8.RuneCountInString(e.req.System)
	for _, m := range e.req.Messages {
		prompt += utf8.RuneCountInString(m.Content)
	}
	usage := &openai.Usage{PromptTokens: prompt, CompletionTokens: utf8.RuneCountInString(e.resp.Text)}
	if e.resp.Cached > 0 {
		usage.PromptTokensDetails = &openai.PromptTokensDetails{CachedTokens: e.resp.Cached}
	}
	return usage
}

func pieces(text string) (parts []string) {
	runes := []rune(text)
	for part := range slices.Chunk(runes, max(pieceRunes, len(runes)/maxPieces)) {
		parts = append(parts, string(part))
	}
	return parts
}

func writeError(w http.ResponseWriter, status int, message string) {
	kind := strings.ReplaceAll(strings.ToLower(http.StatusText(status)), " ", "_")
	writeJSON(w, status, openai.ErrorResponse{Error: &openai.APIError{Type: kind, Message: message}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
