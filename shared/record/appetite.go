package record

import (
	"context"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Ate sets how the pet ate on a day, and leaves the rest of that day's check-in. The
// alerts follow from a job that the commit enqueues.
func (r *Record) Ate(ctx context.Context, day civil.Date, appetite store.Appetite) (store.Receipt, error) {
	return r.do(ctx, checkingIn, func() (string, error) {
		if day.IsMonth() || day > r.today() {
			return "", fault.InFuture.At("date", "date must be a day that has come")
		}
		c, err := r.tx.Checkin(ctx, r.access.Subject(), day)
		what := r.say("ate_"+string(appetite), "{date}", string(day))
		switch {
		case err != nil:
			return "", err
		case c.Appetite == appetite:
			return r.say("known", "{what}", what), nil
		case c.Appetite != "" && c.WrittenAt.After(r.moment()):
			return "", r.changedSince(what)
		}
		r.done.Appetite = &store.AppetiteChange{Date: day, Before: c.Appetite, After: appetite}
		c.Appetite = appetite
		return r.say("added", "{what}", what), r.tx.PutAppetite(ctx, r.access.Subject(), c.Checkin, r.moment())
	})
}

func (r *Record) revertAppetite(ctx context.Context, change store.AppetiteChange) error {
	c, err := r.tx.Checkin(ctx, r.access.Subject(), change.Date)
	switch {
	case err != nil:
		return err
	case c.Appetite != change.After:
		return memory.ErrChanged
	}
	c.Appetite = change.Before
	return r.tx.PutAppetite(ctx, r.access.Subject(), c.Checkin, r.now)
}
