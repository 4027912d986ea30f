package upkeep

import (
	"context"
	_ "embed"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"petlore/shared/alert"
	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/notify"
	"petlore/shared/record"
	"petlore/shared/store"
)

//go:embed timer.json
var timerJSON []byte

var timerTexts = embedded.JSON[struct {
	Message, And, Check, Late, TooSoon, Question, Missed language.Phrase
}](timerJSON)

// Timer sends the reminders that owners have set. Each pet has one job, due at
// its next dose.
type Timer struct {
	Store  *store.Store
	Notify notify.Service
}

// message is one person's copy of what is due.
type message struct {
	to store.Access
	store.Notification
}

// Job tells a pet's family what has fallen due. It needs no lease: the commit that
// notes what was asked for also moves the job on, and fails if anyone has touched the
// job or the reminders since, as every change that matters does.
func (t Timer) Job(ctx context.Context, job store.Job) error {
	var messages []message
	err := t.Store.Update(ctx, store.Scope{OwnerID: job.OwnerID, PetID: job.PetID}, func(tx *store.Tx) (err error) {
		messages, err = t.raise(ctx, tx, job)
		return err
	})
	if err != nil {
		return err
	}
	return t.push(ctx, messages)
}

// push sends each message, whatever becomes of the others.
func (t Timer) push(ctx context.Context, messages []message) error {
	var g errgroup.Group
	for _, m := range messages {
		g.Go(func() error {
			if err := t.Notify.Push(ctx, m.to, m.Notification); !fault.Gone(err) { // as when that person has just left
				return err
			}
			return nil
		})
	}
	return g.Wait()
}

func (t Timer) raise(ctx context.Context, tx *store.Tx, job store.Job) (messages []message, err error) {
	if _, _, err = tx.Job(ctx, job); err != nil { // before all that it vouches for
		return nil, err
	}
	a, err := t.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return nil, err
	}
	reminders, err := tx.Reminders(ctx, a.Subject())
	if err != nil || len(reminders.Items) == 0 {
		tx.Cancel(job)
		return nil, err
	}
	now := t.Store.Now().In(a.Zone())
	book, err := record.BookWith(ctx, t.Store, a, reminders, reminders.Unasked(now), civil.DateOf(now))
	if err != nil {
		return nil, err
	}
	round := book.Round(now)
	if tx.PutReminders(a.Subject(), round.Reminders); round.Next.IsZero() {
		tx.Cancel(job)
	} else {
		tx.Enqueue(store.Job{Kind: job.Kind, OwnerID: job.OwnerID, PetID: job.PetID, Due: round.Next})
	}
	if len(round.Ask) == 0 || !alert.Wanted(a.Pet, store.ReminderDue) {
		return nil, nil
	}
	everyone, err := tx.Everyone(ctx, a)
	for _, to := range everyone {
		if !to.Pet.Mutes(store.ReminderDue) {
			messages = append(messages, message{to, t.Notify.Hold(tx, to.ID, notification(to, book, round, now))})
		}
	}
	return messages, err
}

// notification words a round as one message, since each costs the owner a grant.
func notification(to store.Access, book *care.Book, round care.Round, now time.Time) store.Notification {
	var (
		lang, say     = to.Lang(), timerTexts()
		titles, lines []string
	)
	for _, d := range round.Ask {
		o, when := record.Describe(to, book, d, now), d.Due.Format(civil.Clock)
		if day := civil.DateOf(d.Due); day != civil.DateOf(now) {
			when = string(day) + " " + when
		}
		title, line := o.Text, say.Message.In(lang, "{pet}", to.Pet.Name, "{time}", when, "{text}", o.Text)
		if d.TooLate(now) {
			title, line = say.Late.In(lang, "{line}", title), say.Late.In(lang, "{line}", line)
		} else if o.TooSoon != "" {
			line = say.TooSoon.In(lang, "{line}", line, "{why}", o.TooSoon)
		}
		if o.Question != "" {
			line = say.Question.In(lang, "{line}", line, "{question}", o.Question)
		}
		if lines = append(lines, line); o.TooSoon+o.Question == "" {
			titles = append(titles, title)
		} else { // WeChat shows only the first 20 characters
			titles = append([]string{say.Check.In(lang, "{text}", title)}, titles...)
		}
	}
	if round.Missed > 0 {
		lines = append(lines, say.Missed.In(lang, "{n}", strconv.Itoa(round.Missed)))
	}
	and := say.And.In(lang)
	return store.Notification{
		ID: ids.At(now), PetID: to.Pet.ID, Kind: store.ReminderDue, CreatedAt: now.UTC(),
		Title: strings.Join(titles, and), Message: strings.Join(lines, and),
	}
}
