package memory

import "slices"

// Retract takes back a fact that was derived from a record, such as a check-in,
// which has since been corrected. If the fact held a slot, the latest one that
// it had displaced holds it again. A risk is never retracted.
func (d *Draft) Retract(id string) {
	f, err := d.Get(id)
	if err != nil || f.Status == Deleted || f.OutdatedReason == Correct || f.Risk() {
		return
	}
	held := f.Status == Active && f.Slot != ""
	f.Status, f.OutdatedReason = Outdated, Correct
	d.save(Correct, f, "")

	displaced := d.where(func(g *Fact) bool {
		return held && g.Slot == f.Slot && g.Value.Kind == f.Value.Kind && g.Status == Outdated && g.OutdatedReason == Conflict
	})
	if len(displaced) > 0 {
		heir := *slices.MaxFunc(displaced, func(a, b *Fact) int { return a.RenewedAt.Compare(b.RenewedAt) })
		heir.Status, heir.OutdatedReason = Active, ""
		d.save(Undo, heir, f.ID)
	}
}
