package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"petlore/shared/llm"
)

// flatModel gives every text the same vector, and needs no Python.
const flatModel = "flat"

func (m *modelServer) embed(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Model string
		Input []string
	}
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var out openai.EmbeddingResponse
	for i, text := range req.Input {
		vector, err := m.vector(r.Context(), req.Model, text)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest) // a status that no client retries
			return
		}
		out.Data = append(out.Data, openai.Embedding{Index: i, Embedding: vector})
	}
	_ = json.NewEncoder(w).Encode(out)
}

// vector gives the copies of a fact the vector of their original.
func (m *modelServer) vector(ctx context.Context, model, text string) ([]float32, error) {
	if model == flatModel {
		return slices.Repeat([]float32{1}, 384), nil
	}
	text, _, _ = strings.Cut(text, copyMark)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.vectors[text] == nil {
		embedder, err := m.embedder()
		if err != nil {
			return nil, err
		}
		made, err := embedder.Embed(ctx, []string{text})
		if err != nil {
			return nil, err
		}
		m.vectors[text] = made[0]
	}
	return m.vectors[text], nil
}

// prepare embeds a pet's texts ahead of any measurement or time limit.
func (m *modelServer) prepare(ctx context.Context, p pet) error {
	for _, text := range append(p.contents(), p.questions()...) {
		if _, err := m.vector(ctx, "minilm", text); err != nil {
			return err
		}
	}
	return nil
}

func (m *modelServer) startEmbedder(ctx context.Context, tools string) (llm.Embedder, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(tools, "embedder/bin/python"), "cmd/bench/embedder.py", "--port", "0")
	cmd.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1") // more would spin on beside the measurements
	var log strings.Builder
	cmd.Stderr = &log
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	m.stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	line, _ := bufio.NewReader(out).ReadString('\n')
	_, url, ok := strings.Cut(strings.TrimSpace(line), " at ")
	if !ok {
		m.stop()
		return nil, fmt.Errorf("embedder.py did not start: %s", &log)
	}
	return llm.NewEmbedder(llm.Config{BaseURL: url, Model: "minilm"})
}
