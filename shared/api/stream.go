package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"petlore/shared/chat"
	"petlore/shared/store"
	"petlore/shared/triage"
)

const (
	streamSuffix = "/stream"
	eventsType   = "text/event-stream"
)

// stream adds a route that answers with server-sent events. A request that is
// refused before the first event gets an ordinary problem and status.
func stream(r *router, rt route, advisor *chat.Advisor) {
	op := r.question(rt, advisor)
	op.Responses = map[string]*huma.Response{"200": {
		Description: "Events: urgent, delta ({text}), receipt, then done with the buffered route's result, or error with a problem",
		Content:     map[string]*huma.MediaType{eventsType: {}},
	}}
	huma.Register(r.api, op, func(ctx context.Context, in *body[chat.Request]) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(hctx huma.Context) {
			ctx, cancel := within(ctx, StreamFactor*r.Timeout)
			defer cancel()
			_, w := humago.Unwrap(hctx)
			events := &eventWriter{w: w}
			switch result, err := advisor.Ask(ctx, visitorOf(ctx).Caller, in.Body, events); {
			case err == nil:
				events.send("done", result)
			case events.started:
				events.send("error", problemFor(ctx, err))
			default:
				problemFor(ctx, err).write(w)
			}
		}}, nil
	})
}

// eventWriter is a chat.Listener that writes server-sent events.
type eventWriter struct {
	w       http.ResponseWriter
	started bool
}

func (e *eventWriter) Urgent(u triage.Urgent) { e.send("urgent", u) }

func (e *eventWriter) Receipt(r store.Receipt) { e.send("receipt", r) }

func (e *eventWriter) Text(text string) {
	e.send("delta", struct {
		Text string `json:"text"`
	}{text})
}

// send ignores a failed write: a client that has left cancels the request's context.
func (e *eventWriter) send(event string, data any) {
	if !e.started {
		e.started = true
		e.w.Header().Set("Content-Type", eventsType)
		e.w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back
	}
	line, _ := json.Marshal(data) // of our own plain types
	_, _ = fmt.Fprintf(e.w, "event: %s\ndata: %s\n\n", event, line)
	_ = http.NewResponseController(e.w).Flush()
}
