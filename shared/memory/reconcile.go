package memory

import (
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/language"
)

const (
	maxLiveFacts   = 10_000
	maxSafetyFacts = 50 // in one slot
	agreementBonus = 5  // confidence gained when a weaker source agrees
	uncertainAfter = 3  // reversals
)

// ErrWithdrawn is the reason Add gives for words that the owner has since
// deleted or corrected.
var ErrWithdrawn = fault.Stale.At("", "the owner removed this after it was said")

var errUnnamed = fault.Required.At("", "it names no risk, and one of its kind is already known by name")

// Outcome is what became of a claim.
type Outcome struct {
	Action Action
	Fact   Fact
}

// Add stores a claim about one thing: an entry as it is, and a belief reconciled with
// what is known. It is the one way in for every source of facts. An error leaves the
// draft as it was.
//
// No belief can take a risk away: one that tries is kept Pending beside it.
func (d *Draft) Add(c Claim) (Outcome, error) {
	if c.SaidAt.IsZero() || c.SaidAt.After(d.now) {
		c.SaidAt = d.now
	}
	c.SaidAt = c.SaidAt.In(d.now.Location())
	if c.SaidAt.Before(d.now) {
		d.saidAt = c.SaidAt.UTC()
		defer func() { d.saidAt = time.Time{} }()
	}
	f, err := d.fact(c)
	if err != nil {
		return Outcome{}, err
	}
	if out, done, err := d.carry(&f, c); done {
		return out, err
	}
	if d.withdrawn(&f, c) {
		return Outcome{}, ErrWithdrawn
	}
	if d.event.ConversationID != "" && d.knowsBetter(&f) { // what is entered or imported is kept as it is
		return Outcome{}, errUnnamed
	}
	action, target := d.aim(&f, c)
	if vague := d.where(f.names); len(vague) > 0 && !c.Proposed && (target == nil || target == vague[0]) {
		return Outcome{Update, d.save(Update, d.reworded(*vague[0], f), "")}, nil // the risk stays, and now has a name
	}
	if f.Entry() {
		return d.enter(f, c)
	}
	if c.Proposed {
		f.Status = Pending
	}
	if target != nil && target.Risk() && f.anotherRisk(target) {
		return d.addBeside(f, c, action, target)
	}
	if target != nil && !target.Risk() && !f.Risk() && c.Told && c.SaidAt.Before(target.CreatedAt) {
		return d.addOvertaken(f, action, target)
	}
	return d.reconcile(f, action, target)
}

// addOvertaken keeps as history words that are read late, and that dispute what has been said since.
func (d *Draft) addOvertaken(f Fact, action Action, newer *Fact) (Outcome, error) {
	if action == Update {
		return Outcome{Renew, d.Repeat(newer.ID)}, nil
	}
	if err := d.admit(&f); err != nil {
		return Outcome{}, err
	}
	f.Status, f.OutdatedReason = Outdated, Conflict
	return Outcome{Append, d.save(Append, f, "")}, nil
}

func (d *Draft) reconcile(f Fact, action Action, target *Fact) (Outcome, error) {
	twin := d.twin(&f)
	if twin != nil && (target == twin || action == Update) {
		action, target = Append, nil
	}
	if twin != nil && twin.Status != Pending {
		return Outcome{Renew, d.renew(twin, f, target)}, nil
	}

	rivals := d.rivals(&f, target)
	challenged := f.mayNotOutdate(rivals)
	waits := challenged != nil || f.Status == Pending || f.Source == External && f.Subject == Owner
	switch {
	case twin != nil && (waits || d.isRisk(twin.Replaces)):
		return Outcome{Renew, *twin}, nil // saying it again settles nothing
	case twin != nil:
		f.ID, f.CreatedAt = twin.ID, twin.CreatedAt // the owner has now said what was only reported
	case action == Update && !waits:
		return Outcome{Update, d.save(Update, d.reworded(*target, f), "")}, nil
	default:
		if err := d.admit(&f); err != nil {
			return Outcome{}, err
		}
	}

	if action == Append && len(rivals) > 0 {
		action = Conflict
	}
	switch {
	case challenged != nil:
		f.Status, f.Replaces, f.Proposes = Pending, challenged.ID, action
	case waits:
		f.Status = Pending
	case action != Correct && slices.ContainsFunc(rivals, f.predates):
		f.Status, f.OutdatedReason, action = Outdated, Conflict, Append
	default:
		d.outdate(rivals, &f, action)
	}
	return Outcome{action, d.save(action, f, "")}, nil
}

// mayNotOutdate returns the first rival that only the owner may put aside for f:
// a risk, or what they have stated when f is merely inferred or reported,
// or anything at all when f is only proposed.
func (f *Fact) mayNotOutdate(rivals []*Fact) *Fact {
	for _, r := range rivals {
		if f.Status == Pending || r.Risk() && !f.names(r) || r.Source.stated() && !f.Source.stated() {
			return r
		}
	}
	return nil
}

// renew records that f has said again what twin says. That may give twin a slot
// or outdate the target, but only where a new fact could have.
func (d *Draft) renew(twin *Fact, f Fact, target *Fact) Fact {
	renewed := d.restated(*twin, f)
	rivals := d.rivals(&renewed, target)
	if f.mayNotOutdate(rivals) != nil || slices.ContainsFunc(rivals, renewed.predates) {
		renewed.Slot, renewed.Value = twin.Slot, twin.Value
	} else {
		d.outdate(rivals, &renewed, Conflict)
	}
	return d.save(Renew, renewed, "")
}

// addBeside handles a new risk that claims to replace another. The new one
// counts at once; whether the old one is over is put to the owner.
func (d *Draft) addBeside(f Fact, c Claim, action Action, old *Fact) (Outcome, error) {
	out, err := d.reconcile(f, Append, nil)
	if err != nil || action == Update || action == Conflict && old.Slot == Allergy || language.Covers(f.Content, old.Content) {
		return out, err // a second allergy says nothing about the first
	}
	if question := f; c.Quote != "" && language.Key(f.Quote) != language.Key(f.Content) {
		question.Content, question.Slot, question.Value = f.Quote, old.Slot, Value{Name: old.Value.Name, Stopped: true}
		_, _ = d.reconcile(question, action, old) // if there is no room, both risks simply stay
	}
	return out, nil
}

// outdate retires the rivals of f and notes on f what it replaced.
func (d *Draft) outdate(rivals []*Fact, f *Fact, reason Action) {
	for i, rival := range rivals {
		r := *rival
		if i > 0 || reason != Correct {
			reason = Conflict
		}
		if reason == Conflict && r.Scene != "" && f.Scene != "" && r.Scene != f.Scene {
			r.Clashed = true // both may be true, each in its own scene
			d.save(Conflict, r, f.ID)
			continue
		}
		r.Status, r.OutdatedReason = Outdated, reason
		d.save(reason, r, f.ID)
		if i == 0 {
			f.Replaces = r.ID
		}
		if i == 0 && f.Slot == "" { // a new weight or vaccination is no change of mind
			f.Reversals = r.Reversals + 1
			f.MotivationUncertain = f.MotivationUncertain || f.Reversals >= uncertainAfter
		}
	}
}

// restated returns old as it stands after f has said the same thing.
func (d *Draft) restated(old, f Fact) Fact {
	d.mention(&old)
	old.renew(f.RenewedAt)
	old.Status, old.OutdatedReason, old.Clashed = Active, "", false
	if old.Source.stated() && !f.Source.stated() {
		old.Confidence = min(old.Confidence+agreementBonus, maxConfidence)
		return old
	}
	old.Confidence = max(old.Confidence, f.Confidence)
	if f.Source.weight() > old.Source.weight() {
		old.Source = f.Source
	}
	if old.Slot == "" || old.Slot == f.Slot {
		old.Slot, old.Value = f.Slot, f.Value.Or(old.Value)
	}
	return old
}

// reworded returns old in the words of f.
func (d *Draft) reworded(old, f Fact) Fact {
	old = d.restated(old, f)
	old.Content, old.Quote, old.Cues, old.Cued, old.Vague = f.Content, f.Quote, f.Cues, false, f.Vague
	return old
}

// admit gives f its id, if there is room for it.
func (d *Draft) admit(f *Fact) error {
	if len(d.facts) >= maxLiveFacts && !f.measured() || f.Slot.Safety() {
		if err := d.checkRoom(f); err != nil {
			return err
		}
	}
	f.ID = d.newID()
	return nil
}

func (d *Draft) checkRoom(f *Fact) error {
	var live, inSlot int
	for _, g := range d.facts {
		if g.Status == Active && !g.measured() || g.Status == Pending {
			live++
			if g.Slot == f.Slot && f.Slot.Safety() && (g.Status == Pending || d.entries.placed(g).Holds(d.now)) {
				inSlot++
			}
		}
	}
	switch {
	case inSlot >= maxSafetyFacts:
		return fault.TooMany.At("", "slot %s is at its limit of %d memories", f.Slot, maxSafetyFacts)
	case live >= maxLiveFacts && !f.Slot.Safety():
		return fault.TooMany.At("", "the limit of %d live memories is reached", maxLiveFacts)
	}
	return nil
}
