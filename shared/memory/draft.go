package memory

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"petlore/shared/fault"
	"petlore/shared/language"
)

// rememberedConversations is how many conversations a fact keeps in MentionedIn.
const rememberedConversations = 3

// Draft is a change to a Set being worked out. Each step sees the steps before
// it; the Set sees nothing until it applies the draft's Event.
type Draft struct {
	subject   SubjectKind
	now       time.Time
	newID     func() string
	set       *Set // for its look-ups only: it may have moved on since
	facts     []*Fact
	entries   Entries
	saved     []int // the positions of the facts that the draft has changed
	event     Event
	inherited int       // how many of facts are the set's
	saidAt    time.Time // of the claim being added, if that was before now
}

// Occasion is the when, how and where of a draft.
type Occasion struct {
	Now            time.Time // in the owner's zone
	Origin         Origin
	ConversationID string
	MemberID       string // of the carer who makes the change; "" for the owner
	ReadBy         Author // if it is made from someone's words
}

// Draft starts a change to s, which holds facts about subject. newID names the
// facts that the change creates.
func (s *Set) Draft(subject SubjectKind, o Occasion, newID func() string) *Draft {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return &Draft{
		subject:   subject,
		now:       o.Now,
		newID:     newID,
		facts:     slices.Clone(s.facts),
		entries:   s.entries,
		set:       s,
		inherited: len(s.facts),
		event:     Event{Seq: s.seq + 1, At: o.Now.UTC(), Origin: o.Origin, ConversationID: o.ConversationID, MemberID: o.MemberID, ReadBy: o.ReadBy},
	}
}

// Event returns the change so far.
func (d *Draft) Event() Event { return d.event }

// Entries returns the entries as the draft has them.
func (d *Draft) Entries() Entries { return d.entries }

// Get returns a fact as the draft has it.
func (d *Draft) Get(id string) (Fact, error) {
	f, err := d.stored(id)
	return *d.entries.placed(&f), err
}

// stored is Get without what is worked out from other entries.
func (d *Draft) stored(id string) (Fact, error) {
	pos := d.position(id)
	if pos < 0 {
		return Fact{}, fault.New(fault.NotFound, "there is no such memory")
	}
	return *d.facts[pos], nil
}

// Step runs one step of the change, and returns what it did to each fact. If it
// fails, the draft is as it was.
func (d *Draft) Step(do func() error) ([]Change, error) {
	was := *d
	d.facts, d.event.Changes, d.event.Mentions = slices.Clone(d.facts), slices.Clone(d.event.Changes), maps.Clone(d.event.Mentions)
	if err := do(); err != nil {
		*d = was
		return nil, err
	}
	var changes []Change
	for _, c := range d.event.Changes {
		pos := d.position(c.After.ID)
		if !slices.Contains(d.saved[len(was.saved):], pos) {
			continue
		}
		if pos < len(was.facts) {
			c.Before = was.facts[pos]
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// Mention counts that facts came up in the draft's conversation, unless they
// already have.
func (d *Draft) Mention(ids ...string) {
	for _, id := range ids {
		pos := d.position(id)
		if pos < 0 {
			continue
		}
		f := *d.facts[pos]
		if !d.mention(&f) {
			continue
		}
		d.entries, d.facts[pos] = d.entries.with(d.facts[pos], &f), &f
		if d.event.Mentions == nil {
			d.event.Mentions = map[string]Mentions{}
		}
		d.event.Mentions[id] = f.Mentions
	}
}

// Embed keeps v as the vector of f, unless f has been reworded or given cues meanwhile.
func (d *Draft) Embed(f Fact, v Vector) {
	if now, err := d.Get(f.ID); err == nil && now.Content == f.Content && slices.Equal(now.Cues, f.Cues) {
		d.event.Embeddings = append(d.event.Embeddings, Embedding{FactID: f.ID, Vector: v})
	}
}

// CountedIn reports whether a conversation has already counted as a mention.
func (m Mentions) CountedIn(conversationID string) bool {
	return slices.Contains(m.MentionedIn, conversationID)
}

func (d *Draft) mention(f *Fact) (counted bool) {
	if id := d.event.ConversationID; id != "" {
		if f.CountedIn(id) {
			return false
		}
		kept := f.MentionedIn[:min(len(f.MentionedIn), rememberedConversations-1)]
		f.MentionedIn = append([]string{id}, kept...)
	}
	f.MentionCount++
	f.MentionedAt = d.event.At
	return true
}

// save records the new state of a fact and returns it as recorded. A fact that
// is saved twice makes one change and one new version.
func (d *Draft) save(action Action, f Fact, cause string) Fact {
	pos := d.position(f.ID)
	var before *Fact
	if pos < 0 {
		pos = len(d.facts)
		d.facts = append(d.facts, nil)
	} else {
		before = d.facts[pos]
	}
	i := slices.IndexFunc(d.event.Changes, func(c Change) bool { return c.After.ID == f.ID })
	if i < 0 {
		i = len(d.event.Changes)
		d.event.Changes = append(d.event.Changes, Change{Action: action, Before: before, Cause: cause, SaidAt: d.saidAt})
	}
	if reworded := before == nil || cmp.Or(f.Quote, f.Content) != cmp.Or(before.Quote, before.Content); reworded && action != Undo {
		f.MemberID = d.event.MemberID
	}
	if (Change{Action: action, Before: before, After: f}).authored() {
		f.ReadBy = d.event.ReadBy
	}
	change := &d.event.Changes[i]
	f.Version, f.Seq, f.UpdatedAt = 1, d.event.Seq, d.event.At
	if change.Before != nil {
		f.Version = change.Before.Version + 1
		if action != Renew {
			change.Action, change.Cause = action, cause
		}
	}
	change.After = f
	delete(d.event.Mentions, f.ID) // the change carries them
	d.facts[pos], d.saved, d.entries = &f, append(d.saved, pos), d.entries.with(before, &f)
	return *d.entries.placed(&f)
}

// position returns where a fact is in d.facts, or -1. A reading is brought in when it is asked for.
func (d *Draft) position(id string) int {
	if pos, ok := d.set.position(id); ok && pos < d.inherited && d.facts[pos].ID == id {
		return pos
	}
	if i := slices.IndexFunc(d.facts[d.inherited:], func(f *Fact) bool { return f.ID == id }); i >= 0 {
		return d.inherited + i
	}
	if f := d.set.reading(id); f != nil {
		d.facts = append(d.facts, f)
		return len(d.facts) - 1
	}
	return -1
}

// saying returns the facts that have this content, give or take its spelling, oldest first.
func (d *Draft) saying(content string) (facts []*Fact) {
	key := language.Key(content)
	positions := slices.Concat(d.set.positionsOf(key), d.saved)
	slices.Sort(positions)
	for _, pos := range slices.Compact(positions) {
		if pos < len(d.facts) && language.Key(d.facts[pos].Content) == key {
			facts = append(facts, d.facts[pos])
		}
	}
	return facts
}

func (d *Draft) where(keep func(*Fact) bool) []*Fact {
	var out []*Fact
	for _, f := range d.facts {
		if keep(f) {
			out = append(out, f)
		}
	}
	return out
}
