package fault

import (
	"cmp"
	"fmt"
	"strings"
)

// Reason is the stable name of what is wrong with a field. A client words it in
// its user's language, so the set is small and says nothing of any one field.
type Reason string

// The reasons of the public API. The page has a sentence for each, in web/static/strings.
const (
	Required    Reason = "required"
	Malformed   Reason = "malformed"
	NotAChoice  Reason = "not_a_choice"
	NotANumber  Reason = "not_a_number"
	NotADate    Reason = "not_a_date"
	NotATime    Reason = "not_a_time"
	OutOfRange  Reason = "out_of_range"
	InFuture    Reason = "in_future"
	InPast      Reason = "in_past"
	BeforeStart Reason = "before_start"
	Implausible Reason = "implausible"
	Contradicts Reason = "contradicts" // another field of the request
	Moderated   Reason = "moderated"

	TooLong Reason = "too_long"
	TooMany Reason = "too_many"

	Stale         Reason = "stale"
	AlreadyMarked Reason = "already_marked"
	Ended         Reason = "ended"

	TooSoon  Reason = "too_soon"
	Unlikely Reason = "unlikely"
)

// codeOf has the reasons whose code is not [Invalid].
var codeOf = map[Reason]Code{
	TooLong: TooLarge, TooMany: TooLarge,
	Stale: Conflict, AlreadyMarked: Conflict, Ended: Conflict,
	TooSoon: ConfirmationRequired, Unlikely: ConfirmationRequired,
}

// At returns the fault of a field, under the code that goes with r. The field is
// its path in the request, such as "value.until", or "" if no one field is to blame.
func (r Reason) At(field, format string, args ...any) *Error {
	return &Error{Code: cmp.Or(codeOf[r], Invalid), Field: field, Reason: r, Detail: fmt.Sprintf(format, args...)}
}

// Within returns e as the fault of one part of a larger request, such as "memories[2]".
func (e *Error) Within(part string) *Error {
	outer := *e
	outer.Field, outer.Detail = strings.TrimSuffix(part+"."+e.Field, "."), part+": "+e.Detail
	return &outer
}

// Saying returns e with its sentence for the owner.
func (e *Error) Saying(text string) *Error {
	worded := *e
	worded.Text = text
	return &worded
}
