package quota

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"petlore/shared/llm"
	"petlore/shared/observe"
	"petlore/shared/store"
)

const recordTimeout = 400 * time.Millisecond // an answer may be waiting

// Track returns a context for an owner's work, and the function to call when it is
// done. That writes one row, or none if the work was no turn and used no model.
func Track(ctx context.Context, st *store.Store, ownerID string) (context.Context, func()) {
	t := new(tally)
	return observe.WithListener(context.WithValue(ctx, tallyKey{}, t), t), func() {
		t.mu.Lock()
		spend := t.spend
		t.mu.Unlock()
		if spend.Turns+spend.FailedExtractions+len(spend.Calls) == 0 || ownerID == "" {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
		defer cancel()
		if err := st.AddSpending(ctx, ownerID, spend); err != nil {
			slog.WarnContext(ctx, "usage not recorded", "error", err)
		}
	}
}

// Counted returns m with its calls published as metrics, and put down to this purpose
// in what [Track] records. It returns nil for nil.
func Counted(m llm.Model, purpose store.Purpose) llm.Model {
	if m == nil {
		return nil
	}
	return counted{m, purpose}
}

type counted struct {
	llm.Model
	purpose store.Purpose
}

func (c counted) Generate(ctx context.Context, req llm.Request) (llm.Reply, error) {
	reply, err := c.Model.Generate(ctx, req)
	u := reply.Usage
	observe.Emit(ctx, observe.Count("PromptTokens", u.PromptTokens), observe.Count("CompletionTokens", u.CompletionTokens),
		observe.Flag("FallbackCalls", reply.Fallback))
	if t, ok := ctx.Value(tallyKey{}).(*tally); ok {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.spend.Calls = append(t.spend.Calls, store.Call{
			Purpose: c.purpose, Fallback: reply.Fallback,
			PromptTokens: u.PromptTokens, CachedTokens: u.CachedTokens, CompletionTokens: u.CompletionTokens,
		})
	}
	return reply, err
}

type tallyKey struct{}

type tally struct {
	mu    sync.Mutex
	spend store.Spend
}

func (t *tally) Metric(m observe.Metric) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch n := int(m.Value); m.Name {
	case "TurnLatency":
		t.spend.Turns++
	case "DegradedReplies":
		t.spend.DegradedReplies += n
	case "ExtractionsFailed":
		t.spend.FailedExtractions += n
	case "PromptTokens":
		t.spend.PromptTokens += n
	case "CompletionTokens":
		t.spend.CompletionTokens += n
	}
}

func (*tally) Served(string, int, time.Duration) {}
