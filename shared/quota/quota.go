// Package quota bounds the bill: every model call made for an owner is counted
// against a daily limit.
package quota

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/jobs"
	"petlore/shared/store"
)

// Meter counts model calls by identity and Beijing day.
type Meter struct {
	Store *store.Store
	Limit int
}

// Charge counts one call, or fails with [fault.QuotaExceeded].
func (m Meter) Charge(ctx context.Context, identity string) error {
	now := m.Store.Now().In(civil.Beijing)
	used, err := m.Store.AddUsage(ctx, identity, civil.DateOf(now), 1)
	if err != nil || used <= m.Limit {
		return err
	}
	return fault.New(fault.QuotaExceeded, "the daily limit of %d model calls is used up", m.Limit).
		Retry(m.nextDay().Sub(now))
}

// ChargeJob is Charge for background work, which waits for the next day
// instead of failing.
func (m Meter) ChargeJob(ctx context.Context, identity string) error {
	err := m.Charge(ctx, identity)
	if errors.Is(err, fault.QuotaExceeded) {
		return jobs.Resume{At: m.nextDay()}
	}
	return err
}

// Refund takes back the charge for a call that was never made.
func (m Meter) Refund(ctx context.Context, identity string) {
	if _, err := m.Store.AddUsage(ctx, identity, civil.DateOf(m.Store.Now().In(civil.Beijing)), -1); err != nil {
		slog.WarnContext(ctx, "quota not refunded", "error", err)
	}
}

func (m Meter) nextDay() time.Time {
	return civil.DateOf(m.Store.Now().In(civil.Beijing)).AddDays(1).Start(civil.Beijing)
}
