package record

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"petlore/shared/alert"
	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
	"petlore/shared/reading/rules"
	"petlore/shared/store"
)

// This file makes a day's check-in and takes it back. Its weight and readings are
// facts, and checkin_figures.go has those.

// CheckedIn is a day's check-in and what came of making it.
type CheckedIn struct {
	store.Checkin
	Measurements []Measurement  `json:"measurements,omitempty"`
	Receipt      store.Receipt  `json:"receipt"`
	Urgent       *care.Warning  `json:"urgent" doc:"Of an emergency in the note, or a reading of today that is past its limit"`
	Alerts       []alert.Notice `json:"alerts" doc:"Those that this check-in raised"`
	Saved        bool           `json:"saved" doc:"False only beside urgent, which no failure hides"`
	Reason       string         `json:"reason,omitempty" doc:"Why it was not saved"`
}

// MarshalJSON leaves out a score that was not given.
func (c CheckedIn) MarshalJSON() ([]byte, error) {
	type plain CheckedIn
	return json.Marshal(struct {
		plain
		Score *int `json:"score,omitempty"`
	}{plain(c), scoreOf(c.Checkin)})
}

// CheckIn lays e over a day's check-in, and raises or withdraws the alerts that follow.
// An import raises none.
func (r *Record) CheckIn(ctx context.Context, day civil.Date, e Entry) (out CheckedIn, err error) {
	if day, err = e.check(r.access, day, r.today()); err != nil {
		return out, err
	}
	weight, readings, err := e.figures()
	if err != nil {
		return out, err
	}
	if weight != nil {
		if unit, ok := language.WeightUnitOf(weight.Unit); ok {
			r.access.WeightUnit = unit // for the receipt, and the alert that this very weight may raise
		}
	}
	ledger, err := alert.Open(ctx, r.tx, r.access, r.now) // first, as it keeps other writers off the pet's days
	if err != nil {
		return out, err
	}
	old, exists, err := r.tx.Checkin(ctx, r.access.Subject(), day)
	if err != nil {
		return out, err
	}
	if !exists && e.WeightKg != nil && *weight == (memory.Value{}) {
		weight = nil // a blank in a new check-in, not a word on a weight told in chat
	}
	w := dayWriter{Record: r, day: old}
	out.Urgent = e.warning(r.access, day, r.today())
	out.Receipt, err = r.do(ctx, checkingIn, func() (string, error) {
		if err := w.write(ctx, e, weight, readings); err != nil {
			return "", err
		}
		if len(w.news) == 0 && w.question.ID == "" {
			return r.say("known", "{what}", r.say("sameCheckin", "{date}", string(day))), nil
		}
		r.done.Checkin = &store.Changed[store.Checkin]{After: new(r.access.OwnPart(w.day))}
		if exists {
			r.done.Checkin.Before = new(r.access.OwnPart(old))
		}
		return w.receiptText(), nil
	})
	if err != nil {
		return CheckedIn{}, err
	}
	if w.question.ID != "" {
		out.Receipt.Status, out.Receipt.MemoryID = store.Asks, w.question.ID
	}
	r.tx.PutCheckin(r.access.Subject(), w.day)
	if !r.importing() || day >= r.today().AddDays(-care.WeekDays) {
		r.tx.NoteCheckedIn(r.access.Subject())
	}
	shown := figuresOf(r.draft.Entries()).checkin(r.access, w.day)
	out.Checkin, out.Measurements, out.Saved = shown.Checkin, shown.Measurements, true
	if r.importing() {
		return out, nil
	}
	if w.noted {
		r.readNote(day, *e.Note)
	}
	out.Alerts, err = review(ctx, ledger, day, w.weighed)
	return out, err
}

func (r *Record) importing() bool { return r.occasion.Origin == memory.FromImport }

// review settles the alerts that a change to a day bears on.
func review(ctx context.Context, ledger *alert.Ledger, day civil.Date, weighed bool) ([]alert.Notice, error) {
	raised, err := ledger.ReviewDays(ctx, day)
	if err != nil || !weighed {
		return raised, err
	}
	lost, err := ledger.ReviewWeights(ctx, day)
	return append(raised, lost...), err
}

// dayWriter changes one day's check-in, and notes what is new in it.
type dayWriter struct {
	*Record
	day store.Checkin

	news           []string // for the receipt
	noted, weighed bool
	question       memory.Fact // a weight that waits for the owner's word
}

func (w *dayWriter) write(ctx context.Context, e Entry, weight *memory.Value, readings []Measurement) error {
	if err := w.rate(e); err != nil {
		return err
	}
	if e.Note != nil {
		if err := w.note(*e.Note); err != nil {
			return err
		}
	}
	if err := w.measure(readings); err != nil || weight == nil {
		return err
	}
	return w.weigh(ctx, *weight, e)
}

// rate sets the score and appetite that e names.
func (w *dayWriter) rate(e Entry) error {
	old, c := w.day, &w.day
	if e.Score != nil || e.Unscored {
		c.Score, c.Unscored = 0, e.Score == nil
	}
	set(&c.Score, e.Score)
	set(&c.Appetite, e.Appetite)
	rescored, refed := c.Score != old.Score || c.Unscored != old.Unscored, c.Appetite != old.Appetite
	if e.Score != nil || e.Unscored {
		w.access.Reports(&c.Reporters.Score, rescored)
	}
	if e.Appetite != nil {
		w.access.Reports(&c.Reporters.Appetite, refed)
	}
	if rescored && c.Unscored {
		w.tell(w.say("noScore"))
	} else if rescored {
		w.tell(w.say("score", "{n}", strconv.Itoa(c.Score)))
	}
	if refed {
		w.tell(w.say("appetite " + string(c.Appetite)))
	}
	switch overrides := rescored && !old.Unscored || refed && old.Appetite != ""; {
	case overrides && w.told() && old.WrittenAt.After(w.said):
		return w.changedSince(w.say("sameCheckin", "{date}", string(c.Date)))
	case (rescored || refed) && w.moment().After(old.WrittenAt):
		c.WrittenAt = w.moment().UTC()
	}
	return nil
}

// note makes text the person's own note. An imported one is nobody's.
func (w *dayWriter) note(text string) error {
	if text = strings.TrimSpace(text); w.importing() {
		w.day.Note = text
	} else if w.day, w.noted = w.access.WithNote(w.day, text); !w.noted {
		return nil
	}
	if text == "" {
		w.tell(w.say("without", "{what}", w.say("note")))
		return nil
	}
	w.tell(w.say("note"))
	return cmp.Or(checkNote(w.day.Note), w.storesText())
}

func (w *dayWriter) tell(what string) { w.news = append(w.news, what) }

func (w *dayWriter) receiptText() (text string) {
	if len(w.news) > 0 {
		text = w.say("checkedIn", "{date}", string(w.day.Date), "{what}", w.speaker().list(w.news))
	}
	if w.question.ID != "" {
		text = w.sentences(text, w.ask(w.question))
	}
	return text
}

// readNote has a note read into memory at once, if it has priority or a reading. Its 昨天 counts
// from the day of the check-in, however late that is filled in.
func (r *Record) readNote(day civil.Date, text string) {
	said := r.now
	if day < r.today() {
		said = day.Start(r.access.Zone())
	}
	if !rules.HasPriority(passage.Message{Text: text, Time: said}) && readingsIn(r.access, text, said) == nil {
		return
	}
	c := store.Conversation{ID: ids.At(r.now), PetID: r.access.Pet.ID, Origin: memory.FromCheckin, CreatedAt: r.now.UTC(), Pressing: 1}
	r.tx.AddTurn(&c, store.Turn{At: said.UTC(), Message: text})
	r.tx.PutConversation(c)
	r.tx.Enqueue(c.Extraction(r.access.ID))
}

// revertCheckin takes back the parts of a day that one check-in changed, and leaves
// those that others have. facts are what has been taken back with it.
func (r *Record) revertCheckin(ctx context.Context, change store.Changed[store.Checkin], facts []memory.Change) error {
	after, pet := *change.After, r.access.Subject()
	before := store.Checkin{Unscored: true}
	set(&before, change.Before)
	ledger, err := alert.Open(ctx, r.tx, r.access, r.now)
	if err != nil {
		return err
	}
	c, _, err := r.tx.Checkin(ctx, pet, after.Date)
	if err != nil {
		return err
	}
	weighed := before.WeightKg != after.WeightKg || slices.ContainsFunc(facts, func(c memory.Change) bool { return c.After.Slot == memory.Weight })
	by, was, left := &c.Reporters, before.Reporters, after.Reporters
	if (before.Score != after.Score || before.Unscored != after.Unscored) && by.Score != left.Score ||
		before.Appetite != after.Appetite && by.Appetite != left.Appetite || weighed && by.Weight != left.Weight {
		return fault.Stale.At("", "someone else has reported on that since; change the check-in instead")
	}
	revert(&by.Score, was.Score, left.Score)
	revert(&by.Appetite, was.Appetite, left.Appetite)
	revert(&by.Weight, was.Weight, left.Weight)
	note := r.access.OwnPart(c).Note
	if !revert(&c.Score, before.Score, after.Score) || !revert(&c.Unscored, before.Unscored, after.Unscored) || c.Unscored && c.Score != 0 ||
		!revert(&c.Appetite, before.Appetite, after.Appetite) || !revert(&note, before.Note, after.Note) ||
		!revert(&c.WeightKg, before.WeightKg, after.WeightKg) || !revert(&c.MemoryID, before.MemoryID, after.MemoryID) {
		return memory.ErrChanged
	}
	if before.Note != after.Note && note != "" {
		if err := r.storesText(); err != nil {
			return err
		}
	}
	c, _ = r.access.WithNote(c, note)
	c.WrittenAt = r.now.UTC()
	if change.Before == nil && c.Empty() && !figuresOf(r.draft.Entries()).checkedIn(c.Date) {
		r.tx.DeleteCheckin(pet, c.Date)
	} else {
		r.tx.PutCheckin(pet, c)
	}
	_, err = review(ctx, ledger, c.Date, weighed)
	return err
}

// revert puts a part back as it was before a change, and reports false if it has been changed again.
func revert[T comparable](part *T, before, after T) bool {
	if *part == after {
		*part = before
	}
	return *part == before || before == after
}
