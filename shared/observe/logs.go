// Package observe tells an operator what the product is doing. Each log line carries the ids of its
// request and owner. Metrics are log lines too, in CloudWatch's embedded metric format, which costs
// no API call and no permission; a [Listener] also hears them.
package observe

import (
	"context"
	"log/slog"
	"sync/atomic"
)

// work is a request or a job.
type work struct {
	requestID string
	ownerID   atomic.Value // a string, once the token has been read
}

type workKey struct{}

func workOf(ctx context.Context) *work {
	if w, ok := ctx.Value(workKey{}).(*work); ok {
		return w
	}
	return new(work)
}

// WithRequestID returns a context whose log lines carry id.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, workKey{}, &work{requestID: id})
}

// RequestID returns the id that ctx carries, or "".
func RequestID(ctx context.Context) string { return workOf(ctx).requestID }

// NameOwner says whose request ctx belongs to. It holds for all the request's
// later lines, also those of the callers above.
func NameOwner(ctx context.Context, ownerID string) { workOf(ctx).ownerID.Store(ownerID) }

// WithOwner returns a context whose log lines carry an owner's support id.
func WithOwner(ctx context.Context, ownerID string) context.Context {
	ctx = WithRequestID(ctx, RequestID(ctx))
	NameOwner(ctx, ownerID)
	return ctx
}

// NewLogger returns a logger that writes through h.
func NewLogger(h slog.Handler) *slog.Logger { return slog.New(logHandler{h}) }

type logHandler struct{ slog.Handler }

func (h logHandler) Handle(ctx context.Context, r slog.Record) error {
	w := workOf(ctx)
	if w.requestID != "" {
		r.AddAttrs(slog.String("requestId", w.requestID))
	}
	if id, _ := w.ownerID.Load().(string); id != "" {
		r.AddAttrs(slog.String("supportId", id))
	}
	return h.Handler.Handle(ctx, r)
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return logHandler{h.Handler.WithAttrs(attrs)}
}
func (h logHandler) WithGroup(name string) slog.Handler { return logHandler{h.Handler.WithGroup(name)} }
