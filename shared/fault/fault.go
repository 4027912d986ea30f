// Package fault defines the errors a caller is meant to read. Any other error
// is a surprise: the API logs it and answers vaguely.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Code is the stable name of a kind of fault. A Code is itself an error, so
// errors.Is(err, fault.NotFound) asks for the kind.
type Code string

// The codes of the public API.
const (
	Invalid              Code = "invalid"
	Unauthenticated      Code = "unauthenticated"
	ConsentRequired      Code = "consent_required"
	Disabled             Code = "disabled"
	Forbidden            Code = "forbidden"
	NotFound             Code = "not_found"
	ConfirmationRequired Code = "confirmation_required"
	Conflict             Code = "conflict"
	TooLarge             Code = "too_large"
	QuotaExceeded        Code = "quota_exceeded"
	Unavailable          Code = "unavailable"
)

func (c Code) Error() string { return string(c) }

// Error is a fault whose Detail is safe to show to the caller.
type Error struct {
	Code       Code
	Detail     string
	Field      string // with Reason, set by [Reason.At]
	Reason     Reason
	Text       string        // the same for the owner, in their language, where there is more to say than the Reason
	RetryAfter time.Duration // zero when waiting will not help
}

// New returns a fault. For one that a person can put right in a form, see [Reason.At].
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }
func (e *Error) Unwrap() error { return e.Code }

// Retry returns e with advice on when to ask again.
func (e *Error) Retry(after time.Duration) *Error {
	advised := *e
	advised.RetryAfter = after
	return &advised
}

// Gone reports whether err says that the data a piece of work was about has
// been erased or may no longer be used, so that the work is no longer needed.
func Gone(err error) bool {
	var code Code
	return errors.As(err, &code) && (code == NotFound || code == Unauthenticated || code == ConsentRequired || code == Disabled || code == Forbidden)
}
