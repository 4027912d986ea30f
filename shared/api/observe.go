package api

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"petlore/shared/ids"
	"petlore/shared/observe"
)

// watch gives each request an id and a log line, which names the route and
// never the URL: a query may hold an owner's words.
func watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		id := cmp.Or(observe.RequestID(r.Context()), ids.New())
		r = r.WithContext(observe.WithRequestID(r.Context(), id))
		w.Header().Set("X-Request-Id", id)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		r.Header.Set("Content-Type", "application/json") // every body is, whatever curl calls it

		rec := &statusRecorder{ResponseWriter: w}
		defer func() {
			if v := recover(); v != nil {
				problemFor(r.Context(), fmt.Errorf("panic: %v\n%s", v, debug.Stack())).write(rec)
			}
			status := cmp.Or(rec.status, http.StatusOK)
			slog.InfoContext(r.Context(), "request", "route", r.Pattern, "status", status, "ms", time.Since(start).Milliseconds())
			observe.Served(r.Context(), r.Pattern, status, time.Since(start))
			if status >= http.StatusInternalServerError {
				observe.Emit(r.Context(), observe.Count("RequestsFailed", 1))
			}
		}()
		next.ServeHTTP(rec, r)
	})
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (s *statusRecorder) WriteHeader(status int) {
	s.status = status
	s.ResponseWriter.WriteHeader(status)
}

func (s *statusRecorder) Unwrap() http.ResponseWriter { return s.ResponseWriter }
