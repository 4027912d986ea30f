package record

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const marksPerCommit = 80

// Restore gives a pet reminders and marks from elsewhere, such as an export, as the
// person's own, in as many transactions as that takes. Those that it has already are left
// alone, and what fell due before now is not sent. Ids are kept, and a MemoryID must be
// one of this pet's.
func Restore(ctx context.Context, st *store.Store, a store.Access, reminders care.Reminders, marks []care.Mark) error {
	for first := true; first || len(marks) > 0; first = false {
		some := marks[:min(len(marks), marksPerCommit)]
		err := st.Update(ctx, a.TextScope(), func(tx *store.Tx) error {
			r, err := Begin(st, tx, a.Account, memory.Occasion{Origin: memory.FromImport}).OpenAt(ctx, a)
			if err != nil {
				return err
			}
			return r.restore(ctx, reminders, some)
		})
		if marks = marks[len(some):]; err != nil {
			return err
		}
	}
	return nil
}

func (r *Record) restore(ctx context.Context, reminders care.Reminders, marks []care.Mark) error {
	_, err := r.do(ctx, reminding, func() (string, error) {
		b, err := r.book(ctx, "", "")
		if err = cmp.Or(err, r.storesText()); err != nil {
			return "", err
		}
		for _, next := range reminders.Items {
			if b.Plan(next.ID) != nil {
				continue
			}
			next.CreatedAt, next.Through, next.Asked = cmp.Or(next.CreatedAt, r.now).UTC(), r.now, nil
			if err := cmp.Or(checkID(next.ID), next.Fit(), checkText(&next)); err != nil {
				return "", err
			}
			if len(next.Times) == 0 {
				return "", fault.Required.At("times", "times is empty")
			}
			if err := r.putReminder(b, nil, &next); err != nil {
				return "", err
			}
			b, _ = r.book(ctx, "", "") // it reads nothing more
		}
		all := b.Stored()
		maps.Copy(all.Former, reminders.Former)
		r.reminders = &all
		return "", r.restoreMarks(ctx, marks)
	})
	return err
}

func (r *Record) restoreMarks(ctx context.Context, marks []care.Mark) error {
	if len(marks) == 0 {
		return nil
	}
	from, to := care.LastDay, civil.Date("")
	for _, m := range marks {
		day, dayErr := civil.ParseDay(string(m.Date))
		clock, clockErr := civil.ParseClock("time", m.Time)
		switch {
		case dayErr != nil || clockErr != nil || day != m.Date || clock != m.Time:
			return fault.Malformed.At("", "a log entry needs its date as YYYY-MM-DD and its time as HH:MM")
		case !m.Marked() && m.Status != care.Unmarked:
			return fault.NotAChoice.At("status", "a log entry's status must be open, done or skipped")
		}
		if err := checkID(cmp.Or(m.ID, m.ReminderID)); err != nil {
			return err
		}
		from, to = min(from, m.Date), max(to, m.Date)
	}
	known, err := r.store.Marks(ctx, r.access.Subject(), from, to)
	for _, m := range marks {
		if m.Marked() {
			m.MarkedBy = r.signature()
		}
		if !slices.ContainsFunc(known, func(old care.Mark) bool { return old.Key() == m.Key() }) {
			r.putMark(care.Mark{}, m)
		}
	}
	return err
}

func checkID(id string) error {
	if !ids.Valid(id) {
		return fault.Malformed.At("id", "%.40q is not a reminder's id", id)
	}
	return nil
}
