package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	maxAttempts  = 3
	firstBackoff = 200 * time.Millisecond
	maxWait      = 20 * time.Second
)

var (
	errUnreachable = errors.New("cannot reach the provider")
	errMalformed   = errors.New("the reply is not in OpenAI's format")
	errBroken      = errors.New("the reply broke off")
	errTooLarge    = errors.New("the reply is too large")
	errEmpty       = errors.New("the answer is empty")
	errAllThought  = fmt.Errorf("%w: reasoning used up the token limit", errEmpty)

	errBusy     = errors.New("the provider is busy or failing")
	errKey      = errors.New("the provider rejected the API key")
	errBalance  = errors.New("the provider's account is out of credit")
	errNotFound = errors.New("the provider does not know this base URL or model")
)

// A failure is an error reply from the provider.
type failure struct {
	status     int
	code       int    // the provider's own, if it is a number
	words      string // in lower case; searched but never shown
	retryAfter time.Duration
}

func (f *failure) Error() string {
	if f.code != 0 {
		return fmt.Sprintf("%v (HTTP %d, code %d)", f.Unwrap(), f.status, f.code)
	}
	return fmt.Sprintf("%v (HTTP %d)", f.Unwrap(), f.status)
}

// Unwrap returns the kind of failure. The codes 1113 and 1301 are Zhipu's, and
// others of four digits are MiniMax's. Some servers put an HTTP status in the
// code of an error sent with a 200.
func (f *failure) Unwrap() error {
	is := func(codes ...int) bool { return slices.Contains(codes, f.code) || slices.Contains(codes, f.status) }
	switch {
	case is(1026, 1027, 1301), f.mentions("content_filter", "content_policy", "data_inspection_failed", "content exists risk"):
		return ErrRefused
	case is(1008, 1113, http.StatusPaymentRequired), f.mentions("insufficient_quota", "arrearage"):
		return errBalance
	case is(1004, 2049, http.StatusUnauthorized, http.StatusForbidden):
		return errKey
	case is(http.StatusNotFound):
		return errNotFound
	case is(1000, 1001, 1002, 1024, http.StatusRequestTimeout, http.StatusTooManyRequests):
		return errBusy
	case is(2013, http.StatusBadRequest):
		return ErrRejected
	case f.status >= http.StatusInternalServerError, f.status == http.StatusOK:
		return errBusy
	default:
		return ErrRejected
	}
}

func (f *failure) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(f.words, w) })
}

// findFailure returns the *failure in a reply or in one frame of a stream, or
// nil if there is none.
func findFailure(status int, header http.Header, body []byte) error {
	var reply struct {
		Error json.RawMessage `json:"error"`
		Base  struct {
			Code    int    `json:"status_code"`
			Message string `json:"status_msg"`
		} `json:"base_resp"`
	}
	_ = json.Unmarshal(body, &reply) // what is not JSON is judged by its status
	hasError := len(reply.Error) > 0 && string(reply.Error) != "null"
	if status == http.StatusOK && !hasError && reply.Base.Code == 0 {
		return nil
	}
	var detail openai.APIError
	_ = json.Unmarshal(reply.Error, &detail) // some servers send a bare string
	return &failure{
		status:     status,
		code:       cmp.Or(reply.Base.Code, errorCode(&detail)),
		words:      strings.ToLower(string(body)),
		retryAfter: retryAfter(header.Get("Retry-After")),
	}
}

// errorCode finds a number in e's code, or in brackets at the end of its message.
func errorCode(e *openai.APIError) int {
	if code, err := strconv.Atoi(fmt.Sprint(e.Code)); err == nil && code != 0 {
		return code
	}
	tail, closed := strings.CutSuffix(e.Message[strings.LastIndex(e.Message, "(")+1:], ")")
	if code, err := strconv.Atoi(tail); err == nil && closed && len(tail) == len("1026") {
		return code
	}
	return 0
}

func retryAfter(value string) time.Duration {
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	wait, _ := time.ParseDuration(value + "s") // zero if absent or unreadable
	return wait
}

// readError restates an error met while reading a reply.
func readError(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errTooLarge
	}
	return errBroken
}

// callError restates an error from go-openai, whose decoder can quote a reply.
func callError(err error) error {
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errMalformed
	}
	return err
}

func transient(err error) bool {
	return errors.Is(err, errBusy) || errors.Is(err, errUnreachable) || errors.Is(err, errBroken) || errors.Is(err, errMalformed)
}

// retry repeats call while it fails in a way that may pass, says that it can be
// repeated, and the wait fits in what is left of ctx.
func retry(ctx context.Context, call func() (repeatable bool, err error)) error {
	for attempt, backoff := 1, firstBackoff; ; attempt, backoff = attempt+1, backoff*2 {
		repeatable, err := call()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if !repeatable || !transient(err) || attempt == maxAttempts {
			return err
		}
		wait := backoff/2 + rand.N(backoff/2)
		if f, ok := errors.AsType[*failure](err); ok {
			wait = max(wait, f.retryAfter)
		}
		if deadline, ok := ctx.Deadline(); wait > maxWait || (ok && wait >= time.Until(deadline)) {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		}
	}
}
