package dynamo

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	awsretry "github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"petlore/shared/store/table"
)

// The waits add up to 2.5 s at most.
const (
	maxAttempts  = 8
	firstBackoff = 20 * time.Millisecond
)

var errUnprocessed = errors.New("DynamoDB left part of a batch unprocessed")

// retry repeats call after the refusals that pass with time but that the SDK
// does not retry itself.
func retry(ctx context.Context, call func() error) error {
	for attempt, backoff := 1, firstBackoff; ; attempt, backoff = attempt+1, backoff*2 {
		err := call()
		if attempt == maxAttempts || !contended(err) {
			return throttled(err)
		}
		select {
		case <-time.After(rand.N(backoff)):
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		}
	}
}

func contended(err error) bool {
	if _, ok := errors.AsType[*types.TransactionConflictException](err); ok || errors.Is(err, errUnprocessed) {
		return true
	}
	return slices.ContainsFunc(cancellationReasons(err), func(reason types.CancellationReason) bool {
		switch aws.ToString(reason.Code) {
		case "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded", "RequestLimitExceeded":
			return true
		}
		return false
	})
}

// throttled marks an error that says that the tables are taking too much, or that
// the SDK has stopped retrying after too many such.
func throttled(err error) error {
	_, spent := errors.AsType[ratelimit.QuotaExceededError](err)
	if spent || contended(err) || awsretry.IsErrorThrottles(awsretry.DefaultThrottles).IsErrorThrottle(err).Bool() {
		return fmt.Errorf("%w: %w", table.ErrThrottled, err)
	}
	return err
}

func cancellationReasons(err error) []types.CancellationReason {
	if canceled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		return canceled.CancellationReasons
	}
	return nil
}

func conditionFailed(err error) bool {
	_, ok := errors.AsType[*types.ConditionalCheckFailedException](err)
	return ok
}

// A replyWatcher notes whether any of the SDK's tries at one call could have
// taken effect. That matters once a later try has been refused.
type replyWatcher struct {
	next dynamodb.HTTPClient
	lost bool
}

func (w *replyWatcher) watch(o *dynamodb.Options) { w.next, o.HTTPClient = o.HTTPClient, w }

func (w *replyWatcher) Do(req *http.Request) (*http.Response, error) {
	resp, err := w.next.Do(req)
	if err != nil || resp.StatusCode != http.StatusBadRequest { // how DynamoDB refuses
		w.lost = true
	}
	return resp, err
}
