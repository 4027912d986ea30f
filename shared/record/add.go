package record

import (
	"context"
	"slices"
	"strings"

	"petlore/shared/care"
	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/reading/rules"
	"petlore/shared/store"
)

// Answers are what a person has said to the questions that adding can raise.
type Answers struct {
	Confirmed bool // an unlikely weight is right; a prescription replaces one for another part of the same day
	Both      bool // those two prescriptions are both meant
	AsIs      bool // the claims come from an export, and were checked when they were first made
}

// Added is what came of adding claims.
type Added struct {
	Outcomes []memory.Outcome // in the order of the claims; a claim may have several
	Receipt  store.Receipt
	Urgent   *care.Warning // of a reading of today that is past its limit
}

var errChild = fault.New(fault.Forbidden, "nothing is noted about a child's life or moods")

// Add stores claims, all or none, under one receipt. Each is about one thing and has its
// slot and value; [rules.Claims] gives those to bare words. What must be asked
// first is an error if it came by hand, and waits as a pending fact if it was told.
func (r *Record) Add(ctx context.Context, answers Answers, claims ...memory.Claim) (Added, error) {
	return r.addAll(ctx, answers, func(add func(memory.Claim) (int, error)) error {
		for _, c := range claims {
			if _, err := add(c); err != nil {
				return err
			}
		}
		return nil
	})
}

// addAll is one operation that adds the claims which each hands it. add returns where
// the outcomes of a claim begin.
func (r *Record) addAll(ctx context.Context, answers Answers, each func(add func(memory.Claim) (int, error)) error) (added Added, err error) {
	added.Receipt, err = r.do(ctx, adding, func() (string, error) {
		if err := r.storesText(); err != nil {
			return "", err
		}
		err := each(func(c memory.Claim) (int, error) {
			c.Another = c.Another || slices.ContainsFunc(added.Outcomes, func(o memory.Outcome) bool { // the same figure twice in one list
				return o.Action == memory.Append && o.Fact.Slot == memory.Measurement && o.Fact.Content == c.Content && c.Value.Time == ""
			})
			outcomes, err := r.add(c, answers)
			added.Outcomes = append(added.Outcomes, outcomes...)
			return len(added.Outcomes) - len(outcomes), err
		})
		for i, o := range added.Outcomes {
			added.Outcomes[i].Fact, _ = r.draft.Get(o.Fact.ID) // as the later ones have left it
		}
		text := r.sayAdded(added.Outcomes)
		for _, o := range added.Outcomes {
			if err == nil && !answers.AsIs && o.Action == memory.Append && o.Fact.Slot == memory.Medication {
				var adopted string
				adopted, err = r.adopt(ctx, o.Fact.ID)
				text = r.sentences(text, adopted)
			}
		}
		return text, err
	})
	for _, o := range added.Outcomes {
		if o.Fact.Status == memory.Pending && added.Receipt.MemoryID == "" {
			added.Receipt.Status, added.Receipt.MemoryID = store.Asks, o.Fact.ID
		}
		if added.Urgent == nil {
			added.Urgent = r.warn(o.Fact)
		}
	}
	return added, err
}

// add is the way in for one claim.
func (r *Record) add(c memory.Claim, answers Answers) (outcomes []memory.Outcome, err error) {
	if r.told() && r.access.Role == store.Child && (c.Category == memory.Identity || c.Category == memory.State) {
		return nil, errChild
	}
	if c.SaidAt.IsZero() || c.SaidAt.After(r.now) {
		c.SaidAt = r.moment()
	}
	c.SaidAt, c.Told = c.SaidAt.In(r.now.Location()), c.Told || r.told()
	if c.Slot != "" {
		c.Value, c.Vague = rules.Name(c.Slot, c.Value, c.Content, c.SaidAt)
	}
	claims := []memory.Claim{c}
	if !answers.AsIs && (c.Standing.Status == "" || c.Standing.Status == memory.Active) && c.Standing.Improves == "" {
		if claims, outcomes, err = r.examine(c, answers); err != nil {
			return nil, err
		}
	}
	for _, c := range claims {
		waiting := r.draft.Entries().Pending()
		out, err := r.draft.Add(c)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, out)
		for _, f := range r.draft.Entries().Pending() { // a new risk may put an old one in question
			if f.ID != out.Fact.ID && !slices.ContainsFunc(waiting, func(old *memory.Fact) bool { return old.ID == f.ID }) {
				outcomes = append(outcomes, memory.Outcome{Action: f.Proposes, Fact: *f})
			}
		}
	}
	return outcomes, nil
}

// warn returns the warning that a fact calls for, if it is a reading of today.
func (r *Record) warn(f memory.Fact) *care.Warning {
	if f.Slot != memory.Measurement || f.Date != r.today() {
		return nil
	}
	return care.Warn(f.Value, r.access.Pet.Species(), r.access.Lang())
}

// sayAdded names all that was added, and what holds now where that is something else.
func (r *Record) sayAdded(outcomes []memory.Outcome) string {
	var added, edited, known, rest []string
	for _, o := range outcomes {
		what := r.describe(o.Fact)
		switch now := r.holder(o.Fact); {
		case o.Fact.Status == memory.Pending:
			rest = append(rest, r.ask(o.Fact))
		case o.Action == memory.Renew:
			known = append(known, what)
		case o.Action == memory.Edit:
			edited = append(edited, what)
		case now != nil && !slices.ContainsFunc(outcomes, func(other memory.Outcome) bool { return other.Fact.ID == now.ID }):
			rest = append(rest, r.say("history", "{what}", what, "{now}", r.describe(*now)))
		default:
			added = append(added, what)
		}
	}
	var parts []string
	for _, group := range []struct {
		phrase string
		things []string
	}{{"added", added}, {"edited", edited}, {"known", known}} {
		if len(group.things) > 0 {
			parts = append(parts, r.say(group.phrase, "{what}", r.speaker().list(group.things)))
		}
	}
	return r.sentences(append(parts, slices.Compact(rest)...)...)
}

func (r *Record) sentences(parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			part = r.say("then", "{first}", strings.TrimRight(text, "。."), "{second}", part)
			part = strings.NewReplacer("？。", "？", "?.", "?").Replace(part)
		}
		if part != "" {
			text = part
		}
	}
	return text
}

// holder returns the entry that holds today in the place of f, if f is history.
// Readings have no such place.
func (r *Record) holder(f memory.Fact) *memory.Fact {
	if !f.Entry() || f.Slot == memory.Measurement || f.Slot == memory.Weight || f.Holds(r.now) || f.Ahead(r.now) {
		return nil
	}
	for _, other := range slices.Backward(r.draft.Entries().RunOf(f)) {
		if g, _ := r.draft.Get(other.ID); g.Holds(r.now) && (f.Slot == memory.Medication || f.Slot == memory.DietBrand || g.Care() == f.Care()) {
			return &g
		}
	}
	return nil
}

// ask words the question that a pending fact puts.
func (r *Record) ask(f memory.Fact) string {
	old, err := r.draft.Get(f.Replaces)
	switch {
	case f.Slot == memory.Weight && r.doubt(f.Date, f.Value.Kg) != "":
		return r.doubt(f.Date, f.Value.Kg)
	case err != nil:
		return r.say("askAdd", "{new}", r.describe(f))
	case f.Proposes == memory.Delete:
		return r.say("askDelete", "{old}", r.describe(old))
	case old.Slot == memory.Medication:
		return r.speaker().question(&care.Medicine{Name: r.nameOf(old), Question: &f})
	case old.Risk() && !f.Risk():
		return r.say("askEnd", "{old}", old.Content)
	}
	return r.say("askReplace", "{old}", old.Content, "{new}", r.describe(f))
}

func (r *Record) nameOf(f memory.Fact) string {
	if f.Value.Name != "" {
		return f.Value.Name
	}
	return f.Content
}

// describe says what a fact is for a receipt, with its first day if that is not today.
func (r *Record) describe(f memory.Fact) string {
	f.Value = r.whole(f)
	if text := describe(f, r.access); f.Slot != memory.Medication || f.Date == civil.DateOf(r.now) {
		return text
	}
	return r.say("from", "{what}", describe(f, r.access), "{date}", string(f.Date))
}

// describe gives a prescription whole, since the words that made it may be no more
// than "down to 5 mg", and a weight in the person's unit.
func describe(f memory.Fact, a store.Access) string {
	switch {
	case f.Slot == memory.Weight && f.Value.Kg != 0:
		return f.Slot.Label(a.Lang()) + " " + a.Weight(f.Value.Kg)
	case f.Slot == memory.Medication && f.Value.Name != "" && (f.Value.Stopped || f.Value.Dose != "" || f.Value.Doses != ""):
		return care.Sentence(f.Slot, f.Value, a.Lang())
	}
	return f.Content
}
