package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"

	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/triage"
)

const problemType = "application/problem+json"

var statusOf = map[fault.Code]int{
	fault.Invalid:              http.StatusUnprocessableEntity,
	fault.Unauthenticated:      http.StatusUnauthorized,
	fault.ConsentRequired:      http.StatusForbidden,
	fault.Disabled:             http.StatusForbidden,
	fault.Forbidden:            http.StatusForbidden,
	fault.NotFound:             http.StatusNotFound,
	fault.ConfirmationRequired: http.StatusConflict,
	fault.Conflict:             http.StatusConflict,
	fault.TooLarge:             http.StatusRequestEntityTooLarge,
	fault.QuotaExceeded:        http.StatusTooManyRequests,
	fault.Unavailable:          http.StatusServiceUnavailable,
}

// problem is an error in the form of RFC 9457.
type problem struct {
	Title  string         `json:"title"`
	Status int            `json:"status"`
	Code   fault.Code     `json:"code"`
	Detail string         `json:"detail"`
	Field  string         `json:"field,omitempty" doc:"The path in the request of what was refused" example:"value.until"`
	Reason fault.Reason   `json:"reason,omitempty" doc:"What is wrong with it, for a client to put in its own words" example:"before_start"`
	Text   string         `json:"text,omitempty" doc:"A sentence for the owner, in their language, where there is more to say than the reason"`
	Urgent *triage.Urgent `json:"urgent,omitempty" doc:"The refused message tells of an emergency"`

	headers http.Header
}

func (p *problem) Error() string             { return p.Detail }
func (p *problem) GetStatus() int            { return p.Status }
func (p *problem) GetHeaders() http.Header   { return p.headers }
func (p *problem) ContentType(string) string { return problemType }

func (p *problem) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), p.headers)
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // nobody is left to tell
}

// problemFor is where errors become statuses. What is not a fault is a surprise:
// it is logged, and the caller learns only that trying again may help.
func problemFor(ctx context.Context, err error) *problem {
	f, ok := errors.AsType[*fault.Error](err)
	if !ok {
		slog.ErrorContext(ctx, "request failed", "error", err)
		f = fault.New(fault.Unavailable, "something went wrong on our side; try again")
	}
	status := statusOf[f.Code]
	p := &problem{Title: http.StatusText(status), Status: status, Code: f.Code, Detail: f.Detail, Field: f.Field, Reason: f.Reason, Text: f.Text, headers: http.Header{}}
	if refused, ok := errors.AsType[*chat.UrgentError](err); ok {
		p.Urgent = &refused.Urgent
	}
	if f.RetryAfter > 0 {
		p.headers.Set("Retry-After", strconv.Itoa(int(math.Ceil(f.RetryAfter.Seconds()))))
	}
	if f.Code == fault.Unauthenticated {
		p.headers.Set("WWW-Authenticate", "Bearer")
	}
	return p
}

const maxCauses = 5

// newProblem words the errors that huma finds in a request, without echoing it.
func newProblem(status int, message string, errs ...error) huma.StatusError {
	p := &problem{Title: http.StatusText(status), Status: status, Code: fault.Invalid}
	var causes []string
	for _, err := range errs[:min(len(errs), maxCauses)] {
		if d, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			_, field, _ := strings.Cut(d.Location, ".")
			if causes == nil {
				p.Field, p.Reason = blame(field, d.Message)
			}
			causes = append(causes, cmp.Or(field, d.Location)+": "+d.Message)
		}
	}
	p.Detail = cmp.Or(strings.Join(causes, "; "), message)
	switch {
	case status == http.StatusRequestEntityTooLarge:
		_, limit, _ := strings.Cut(message, "limit=") // the route's own
		p.Code, p.Reason, p.Detail = fault.TooLarge, fault.TooLong, "the body is over the limit of "+limit
	case status >= http.StatusInternalServerError:
		p.Code = fault.Unavailable
	}
	return p
}

// humaReasons tells huma's complaints apart, which it gives only as text.
var humaReasons = map[string]fault.Reason{
	validation.MsgExpectedOneOf:           fault.NotAChoice,
	validation.MsgExpectedNumber:          fault.NotANumber,
	validation.MsgExpectedInteger:         fault.NotANumber,
	validation.MsgExpectedMinimumNumber:   fault.OutOfRange,
	validation.MsgExpectedMaximumNumber:   fault.OutOfRange,
	validation.MsgExpectedMaxLength:       fault.TooLong,
	validation.MsgExpectedMaxItems:        fault.TooMany,
	validation.MsgExpectedRFC3339DateTime: fault.NotATime,
}

// blame returns the field and reason of what huma says about a place in a request.
func blame(place, message string) (string, fault.Reason) {
	var missing string
	if _, err := fmt.Sscanf(message, validation.MsgExpectedRequiredProperty, &missing); err == nil {
		return strings.TrimPrefix(place+"."+missing, "."), fault.Required
	}
	for format, reason := range humaReasons {
		if lead, _, hasValue := strings.Cut(format, "%"); message == lead || hasValue && strings.HasPrefix(message, lead) {
			return place, reason
		}
	}
	return place, fault.Malformed
}
