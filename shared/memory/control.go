package memory

import (
	"cmp"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/language"
)

// This file holds what only the owner may do. Unlike Add, these can take a
// risk away.

// Confirm renews a fact, or accepts a pending one and outdates the belief that it
// challenged. A "no allergies" that has more risks to get past goes on to
// challenge the next.
func (d *Draft) Confirm(id string) (Fact, error) {
	f, err := d.editable(id)
	if err != nil {
		return Fact{}, err
	}
	var target *Fact
	if pos := d.position(f.Replaces); f.Status == Pending && pos >= 0 && d.facts[pos].live() && !d.facts[pos].Entry() {
		target = d.facts[pos]
	}
	if target != nil && f.Slot == "" && f.Proposes == Update {
		f.Slot, f.Value = target.Slot, target.Value // new words for the same thing
	}
	reason := f.Proposes
	f.Status, f.OutdatedReason, f.Proposes, f.Clashed = Active, "", "", false
	f.Confidence = maxConfidence
	if !f.Source.stated() {
		f.Source = UserStated
	}
	f.renew(d.now)
	unasked := func(r *Fact) bool { return r.Risk() && r != target }
	d.outdate(slices.DeleteFunc(d.rivals(&f, target), unasked), &f, reason)
	d.settle(&f)
	f.MotivationUncertain = false
	return d.save(Confirm, f, ""), nil
}

// Edit makes a fact say what c does, in place. c has no date if the fact keeps its own.
// A medicine has one name, so a new one goes to all of its entries, in the words that
// rename gives each.
func (d *Draft) Edit(id string, c Claim, rename func(Fact) string) (Fact, error) {
	f, err := d.editable(id)
	if err != nil {
		return Fact{}, err
	}
	c.SaidAt = d.now
	fresh, err := d.fact(c)
	if err != nil {
		return Fact{}, err
	}
	if f.Slot == Medication && f.Status != Pending && fresh.Slot == Medication && fresh.Value.Name != "" && fresh.Value.Name != f.Value.Name {
		for _, other := range d.namesakes(&f) {
			if g := *other; g.ID != id && !g.Value.None {
				g.Value.Name = fresh.Value.Name
				g.Content, g.Vague = language.Clip(rename(*other), MaxContent), false
				d.save(Edit, g, id)
			}
		}
	}
	if fresh.Content != f.Content {
		f.Content, f.Cues, f.Cued = fresh.Content, nil, false
		f.Scene = cmp.Or(fresh.Scene, f.Scene)
	}
	if fresh.Dated && (fresh.Date != f.Date || !f.Entry()) {
		f.Date, f.Dated, f.RenewedAt = fresh.Date, true, fresh.RenewedAt
	}
	f.Slot, f.Value, f.Vague = fresh.Slot, fresh.Value, fresh.Vague
	f.Category, f.Importance, f.Confidence, f.Source = fresh.Category, fresh.Importance, fresh.Confidence, fresh.Source
	f.renew(f.RenewedAt) // the category may have brought another lifetime
	d.settle(&f)
	return d.save(Edit, f, ""), nil
}

// namesakes returns every entry of f's medicine, with those that are deleted or pending.
func (d *Draft) namesakes(f *Fact) Run {
	return slices.DeleteFunc(slices.Concat(d.entries.RunOf(*f), d.entries.Pending()), func(g *Fact) bool {
		return g.Slot != Medication || g.MedicineKey() != f.MedicineKey()
	})
}

// splits reports whether reverting c would take a medicine's new name from only some of
// its entries, because another has been added under it since.
func (d *Draft) splits(c Change) bool {
	renamed := c.Before != nil && c.After.Slot == Medication && c.After.Status != Pending && c.Before.MedicineKey() != c.After.MedicineKey()
	return renamed && slices.ContainsFunc(d.namesakes(&c.After), func(f *Fact) bool { return f.CreatedAt.After(c.After.UpdatedAt) })
}

// Delete removes a fact from use, or rejects a pending one. It can be undone.
func (d *Draft) Delete(id string) (Fact, error) { return d.remove(Delete, id, Deleted, "") }

// DeleteFor is Delete as part of a change to another fact, which undoing that reverts.
func (d *Draft) DeleteFor(id, cause string) (Fact, error) {
	f, err := d.stored(id)
	if f.Status = Deleted; err == nil {
		f = d.save(Delete, f, cause)
	}
	return f, err
}

// AddFor adds a claim as it is, as part of a change to another fact.
func (d *Draft) AddFor(c Claim, cause string) (Fact, error) {
	c.SaidAt = d.now
	f, err := d.fact(c)
	if f.ID = d.newID(); err == nil {
		f = d.save(Append, f, cause)
	}
	return f, err
}

// ProposeDelete keeps the words that ask for a fact to be deleted, pending, for the owner to confirm.
func (d *Draft) ProposeDelete(id string, c Claim) (Fact, error) {
	if waiting := d.entries.Pending().last(func(f *Fact) bool { return f.Replaces == id && f.Proposes == Delete }); waiting != nil {
		return *waiting, nil
	}
	c.SaidAt = d.now
	f, err := d.fact(c)
	if f.ID, f.Status, f.Replaces, f.Proposes = d.newID(), Pending, id, Delete; err == nil {
		f = d.save(Append, f, "")
	}
	return f, err
}

// Retract takes back a fact that came from something which has since been put right,
// such as a check-in or a guess. Unlike a deleted one, it is not the owner's to restore.
func (d *Draft) Retract(id string) { _, _ = d.remove(Correct, id, Outdated, Correct) }

// Absorb puts away a proposal that has been carried out on another fact.
func (d *Draft) Absorb(id string) { _, _ = d.remove(Merge, id, Archived, Merge) }

func (d *Draft) remove(action Action, id string, status Status, reason Action) (Fact, error) {
	f, err := d.stored(id)
	if err != nil || f.Status == Deleted || f.Status == status && f.OutdatedReason == reason {
		return f, err
	}
	// Format 1 stored an entry as outdated when another followed it.
	if old, _ := d.stored(f.Replaces); f.Entry() && f.Status == Active && old.Entry() && old.Status == Outdated && old.OnRecord() {
		old.Status, old.OutdatedReason = Active, ""
		d.save(Undo, old, id)
	}
	f.Status, f.OutdatedReason = status, cmp.Or(reason, f.OutdatedReason)
	return d.save(action, f, ""), nil
}

// ErrChanged is the answer to an undo of something that has been changed since.
var ErrChanged = fault.Stale.At("", "it has been changed since; read it again")

// Undo reverts the change that last made a fact, given the event it was part
// of. What followed from that change is reverted with it, unless it has changed
// since.
func (d *Draft) Undo(id string, last Event) (Fact, error) {
	i := slices.IndexFunc(last.Changes, func(c Change) bool { return c.After.ID == id })
	if i < 0 {
		return Fact{}, ErrChanged
	}
	if c := last.Changes[i]; c.After.Entry() && c.Cause != "" && c.Action == Conflict {
		return d.Delete(id) // format 1 logged that a later entry followed it, which is no change of its own
	}
	root := cmp.Or(last.Changes[i].Cause, id)
	err := d.Revert(slices.DeleteFunc(slices.Clone(last.Changes), func(c Change) bool {
		f, err := d.stored(c.After.ID)
		return err != nil || f.Version != c.After.Version || f.ID != root && c.Cause != root
	}))
	if err != nil {
		return Fact{}, err
	}
	return d.Get(id)
}

// Revert takes back changes, or fails with [ErrChanged] if a fact no longer says what they left.
func (d *Draft) Revert(changes []Change) error {
	for _, c := range changes {
		f, err := d.stored(c.After.ID)
		if err != nil || !f.SaysTheSame(&c.After) || f.Status != c.After.Status || f.Category != c.After.Category || d.splits(c) {
			return ErrChanged
		}
		if c.Before == nil {
			f.Status = Deleted
		} else {
			mentions := f.Mentions
			f = *c.Before
			f.Mentions = mentions
		}
		d.save(Undo, f, c.Cause)
	}
	for _, c := range changes {
		if f, _ := d.stored(c.After.ID); d.settle(&f) { // it was found a moment ago
			d.save(Undo, f, "")
		}
	}
	return nil
}

// settle keeps a slot from gaining a second holder through an edit or an undo,
// and reports whether there was one. It challenges a risk and never retires one.
func (d *Draft) settle(f *Fact) bool {
	rivals := d.rivals(f, nil)
	switch risk := slices.IndexFunc(rivals, (*Fact).Risk); {
	case f.Status != Active || len(rivals) == 0:
		return false
	case risk >= 0:
		f.Status, f.Replaces, f.Proposes = Pending, rivals[risk].ID, Conflict
	case slices.ContainsFunc(rivals, f.predates):
		f.Status, f.OutdatedReason = Outdated, Conflict
	default:
		d.outdate(rivals, f, Conflict)
	}
	return true
}

func (d *Draft) editable(id string) (Fact, error) {
	f, err := d.stored(id)
	if err == nil && !f.live() && (!f.Entry() || !f.OnRecord()) {
		err = fault.Stale.At("", "the memory is %s; undo that first", f.Status)
	}
	return f, err
}
