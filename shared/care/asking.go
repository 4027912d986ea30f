package care

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
)

// longestOutage is how many days back the timer looks for what it missed.
const longestOutage = 30

// Round is what the timer has to do at a moment.
type Round struct {
	Ask       []Dose    // of each reminder the latest to have fallen due, if that is open
	Missed    int       // how many earlier ones fell due unasked and are open
	Reminders Reminders // with all of those noted as dealt with
	Next      time.Time // when to look again; zero for never
}

// Unasked returns the first day that may have a dose which the timer has not dealt with.
func (all Reminders) Unasked(now time.Time) civil.Date {
	first := civil.DateOf(now)
	for _, r := range all.Items {
		first = min(first, r.unasked(now))
	}
	return first
}

func (r Reminder) unasked(now time.Time) civil.Date {
	const longestPutOff = LookBack - 1
	if r.Through.IsZero() {
		return civil.DateOf(now) // nothing was missed while nothing was to come
	}
	return max(civil.DateOf(r.Through.In(now.Location())).AddDays(-longestPutOff), civil.DateOf(now).AddDays(-longestOutage))
}

// Round works out what to ask for now. A dose is asked for once, and again only if it
// was put off to a later time.
func (b *Book) Round(now time.Time) Round {
	now = now.In(b.Zone)
	today := civil.DateOf(now)
	round := Round{Reminders: b.Stored()}
	doses := b.Doses(b.Reminders.Unasked(now).AddDays(-1), today)
	for i, r := range round.Reminders.Items {
		p := b.Plan(r.ID)
		var fresh []Dose
		asked := slices.DeleteFunc(append([]string{}, r.Asked...), func(old string) bool { return old < string(today.AddDays(-LookBack)) })
		for _, d := range doses {
			if d.Plan != p || !d.Reminded() || d.Due.After(now) || !d.Due.After(r.CreatedAt) || r.dealtWith(d) {
				continue
			}
			if d.Date >= today.AddDays(-LookBack) {
				asked = append(asked, d.stamp())
			}
			if d.Due.After(d.known) && d.Date >= r.unasked(now) && (r.Asked != nil || !r.Through.IsZero() && d.Due.After(r.Through)) {
				fresh = append(fresh, d)
			}
		}
		next, goesOn := b.Next(p, now)
		round.take(fresh, goesOn || p.Medicine == nil, today)
		r.Asked, r.Through = asked, now
		if !goesOn {
			r.Through = time.Time{}
		} else if round.Next.IsZero() || next.Due.Before(round.Next) {
			round.Next = next.Due
		}
		round.Reminders.Items[i] = r
	}
	slices.SortStableFunc(round.Ask, func(x, y Dose) int { return x.Due.Compare(y.Due) })
	return round
}

// TooLate reports whether a dose of a medicine is by now nearer to the next than to its
// own time, so that it is to be told as missed and not asked for.
func (d Dose) TooLate(now time.Time) bool { return d.gap > 0 && now.Sub(d.Due) > d.gap }

// take asks for the latest of a reminder's fresh doses, unless it is marked or is of
// a course that ended before today.
func (r *Round) take(fresh []Dose, goesOn bool, today civil.Date) {
	if len(fresh) == 0 {
		return
	}
	if latest := fresh[len(fresh)-1]; latest.Status() == Unmarked && (goesOn || civil.DateOf(latest.Due) == today) {
		r.Ask = append(r.Ask, latest)
		r.Missed += len(slices.DeleteFunc(fresh[:len(fresh)-1], func(d Dose) bool { return d.Mark.Marked() }))
	}
}

// stamp is which dose d is, and then its time by the owner's clock.
func (d Dose) stamp() string {
	return fmt.Sprintf("%s#%d@%s", d.Date, d.Nth, d.Due.Format("2006-01-02T15:04"))
}

// dealtWith reports whether the timer has passed d at its present time or a later one.
func (r Reminder) dealtWith(d Dose) bool {
	stamp := d.stamp()
	which := stamp[:strings.Index(stamp, "@")+1]
	return slices.ContainsFunc(r.Asked, func(old string) bool { return strings.HasPrefix(old, which) && old >= stamp })
}
