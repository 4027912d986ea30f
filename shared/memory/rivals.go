package memory

import (
	"slices"
	"strings"
	"time"

	"petlore/shared/language"
)

// This file finds the beliefs that a new one repeats, contradicts or is
// aimed at. reconcile.go decides what follows.

// anotherRisk reports whether f names a risk that old does not, rather than
// saying more or less about the same one.
func (f *Fact) anotherRisk(old *Fact) bool {
	mine, theirs := f.Content, old.Content
	if f.Value.Name != "" && old.Value.Name != "" {
		mine, theirs = f.Value.Name, old.Value.Name
	}
	return f.Risk() && (f.Slot != old.Slot || !language.Covers(mine, theirs) && !language.Covers(theirs, mine) || isList(mine))
}

// isList reports whether content joins several things, as 对鸡肉和牛肉过敏 does.
func isList(content string) bool {
	return strings.ContainsAny(content, "、和与與跟及") || strings.Contains(language.Fold(content), " and ")
}

// sameName reports whether f and old are about the same named thing.
func (f *Fact) sameName(old *Fact) bool {
	return f.Slot == old.Slot && f.Value.Name != "" && language.Key(f.Value.Name) == language.Key(old.Value.Name)
}

// ends reports whether f says that the risk in old is over.
func (f *Fact) ends(old *Fact) bool {
	if old.Value.Name != "" {
		return f.Value.Stopped && f.sameName(old)
	}
	return f.Value.Stopped && f.Value.Name != "" && strings.Contains(language.Key(old.Content), language.Key(f.Value.Name))
}

// names reports whether f gives its name to the risk that old left unnamed.
func (f *Fact) names(old *Fact) bool {
	return f.Risk() && f.Slot == old.Slot && f.Source.stated() && old.Status == Active && old.Vague && !f.Vague
}

// knowsBetter reports whether f leaves a risk unnamed in a slot that holds a named one.
func (d *Draft) knowsBetter(f *Fact) bool {
	return f.Vague && slices.ContainsFunc(d.facts, func(known *Fact) bool {
		return known.Slot == f.Slot && known.Risk() && d.entries.placed(known).Holds(d.now) && !known.Vague
	})
}

// aim returns what a claim may really do, and to which fact.
func (d *Draft) aim(f *Fact, c Claim) (Action, *Fact) {
	pos := d.position(c.Target)
	if pos < 0 || !slices.Contains([]Action{Update, Conflict, Correct}, c.Action) {
		return Append, nil
	}
	target := d.facts[pos]
	switch {
	case target.Status != Active && target.Status != Archived:
		return Append, nil
	case target.Entry() || f.Entry():
		return Append, nil // entries change nothing, and nothing that is added changes them
	case target.Risk() && f.Slot != "" && !f.Slot.Safety():
		return Append, nil // a lab value does not replace the diagnosis that it bears on
	case target.Slot == "" || target.Risk() || target.Slot == Plan:
	case f.Slot != target.Slot:
		return Append, nil // only a fact of its own kind displaces part of the record
	}
	newValue := !target.Risk() && (f.Slot != target.Slot || f.Value != target.Value)
	newDay := target.episodic() && c.Date != "" && c.Date != target.Date
	if c.Action == Update && (newValue || newDay) {
		return Append, nil // that is news, not wording
	}
	return c.Action, target
}

// twin returns the live fact that already says what f says.
func (d *Draft) twin(f *Fact) *Fact {
	for _, t := range d.saying(f.Content) {
		if t.live() && (t.Slot == f.Slot || t.Slot == "" || f.Slot == "") && f.Value.agrees(t.Value) && !d.anotherTime(f, t) {
			return t
		}
	}
	if f.Slot.Safety() {
		for _, t := range d.facts {
			asked := f.Value.Stopped && t.Value.Stopped && t.Status == Pending
			if f.sameName(t) && (asked || f.Value == t.Value && t.Holds(d.now) && language.Covers(t.Content, f.Content)) {
				return t
			}
		}
	}
	return nil
}

// anotherTime reports whether f tells in the words of old of something that has happened again.
func (d *Draft) anotherTime(f, old *Fact) bool {
	const sameEpisode = 3 * time.Hour
	switch {
	case old.Status == Pending && old.Slot.Safety():
		return false
	case f.episodic() && old.episodic():
		return f.Date != old.Date || f.Quote != "" && f.RenewedAt.Sub(old.RenewedAt).Abs() > sameEpisode
	case f.Value.Stopped:
		return f.Date != old.Date
	}
	return old.Value.Stopped
}

// withdrawn reports whether f only repeats a fact that the owner removed after
// the claim's words were written.
func (d *Draft) withdrawn(f *Fact, c Claim) bool {
	if c.Quote == "" && c.SaidAt.Equal(d.now) {
		return false // entered just now
	}
	among := d.facts
	if f.measured() {
		among = d.set.removedReadings()
	}
	return slices.ContainsFunc(among, func(gone *Fact) bool {
		if !gone.Withdrawn() || gone.UpdatedAt.Before(c.SaidAt) {
			return false
		}
		if gone.Status == Deleted && gone.Version == 1 {
			return false // it was imported so, and nobody knows when it was removed
		}
		if gone.Status != Deleted && gone.ReadBy == Rules {
			return false // a guess that gave way to a model's reading
		}
		if gone.Seq == d.event.Seq {
			return false // corrected by these same words
		}
		// A risk with more to say than the removed fact may name a second allergen.
		return language.Key(gone.Content) == language.Key(f.Content) || language.Covers(gone.Content, f.Content) ||
			!f.Risk() && language.Covers(f.Content, gone.Content)
	})
}

// rivals returns the facts that cannot hold if f does, the target first.
func (d *Draft) rivals(f *Fact, target *Fact) []*Fact {
	var rivals []*Fact
	if target != nil {
		rivals = append(rivals, target)
	}
	rule := f.Slot.rule()
	if !rule.Single && !rule.Safety || rule.Entry {
		return rivals
	}
	return append(rivals, d.where(func(r *Fact) bool {
		switch {
		case r == target || r.ID == f.ID:
			return false
		case !r.Holds(d.now): // a denial gives way when its risk is told anew
			return r.Status == Active && r.Value.Stopped && r.Slot == f.Slot && f.Risk() && f.sameName(r)
		case r.Slot != f.Slot:
			return r.Slot == "" && r.Replaces != "" && d.revives(f, r.Replaces)
		case rule.Safety:
			return f.Value.None || r.Value.None && f.Risk() || f.ends(r)
		}
		return true
	})...)
}

// revives reports whether f is the retired risk with this id, told anew.
func (d *Draft) revives(f *Fact, id string) bool {
	old, err := d.Get(id)
	return err == nil && f.Risk() && old.Risk() && old.Status == Outdated &&
		(language.Covers(f.Content, old.Content) || language.Covers(old.Content, f.Content))
}

// predates reports whether f is older news than the holder of its slot.
func (f *Fact) predates(holder *Fact) bool {
	switch {
	case f.Slot == "" || f.Slot != holder.Slot || f.Slot.Safety():
		return false
	case holder.Value.None && !f.Value.None:
		return false // once done, it is done, however long ago
	}
	return f.Date.Last() < holder.Date
}

func (d *Draft) isRisk(id string) bool {
	f, err := d.Get(id)
	return err == nil && f.Risk() && f.Holds(d.now)
}

func (f *Fact) live() bool { return f.Status == Active || f.Status == Pending || f.Status == Archived }

func (f *Fact) episodic() bool { return f.Slot == "" && categories[f.Category].episodic }
