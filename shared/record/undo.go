package record

import (
	"context"
	"errors"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/memory"
	"petlore/shared/store"
)

// Undo takes back all that one of the person's receipts did, and nothing else. It is a
// conflict if any of that has been changed since, or if it has been undone already.
func (h *Household) Undo(ctx context.Context, token string) (store.Receipt, error) {
	u, err := h.tx.TakeUndo(ctx, token)
	if err != nil {
		return store.Receipt{}, err
	}
	r, err := h.Open(ctx, u.PetID)
	if err != nil {
		return store.Receipt{}, err
	}
	return r.do(ctx, undoing, func() (string, error) {
		changes, err := r.draft.Step(func() error {
			if err := r.checkUntouched(ctx, u.Facts); err != nil {
				return err
			}
			return r.draft.Revert(u.Facts)
		})
		if err == nil {
			err = r.permitted(changes, true)
		}
		for _, c := range slices.Backward(u.Reminders) {
			if err == nil {
				err = r.revertReminder(ctx, c)
			}
		}
		for _, c := range slices.Backward(u.Marks) {
			if err == nil {
				err = r.revertMark(ctx, c)
			}
		}
		if err == nil && u.Checkin != nil {
			err = r.revertCheckin(ctx, *u.Checkin, changes)
		}
		if err == nil && u.Nickname != "" {
			err = r.revertNickname(ctx, u.Nickname)
		}
		if errors.Is(err, memory.ErrChanged) {
			return "", memory.ErrChanged.Saying(r.say("notUndone"))
		}
		return r.say("undone", "{what}", u.Text), err
	})
}

// checkUntouched refuses to take back a fact that someone else has since repeated or confirmed.
func (r *Record) checkUntouched(ctx context.Context, changes []memory.Change) error {
	for _, c := range changes {
		if f, _ := r.draft.Get(c.After.ID); f.Version > c.After.Version && f.RenewedAt.After(c.After.RenewedAt) {
			last, err := r.store.Event(ctx, r.access.Subject(), f.Seq)
			if err != nil {
				return err
			} else if last.MemberID != r.access.MemberID() {
				return memory.ErrChanged
			}
		}
	}
	return nil
}

func (r *Record) revertReminder(ctx context.Context, c store.Changed[care.Reminder]) error {
	b, err := r.book(ctx, "", "")
	if err != nil {
		return err
	}
	if c.After == nil {
		if p := b.PlanOf(c.Before.MemoryID); p != nil && p.Reminds() && c.Before.Repeats() {
			return memory.ErrChanged // its medicine has been given another
		}
		restored := *c.Before
		restored.Through = time.Time{} // nothing was missed while it was gone
		return r.putReminder(b, nil, &restored)
	}
	p := b.Plan(c.After.ID)
	if p == nil || !sameReminder(p.Reminder, *c.After) {
		return memory.ErrChanged
	}
	if c.Before == nil {
		return r.putReminder(b, &p.Reminder, nil)
	}
	restored := *c.Before
	restored.Through, restored.Asked = p.Reminder.Through, p.Reminder.Asked
	if !restored.Since.Equal(p.Reminder.Since) {
		restored.Through, restored.Asked = r.now, nil
	}
	return r.putReminder(b, &p.Reminder, &restored)
}

func (r *Record) revertMark(ctx context.Context, c store.Changed[care.Mark]) error {
	b, err := r.book(ctx, c.After.Date, c.After.Date)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(b.Log, func(m care.Mark) bool { return m.Key() == c.After.Key() })
	if i < 0 {
		return memory.ErrChanged
	}
	now := b.Log[i]
	if now.Status != c.After.Status || !now.MarkedAt.Equal(c.After.MarkedAt) || !now.PutOff.Equal(c.After.PutOff) ||
		now.Note != c.After.Note || now.Dose != c.After.Dose || !now.At.Equal(c.After.At) {
		return memory.ErrChanged
	}
	var was care.Mark
	set(&was, c.Before)
	restored := now
	if !was.MarkedAt.Equal(now.MarkedAt) { // an amendment that is taken back leaves no trace of its own
		restored = now.TakeBack(r.signature(), r.now)
	}
	if restored.PutOff = was.PutOff; was.Marked() {
		was.TakenBack = restored.TakenBack
		restored = was
	}
	r.putMark(now, restored)
	return nil
}
