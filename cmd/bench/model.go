package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/sashabaranov/go-openai"

	"petlore/shared/language"
	"petlore/shared/llm"
)

// modelServer is the one endpoint that every contender calls. Its chat model
// answers at once from the script. Its embeddings are embedder.py's, each made
// once and kept in a file for later runs. It also stands in for speech and WeChat.
type modelServer struct {
	*httptest.Server
	embedder func() (llm.Embedder, error) // starts it on first use
	stop     func()
	kept     string // the file of vectors

	mu      sync.Mutex
	vectors map[string][]float32
	usage   usage
	onChat  func(openai.ChatCompletionRequest) // if set, hears of each chat request as it arrives
}

// usage is what the chat model has been sent and has said, in tokens.
type usage struct{ calls, prompt, system, completion int }

func newModelServer(ctx context.Context, tools string) *modelServer {
	m := &modelServer{vectors: map[string][]float32{}, stop: func() {}, kept: filepath.Join(tools, "embedder/vectors.json")}
	if data, err := os.ReadFile(m.kept); err == nil {
		_ = json.Unmarshal(data, &m.vectors) // what is missing is made again
	}
	m.embedder = sync.OnceValues(func() (llm.Embedder, error) { return m.startEmbedder(ctx, tools) })
	mux := http.NewServeMux()
	mux.HandleFunc("POST /chat/completions", m.chat)
	mux.HandleFunc("POST /embeddings", m.embed)
	mux.HandleFunc("POST /audio/transcriptions", always(`{"text":"它今天吐了两次"}`))
	mux.HandleFunc("/wechat/", always(`{"openid":"`+openID+`","access_token":"any","expires_in":7200}`))
	m.Server = httptest.NewServer(mux)
	return m
}

func always(answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) }
}

func (m *modelServer) close() {
	m.Close()
	m.stop()
	data, _ := json.Marshal(m.vectors)    // they came as JSON
	_ = os.WriteFile(m.kept, data, 0o600) // it only saves time
}

// takeUsage returns the usage since it was last called.
func (m *modelServer) takeUsage() (u usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	u, m.usage = m.usage, usage{}
	return u
}

func (m *modelServer) listen(onChat func(openai.ChatCompletionRequest)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.onChat = onChat
}

// noteIDs finds the facts that upkeep wants cues for.
var noteIDs = regexp.MustCompile(`(?m)^(\w+) "`)

// answer returns what the script has for a kind of request.
func answer(req openai.ChatCompletionRequest) string {
	const verdict = "<urgency>routine</urgency>"
	switch prompt := req.Messages[0].Content; {
	case strings.HasPrefix(prompt, "You index the notes"):
		none := map[string][]string{}
		for _, id := range noteIDs.FindAllStringSubmatch(req.Messages[len(req.Messages)-1].Content, -1) {
			none[id[1]] = []string{}
		}
		text, _ := json.Marshal(none) // of plain types
		return string(text)
	case req.ResponseFormat != nil || strings.Contains(prompt, `{"facts"`):
		return string(script.Extraction)
	case strings.Contains(prompt, verdict):
		return verdict + script.Reply
	}
	return script.Reply
}

func (m *modelServer) chat(w http.ResponseWriter, r *http.Request) {
	var req openai.ChatCompletionRequest
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil || len(req.Messages) == 0 {
		http.Error(w, "not a chat request", http.StatusBadRequest)
		return
	}
	text := answer(req)
	m.count(req, text)
	if !req.Stream {
		_ = json.NewEncoder(w).Encode(openai.ChatCompletionResponse{Choices: []openai.ChatCompletionChoice{{
			Message: openai.ChatCompletionMessage{Role: "assistant", Content: text}, FinishReason: openai.FinishReasonStop,
		}}})
		return
	}
	chunk, _ := json.Marshal(openai.ChatCompletionStreamResponse{Choices: []openai.ChatCompletionStreamChoice{{
		Delta: openai.ChatCompletionStreamChoiceDelta{Content: text}, FinishReason: openai.FinishReasonStop,
	}}})
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", chunk)
}

func (m *modelServer) count(req openai.ChatCompletionRequest, reply string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.onChat != nil {
		m.onChat(req)
	}
	m.usage.calls++
	m.usage.completion += language.Tokens(reply)
	for _, message := range req.Messages {
		tokens := language.Tokens(message.Content)
		if m.usage.prompt += tokens; message.Role == openai.ChatMessageRoleSystem {
			m.usage.system += tokens
		}
	}
}
