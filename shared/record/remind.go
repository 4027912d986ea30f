package record

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	maxReminders = 100 // of a pet
	maxText      = 200 // characters
	usualTime    = "09:00"
)

var (
	errNoReminder       = fault.New(fault.NotFound, "there is no such reminder or medicine")
	errTooManyReminders = fault.TooMany.At("", "the limit of %d reminders a pet is reached; delete one that is over", maxReminders)
)

// ReminderChange names the parts of a reminder to set. A new one needs a text or a medicine.
type ReminderChange struct {
	Text        *string          `json:"text,omitempty" example:"喂药"`
	Date        *string          `json:"date,omitempty" doc:"The first day; by default today"`
	Times       []string         `json:"times,omitempty" example:"[\"08:00\",\"20:00\"]" doc:"By the owner's clock; by default the medicine's, or 09:00"`
	EveryDays   *int             `json:"everyDays,omitempty" doc:"Takes the place of weekdays and everyMonths; 0 for once"`
	Weekdays    *memory.Weekdays `json:"weekdays,omitempty" doc:"Takes the place of everyDays and everyMonths"`
	EveryMonths *int             `json:"everyMonths,omitempty" doc:"Takes the place of everyDays and weekdays; 0 for once"`
	Until       *string          `json:"until,omitempty" doc:"The last day; empty for none"`
	MemoryID    *string          `json:"memoryId,omitempty" doc:"A medicine to follow; empty for none"`
}

// over returns r with the parts that c names, unchecked.
func (c ReminderChange) over(r care.Reminder) care.Reminder {
	set(&r.Text, c.Text)
	set(&r.MemoryID, c.MemoryID)
	set((*string)(&r.Date), c.Date)
	set((*string)(&r.Until), c.Until)
	if len(c.Times) > 0 {
		r.Times = c.Times
	}
	if c.rhythm().Repeats() {
		r.EveryDays, r.Weekdays, r.EveryMonths = 0, "", 0
	}
	set(&r.EveryDays, c.EveryDays)
	set(&r.Weekdays, c.Weekdays)
	set(&r.EveryMonths, c.EveryMonths)
	return r
}

func (c ReminderChange) rhythm() (s care.Schedule) {
	set(&s.EveryDays, c.EveryDays)
	set(&s.Weekdays, c.Weekdays)
	set(&s.EveryMonths, c.EveryMonths)
	return s
}

// SetReminder is a reminder as an operation has left it.
type SetReminder struct {
	Reminder
	Receipt store.Receipt `json:"receipt"`
}

// Remind sets a reminder. If there is one that does the same, as there is for a medicine
// that has any, it returns that instead.
func (r *Record) Remind(ctx context.Context, c ReminderChange) (SetReminder, error) {
	return r.onReminder(ctx, reminding, func(b *care.Book) (id, phrase string, err error) {
		next := c.over(care.Reminder{ID: ids.At(r.now), CreatedAt: r.moment().UTC(), Through: r.moment()})
		if err := r.storesText(); err != nil {
			return "", "", err
		}
		if c.MemoryID == nil {
			next.MemoryID = r.medicineIn(b, next)
		}
		if p := b.PlanOf(next.MemoryID); p != nil && p.Reminds() && (p.Reminder.Until == "" || p.Reminder.Until >= r.today()) {
			return p.Reminder.ID, "reminded", nil
		} else if p != nil && p.Reminds() { // it has run out, and begins again
			c.Date, c.Until = cmp.Or(c.Date, new(string(r.today()))), cmp.Or(c.Until, new(""))
			id, err = r.changeReminder(b, p, c)
			return id, "reminding", err
		}
		if r.told() && next.MemoryID == "" && next.Date == "" && len(next.Times) == 0 && !next.Repeats() {
			return "", "", fault.Required.At("times", "the reminder has no day or time").Saying(r.say("noWhen", "{what}", next.Text))
		}
		undated := next.Date == ""
		next.Date = cmp.Or(next.Date, civil.DateOf(r.moment()))
		if err := r.fitReminder(b, &next, nil, c); err != nil {
			return "", "", err
		}
		if last := next.Date.At(next.Times[len(next.Times)-1], b.Zone); r.told() && undated && !next.Repeats() && !last.After(r.moment()) {
			next.Date = next.Date.AddDays(1) // "at 8am", said in the evening
		}
		if c.MemoryID == nil && !next.Repeats() {
			if p := r.doubled(b, next); p != nil {
				return p.Reminder.ID, "reminded", nil
			}
		}
		for _, p := range b.Plans {
			if p.Reminds() && p.Medicine == nil && next.MemoryID == "" && r.does(p.Reminder, next) {
				return p.Reminder.ID, "reminded", nil
			}
		}
		if first := next.First(civil.DateOf(r.moment())); r.told() && (first == "" || !next.Repeats() && !first.At(next.Times[len(next.Times)-1], b.Zone).After(r.moment())) {
			return "", "", fault.InPast.At("date", "the reminder would never fall due").Saying(r.say("neverDue", "{what}", next.Text))
		}
		return next.ID, "reminding", r.putReminder(b, nil, &next)
	})
}

// does reports whether a reminder already does what wanted would, from now on.
func (r *Record) does(old, wanted care.Reminder) bool {
	sameThing := language.Key(old.Text) == language.Key(wanted.Text) ||
		r.told() && (language.Covers(old.Text, wanted.Text) || strings.Contains(language.Key(old.Text), language.Key(wanted.Text)))
	sameStart := old.Date == wanted.Date || old.Repeats() && old.First(r.today()) == wanted.First(r.today())
	return sameThing && sameStart && old.SameRhythm(wanted.Schedule) && old.Until == wanted.Until && slices.Equal(old.Times, wanted.Times)
}

// onReminder is one operation on a reminder. op returns which, and the phrase of the receipt.
func (r *Record) onReminder(ctx context.Context, kind string, op func(*care.Book) (id, phrase string, _ error)) (out SetReminder, err error) {
	out.Receipt, err = r.do(ctx, kind, func() (string, error) {
		before, err := r.book(ctx, "", "")
		if err != nil {
			return "", err
		}
		id, phrase, err := op(before)
		if err != nil {
			return "", err
		}
		after, err := r.book(ctx, r.today(), r.today())
		if err != nil {
			return "", err
		}
		if p := after.Plan(id); p != nil {
			out.Reminder = r.speaker().reminder(after, p)
		} else {
			out.Reminder = r.speaker().reminder(before, before.Plan(id))
			out.State, out.Next = care.Over, nil
		}
		return r.say(phrase, "{what}", out.Label, "{when}", r.speaker().schedule(out.Schedule)), nil
	})
	return out, err
}

// reminderOf returns the plan of a reminder, or of a medicine that has one.
func (r *Record) reminderOf(b *care.Book, id string) (*care.Plan, error) {
	switch p := cmp.Or(b.Plan(id), b.PlanOf(id)); {
	case p == nil:
		return nil, errNoReminder
	case !p.Reminds():
		return nil, errNoReminder.Saying(r.say("noReminder", "{name}", p.Medicine.Name))
	case r.told() && p.Reminder.ChangedAt.After(r.said):
		return nil, r.changedSince(p.Reminder.Text)
	default:
		return p, nil
	}
}

// Move changes a reminder. Moving the times of a medicine's moves the medicine's own.
// id is that of the reminder, or of any entry of its medicine.
func (r *Record) Move(ctx context.Context, id string, c ReminderChange) (SetReminder, error) {
	return r.onReminder(ctx, moving, func(b *care.Book) (_, phrase string, err error) {
		p, err := r.reminderOf(b, id)
		if err == nil && c.Text != nil && *c.Text != p.Reminder.Text {
			err = r.storesText()
		}
		if err == nil {
			id, err = r.changeReminder(b, p, c)
		}
		return id, "moved", err
	})
}

func (r *Record) changeReminder(b *care.Book, p *care.Plan, c ReminderChange) (id string, err error) {
	old := p.Reminder
	shown := old
	if c.MemoryID != nil && !slices.Contains([]*care.Plan{p}, b.PlanOf(*c.MemoryID)) {
		shown.Schedule, _ = p.On(r.today()) // it leaves its medicine, and keeps the times that it had from it
	}
	next := c.over(shown)
	next.Date = cmp.Or(next.Date, r.today())
	if err := r.fitReminder(b, &next, p, c); err != nil {
		return "", err
	}
	was, _ := p.On(r.today())
	renumbered := len(next.Times) != len(was.Times) || !slices.IsSorted(care.Paired(was.Times, next.Times))
	if renumbered || next.Date != old.Date || !next.SameRhythm(old.Schedule) && !next.SameRhythm(was) {
		next.Since, next.Through, next.Asked = r.now.UTC(), r.now, nil
	} else if next.Through.IsZero() || next.Through.After(r.now) {
		next.Through = r.now
	}
	if next.ChangedAt = r.moment().UTC(); sameReminder(next, old) {
		return old.ID, nil
	}
	return old.ID, r.putReminder(b, &old, &next)
}

// Cancel deletes a reminder. Its marks stay, and so does its medicine. id is as for [Record.Move].
// That of a medicine which is still given is not cancelled by words alone.
func (r *Record) Cancel(ctx context.Context, id string, confirmed bool) (SetReminder, error) {
	return r.onReminder(ctx, cancelling, func(b *care.Book) (_, phrase string, err error) {
		p, err := r.reminderOf(b, id)
		if err != nil {
			return "", "", err
		}
		if _, goesOn := b.Next(p, r.now); goesOn && p.Medicine != nil && !confirmed {
			return "", "", fault.New(fault.ConfirmationRequired, "its medicine is still given").Saying(r.say("askCancel", "{name}", p.Medicine.Name))
		}
		return p.Reminder.ID, "cancelled", r.putReminder(b, &p.Reminder, nil)
	})
}

// putReminder writes a reminder as it is after a change. Nil is none.
func (r *Record) putReminder(b *care.Book, before, after *care.Reminder) error {
	all := b.Stored()
	at := len(all.Items)
	if before != nil {
		at = slices.IndexFunc(all.Items, func(old care.Reminder) bool { return old.ID == before.ID })
		if all.Items = slices.Delete(all.Items, at, at+1); after == nil && before.MemoryID != "" && before.Repeats() {
			all.Former[before.ID] = before.MemoryID
		}
	}
	if after != nil {
		all.Items = slices.Insert(all.Items, at, *after)
	}
	if len(all.Items) > maxReminders {
		return errTooManyReminders
	}
	r.reminders, r.done.Reminders = &all, append(r.done.Reminders, store.Changed[care.Reminder]{Before: before, After: after})
	return nil
}

func sameReminder(a, b care.Reminder) bool {
	return a.Text == b.Text && a.MemoryID == b.MemoryID && a.Date == b.Date && a.Until == b.Until && a.SameRhythm(b.Schedule) && slices.Equal(a.Times, b.Times)
}

// fitReminder puts a reminder in its stored form, or says what is wrong with it. old is
// its plan until now, or nil, and c what was asked for.
func (r *Record) fitReminder(b *care.Book, next *care.Reminder, old *care.Plan, c ReminderChange) error {
	if err := next.Fit(); err != nil {
		return err
	}
	once := old != nil && old.Medicine == nil && next.MemoryID == old.Reminder.MemoryID && !next.Repeats() // as format 1 could store
	if next.MemoryID != "" && !once {
		if err := r.follow(b, next, old, c); err != nil {
			return err
		}
	}
	if len(next.Times) == 0 {
		next.Times = []string{usualTime}
	}
	return checkText(next)
}

func checkText(r *care.Reminder) error {
	switch r.Text = language.OneLine(r.Text); {
	case r.Text == "":
		return fault.Required.At("text", "text is empty")
	case utf8.RuneCountInString(r.Text) > maxText:
		return fault.TooLong.At("text", "text is over the limit of %d characters", maxText)
	}
	return nil
}
