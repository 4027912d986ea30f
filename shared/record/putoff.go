package record

import (
	"context"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/store"
)

// Delay is one occurrence put off.
type Delay struct {
	Due time.Time `json:"due" doc:"Which one: its due"`
	To  time.Time `json:"to" doc:"Within two days of it, unless the reminder is for once, and short of its medicine's next dose"`
}

// PutOff moves one occurrence of a reminder, and leaves the others. id is as for [Record.Mark].
func (r *Record) PutOff(ctx context.Context, id string, delay Delay) (out Marked, err error) {
	out.Receipt, err = r.do(ctx, moving, func() (string, error) {
		b, d, err := r.findDose(ctx, id, Marking{Due: delay.Due, Status: care.Skipped})
		to := delay.To.In(r.now.Location()).Truncate(time.Minute)
		switch {
		case err != nil:
			return "", err
		case d.Mark.Marked() || !d.Scheduled():
			return "", fault.AlreadyMarked.At("", "it is marked %s already", d.Status()).Saying(r.say("noDose", "{what}", d.Label(r.access.Lang())))
		case !to.After(r.moment()):
			return "", fault.InPast.At("to", "to has passed")
		case d.Plan.Medicine == nil && !d.Plan.Reminder.Repeats() && d.Of == 1:
			c := ReminderChange{Date: new(string(civil.DateOf(to))), Times: []string{to.Format(civil.Clock)}}
			_, err = r.changeReminder(b, d.Plan, c)
			d.Date = civil.DateOf(to)
		default:
			if err := r.checkDelay(b, d, to); err != nil {
				return "", err
			}
			row := r.rowOf(d)
			row.PutOff = to.UTC()
			r.putMark(d.Mark, row)
			d.Mark = row
		}
		d.Due = to
		out.Occurrence = r.speaker().occurrence(b, d)
		return r.say("putOff", "{what}", out.Text, "{when}", r.speaker().when(to)), err
	})
	return out, err
}

// checkDelay keeps a dose from being put off until after its medicine's stop, or onto or
// past another of its doses, which would double that one.
func (r *Record) checkDelay(b *care.Book, d care.Dose, to time.Time) error {
	if to.Sub(d.Date.At(d.Time, b.Zone)).Abs() > care.Furthest {
		return fault.OutOfRange.At("to", "to is over two days from the time that it was due; move the reminder instead")
	}
	if d.StoppedBy(civil.DateOf(to)) {
		return fault.OutOfRange.At("to", "the medicine is stopped by then").Saying(r.say("noDose", "{what}", d.Label(r.access.Lang())))
	}
	doses := dosesAround(b, d.Plan, d.Date)
	i := slices.IndexFunc(doses, func(o care.Dose) bool {
		return o.Scheduled() && (o.Due.After(d.Due) && !o.Due.After(to) || o.Due.Before(d.Due) && !o.Due.Before(to))
	})
	if i < 0 || d.Plan.Medicine == nil {
		return nil
	}
	return fault.OutOfRange.At("to", "to reaches the dose at %s; skip this one instead", doses[i].Due.Format(time.RFC3339)).
		Saying(r.say("ontoNext", "{name}", d.Plan.Medicine.Name, "{when}", r.speaker().when(doses[i].Due)))
}

func putOff(c store.Changed[care.Mark]) bool {
	return !c.After.PutOff.IsZero() || c.Before != nil && !c.Before.PutOff.IsZero()
}
