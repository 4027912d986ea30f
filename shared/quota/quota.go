// Package quota meters the calls made to a model for an owner: a [Meter] holds them
// to a daily limit, and [Track] records what they used.
package quota

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/jobs"
	"petlore/shared/llm"
	"petlore/shared/store"
)

// The day's counters. Calls that fail and embeddings have limits of their own.
const (
	answers    = "usage"
	background = "usage#jobs" // those of the answers that nobody waited for
	failures   = "failures"
	embeddings = "embeddings"
)

const (
	embeddingsPerCall = 3  // for a turn's question, its extraction and the new facts
	jobShare          = 2  // jobs that nobody waits for take one in so many of the calls
	spareShare        = 4  // and stop sooner for work that can wait a day
	leastFailures     = 50 // that are forgiven in a day, however low the limit
	refundTimeout     = time.Second
)

// Meter counts model calls by identity and Beijing day.
type Meter struct {
	Store *store.Store
	Limit int
}

// Charge counts one call, or fails with [fault.QuotaExceeded]. Jobs that nobody
// waits for get half of the limit, so that the owner can always ask.
func (m Meter) Charge(ctx context.Context, identity string) error {
	return m.charge(ctx, identity, jobShare)
}

// ChargeJob is Charge for background work, which waits for the next day
// instead of failing.
func (m Meter) ChargeJob(ctx context.Context, identity string) error {
	return m.Postpone(m.charge(ctx, identity, jobShare))
}

// ChargeSpare is ChargeJob for work that must also leave calls for the day's other jobs.
func (m Meter) ChargeSpare(ctx context.Context, identity string) error {
	return m.Postpone(m.charge(ctx, identity, spareShare))
}

func (m Meter) charge(ctx context.Context, identity string, share int) error {
	used, limit, err := m.count(ctx, identity, answers)
	over := used > limit
	if err == nil && jobs.Unattended(ctx) {
		used, err = m.Store.AddCount(ctx, identity, background, m.today(), 1)
		over = over || used > max(limit/share, 1)
	}
	if err != nil || !over {
		return err
	}
	m.Refund(ctx, identity) // or a later refund would not free a call
	return m.exceeded("the daily limit of %d model calls is used up", limit)
}

// ChargeEmbedding counts one use of the embedding model, or fails with [fault.QuotaExceeded].
func (m Meter) ChargeEmbedding(ctx context.Context, identity string) error {
	used, limit, err := m.count(ctx, identity, embeddings)
	if err != nil || used <= embeddingsPerCall*limit {
		return err
	}
	return m.exceeded("the daily limit of %d embeddings is used up", embeddingsPerCall*limit)
}

// Postpone makes a job that has met a limit wait for the next day.
func (m Meter) Postpone(err error) error {
	if errors.Is(err, fault.QuotaExceeded) {
		return jobs.Resume{At: m.nextDay()}
	}
	return err
}

// Refund takes back the charge for a call that was never made.
func (m Meter) Refund(ctx context.Context, identity string) {
	_, err := m.Store.AddCount(ctx, identity, answers, m.today(), -1)
	if err == nil && jobs.Unattended(ctx) {
		_, err = m.Store.AddCount(ctx, identity, background, m.today(), -1)
	}
	if err != nil {
		slog.WarnContext(ctx, "quota not refunded", "error", err)
	}
}

// Failed refunds a call that ended in err, if that was the provider's fault. It
// may still be billed, so only as many are refunded in a day as may be answered.
func (m Meter) Failed(ctx context.Context, identity string, err error) {
	if errors.Is(ctx.Err(), context.Canceled) || errors.Is(err, llm.ErrRefused) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refundTimeout)
	defer cancel()
	if failed, limit, err := m.count(ctx, identity, failures); err == nil && failed <= max(limit, leastFailures) {
		m.Refund(ctx, identity)
	}
}

// count adds one to a counter and reads the identity's limit, in one round.
func (m Meter) count(ctx context.Context, identity, counter string) (used, limit int, err error) {
	var limitErr error
	var read sync.WaitGroup
	read.Go(func() { limit, limitErr = m.Store.DailyLimit(ctx, identity, m.Limit) })
	used, err = m.Store.AddCount(ctx, identity, counter, m.today(), 1)
	read.Wait()
	return used, limit, cmp.Or(err, limitErr)
}

func (m Meter) exceeded(format string, limit int) error {
	return fault.New(fault.QuotaExceeded, format, limit).Retry(m.nextDay().Sub(m.Store.Now()))
}

func (m Meter) today() civil.Date { return civil.DateOf(m.Store.Now().In(civil.Beijing)) }

func (m Meter) nextDay() time.Time { return m.today().AddDays(1).Start(civil.Beijing) }
