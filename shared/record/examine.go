package record

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
)

// This file checks a claim against the entries before it is added. Beliefs are
// reconciled by package memory, and prescription.go has what is particular to medicines.

// examine returns the claims to add for c, or the outcomes if it needs none added.
func (r *Record) examine(c memory.Claim, answers Answers) (claims []memory.Claim, outcomes []memory.Outcome, err error) {
	if c, err = r.plausible(c, answers); err != nil {
		return nil, nil, err
	}
	target, missing := r.draft.Get(c.Target)
	switch aimed := missing == nil && target.Entry() && target.OnRecord() && c.Action != "" && c.Action != memory.Append; {
	case aimed && target.Slot == memory.Medication && (c.Slot == "" || c.Slot == memory.Medication):
		return r.examineChange(c, target, answers)
	case aimed && c.Action == memory.Correct && c.Slot == target.Slot:
		return r.correct(c, target)
	case aimed:
		c.Action, c.Target = "", ""
	}
	if c.Slot == memory.Medication {
		return r.examinePrescription(c, answers)
	}
	if f := (memory.Fact{Slot: c.Slot, Value: c.Value, Status: memory.Outdated}); f.Entry() && hearsay(c) {
		if now := r.holder(f); now != nil && stated(now.Source) && (now.Value != c.Value || now.Content != c.Content) && cmp.Or(c.Value.Date, c.Date, r.today()) >= now.Date {
			c.Proposed, c.Action, c.Target = true, memory.Conflict, now.ID
		}
	}
	return []memory.Claim{c}, nil, nil
}

func stated(s memory.Source) bool { return s != memory.Inferred && s != memory.External }

// hearsay reports whether c is too weak to take the place of what the owner has stated.
func hearsay(c memory.Claim) bool { return !stated(c.Source) }

// correct puts an entry right in place, so that it leaves no history of what never was.
// A guess, hearsay and a medicine's new name wait for the owner's word.
func (r *Record) correct(c memory.Claim, old memory.Fact) ([]memory.Claim, []memory.Outcome, error) {
	renames := old.Slot == memory.Medication && c.Value.Name != "" && c.Value.Name != old.Value.Name
	switch {
	case r.changedAfter(old, c.SaidAt):
		return nil, nil, r.changedSince(old.Content)
	case c.Proposed || renames || hearsay(c) && stated(old.Source):
		c.Proposed = true
		return []memory.Claim{c}, nil, nil
	}
	f, err := r.amend(old, c)
	return nil, []memory.Outcome{{Action: memory.Edit, Fact: f}}, err
}

// changedAfter reports whether f has been changed since a moment, other than in this commit.
func (r *Record) changedAfter(f memory.Fact, t time.Time) bool {
	return f.UpdatedAt.After(t) && f.Version > 1 && f.Seq != r.draft.Event().Seq
}

func (r *Record) changedSince(what string) error {
	return fault.Stale.At("", "it has been changed since that was said").Saying(r.say("changedSince", "{what}", what))
}

// amend gives an entry the parts that c has, and keeps the rest.
func (r *Record) amend(old memory.Fact, c memory.Claim) (memory.Fact, error) {
	was := r.whole(old)
	if care.SaysWhen(c.Value) && old.Slot == memory.Medication {
		was.PerDay, was.Times, was.EveryDays, was.Weekdays, was.AsNeeded = 0, "", 0, "", false
		if n := len(old.Value.Times.List()); cmp.Or(c.Value.PerDay, n) == n && c.Value.Doses == "" {
			was.Times = old.Value.Times
		}
	}
	if c.Value.Dose != "" || c.Value.Doses != "" || was.Times == "" {
		was.Doses = ""
	}
	next := claimOf(old)
	next.Value, next.Date = c.Value.Or(was), c.Date
	if c.Date != "" && old.Slot != memory.Medication {
		next.Value.Date = c.Date
	}
	if next.Content = reword(old, next.Value, care.Note(old), r.access.Lang()); !care.Knows(old.Slot) {
		next.Content = c.Content
	}
	return r.edit(old.ID, next)
}

// plausible refuses a figure that no animal can have given, and questions an unlikely weight.
func (r *Record) plausible(c memory.Claim, answers Answers) (_ memory.Claim, err error) {
	if c.Slot == memory.Measurement && care.IsWeight(c.Value.Name) {
		c.Slot = memory.Weight
	}
	unit := c.Value.Unit
	if c.Value, err = c.Slot.Fit(c.Value); err != nil {
		return c, err
	}
	if c.Slot == memory.Measurement && !care.Possible(c.Value) {
		return c, fault.Implausible.At("value.amount", "%s cannot be %s; check the figure and its unit", c.Value.Name, care.Number(c.Value.Amount))
	}
	if c.Slot != memory.Weight || c.Value.Kg == 0 {
		return c, nil
	}
	if why := r.doubt(cmp.Or(c.Value.Date, c.Date, civil.DateOf(c.SaidAt)), c.Value.Kg); why != "" && !answers.Confirmed {
		if c.Proposed = true; !r.told() {
			return c, fault.Unlikely.At("value.amount", "weight: %s kg is unlikely for this pet; if it is right, repeat with ?confirm=true", care.Number(c.Value.Kg)).Saying(why)
		}
	}
	if r.occasion.Origin != memory.FromImport {
		r.weighedIn = unit
	}
	return c, nil
}

// doubt asks whether an unlikely weight is right. It returns "" for a likely one.
func (r *Record) doubt(day civil.Date, kg float64) string {
	weights := care.Weights(r.draft.Entries()).With(r.rowWeights)
	if slices.ContainsFunc(weights.Between(day, day), func(p care.Point) bool { return p.Amount == kg }) {
		return "" // it has been stood by already
	}
	other, doubted := weights.Doubt(care.Point{Date: day, Amount: kg}, r.access.Pet.Species())
	switch {
	case !doubted:
		return ""
	case other.Amount == 0:
		return r.say("askHeavy", "{weight}", r.access.Weight(kg))
	}
	return r.say("askFar", "{weight}", r.access.Weight(kg), "{was}", r.access.Weight(other.Amount), "{date}", string(other.Date))
}
