// Package llm talks to OpenAI-compatible chat, embedding and speech endpoints,
// and hides the ways in which they differ.
//
// Calls set no deadline of their own: the caller's context must have one.
// Errors never quote a provider's words, which can echo a key or a prompt.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// After these errors, sending the same again is useless.
var (
	// ErrRefused means that the provider's content filter blocked the request or its answer.
	ErrRefused = errors.New("the provider's content filter refused the text")
	// ErrRejected means that the provider found fault with the request's form or size.
	ErrRejected = errors.New("the provider rejected the request")
)

// A Model answers a conversation. It is safe for concurrent use.
type Model interface {
	// Generate returns text, tool calls or both; an empty answer is an error.
	// The model's reasoning is left out. With an error, the Reply holds the
	// text that had been streamed and any usage reported.
	Generate(ctx context.Context, req Request) (Reply, error)
}

// An Embedder turns texts into vectors. It is safe for concurrent use.
type Embedder interface {
	// Embed returns one vector for each text, in order and of equal length.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	// Name identifies the model. Vectors compare only under the same name.
	Name() string
}

// Config locates a model.
type Config struct {
	// BaseURL is what precedes /chat/completions, /embeddings or /audio/transcriptions.
	BaseURL string
	// APIKey may be empty for a local server.
	APIKey string
	Model  string
	// ExtraBody is an optional JSON object whose fields replace those of every
	// request. A null removes its field.
	ExtraBody string
	// ExtraSetting is what an error calls ExtraBody.
	ExtraSetting string
}

// Role says who wrote a Message.
type Role string

// The roles. System text goes in Request.System, so there is only ever one.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// A Message is one entry in a conversation.
type Message struct {
	Role    Role
	Content string
	// Images are data: URLs that go with a User message.
	Images []string
	// ToolCalls are those that an Assistant message made.
	ToolCalls []ToolCall
	// ToolCallID names the call that a ToolResult answers.
	ToolCallID string
}

// A Tool is a function that the model may ask for.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Parameters is a JSON Schema.
	Parameters json.RawMessage `json:"parameters"`
}

// A ToolCall is the model's request to run a Tool. Arguments should be JSON,
// but is unchecked.
type ToolCall struct {
	ID        string
	Name      string
	Arguments string
	// Extra is JSON that the provider wants back with the call, such as
	// Gemini's thought signature. It is usually empty.
	Extra string
}

// A Request is one question to a Model.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// MaxTokens is the room the answer needs. The limit sent is higher, because
	// reasoning counts against it. Zero sends no limit.
	MaxTokens int
	// Temperature is brought into (0, 1], the range every provider accepts, so
	// zero asks for the most repeatable answer.
	Temperature float32
	// JSON asks for a JSON object. Some providers ignore it.
	JSON bool
	// OnText, if set, makes the answer stream, and receives each piece of it on
	// the calling goroutine. The pieces add up to Reply.Text.
	OnText func(string)
	// OnRetract is called if the pieces so far turn out to have been reasoning, which
	// only a closing tag marked. They start again from nothing.
	OnRetract func()
	// Peek hears the pieces as OnText would, for a caller that shows none of them. So
	// the call may still be repeated, and then they start again.
	Peek func(string)
	// Patience, if set, is for how long the provider may send nothing. One that is slow
	// but writing is left to finish.
	Patience time.Duration
}

// Usage counts tokens as the provider reports them, reasoning included.
type Usage struct {
	PromptTokens     int `json:"promptTokens"`
	CompletionTokens int `json:"completionTokens"`
	CachedTokens     int `json:"-"` // those of the prompt that came from the provider's cache
}

// Plus returns the sum of u and v.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.PromptTokens + v.PromptTokens, u.CompletionTokens + v.CompletionTokens, u.CachedTokens + v.CachedTokens}
}

// A Reply is a Model's answer.
type Reply struct {
	Text      string
	ToolCalls []ToolCall
	Usage     Usage
	// Cut reports that the answer stopped at the token limit, or at the end of the model's context.
	Cut bool
	// Model names the model that was asked, and Fallback says if it is the second provider's.
	Model    string
	Fallback bool
}
