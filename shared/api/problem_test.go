package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"petlore/shared/fault"
)

func TestErrorsBecomeProblems(t *testing.T) {
	for _, tt := range []struct {
		err     error
		status  int
		detail  string
		headers http.Header
	}{
		{fmt.Errorf("reading row 7: %w", fault.New(fault.NotFound, "no such pet")), 404, "no such pet", http.Header{}},
		{fault.New(fault.Unauthenticated, "log in"), 401, "log in", http.Header{"Www-Authenticate": {"Bearer"}}},
		{fault.New(fault.QuotaExceeded, "used up").Retry(1100 * time.Millisecond), 429, "used up", http.Header{"Retry-After": {"2"}}},
		{errors.New("row 7 is torn"), 503, "something went wrong on our side; try again", http.Header{}},
	} {
		if got := problemFor(t.Context(), tt.err); got.Status != tt.status || got.Detail != tt.detail || !reflect.DeepEqual(got.headers, tt.headers) {
			t.Errorf("%v: got %d %q %v, want %d %q %v", tt.err, got.Status, got.Detail, got.headers, tt.status, tt.detail, tt.headers)
		}
	}
}

func TestAFaultKeepsItsFieldAndReason(t *testing.T) {
	got := problemFor(t.Context(), fault.TooLong.At("value.name", "too long").Within("memories[1]").Retry(time.Second))
	if got.Status != 413 || got.Field != "memories[1].value.name" || got.Reason != fault.TooLong || got.Detail != "memories[1]: too long" {
		t.Errorf("got %+v", got)
	}
}

func TestWhatHumaRefusesHasAFieldAndReason(t *testing.T) {
	type body struct {
		Role  string    `json:"role,omitempty" enum:"carer,viewer"`
		Score float64   `json:"score,omitempty" maximum:"100"`
		Code  string    `json:"code,omitempty" maxLength:"2"`
		At    time.Time `json:"at,omitempty"`
		Value *struct {
			Name string `json:"name"`
		} `json:"value,omitempty"`
	}
	registry := huma.NewMapRegistry("#/", huma.DefaultSchemaNamer)
	schema := huma.SchemaFromType(registry, reflect.TypeFor[body]())
	for request, want := range map[string]string{
		`{"role": "vet"}`: "role not_a_choice",
		`{"score": 101}`:  "score out_of_range",
		`{"score": "x"}`:  "score not_a_number",
		`{"code": "abc"}`: "code too_long",
		`{"code": 1}`:     "code malformed",
		`{"at": "noon"}`:  "at not_a_time",
		`{"value": {}}`:   "value.name required",
	} {
		var value any
		if err := json.Unmarshal([]byte(request), &value); err != nil {
			t.Fatal(err)
		}
		var result huma.ValidateResult
		huma.Validate(registry, schema, huma.NewPathBuffer([]byte("body"), len("body")), huma.ModeWriteToServer, value, &result)
		p, _ := errors.AsType[*problem](newProblem(http.StatusUnprocessableEntity, "", result.Errors...))
		if got := p.Field + " " + string(p.Reason); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}
