package llm

import (
	"cmp"
	"crypto/rand"
	"slices"

	openai "github.com/sashabaranov/go-openai"
)

const (
	maxAnswerBytes = 128 << 10 // text and tool calls; far above any token limit we send
	maxToolCalls   = 64
)

// An answer collects one attempt's reply, whole or piece by piece.
type answer struct {
	onText    func(string)
	onRetract func()
	onFrame   func() // hears of every sign of progress
	peek      func(string)
	streamed  bool // onText has been called, so the attempt cannot be repeated
	wary      bool // the model is known to start in its reasoning, so text waits for the closing tag

	filter    reasoningFilter
	calls     []indexedCall
	callBytes int
	usage     Usage
	reason    openai.FinishReason
}

type indexedCall struct {
	ToolCall
	index int
}

func (a *answer) count(u *openai.Usage) {
	if u != nil && u.PromptTokens+u.CompletionTokens > 0 {
		a.usage = Usage{PromptTokens: u.PromptTokens, CompletionTokens: u.CompletionTokens}
		if u.PromptTokensDetails != nil {
			a.usage.CachedTokens = u.PromptTokensDetails.CachedTokens
		}
	}
}

func (a *answer) add(delta delta, reason openai.FinishReason) error {
	if delta.Refusal != "" || reason == openai.FinishReasonContentFilter || reason == "sensitive" {
		return ErrRefused
	}
	if reason != openai.FinishReasonNull {
		a.reason = cmp.Or(reason, a.reason)
	}
	for _, call := range delta.ToolCalls {
		if a.addCall(call); len(a.calls) > maxToolCalls {
			return errTooLarge
		}
	}
	opened := !a.filter.unopened
	if a.filter.write(string(delta.Content)); len(a.filter.text)+a.callBytes > maxAnswerBytes {
		return errTooLarge
	}
	if opened && a.filter.unopened && a.streamed && a.onRetract != nil {
		a.onRetract()
	}
	if !a.undecided() {
		a.emit()
	}
	return nil
}

// undecided reports whether the text so far may yet turn out to be reasoning.
func (a *answer) undecided() bool { return a.wary && !a.filter.sawTag }

func (a *answer) cut() bool {
	return a.reason == openai.FinishReasonLength || a.reason == "model_context_window_exceeded"
}

// addCall joins a fragment to its call. Providers mark a new call with a new
// index, a new id, or both.
func (a *answer) addCall(part wireCall) {
	index := 0
	if part.Index != nil {
		index = *part.Index
	}
	a.callBytes += len(part.Function.Arguments) + len(part.Extra)
	for i, call := range slices.Backward(a.calls) {
		if call.index == index && (part.ID == "" || part.ID == call.ID) {
			a.calls[i].Name = cmp.Or(call.Name, part.Function.Name)
			a.calls[i].Extra = cmp.Or(call.Extra, string(part.Extra))
			a.calls[i].Arguments += part.Function.Arguments
			return
		}
	}
	a.calls = append(a.calls, indexedCall{ToolCall{part.ID, part.Function.Name, part.Function.Arguments, string(part.Extra)}, index})
}

func (a *answer) emit() {
	switch piece := a.filter.take(); {
	case piece == "":
	case a.onText != nil:
		a.streamed = true
		a.onText(piece)
	case a.peek != nil:
		a.peek(piece)
	}
}

func (a *answer) finish() error {
	switch a.reason {
	case "error", "abort", "network_error", "insufficient_system_resource":
		return errBroken
	}
	if a.undecided() && a.cut() {
		return errAllThought
	}
	a.filter.close()
	a.emit()
	switch {
	case a.filter.taken() != "" || len(a.calls) > 0:
		return nil
	case a.cut():
		return errAllThought
	default:
		return errEmpty
	}
}

func (a *answer) partial() Reply {
	if !a.streamed {
		return Reply{Usage: a.usage}
	}
	return Reply{Text: a.filter.taken(), Usage: a.usage}
}

func (a *answer) reply() Reply {
	reply := Reply{Text: a.filter.taken(), Usage: a.usage, Cut: a.cut()}
	for _, call := range a.calls {
		reply.ToolCalls = append(reply.ToolCalls, ToolCall{
			ID: cmp.Or(call.ID, "call_"+rand.Text()), Name: call.Name, Arguments: cmp.Or(call.Arguments, "{}"), Extra: call.Extra,
		})
	}
	return reply
}
