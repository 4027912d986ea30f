package app

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"

	"github.com/aws/aws-lambda-go/lambda"

	"petlore/shared/logs"
	"petlore/shared/metrics"
)

// StartLambda is the whole of a function's main. It never returns. Whatever is to
// be prepared runs while the secrets are being fetched.
func StartLambda(function func(*App) Function, prepare ...func()) {
	for _, f := range prepare {
		go f()
	}
	vars := Environment()
	handler := slog.NewJSONHandler(os.Stdout, &slog.HandlerOptions{Level: metrics.Level})
	slog.SetDefault(logs.New(handler).With("Stack", vars["STACK_NAME"]))

	a, err := openLambda(context.Background(), vars)
	if err != nil {
		slog.Error("cannot start", "error", err)
		os.Exit(1)
	}
	l := a.lambda(function(a))
	l.Buffered = samLocal(vars) // sam local start-api cannot read a stream's framing
	lambda.Start(func(ctx context.Context, payload json.RawMessage) (any, error) {
		defer a.Drain(ctx) // under sam local there is no other function to invoke
		return l.Invoke(ctx, payload)
	})
}

func samLocal(vars map[string]string) bool { return vars["AWS_SAM_LOCAL"] == "true" }

func openLambda(ctx context.Context, vars map[string]string) (*App, error) {
	switch {
	case !samLocal(vars):
		return OpenAWS(ctx, vars)
	case vars["AWS_ENDPOINT_URL_DYNAMODB"] != "":
		return openStandIn(ctx, vars)
	}
	a, _, err := OpenDemo(ctx, vars) // its store goes with the container
	return a, err
}
