package app

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/aws/aws-lambda-go/lambda"

	"petlore/shared/demo"
	"petlore/shared/observe"
)

// StartLambda is the whole of a function's main. It never returns. Whatever is to
// be prepared runs while the secrets are being fetched.
func StartLambda(function func(*App) Function, prepare ...func()) {
	for _, f := range prepare {
		go f()
	}
	vars := Environment()
	handler := slog.NewJSONHandler(os.Stdout, &slog.HandlerOptions{Level: observe.MetricLevel})
	slog.SetDefault(observe.NewLogger(handler).With("Stack", vars["STACK_NAME"]))

	a, err := openLambda(context.Background(), vars)
	if err != nil {
		slog.Error("cannot start", "error", err)
		os.Exit(1)
	}
	l := a.lambda(function(a))
	l.Buffered = samLocal(vars) // sam local start-api cannot read a stream's framing
	if throwAway(vars) && l.Handler != nil {
		l.Handler = a.asDemoOwner(l.Handler)
	}
	lambda.Start(func(ctx context.Context, payload json.RawMessage) (any, error) {
		defer a.Drain(ctx) // under sam local there is no other function to invoke
		return l.Invoke(ctx, payload)
	})
}

func samLocal(vars map[string]string) bool { return vars["AWS_SAM_LOCAL"] == "true" }

// throwAway reports whether the function runs on demo data that ends with its container.
func throwAway(vars map[string]string) bool {
	return samLocal(vars) && vars["AWS_ENDPOINT_URL_DYNAMODB"] == ""
}

// asDemoOwner takes a request with no good token to be the demo owner's. Each
// container has its own throw-away accounts, so no token from another could work.
func (a *App) asDemoOwner(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := a.Sessions.Verify(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")); err != nil {
			session, _ := a.Sessions.Open(r.Context(), demo.OpenID) // without one, h refuses the request
			r.Header.Set("Authorization", "Bearer "+session.Token)
		}
		h.ServeHTTP(w, r)
	})
}

func openLambda(ctx context.Context, vars map[string]string) (*App, error) {
	switch {
	case !samLocal(vars):
		return OpenAWS(ctx, vars)
	case !throwAway(vars):
		return openStandIn(ctx, vars)
	}
	a, _, err := OpenDemo(ctx, vars)
	return a, err
}
