package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambdacontext"

	"petlore/shared/account"
	"petlore/shared/fault"
	"petlore/shared/observe"
	"petlore/shared/store"
)

// The functions whose direct invocation is not simply a call to their route.
const (
	loginFunction   = "login"
	recordsFunction = "records"
)

// JobEvent is the payload by which one function asks another to run a job.
type JobEvent struct {
	Job *store.Job `json:"petloreJob"`
}

// Lambda answers every kind of event that one function can be sent.
type Lambda struct {
	Name     string
	Handler  http.Handler
	Sessions account.Sessions
	Job      func(context.Context, store.Job) error
	Schedule func(ctx context.Context, at time.Time) error // nil if it takes none
	Buffered bool                                          // the gateway takes whole answers only, even on a route that streams
}

// envelope has the fields that tell the kinds of event apart.
type envelope struct {
	JobEvent
	HTTPMethod     string          `json:"httpMethod"`
	RequestContext json.RawMessage `json:"requestContext"`
	DetailType     string          `json:"detail-type"`
	UserInfo       struct {
		OpenID string `json:"openId"`
	} `json:"userInfo"`
}

// Invoke answers one event. Only IAM can vouch for userInfo, so it counts in a
// direct invocation and nowhere else: a gateway request's body is never looked
// at here.
func (l Lambda) Invoke(ctx context.Context, payload json.RawMessage) (any, error) {
	if lc, ok := lambdacontext.FromContext(ctx); ok {
		ctx = observe.WithRequestID(ctx, lc.AwsRequestID)
	}
	var e envelope
	if err := json.Unmarshal(payload, &e); err != nil {
		return refusal(ctx, fault.New(fault.Invalid, "the event is not the JSON object expected: %v", err))
	}
	switch {
	case e.HTTPMethod != "" && e.RequestContext != nil:
		return l.gateway(ctx, payload)
	case e.Job != nil:
		return struct{}{}, l.Job(ctx, *e.Job)
	case e.DetailType == "Scheduled Event" && l.Schedule != nil:
		var tick events.EventBridgeEvent
		if err := json.Unmarshal(payload, &tick); err != nil || tick.Time.IsZero() {
			return refusal(ctx, fault.New(fault.Invalid, "a Scheduled Event needs its time, in RFC 3339"))
		}
		return struct{}{}, l.Schedule(ctx, tick.Time)
	case l.Handler == nil:
		return refusal(ctx, fault.New(fault.Invalid, "%s takes only schedules and jobs", l.Name))
	}
	return l.direct(ctx, e.UserInfo.OpenID, payload)
}

// direct answers a cloud-dev style invocation by making the request that the
// same owner would have sent through the gateway.
func (l Lambda) direct(ctx context.Context, openID string, payload json.RawMessage) (any, error) {
	var session account.Session
	var err error
	switch {
	case openID != "":
		if session, err = l.Sessions.Open(ctx, openID); err != nil {
			return refusal(ctx, err)
		}
		if l.Name == loginFunction {
			return session, nil
		}
	case l.Name != loginFunction:
		return refusal(ctx, fault.New(fault.Unauthenticated, "a direct invocation needs userInfo.openId"))
	}
	req, err := l.directRequest(ctx, payload)
	if err != nil {
		return refusal(ctx, err)
	}
	req.Header.Set("Authorization", "Bearer "+session.Token)

	var out bytes.Buffer
	w := newResponse(&out)
	l.Handler.ServeHTTP(w, req)
	switch {
	case w.status >= http.StatusInternalServerError:
		return nil, fmt.Errorf("%s failed: %s", l.Name, bytes.TrimSpace(out.Bytes()))
	case w.status >= http.StatusBadRequest:
		return failure{json.RawMessage(out.Bytes())}, nil
	case !json.Valid(out.Bytes()):
		return refusal(ctx, fault.New(fault.Invalid, "path is not a route that answers in JSON"))
	}
	return json.RawMessage(out.Bytes()), nil
}

func (l Lambda) directRequest(ctx context.Context, payload json.RawMessage) (*http.Request, error) {
	call := struct {
		Method, Path string
		Body         json.RawMessage
	}{http.MethodPost, functionsPath + l.Name, payload}
	if l.Name == recordsFunction {
		call.Method, call.Path, call.Body = "", "", nil
		if err := json.Unmarshal(payload, &call); err != nil || call.Path == "" {
			return nil, fault.New(fault.Invalid, `records takes a path such as "/pets", and optionally method and body`)
		}
	}
	req, err := http.NewRequestWithContext(ctx, cmp.Or(call.Method, http.MethodGet), call.Path, bytes.NewReader(call.Body))
	if err != nil {
		return nil, fault.New(fault.Invalid, "method or path is malformed")
	}
	return req, nil
}

// failure is the result of a direct invocation that was the caller's mistake.
type failure struct {
	Error any `json:"error"`
}

func refusal(ctx context.Context, err error) (any, error) {
	p := problemFor(ctx, err)
	if p.Status >= http.StatusInternalServerError {
		return nil, p
	}
	return failure{p}, nil
}
