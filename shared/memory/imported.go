package memory

import (
	"cmp"
	"slices"
	"time"

	"petlore/shared/fault"
)

// ImportState is what an import knows of a fact's life in the system it comes from.
// The zero ImportState is that of something newly said.
type ImportState struct {
	// Status, unless it is "" or Active, is kept as it is. Such a fact is history:
	// it displaces nothing.
	Status Status
	Reason Action // the fact's OutdatedReason or, while it is pending, what it Proposes

	Replaces  string    // the id of the fact that it outdated or challenges
	CreatedAt time.Time // zero for now; it orders the doses of a medicine
	RenewedAt time.Time // zero to count from its date

	// Yields makes the fact Outdated if another holds its slot, since nothing
	// shows it to be the newer.
	Yields bool

	// Improves is the id of a fact that was imported from a poorer record of the
	// same thing. The claim is written over it.
	Improves string
}

// carry gives f its imported state, and reports whether that left nothing to reconcile.
func (d *Draft) carry(f *Fact, c Claim) (out Outcome, done bool, err error) {
	s := c.Standing
	if !s.CreatedAt.IsZero() && s.CreatedAt.Before(d.now) {
		f.CreatedAt = s.CreatedAt
	}
	if !s.RenewedAt.IsZero() && s.RenewedAt.Before(d.now) {
		f.RenewedAt = time.Time{}
		f.renew(s.RenewedAt)
	}
	if d.position(s.Replaces) >= 0 {
		f.Replaces = s.Replaces
	}
	if f.Status = cmp.Or(s.Status, Active); f.Status == Active && s.Yields && s.Improves == "" && d.taken(f) {
		f.Status = Outdated
	}
	switch f.Status {
	case Active, Deleted:
	case Pending:
		f.Proposes = s.Reason
	case Outdated:
		f.OutdatedReason = cmp.Or(s.Reason, Conflict)
	case Archived:
		f.OutdatedReason = s.Reason
	default:
		return out, true, fault.New(fault.Invalid, "status %.40q is not active, pending, outdated, archived or deleted", f.Status)
	}
	switch {
	case s.Improves != "":
		out, err = d.improve(s.Improves, *f)
	case f.Status == Active:
		return out, false, nil
	default:
		if err = d.admit(f); err == nil {
			out = Outcome{Append, d.save(Append, *f, "")}
		}
	}
	return out, true, err
}

// taken reports whether f would take the place of another fact.
func (d *Draft) taken(f *Fact) bool {
	if !f.Entry() {
		return len(d.rivals(f, nil)) > 0
	}
	return slices.ContainsFunc(d.entries.RunOf(*f), func(old *Fact) bool {
		return old.Status == Active && (!f.recurs() || f.sameCare(old))
	})
}

// improve writes f over the fact with this id. A risk counts if either record
// says so; nothing else is revived.
func (d *Draft) improve(id string, f Fact) (Outcome, error) {
	old, err := d.stored(id)
	if err != nil {
		return Outcome{}, err
	}
	f.ID, f.CreatedAt, f.Replaces = old.ID, old.CreatedAt, old.Replaces
	f.MentionCount = max(f.MentionCount, old.MentionCount)
	if old.Risk() || f.Slot == "" {
		f.Slot, f.Value, f.Importance = old.Slot, old.Value, old.Importance
	}
	if old.Risk() && old.Status == Active || !f.Risk() && f.Status == Active {
		f.Status, f.OutdatedReason, f.Proposes = old.Status, old.OutdatedReason, old.Proposes
	}
	d.settle(&f)
	return Outcome{Update, d.save(Update, f, "")}, nil
}
