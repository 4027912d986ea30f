package record

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/store"
)

const (
	maxDoseText = 80              // characters
	clockSkew   = 5 * time.Minute // by which a phone may be ahead
)

// Marking is what a person did about a dose or another reminder.
type Marking struct {
	Due       time.Time   `json:"due,omitzero" doc:"Which one: its due. Of a medicine, by default the nearest to at"`
	Status    care.Status `json:"status,omitempty" enum:"done,skipped,open" doc:"By default done; open takes a mark back"`
	At        time.Time   `json:"at,omitzero" doc:"When it was given. By default its due or, without one, now"`
	Dose      string      `json:"dose,omitempty" doc:"If it was not the prescribed one"`
	Note      string      `json:"note,omitempty" example:"吐出来一半" doc:"With the status and version of a marked row, it is added to that mark"`
	Extra     bool        `json:"extra,omitempty" doc:"It is a further dose, and none of those that are due"`
	Version   int         `json:"version,omitempty" doc:"Of the row that the person saw"`
	RequestID string      `json:"requestId,omitempty" maxLength:"128" doc:"A repeat with the same id logs nothing twice"`

	Confirmed bool `json:"-"` // they know that it is too soon after the last
	Undated   bool `json:"-"` // their words name no day, and Due is a guess at it
	ByOther   bool `json:"-"` // they tell of a dose that someone else gave
}

// Marked is a dose as an operation has left it.
type Marked struct {
	Occurrence
	Receipt store.Receipt `json:"receipt"`
	Urgent  *care.Warning `json:"urgent,omitempty" doc:"Of a dose that was told although it came too soon"`
}

// Mark marks a dose as given or skipped, takes its mark back, or logs a further one. id is
// that of a reminder, or of any entry of a medicine.
//
// A dose that comes too soon after another needs confirming. One that is told has
// happened, so it is recorded, with a warning.
func (r *Record) Mark(ctx context.Context, id string, m Marking) (out Marked, err error) {
	out.Receipt, err = r.do(ctx, marking, func() (string, error) {
		if err := r.checkMarking(&m); err != nil {
			return "", err
		}
		b, d, err := r.findDose(ctx, id, m)
		if err != nil {
			return "", err
		}
		text, err := r.mark(b, &d, m, &out)
		out.Occurrence = r.speaker().occurrence(b, d)
		return text, err
	})
	return out, err
}

func (r *Record) checkMarking(m *Marking) error {
	m.Status, m.Dose, m.Note = cmp.Or(m.Status, care.Done), language.OneLine(m.Dose), language.OneLine(m.Note)
	switch {
	case !slices.Contains([]care.Status{care.Done, care.Skipped, care.Unmarked}, m.Status):
		return fault.NotAChoice.At("status", "status must be done, skipped or open")
	case m.At.After(r.now.Add(clockSkew)):
		return fault.InFuture.At("at", "at is in the future")
	case utf8.RuneCountInString(m.Dose) > maxDoseText:
		return fault.TooLong.At("dose", "dose is over the limit of %d characters", maxDoseText)
	case utf8.RuneCountInString(m.Note) > maxText:
		return fault.TooLong.At("note", "note is over the limit of %d characters", maxText)
	case m.Dose != "" || m.Note != "":
		return r.storesText()
	}
	return nil
}

func earliest(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }

// mark does to d what m says, and returns the text of the receipt.
func (r *Record) mark(b *care.Book, d *care.Dose, m Marking, out *Marked) (string, error) {
	if was := d.Mark; was.Marked() && was.Status == m.Status && m.Version == d.Version() && m.Note != "" { // they see the mark, and add to it
		return r.amendMark(b, d, Marking{Note: m.Note}, out), nil
	}
	if same, found := r.retold(b, *d, m); found {
		if *d = same; same.Mark.RequestID == m.RequestID || touchedAfter(same.Mark, r.said) {
			return r.sayAlready(same), nil
		}
		return r.amendMark(b, d, m, out), nil
	}
	if repeat, err := r.admitMark(*d, m); repeat || err != nil {
		return r.sayAlready(*d), err
	}
	if d.Status() == m.Status { // given once more
		*d = d.Plan.Unscheduled(earliest(cmp.Or(m.At, m.Due, r.moment()), r.moment()).In(r.now.Location()))
	}
	next := r.markOf(*d, m)
	switch other, soon := b.TooSoon(*d, next.GivenAt(b.Zone)); {
	case !soon || m.Status != care.Done:
	case r.told():
		next.Doubled, out.Urgent = true, r.warnDoubled(other)
	case !m.Confirmed:
		return "", fault.TooSoon.At("", "%s gave a dose at %s, which is too close; if this one was given too, repeat with ?confirm=true",
			r.speaker().who(other.MarkedBy), other.GivenAt(b.Zone).Format(time.RFC3339)).Saying(r.say("askTooSoon", "{why}", r.speaker().tooSoon(other)))
	}
	phrase := string(m.Status)
	if next.Extra && m.Status == care.Done {
		if _, taken := d.Plan.Medicine.On(d.Date); !taken && !r.told() && !m.Confirmed {
			return "", fault.Unlikely.At("at", "the medicine was not being given on %s; if it was, repeat with ?confirm=true", d.Date).
				Saying(r.say("askEnded", "{name}", d.Plan.Medicine.Name))
		}
		phrase = "extra"
	}
	r.putMark(d.Mark, next)
	d.Mark = next
	return r.sayOf(*d, phrase), nil
}

// amendMark lays over the mark of d what is now said of that same dose: how much, when, or a note.
func (r *Record) amendMark(b *care.Book, d *care.Dose, m Marking, out *Marked) (text string) {
	was, next := d.Mark, &d.Mark
	if otherAmount(m.Dose, was.Dose) {
		next.Dose, next.Text, next.TakenBack = m.Dose, d.Plan.Label(m.Dose, r.access.Lang()), was.TakeBack(r.signature(), r.moment()).TakenBack
	}
	if !m.At.IsZero() && m.At.Sub(was.GivenAt(b.Zone)).Abs() >= sameTelling/2 {
		next.At = earliest(m.At, r.now).UTC()
		if other, soon := b.TooSoon(*d, next.At); soon {
			next.Doubled, out.Urgent = true, r.warnDoubled(other)
		}
	}
	if next.Dose != was.Dose || !next.At.Equal(was.At) {
		text = r.say("edited", "{what}", r.speaker().when(next.GivenAt(b.Zone))+" "+next.Text)
	}
	if m.Note != "" && (!r.told() || !strings.Contains(was.Note, m.Note)) {
		if next.Note = m.Note; r.told() && was.Note != "" {
			next.Note = language.Clip(r.speaker().list([]string{was.Note, m.Note}), maxText)
		}
		text = r.sentences(text, r.say("noted", "{what}", next.Text, "{note}", m.Note))
	}
	if r.told() && was.ByOther && !m.ByOther && was.MarkedBy != r.signature() { // it is now known who gave it
		next.MarkedBy, next.ByOther = r.signature(), false
	} else if text == "" {
		return r.sayAlready(*d)
	}
	r.putMark(was, *next)
	return cmp.Or(text, r.sayOf(*d, "done"))
}

// otherAmount reports whether a dose that is told differs from one on record by more than its spelling.
func otherAmount(told, known string) bool {
	return told != "" && !slices.EqualFunc(language.FindAmounts(told), language.FindAmounts(known), func(a, b language.Amount) bool {
		return a.Value == b.Value && (a.Unit == b.Unit || a.Unit == "" || b.Unit == "")
	})
}

func (r *Record) warnDoubled(other care.Mark) *care.Warning {
	return &care.Warning{Reason: r.say("doubledReason"), Advice: r.say("doubledAdvice", "{why}", r.speaker().tooSoon(other))}
}

// admitMark says why m may not be done to d as it stands, or that it only repeats what is there.
func (r *Record) admitMark(d care.Dose, m Marking) (repeat bool, _ error) {
	was, mine := d.Mark, d.Mark.MarkedBy == r.signature()
	switch {
	case m.RequestID != "" && was.RequestID == m.RequestID && d.Status() == m.Status:
		return true, nil
	case was.Marked() && m.Status != care.Unmarked && !m.Due.IsZero() && !r.told():
		return false, fault.AlreadyMarked.At("", "already marked %s by %s at %s", was.Status, r.speaker().who(was.MarkedBy),
			was.MarkedAt.In(r.now.Location()).Format(time.RFC3339)).Saying(r.sayAlready(d))
	case m.Version != 0 && m.Version != d.Version():
		text := r.sayOf(d, "staleDose")
		if was.Marked() {
			text = r.sayAlready(d)
		}
		return false, fault.Stale.At("version", "version is stale: this has changed since; read it again").Saying(text)
	case d.Status() == m.Status:
		return m.Status != care.Done || d.Plan.Medicine == nil, nil // or it is a second dose
	case r.told() && touchedAfter(was, r.said):
		return false, r.changedSince(d.Label(r.access.Lang()))
	case was.Status == care.Done && m.Status == care.Skipped && (!r.told() || !mine):
		return false, fault.AlreadyMarked.At("", "already marked done; take that back first").Saying(r.sayAlready(d))
	case m.Status == care.Done && d.Plan.Medicine != nil && d.Date > r.today() && d.Due.Sub(r.now) > early && !m.Confirmed:
		return false, fault.Unlikely.At("due", "this dose is not due until a later day; if it was given, repeat with ?confirm=true").Saying(r.sayOf(d, "askAhead"))
	case m.Status == care.Done && !m.Due.IsZero() && !m.At.IsZero() && d.Strays(m.At):
		return false, fault.OutOfRange.At("at", "at is days from the time that this dose was due; log it as an extra one").Saying(r.sayOf(d, "strays"))
	}
	return false, nil
}

func (r *Record) sayOf(d care.Dose, phrase string) string {
	s := r.speaker()
	return s.say(phrase, "{when}", s.when(d.Due), "{what}", d.Label(r.access.Lang()), "{who}", s.who(d.Mark.MarkedBy), "{at}", s.when(d.Mark.MarkedAt))
}

func (r *Record) sayAlready(d care.Dose) string {
	return r.sayOf(d, map[care.Status]string{care.Done: "alreadyDone", care.Skipped: "alreadySkipped", care.Unmarked: "open"}[d.Status()])
}

func touchedAfter(m care.Mark, t time.Time) bool {
	return m.MarkedAt.After(t) || slices.ContainsFunc(m.TakenBack, func(trace care.Trace) bool { return trace.At.After(t) })
}

// markOf returns the row of d after a marking.
func (r *Record) markOf(d care.Dose, m Marking) care.Mark {
	row := r.rowOf(d).TakeBack(r.signature(), r.moment())
	if row.RequestID = m.RequestID; m.Status == care.Unmarked {
		return row
	}
	row.Status, row.MarkedBy, row.MarkedAt, row.Note = m.Status, r.signature(), r.moment().UTC(), m.Note
	row.Dose, row.ByOther = cmp.Or(m.Dose, d.Dose), m.ByOther
	row.Text = d.Plan.Label(row.Dose, r.access.Lang())
	switch {
	case m.Status != care.Done:
	case !m.At.IsZero():
		row.At = earliest(m.At, r.now).UTC()
	case m.Due.IsZero() && (!r.told() || r.moment().Sub(d.Due) < early):
		row.At = row.MarkedAt
	default:
		row.At = earliest(d.Due, row.MarkedAt).UTC()
	}
	return row
}

// rowOf returns the row that d has in the log, or a new one, saying which dose it is now.
func (r *Record) rowOf(d care.Dose) care.Mark {
	row := d.Mark
	if row.Status == "" {
		row = care.Mark{ID: ids.At(r.now), Date: d.Date, Time: d.Time, Status: care.Unmarked, Extra: !d.Scheduled(), Text: d.Label(r.access.Lang())}
	}
	if d.Scheduled() {
		row.Nth, row.Of, row.Times, row.MemoryID = d.Nth, d.Of, memory.TimesOf(d.Times...), d.MemoryID
	}
	if row.MemoryID = cmp.Or(row.MemoryID, d.MemoryID); row.ID != "" {
		row.ReminderID = d.Plan.Reminder.ID
	}
	return row
}

// bearsOnDoubling reports whether a change doubles a dose, or alters one that was given.
func bearsOnDoubling(c store.Changed[care.Mark]) bool {
	return c.After.Doubled || c.Before != nil && (c.Before.Status == care.Done || c.After.Status == care.Done && len(c.Before.TakenBack) > 0)
}

func (r *Record) signature() string { return cmp.Or(r.access.MemberID(), r.access.ID) }

// putMark writes a row of the log, which was as before or, if that is zero, not there.
func (r *Record) putMark(before, after care.Mark) {
	c := store.Changed[care.Mark]{After: &after}
	if before.Status != "" {
		c.Before = &before
	}
	r.marks[after.Key()], r.done.Marks = after, append(r.done.Marks, c)
}
