// Package llmtest is a scripted OpenAI-compatible server for tests.
package llmtest

import (
	"encoding/json"
	"hash/fnv"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	openai "github.com/sashabaranov/go-openai"

	"petlore/shared/llm"
)

const dimensions = 256

// A Request is a chat request as the server received it.
type Request struct {
	Model, APIKey string
	System        string
	Messages      []llm.Message // without the system message
	Tools         []llm.Tool
	MaxTokens     int // under either of its names
	JSON, Stream  bool
	// Body holds every top-level field as sent.
	Body map[string]json.RawMessage
}

// Last returns the text of the last message.
func (r Request) Last() string {
	if len(r.Messages) == 0 {
		return ""
	}
	return r.Messages[len(r.Messages)-1].Content
}

// Briefing returns all that the product told the advisor: the system message, and the context that
// comes with the owner's newest words.
func (r Request) Briefing() string {
	for _, m := range r.Messages {
		if before, _, ok := strings.Cut(m.Content, "</context>"); ok {
			return r.System + "\n\n" + before[max(strings.Index(before, "<context>"), 0):]
		}
	}
	return r.System
}

// A Response tells the server how to answer, whether buffered or streamed.
type Response struct {
	Text      string
	ToolCalls []llm.ToolCall
	// Finish replaces the finish_reason, such as "length" or "content_filter".
	Finish string
	// Cached is how many of the prompt's tokens are said to have been cached.
	Cached int

	// Status, if set, is sent with Body, or with an error object.
	Status     int
	RetryAfter string
	// Body, if set, is sent as it is: garbage, or an error inside a 200.
	Body string
	// Hang sends nothing until the client leaves.
	Hang bool
	// Drip sends Text over and over, with this pause between pieces.
	Drip time.Duration
	// Break drops the connection after Text, before the reply is complete.
	Break bool
}

// A Server answers chat requests from a script, and embedding requests with
// vectors that are close when texts share words or Chinese characters.
type Server struct {
	// URL is the base URL.
	URL string

	t      testing.TB
	closed chan struct{}

	mu          sync.Mutex
	script      func(Request) Response
	requests    []Request
	embedded    []string
	clips       []llm.Clip
	embedStatus int
}

// New starts a server that says "OK" until it is given a script, and stops with
// the test.
func New(t testing.TB) *Server {
	s := &Server{t: t, closed: make(chan struct{})}
	s.Reply(Response{Text: "OK"})
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.chat)
	mux.HandleFunc("POST /v1/embeddings", s.embed)
	mux.HandleFunc("POST /v1/audio/transcriptions", s.transcribe)
	mux.HandleFunc("POST /v1/speech_to_text", s.transcribe)
	server := httptest.NewServer(mux)
	s.URL = server.URL + "/v1"
	t.Cleanup(func() {
		close(s.closed)
		server.Close()
	})
	return s
}

// Script sets the function that answers. It may be called concurrently.
func (s *Server) Script(script func(Request) Response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Reply scripts the given responses in order. The last one repeats.
func (s *Server) Reply(first Response, rest ...Response) {
	var mu sync.Mutex
	s.Script(func(Request) Response {
		mu.Lock()
		defer mu.Unlock()
		next := first
		if len(rest) > 0 {
			first, rest = rest[0], rest[1:]
		}
		return next
	})
}

// FailEmbeddings makes embedding requests fail with an HTTP status, or work
// again if it is zero.
func (s *Server) FailEmbeddings(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.embedStatus = status
}

// Requests returns the chat requests so far, retries included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Embedded returns the texts embedded so far.
func (s *Server) Embedded() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.embedded)
}

// Config returns settings that point at s.
func (s *Server) Config() llm.Config {
	return llm.Config{BaseURL: s.URL, APIKey: "test-key", Model: "test-model"}
}

// Model returns the real client, pointed at s.
func (s *Server) Model() llm.Model {
	model, err := llm.NewModel(s.Config())
	if err != nil {
		s.t.Fatal(err)
	}
	return model
}

// Embedder returns the real client, pointed at s.
func (s *Server) Embedder() llm.Embedder {
	embedder, err := llm.NewEmbedder(s.Config())
	if err != nil {
		s.t.Fatal(err)
	}
	return embedder
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	req, problem := decode(r)
	s.mu.Lock()
	s.requests = append(s.requests, req)
	script := s.script
	s.mu.Unlock()
	if problem != "" {
		writeError(w, http.StatusBadRequest, "invalid params, "+problem+" (2013)")
		return
	}
	(&exchange{w: w, left: r.Context().Done(), closed: s.closed, req: req, resp: req.dress(script(req))}).serve()
}

// decode also says what a strict provider would find wrong with the request.
func decode(r *http.Request) (req Request, problem string) {
	var wire struct {
		openai.ChatCompletionRequest
		Tools []struct{ Function llm.Tool } `json:"tools"`
	}
	var extras struct {
		Messages []struct {
			ToolCalls []toolCall `json:"tool_calls"`
		}
	}
	body, err := io.ReadAll(r.Body)
	if err != nil || json.Unmarshal(body, &wire) != nil || json.Unmarshal(body, &extras) != nil || json.Unmarshal(body, &req.Body) != nil {
		return req, "not a chat request"
	}
	req.Model, req.APIKey = wire.Model, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	req.JSON, req.Stream = wire.ResponseFormat != nil, wire.Stream
	req.MaxTokens = max(wire.MaxTokens, wire.MaxCompletionTokens) //nolint:staticcheck // clients send either
	for _, tool := range wire.Tools {
		req.Tools = append(req.Tools, tool.Function)
	}
	called := map[string]bool{}
	for i, m := range wire.Messages {
		switch {
		case m.Role == openai.ChatMessageRoleSystem && i > 0:
			return req, "only the first message may be a system message"
		case m.Role == openai.ChatMessageRoleSystem:
			req.System = m.Content
			continue
		case m.Role == openai.ChatMessageRoleTool && !called[m.ToolCallID]:
			return req, "a tool result answers no call"
		}
		message := llm.Message{Role: llm.Role(m.Role), Content: m.Content, ToolCallID: m.ToolCallID}
		addParts(&message, m.MultiContent)
		for _, call := range m.ToolCalls {
			called[call.ID] = true
			message.ToolCalls = append(message.ToolCalls, llm.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		for j, call := range extras.Messages[i].ToolCalls {
			message.ToolCalls[j].Extra = string(call.Extra)
		}
		req.Messages = append(req.Messages, message)
	}
	if len(req.Messages) == 0 {
		return req, "no messages"
	}
	return req, req.objection()
}

func (s *Server) embed(w http.ResponseWriter, r *http.Request) {
	var req struct{ Input []string }
	err := json.NewDecoder(r.Body).Decode(&req)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.embedStatus != 0:
		writeError(w, s.embedStatus, "scripted failure")
	case err != nil || len(req.Input) == 0 || slices.Contains(req.Input, ""):
		writeError(w, http.StatusBadRequest, "input must be a list of texts")
	default:
		s.embedded = append(s.embedded, req.Input...)
		var resp openai.EmbeddingResponse
		for i, text := range slices.Backward(req.Input) { // only the index promises an order
			resp.Data = append(resp.Data, openai.Embedding{Index: i, Embedding: Vector(text)})
		}
		writeJSON(w, http.StatusOK, resp)
	}
}

// Vector returns the unit vector that the server gives for text.
func Vector(text string) []float32 {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r), unicode.IsDigit(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	terms := strings.Fields(spaced.String())
	if len(terms) == 0 {
		terms = []string{text}
	}
	vector := make([]float32, dimensions)
	for _, term := range terms {
		hash := fnv.New32a()
		hash.Write([]byte(term))
		vector[hash.Sum32()%dimensions] += 1 / float32(len(terms))
	}
	for i, share := range vector {
		vector[i] = float32(math.Sqrt(float64(share)))
	}
	return vector
}
