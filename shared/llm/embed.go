package llm

import (
	"context"
	"fmt"
	"slices"

	openai "github.com/sashabaranov/go-openai"
)

// embedBatch is the most texts that every provider takes in one call.
const embedBatch = 10

type embedder struct {
	client *openai.Client
	name   string
}

// NewEmbedder returns the embedding model that cfg describes. It makes no call.
func NewEmbedder(cfg Config) (Embedder, error) {
	client, _, err := newClient(cfg)
	if err != nil {
		return nil, fmt.Errorf("embedding model: %w", err)
	}
	return &embedder{client: client, name: cfg.Model}, nil
}

func (e *embedder) Name() string { return e.name }

func (e *embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, embedBatch) {
		err := retry(ctx, func() (bool, error) {
			more, err := e.call(ctx, batch)
			vectors = append(vectors, more...)
			return true, err
		})
		if err != nil {
			return nil, fmt.Errorf("embedding model: %w", err)
		}
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }) {
		return nil, fmt.Errorf("embedding model: %w: vectors are missing or differ in length", errMalformed)
	}
	return vectors, nil
}

func (e *embedder) call(ctx context.Context, texts []string) ([][]float32, error) {
	resp, err := e.client.CreateEmbeddings(ctx, openai.EmbeddingRequest{
		Model: openai.EmbeddingModel(e.name), Input: texts, EncodingFormat: openai.EmbeddingEncodingFormatFloat,
	})
	if err != nil {
		return nil, callError(err)
	}
	if len(resp.Data) != len(texts) {
		return nil, fmt.Errorf("%w: %d vectors for %d texts", errMalformed, len(resp.Data), len(texts))
	}
	slices.SortStableFunc(resp.Data, func(a, b openai.Embedding) int { return a.Index - b.Index })
	vectors := make([][]float32, len(texts))
	for i, item := range resp.Data {
		vectors[i] = item.Embedding
	}
	return vectors, nil
}
