package llmtest

import (
	"encoding/json"
	"strings"

	"petlore/shared/llm"
)

// The server takes on a provider's ways by the name of the model asked for:
//
//	gemini-3…   signs the first tool call of a reply, and demands the signature back
//	gpt-5.6…    takes tools only with reasoning_effort "none"
//	magistral…  sends content as typed parts, reasoning first
//	qwq…        thinks aloud with only a closing tag, as its template in vLLM has the opening one
//	glm…        says "model_context_window_exceeded" for "length", and hears 30 seconds at most
//	asr-1.0     is MiniMax's: it is served at /speech_to_text alone
//	step…       demands a response_format with speech

const signature = `{"google":{"thought_signature":"c2lnbmVk"}}`

func (r Request) signsCalls() bool { return strings.HasPrefix(r.Model, "gemini-3") }

// objection says what the model's own provider would find wrong with r.
func (r Request) objection() string {
	if strings.HasPrefix(r.Model, "gpt-5.6") && len(r.Tools) > 0 && string(r.Body["reasoning_effort"]) != `"none"` {
		return "function tools with reasoning_effort are not supported for this model"
	}
	for _, m := range r.Messages {
		if r.signsCalls() && m.Role == llm.Assistant && len(m.ToolCalls) > 0 && m.ToolCalls[0].Extra != signature {
			return "a function call is missing its thought_signature"
		}
	}
	return ""
}

// Thought is what a model that thinks aloud writes before its answer.
const Thought = "主人在问什么呢，让我想想。"

// dress returns resp as the model's own provider would put it.
func (r Request) dress(resp Response) Response {
	if strings.HasPrefix(r.Model, "qwq") {
		resp.Text = Thought + "\n</think>\n\n" + resp.Text
	}
	if strings.HasPrefix(r.Model, "glm") && resp.Finish == "length" {
		resp.Finish = "model_context_window_exceeded"
	}
	return resp
}

// content encodes a piece of the answer.
func (r Request) content(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // a string always encodes
	if !strings.HasPrefix(r.Model, "magistral") {
		return encoded
	}
	return json.RawMessage(`[{"type":"thinking","thinking":[{"type":"text","text":"Let me see."}]},{"type":"text","text":` + string(encoded) + `}]`)
}
