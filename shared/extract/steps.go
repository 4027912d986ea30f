package extract

import (
	"context"
	"errors"
	"slices"

	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
)

const claimsPerReceipt = 25

// A step is one operation on the record that a turn calls for.
type step struct {
	turn  unreadTurn
	petID string
	rows  int    // that it may write, beyond those of any step
	kind  string // of its receipt,
	what  string // and the words for it, should it be refused

	// do is nil for the step that clears what stood in for the turn's reading.
	do func(context.Context, *writer, *record.Record) ([]store.Receipt, error)
}

// steps returns all that follows from a reading, turn by turn. A turn's facts come before its
// actions, since a reminder or a mark may be for a medicine of the same message.
func (ch chunk) steps(found reading.Result) (steps []step) {
	for _, turn := range ch.turns {
		if !ch.provisional && turn.awaited {
			steps = append(steps, step{turn: turn})
		}
		if turn.answer != nil {
			steps = append(steps, settling(turn))
		}
		if turn.print == "" {
			continue
		}
		var offers []step
		if found.Model == "" {
			offers = ch.offering(turn, found.Findings)
		}
		for _, group := range together(slices.DeleteFunc(slices.Clone(found.Findings), func(f reading.Finding) bool {
			return f.Message != turn.message || onlyTellsOfDose(f, offers)
		})) {
			steps = append(steps, adding(turn, group))
		}
		for _, a := range slices.Concat(found.Actions, found.Declined) {
			if a.Message == turn.message && ch.allows(a) {
				steps = append(steps, ch.acting(turn, a))
			}
		}
		steps = append(steps, offers...)
	}
	return steps
}

// together parts findings into those that share a receipt: a pet's readings, or the steps of a taper.
func together(findings []reading.Finding) (groups [][]reading.Finding) {
	for _, f := range findings {
		i := slices.IndexFunc(groups, func(group []reading.Finding) bool {
			a, b := f.Claim, group[0].Claim
			sameMedicine := a.Slot == memory.Medication && a.Value.Name != "" && language.Key(a.Value.Name) == language.Key(b.Value.Name)
			asks := a.Proposed || b.Proposed || a.Value.Stopped || b.Value.Stopped
			return f.PetID == group[0].PetID && a.Slot == b.Slot && (a.Slot == memory.Measurement || sameMedicine) && !asks && len(group) < claimsPerReceipt
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// open returns a pet's record, or nil if it has just been erased or is no longer the person's to change.
func (w *writer) open(ctx context.Context, petID string) (*record.Record, error) {
	r, err := w.records.Open(ctx, petID)
	if errors.Is(err, fault.NotFound) || errors.Is(err, fault.Forbidden) {
		return nil, nil
	}
	return r, err
}

// run does a step as of when its turn was said. A refusal is a receipt, and does not fail the others.
func (w *writer) run(ctx context.Context, s step) ([]store.Receipt, error) {
	r, err := w.records.Open(ctx, s.petID)
	switch {
	case errors.Is(err, fault.NotFound):
		return nil, nil // that pet has just been erased
	case errors.Is(err, fault.Forbidden):
		w.refused = append(w.refused, reading.Skip{Content: s.what, Reason: err.Error()})
		return []store.Receipt{{PetID: s.petID, Kind: s.kind, Status: store.Refused, Text: w.say(texts().ViewOnly, "{what}", s.what)}}, nil
	case err != nil:
		return nil, err
	}
	receipts, err := s.do(ctx, w, r.AsTold(s.turn.at))
	if refusal, own := r.Refusal(s.kind, s.what, err); own {
		w.refused = append(w.refused, reading.Skip{Content: s.what, Reason: err.Error()})
		return []store.Receipt{refusal}, nil
	}
	return receipts, err
}

func adding(turn unreadTurn, findings []reading.Finding) step {
	first := findings[0]
	s := step{turn: turn, petID: first.PetID, rows: rowsPerClaim * len(findings), kind: "add", what: first.Claim.Content}
	s.do = func(ctx context.Context, w *writer, r *record.Record) (receipts []store.Receipt, err error) {
		var claims []memory.Claim
		for _, f := range findings {
			claims = append(claims, f.Claim)
		}
		added, err := r.Add(ctx, record.Answers{}, claims...)
		if err == nil {
			w.noteAdded(s, added.Outcomes)
			added.Receipt.Urgent = added.Urgent
			return []store.Receipt{added.Receipt}, nil
		}
		if len(findings) == 1 {
			return nil, err
		}
		for _, f := range findings { // one bad figure must not cost the rest of a panel
			own, err := w.run(ctx, adding(turn, []reading.Finding{f}))
			if receipts = append(receipts, own...); err != nil {
				return nil, err
			}
		}
		return receipts, nil
	}
	return s
}

func (w *writer) noteAdded(s step, outcomes []memory.Outcome) {
	for _, o := range outcomes {
		w.learn(store.Learned{MemoryID: o.Fact.ID, Subject: o.Fact.Subject, PetID: s.petID, Action: o.Action})
		if w.chunk.provisional {
			w.guess(s, o)
		}
	}
}

// guess notes a fact that the rules have made, or have made and now repeated.
func (w *writer) guess(s step, o memory.Outcome) {
	c := &w.conversation
	if i := slices.IndexFunc(c.Guesses, func(g store.Guess) bool { return g.MemoryID == o.Fact.ID }); i >= 0 {
		if o.Fact.Version == c.Guesses[i].Version+1 {
			c.Guesses[i].Version = o.Fact.Version
		}
	} else if o.Fact.Version == 1 && o.Action != memory.Renew {
		c.Guesses = append(c.Guesses, store.Guess{Turn: s.turn.n, PetID: s.petID, MemoryID: o.Fact.ID, Version: o.Fact.Version})
	}
}

// settling carries out the owner's answer about a pending fact.
func settling(turn unreadTurn) step {
	a := turn.answer
	return step{turn: turn, petID: a.petID, rows: rowsPerClaim, kind: "confirm", what: a.words, do: func(ctx context.Context, w *writer, r *record.Record) ([]store.Receipt, error) {
		if f, _ := r.Fact(a.memoryID); f.Status != memory.Pending {
			return nil, nil // settled meanwhile on the page
		}
		action, do := memory.Delete, r.Delete
		if a.yes {
			action, do = memory.Confirm, r.Confirm
		}
		f, err := do(ctx, record.Target{ID: a.memoryID, Confirmed: true})
		if err == nil {
			w.learn(store.Learned{MemoryID: f.ID, Subject: f.Subject, PetID: a.petID, Action: action})
		}
		return []store.Receipt{f.Receipt}, err
	}}
}
