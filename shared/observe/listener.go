package observe

import (
	"context"
	"slices"
	"time"
)

// A Listener hears what is published under a context. It must be safe for
// concurrent use.
type Listener interface {
	Metric(Metric)
	Served(route string, status int, took time.Duration)
}

type listenersKey struct{}

// WithListener returns a context in which l listens, beside any that already do.
func WithListener(ctx context.Context, l Listener) context.Context {
	return context.WithValue(ctx, listenersKey{}, append(slices.Clip(listeners(ctx)), l))
}

func listeners(ctx context.Context) []Listener {
	all, _ := ctx.Value(listenersKey{}).([]Listener)
	return all
}

// Served tells the listeners of an answered request. It logs nothing: on AWS the
// gateway has these figures.
func Served(ctx context.Context, route string, status int, took time.Duration) {
	for _, l := range listeners(ctx) {
		l.Served(route, status, took)
	}
}
