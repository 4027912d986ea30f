package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"petlore/shared/api"
)

// accessFile has a body for every route that takes one.
const accessFile = "shared/api/testdata/access.txt"

// otherBodies stand in for those of accessFile that would be refused here.
var otherBodies = map[string]string{
	"POST /functions/login": `{"code":"any"}`,
	"POST /me/undo":         `{"token":"{undo}"}`,
}

// queries are the further ways of asking a route that take another path through the code.
var queries = map[string][]string{
	"GET /pets/{id}/memories": {"q=呕吐", "status=all"},
	"GET /pets/{id}/recall":   {"q=能吃鸡肉吗"},
	"GET /pets/{id}/events":   {"correction=true", "memoryId={fact}"},
}

// routeCorners lists the routes of the OpenAPI document.
func routeCorners(ctx context.Context, s *scene) (corners []corner, err error) {
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	bodies, err := readBodies()
	if err := errors.Join(err, s.call(ctx, "GET /openapi.json", nil, &document)); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(document.Paths)) {
		for method := range document.Paths[path] {
			r := request{method: strings.ToUpper(method), path: path}
			route, listed := r.method+" "+path, false
			if r.body, listed = bodies[route]; !listed {
				return nil, fmt.Errorf("%s has no request for %s", accessFile, route)
			}
			corners = append(corners, corner{route, r.overHTTP, r.asEvent})
			for _, query := range queries[route] {
				r.query = query
				corners = append(corners, corner{route + "?" + query, r.overHTTP, r.asEvent})
			}
		}
	}
	return corners, nil
}

func readBodies() (map[string]string, error) {
	const statuses, itsDay = 5, "2026-03-11"
	text, err := os.ReadFile(accessFile)
	bodies := map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(text), itsDay, "{date}")) {
		if f := strings.Fields(line); len(f) > 0 && f[0] != "#" {
			bodies[f[0]+" "+f[1]] = strings.Join(f[2+statuses:], " ")
		}
	}
	maps.Copy(bodies, otherBodies)
	return bodies, err
}

type request struct{ method, path, query, body string }

func (r request) in(s *scene) events.APIGatewayProxyRequest {
	event := events.APIGatewayProxyRequest{
		HTTPMethod: r.method, Path: s.fill(r.path), Body: s.fill(r.body),
		Headers: map[string]string{"Authorization": "Bearer " + s.token}, QueryStringParameters: map[string]string{"confirm": "true"},
	}
	if name, value, ok := strings.Cut(s.fill(r.query), "="); ok {
		event.QueryStringParameters[name] = value
	}
	if r.path == "/me/invites/accept" {
		event.Headers["Authorization"] = "Bearer " + s.guest
	}
	return event
}

// overHTTP asks a server that has already served the owner.
func (r request) overHTTP(ctx context.Context, s *scene) (func() (int, error), error) {
	if s.handler == nil {
		if err := errors.Join(s.restart(ctx), s.call(ctx, "GET /me/today", nil, nil), s.call(ctx, "GET /pets/{pet}/recall?q=a", nil, nil)); err != nil {
			return nil, err
		}
	}
	event, rec := r.in(s), httptest.NewRecorder()
	req := httptest.NewRequestWithContext(ctx, r.method, event.Path+"?confirm=true&"+s.fill(r.query), strings.NewReader(event.Body))
	req.Header.Set("Authorization", event.Headers["Authorization"])
	return func() (int, error) {
		s.handler.ServeHTTP(rec, req)
		return rec.Body.Len(), succeeded(rec.Code, rec.Body.String())
	}, nil
}

// asEvent sends the gateway's event to a function whose cache is cold.
func (r request) asEvent(ctx context.Context, s *scene) (func() (int, error), error) {
	name := "records"
	if rest, ok := strings.CutPrefix(r.path, "/functions/"); ok {
		name = strings.TrimSuffix(rest, "/stream")
	}
	function, err := s.coldFunction(name)
	payload, _ := json.Marshal(r.in(s)) // of plain types
	return func() (int, error) {
		answer, err := function.Invoke(ctx, payload)
		switch a := answer.(type) {
		case events.APIGatewayProxyResponse:
			return len(a.Body), succeeded(a.StatusCode, a.Body)
		case *events.APIGatewayProxyStreamingResponse:
			var body bytes.Buffer
			_, err := body.ReadFrom(a.Body)
			return body.Len(), errors.Join(err, succeeded(a.StatusCode, body.String()))
		}
		return 0, errors.Join(err, fmt.Errorf("answered %+v", answer))
	}, err
}

func (w *world) coldFunction(name string) (api.Lambda, error) {
	a, err := w.newApp()
	if err != nil {
		return api.Lambda{}, err
	}
	return a.Lambda(name)
}

func succeeded(status int, body string) error {
	if status >= http.StatusMultipleChoices {
		return fmt.Errorf("status %d: %s", status, body)
	}
	return nil
}
