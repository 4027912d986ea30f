package quota

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"petlore/shared/observe"
	"petlore/shared/store"
)

const recordTimeout = 400 * time.Millisecond // an answer may be waiting

// Track returns a context for an owner's work, and the function to call when it is
// done. That writes one row, or none if the work was no turn and used no model.
func Track(ctx context.Context, st *store.Store, ownerID string) (context.Context, func()) {
	t := new(tally)
	return observe.WithListener(ctx, t), func() {
		t.mu.Lock()
		spend := t.spend
		t.mu.Unlock()
		if spend == (store.Spend{}) || ownerID == "" {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
		defer cancel()
		if err := st.AddSpending(ctx, ownerID, spend); err != nil {
			slog.WarnContext(ctx, "usage not recorded", "error", err)
		}
	}
}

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
