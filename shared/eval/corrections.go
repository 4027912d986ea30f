package eval

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"petlore/shared/memory"
	"petlore/shared/store"
)

// Corrections counts what was taken from chat since a moment, and what owners have put
// right of it. It holds no text but that of Cases.
type Corrections struct {
	Since time.Time
	// WithCases has the corrections of those who share them kept as cases for [Extract].
	WithCases bool

	tallies map[tallyKey]*Tally
	cases   []conversation
}

// Tally is the count for one model, prompt and slot.
type Tally struct {
	tallyKey
	Taken int                `json:"taken"`
	Fixes map[memory.Fix]int `json:"fixes"`
}

type tallyKey struct {
	memory.Author
	Slot string `json:"slot"` // "note" for a fact without one, or the kind of an action
}

// Share is the part of what was taken that was put right.
func (t Tally) Share() float64 {
	fixed := 0
	for _, n := range t.Fixes {
		fixed += n
	}
	return float64(fixed) / float64(t.Taken)
}

// Tallies returns the counts by model and prompt, with the most corrected slots first.
func (c *Corrections) Tallies() []Tally {
	tallies := []Tally{}
	for t := range maps.Values(c.tallies) {
		tallies = append(tallies, *t)
	}
	slices.SortFunc(tallies, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Prompt, b.Prompt), cmp.Compare(b.Share(), a.Share()), cmp.Compare(a.Slot, b.Slot))
	})
	return tallies
}

// Add counts an owner's memory and that of their own pets, whoever's words it came from,
// and the actions that they told.
func (c *Corrections) Add(ctx context.Context, st *store.Store, account store.Account) error {
	actions, err := st.ChatActions(ctx, account.ID)
	if err != nil {
		return err
	}
	for _, a := range actions {
		var fix memory.Fix
		if a.Undone {
			fix = memory.FixUndone
		}
		if a.At.After(c.Since) {
			c.count(a.ReadBy, a.Kind, fix)
		}
	}
	for _, pet := range append(account.OwnPets(), store.Pet{}) {
		access := store.Access{Account: account, Pet: pet}
		shares := c.WithCases && account.ShareCorrections && pet.ID != ""
		since := c.Since
		if shares {
			since = time.Time{} // to learn what was known then
		}
		log, err := readLog(ctx, st, access.Subject(), since)
		if err != nil {
			return err
		}
		for _, t := range log.taken {
			if !t.event.At.After(c.Since) {
				continue
			}
			if c.count(t.fact.ReadBy, cmp.Or(string(t.fact.Slot), "note"), t.fix); shares && t.fix != "" {
				if err := c.addCase(ctx, st, access, log, t); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (c *Corrections) count(by memory.Author, slot string, fix memory.Fix) {
	key := tallyKey{by, slot}
	if c.tallies == nil {
		c.tallies = map[tallyKey]*Tally{}
	}
	if c.tallies[key] == nil {
		c.tallies[key] = &Tally{tallyKey: key, Fixes: map[memory.Fix]int{}}
	}
	if c.tallies[key].Taken++; fix != "" {
		c.tallies[key].Fixes[fix]++
	}
}

// taken is a fact as it was read, and what has become of it.
type taken struct {
	fact    memory.Fact
	event   memory.Event
	fix     memory.Fix // "" while it stands
	rightID string     // the fact that says what is right, if one does
}

// factLog is what a subject's events tell.
type factLog struct {
	events   []memory.Event // oldest first, and only those with changes
	taken    []*taken
	byFact   map[string][]*taken
	latest   map[string]memory.Fact
	byMember map[string]bool // the facts that someone other than the owner has had a hand in
}

func readLog(ctx context.Context, st *store.Store, subject store.Subject, since time.Time) (*factLog, error) {
	l := &factLog{byFact: map[string][]*taken{}, latest: map[string]memory.Fact{}, byMember: map[string]bool{}}
	for e, err := range st.EventsSince(ctx, subject, since) {
		if err != nil {
			return nil, err
		}
		if len(e.Changes) > 0 {
			l.events = append(l.events, e)
		}
	}
	slices.Reverse(l.events)
	for _, e := range l.events {
		for _, c := range e.Changes {
			l.follow(e, c)
		}
	}
	return l, nil
}

func (l *factLog) follow(e memory.Event, c memory.Change) {
	id, fix := c.After.ID, e.Fix(c)
	l.latest[id] = c.After
	l.byMember[id] = l.byMember[id] || e.MemberID != ""
	for _, t := range slices.Backward(l.byFact[id]) {
		switch {
		case t.fix == "" && fix != "":
			t.fix, t.rightID = fix, l.rightID(e, c)
			fix = ""
		case c.Action == memory.Undo && !c.After.Withdrawn() && t.fact.SaysTheSame(&c.After):
			t.fix, t.rightID = "", "" // the fix has been taken back
		}
	}
	if c.Taken() {
		t := &taken{fact: c.After, event: e}
		l.taken, l.byFact[id] = append(l.taken, t), append(l.byFact[id], t)
	}
}

// rightID returns the fact that a fix of event e leaves in the wrong one's place, or "".
func (l *factLog) rightID(e memory.Event, fix memory.Change) string {
	if fix.Action == memory.Edit {
		return fix.After.ID
	}
	if fix.Action != memory.Correct {
		return ""
	}
	for _, c := range e.Changes {
		if c.After.ID != fix.Cause {
			continue
		}
		if !c.After.Value.Stopped {
			return fix.Cause
		}
		// It only denies the wrong risk. The right one, if any, was told along with it.
		if i := slices.IndexFunc(l.events, func(told memory.Event) bool { return c.Before != nil && told.Seq == c.Before.Seq }); i >= 0 {
			e = l.events[i]
		}
	}
	for _, c := range e.Changes {
		if f := c.After; f.Slot == fix.After.Slot && f.Status == memory.Active && !f.Value.Stopped {
			return f.ID
		}
	}
	return ""
}
