package care

import (
	"slices"
	"time"

	"petlore/shared/civil"
)

// longestOutage is how many days back the timer looks for what it missed.
const longestOutage = 30

// Asking is a dose that the timer has dealt with. It names the dose as a [Mark] does.
type Asking struct {
	Date   civil.Date `json:"date"`
	Time   string     `json:"time"`
	Nth    int        `json:"nth"`
	Of     int        `json:"of"`
	PutOff time.Time  `json:"putOff,omitzero"`
}

// Round is what the timer has to do at a moment.
type Round struct {
	Ask       []Dose    // of each reminder the latest to have fallen due, if that is open
	Missed    int       // how many earlier ones fell due unasked and are open
	Reminders Reminders // with all of those noted as dealt with
	Next      time.Time // when to look again; zero for never
}

// Unasked returns the first day on which something may have fallen due that the timer
// has not dealt with.
func (all Reminders) Unasked(now time.Time) civil.Date {
	first := civil.DateOf(now)
	for _, r := range all.Items {
		if !r.Through.IsZero() { // nothing was missed while nothing was to come
			first = min(first, civil.DateOf(r.Through), civil.DateOf(r.Through.In(now.Location())))
		}
	}
	return max(first, civil.DateOf(now).AddDays(-longestOutage))
}

// Round works out what to ask for now. A dose is asked for once, and again only if it
// was put off, or moved to a later time that was still to come.
func (b *Book) Round(now time.Time) Round {
	now = now.In(b.Zone)
	today := civil.DateOf(now)
	round := Round{Reminders: b.Stored()}
	doses := b.Doses(b.Reminders.Unasked(now).AddDays(-LookBack), today.AddDays(LookBack))
	for i := range round.Reminders.Items {
		r := &round.Reminders.Items[i]
		p := b.Plan(r.ID)
		fresh, asked := r.sweep(slices.DeleteFunc(slices.Clone(doses), func(d Dose) bool { return d.Plan != p || !d.Reminded() }), now)
		round.take(fresh, today)
		r.Asked, r.Through = asked, time.Time{}
		if next, goesOn := b.Next(p, now); goesOn {
			if r.Through = next.Due.Add(-time.Second); round.Next.IsZero() || next.Due.Before(round.Next) {
				round.Next = next.Due
			}
		}
	}
	slices.SortStableFunc(round.Ask, func(x, y Dose) int { return x.Due.Compare(y.Due) })
	return round
}

// sweep returns which of r's doses have newly fallen due, and what Asked is to be after them.
func (r Reminder) sweep(doses []Dose, now time.Time) (fresh []Dose, asked []Asking) {
	today := civil.DateOf(now)
	asked = append([]Asking{}, r.Asked...)
	for _, d := range doses {
		if d.Due.After(now) || !d.Due.After(r.CreatedAt) || !d.Due.After(d.known) || !r.unasked(d, today) {
			continue
		}
		asked = append(asked, Asking{d.Date, d.Time, d.Nth, d.Of, d.putOff()})
		if r.Asked != nil || !r.Through.IsZero() && d.Due.After(r.Through) {
			fresh = append(fresh, d)
		}
	}
	yesterday := today.AddDays(-1) // which a new zone may make today again
	return fresh, slices.DeleteFunc(asked, func(a Asking) bool {
		return a.Date < yesterday && (a.PutOff.IsZero() || a.Date < yesterday.AddDays(-LookBack))
	})
}

// unasked reports whether d, which is due, has yet to be asked for.
func (r Reminder) unasked(d Dose, today civil.Date) bool {
	// By the clock on the wall, so that the doses which a new zone skips are told.
	awaited := !r.Through.IsZero() && d.Due.Format(time.DateTime) > r.Through.Format(time.DateTime)
	if to := d.putOff(); !to.IsZero() {
		asked := slices.ContainsFunc(r.Asked, func(a Asking) bool { return a.Date == d.Date && a.PutOff.Equal(to) })
		return !asked && (awaited || civil.DateOf(d.Due) == today)
	}
	askedAt := ""
	for _, a := range r.Asked {
		if a.Date == d.Date && claim(d.Times, a.Nth, a.Of, a.Time) == d.Nth {
			askedAt = max(askedAt, a.Time)
		}
	}
	return awaited && d.Time > askedAt || askedAt == "" && d.Date == today
}

// take asks for the latest of a reminder's fresh doses, unless it is marked or its
// medicine has since been stopped.
func (r *Round) take(fresh []Dose, today civil.Date) {
	if len(fresh) == 0 {
		return
	}
	if latest := fresh[len(fresh)-1]; latest.Status() == Unmarked && !latest.StoppedBy(today) {
		r.Ask = append(r.Ask, latest)
		r.Missed += len(slices.DeleteFunc(fresh[:len(fresh)-1], func(d Dose) bool { return d.Mark.Marked() }))
	}
}

// TooLate reports whether a dose of a medicine is by now nearer to the next than to its
// own time, so that it is to be told as missed and not asked for.
func (d Dose) TooLate(now time.Time) bool { return d.gap > 0 && now.Sub(d.Due) > d.gap }
