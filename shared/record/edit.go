package record

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"petlore/shared/care"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
	"petlore/shared/store"
)

// Target is the fact that a person means to change.
type Target struct {
	ID        string
	Version   int  // the one they saw; 0 for whichever is current
	Confirmed bool // they know that it may be sensitive
}

// Memory is a fact as an operation has left it.
type Memory struct {
	memory.View
	Receipt store.Receipt `json:"receipt"`
	Urgent  *care.Warning `json:"urgent,omitempty" doc:"Of a reading of today that is past its limit"`
}

var errSensitive = fault.New(fault.ConfirmationRequired, "this memory is sensitive; repeat with ?confirm=true")

// alter is one operation on the target, if the person saw its current version. A change
// to a sensitive fact must be confirmed, and a death is its owner's to take back.
func (r *Record) alter(ctx context.Context, kind string, t Target, op func(memory.Fact) (_ memory.Fact, text string, _ error)) (m Memory, err error) {
	var f memory.Fact
	m.Receipt, err = r.do(ctx, kind, func() (text string, err error) {
		if f, err = r.draft.Get(t.ID); err != nil {
			return "", err
		}
		if err := r.store.Reach(ctx, r.access, &f); err != nil {
			return "", err
		}
		if cmp.Or(t.Version, f.Version) != f.Version {
			return "", fault.Stale.At("version", "version is stale: the memory is at version %d", f.Version)
		}
		before := r.draft.Entries()
		changes, err := r.draft.Step(func() (err error) {
			f, text, err = op(f)
			return err
		})
		if err == nil && slices.ContainsFunc(changes, renamesMedicine) {
			if err = r.dropTwins(ctx, f.ID); len(r.draft.Entries().Runs(memory.Medication)) < len(before.Runs(memory.Medication)) {
				text = r.sentences(text, r.say("joined", "{name}", f.Value.Name))
			}
		}
		return text, cmp.Or(err, r.permitted(changes, t.Confirmed))
	})
	if m.View = r.view(f); kind == editing {
		m.Urgent = r.warn(f)
	}
	return m, err
}

func renamesMedicine(c memory.Change) bool {
	return c.Before != nil && c.Before.Slot == memory.Medication && c.Before.Value.Name != c.After.Value.Name
}

func (r *Record) permitted(changes []memory.Change, confirmed bool) error {
	for _, c := range changes {
		switch was := c.Before; {
		case was == nil:
		case was.Slot == memory.Deceased && was.Status == memory.Active && r.access.Pet.Deceased && r.access.MemberID() != "":
			return fault.New(fault.Forbidden, "only this pet's owner can change the record of its death").Saying(r.say("ownersDeath"))
		case was.Sensitive() && !confirmed:
			return errSensitive.Saying(r.say("askSensitive", "{what}", was.Content))
		}
	}
	return nil
}

func (r *Record) view(f memory.Fact) memory.View { return View(r.access, f, r.now) }

// Edit changes a fact in place. If it then names several things, it keeps the first and
// the others become facts of their own.
func (r *Record) Edit(ctx context.Context, t Target, c MemoryChange) (Memory, error) {
	return r.alter(ctx, editing, t, func(old memory.Fact) (memory.Fact, string, error) {
		claims, err := r.revised(old, c)
		if err = cmp.Or(err, r.storesText()); err != nil {
			return old, "", err
		}
		answers := Answers{Confirmed: t.Confirmed}
		next, err := r.plausible(claims[0], answers)
		if kg := next.Value.Kg; err == nil && kg != old.Value.Kg && kg != 0 && !language.PossibleWeight(r.access.Pet.Species(), kg) {
			// Every edit of a weight is confirmed, so that does not vouch for this one.
			err = fault.Implausible.At("value.amount", "a weight of %g kg is not possible for this pet; check the figure and its unit", kg)
		}
		if err != nil {
			return old, "", err
		}
		if was := claimOf(old); len(claims) == 1 && cmp.Or(next.Date, old.Date) == old.Date && sameClaim(next, was) {
			return old, r.say("unchanged", "{what}", old.Content), nil
		}
		f, err := r.edit(old.ID, next)
		things := []string{r.describe(f)}
		for _, more := range claims[1:] {
			outcomes, addErr := r.add(more, answers)
			for _, o := range outcomes {
				things = append(things, r.describe(o.Fact))
			}
			err = cmp.Or(err, addErr)
		}
		return f, r.sentences(r.say("edited", "{what}", r.speaker().list(things)), r.holdsNow(f)), err
	})
}

func sameClaim(a, b memory.Claim) bool {
	return a.Content == b.Content && a.Category == b.Category && a.Slot == b.Slot && a.Value == b.Value &&
		a.Importance == b.Importance && a.Confidence == b.Confidence && a.Source == b.Source
}

// claimOf returns the claim that would leave f as it is.
func claimOf(f memory.Fact) memory.Claim {
	return memory.Claim{
		Category: f.Category, Content: f.Content, Slot: f.Slot, Value: f.Value, Vague: f.Vague,
		Importance: f.Importance, Confidence: f.Confidence, Source: f.Source,
	}
}

func (r *Record) edit(id string, c memory.Claim) (memory.Fact, error) {
	c.Value, c.Vague = rules.Name(c.Slot, c.Value, c.Content, r.now)
	return r.draft.Edit(id, c, func(other memory.Fact) string {
		renamed := other.Value
		renamed.Name = c.Value.Name
		return reword(other, renamed, care.Note(other), r.access.Lang())
	})
}

// reword returns the words of f for another value, followed by a note.
func reword(f memory.Fact, v memory.Value, note string, lang language.Lang) string {
	sentence := care.Sentence(f.Slot, v, lang)
	if sentence == "" || v == f.Value && note == care.Note(f) {
		return f.Content
	}
	return language.Clip(care.WithNote(sentence, note, lang), memory.MaxContent)
}

// holdsNow says what holds in the place of an entry that does not, if anything.
func (r *Record) holdsNow(f memory.Fact) string {
	if now := r.holder(f); now != nil {
		return r.say("holdsNow", "{now}", r.describe(*now))
	}
	return ""
}

// Confirm renews a fact, or accepts a pending one and does what it proposed.
func (r *Record) Confirm(ctx context.Context, t Target) (Memory, error) {
	t.Confirmed = true
	return r.alter(ctx, confirming, t, func(f memory.Fact) (_ memory.Fact, text string, err error) {
		old, missing := r.draft.Get(f.Replaces)
		switch aimed := f.Status == memory.Pending && missing == nil; {
		case aimed && f.Proposes == memory.Delete:
			r.draft.Absorb(f.ID)
			f, err = r.draft.DeleteFor(old.ID, f.ID)
			return f, r.sentences(r.say("deleted", "{what}", r.describe(f)), r.holdsNow(f)), err
		case aimed && old.Entry() && (old.OnRecord() || f.Slot == memory.Medication && f.Value.Stopped):
			return r.acceptEntry(f, old)
		case aimed && old.Risk():
			f, err = r.acceptEnd(f, old)
		default:
			f, err = r.draft.Confirm(f.ID)
		}
		return f, r.say("confirmed", "{what}", r.describe(f)), err
	})
}

// acceptEntry carries out a proposal that is aimed at an entry.
func (r *Record) acceptEntry(f, old memory.Fact) (_ memory.Fact, text string, err error) {
	m := r.medicineOf(old.ID)
	if m != nil && f.Proposes != memory.Update && (f.Slot == "" || f.Value.None) { // as format 1 stored it
		c := asPrescription(memory.Claim{Content: f.Content, SaidAt: f.CreatedAt, Confidence: f.Confidence})
		c.Value.Name = old.Value.Name
		if f, err = r.edit(f.ID, c); err != nil {
			return f, "", err
		}
	}
	switch {
	case m != nil && f.Value.Stopped:
		return r.confirmStop(f, m)
	case f.Proposes == memory.Correct && f.Slot == old.Slot:
		c := claimOf(f)
		if f.Dated {
			c.Date = f.Date
		}
		r.draft.Absorb(f.ID)
		f, err = r.amend(old, c)
		return f, r.say("edited", "{what}", r.describe(f)), err
	}
	f, err = r.draft.Confirm(f.ID)
	return f, r.sentences(r.say("confirmed", "{what}", r.describe(f)), r.holdsNow(f)), err
}

// acceptEnd accepts a challenge to an allergy or a condition. If that named several,
// the others stay: that beef is fine says nothing about chicken.
func (r *Record) acceptEnd(f, old memory.Fact) (_ memory.Fact, err error) {
	mistaken := f.Value.Stopped && f.Proposes == memory.Correct
	if sentence := care.Sentence(f.Slot, f.Value, r.access.Lang()); f.Value.Stopped && f.Content == f.Quote && sentence != "" {
		c := claimOf(f) // the owner's words may name the risk that holds instead
		c.Content = sentence
		if f, err = r.edit(f.ID, c); err != nil {
			return f, err
		}
	}
	if f, err = r.draft.Confirm(f.ID); err != nil || f.Risk() || f.Value.None {
		return f, err
	}
	whole := claimOf(old)
	whole.Value, whole.Date, whole.Origin = memory.Value{}, old.Date, old.Origin
	parts := rules.Things(whole)
	for _, part := range parts {
		in := func(text string) bool { return strings.Contains(language.Key(text), language.Key(part.Value.Name)) }
		if len(parts) > 1 && (!in(f.Content) || f.Value.Name != "" && !in(f.Value.Name)) {
			if _, err := r.draft.AddFor(part, f.ID); err != nil {
				return f, err
			}
		}
	}
	if mistaken { // what never was has not ended
		r.draft.Absorb(f.ID)
	}
	return r.draft.Get(f.ID)
}

// Delete takes a fact out of use, or rejects a pending one. An entry leaves the record
// as if it had never been made.
func (r *Record) Delete(ctx context.Context, t Target) (Memory, error) {
	return r.alter(ctx, deleting, t, func(f memory.Fact) (_ memory.Fact, text string, err error) {
		if r.told() && r.changedAfter(f, r.said) {
			return f, "", r.changedSince(f.Content)
		}
		phrase, held := "deleted", f.Holds(r.now)
		if f.Status == memory.Pending {
			phrase = "rejected"
		}
		f, err = r.draft.Delete(f.ID)
		if text = r.say(phrase, "{what}", r.describe(f)); held {
			text = r.sentences(text, r.holdsNow(f))
		}
		return f, text, err
	})
}

// Forget deletes a fact because the person said so, in the words of quote. One that fills
// a slot stays, and those words wait beside it until they are confirmed.
func (r *Record) Forget(ctx context.Context, id, quote string) (Memory, error) {
	if f, err := r.draft.Get(id); err != nil || f.Slot == "" || f.Status == memory.Pending {
		return r.Delete(ctx, Target{ID: id, Confirmed: true})
	}
	m, err := r.alter(ctx, deleting, Target{ID: id}, func(f memory.Fact) (_ memory.Fact, text string, err error) {
		if err = r.storesText(); err == nil {
			f, err = r.draft.ProposeDelete(id, memory.Claim{Category: f.Category, Content: quote, Quote: quote, Confidence: memory.MinConfidence})
		}
		return f, r.ask(f), err
	})
	m.Receipt.Status, m.Receipt.MemoryID = store.Asks, m.ID
	return m, err
}

// Retract takes back facts that came from something which has since been put right,
// such as a guess that a better reading replaces.
func (r *Record) Retract(ids ...string) {
	for _, id := range slices.Backward(ids) {
		r.draft.Retract(id)
	}
}

// UndoLast reverts a fact's last change. It needs the version, since a repeated undo
// would otherwise undo itself.
func (r *Record) UndoLast(ctx context.Context, t Target) (Memory, error) {
	return r.alter(ctx, editing, t, func(f memory.Fact) (memory.Fact, string, error) {
		if t.Version == 0 {
			return f, "", fault.Required.At("version", "version is required: give the version whose change to undo")
		}
		last, err := r.store.Event(ctx, r.access.Subject(), f.Seq)
		if err != nil {
			return f, "", err
		}
		if !r.access.SeesLogOf(last.At) {
			return f, "", fault.New(fault.Forbidden, "only this pet's owner can undo a change from before you joined")
		}
		text := r.say("undone", "{what}", r.describe(f))
		f, err = r.draft.Undo(f.ID, last)
		return f, r.sentences(text, r.holdsNow(f)), err
	})
}
