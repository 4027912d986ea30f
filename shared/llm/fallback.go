package llm

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"
)

const (
	rest         = time.Minute      // for which a provider that has failed is tried last
	watchedLimit = 10 * time.Second // of silence, when someone is watching the stream
)

var errSilent = errors.New("the provider fell silent")

// WithFallback returns a model that asks second when first fails before the caller
// has seen a word. A refusal of the content is final, and second is sent no images,
// as it may drop them unseen. After an outage, the two change places for a minute.
func WithFallback(first, second Model, now func() time.Time) Model {
	return &fallback{first: first, second: second, now: now}
}

type fallback struct {
	first, second Model
	now           func() time.Time
	restsUntil    atomic.Int64 // in Unix nanoseconds
}

func (f *fallback) Generate(ctx context.Context, req Request) (Reply, error) {
	one, other := f.first, f.second
	hasImages := slices.ContainsFunc(req.Messages, func(m Message) bool { return len(m.Images) > 0 })
	resting := !hasImages && f.now().UnixNano() < f.restsUntil.Load()
	if resting {
		one, other = other, one
	}
	tried, err := impatiently(ctx, one, req)
	tried.Fallback = resting
	switch {
	case !outage(err):
	case resting:
		f.restsUntil.Store(0)
	default:
		f.restsUntil.Store(f.now().Add(rest).UnixNano())
	}
	if err == nil || tried.Text != "" || hasImages || errors.Is(err, ErrRefused) || ctx.Err() != nil {
		return tried, err
	}
	slog.WarnContext(ctx, "asking the other provider", "failed", tried.Model, "error", err)
	reply, err := other.Generate(ctx, req)
	reply.Usage, reply.Fallback = reply.Usage.Plus(tried.Usage), !resting
	return reply, err
}

// impatiently gives up on a model that sends nothing for a third of the time left,
// so that another has the rest.
func impatiently(ctx context.Context, m Model, req Request) (Reply, error) {
	req.Patience = watchedLimit
	if deadline, ok := ctx.Deadline(); ok && (req.OnText == nil || time.Until(deadline)/3 < req.Patience) {
		req.Patience = time.Until(deadline) / 3
	}
	return m.Generate(ctx, req)
}

// outage reports whether err is the provider's own trouble. One request that it
// rejects says nothing of the next.
func outage(err error) bool {
	kinds := []error{errSilent, errBalance, errKey, errNotFound}
	return transient(err) || slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}
