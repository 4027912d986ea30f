package eval

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
)

// This file decides what an owner who shares their corrections gives away. The words of
// the switch, on the page and in the client, must stay true of it.

const (
	caseHistory = 4 // of the owner's earlier messages, as many as the reader sees
	caseKnown   = 20
	turnsPage   = 100
)

// WriteCases writes the cases as a file for [Extract], and returns how many there are.
func (c *Corrections) WriteCases(w io.Writer) (int, error) {
	slices.SortFunc(c.cases, func(a, b conversation) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return len(c.cases), writeLines(w, c.cases...)
}

// addCase keeps a correction as a case, if its words are the grown-up owner's and still kept.
func (c *Corrections) addCase(ctx context.Context, st *store.Store, a store.Access, log *factLog, t *taken) error {
	private := func(f memory.Fact) bool {
		return log.byMember[f.ID] || f.MemberID != "" || f.ID != "" && !f.CreatedAt.After(a.ChildUntil)
	}
	right := log.latest[t.rightID]
	if private(t.fact) || private(right) {
		return nil
	}
	chat, turns, err := turnsUpTo(ctx, st, a, t)
	if len(turns) == 0 {
		return err
	}
	name, day := language.MaskPhones(a.Pet.Name), turns[len(turns)-1].At.In(a.Zone())
	one := conversation{ID: ids.Of(t.fact.ID, t.event.At.String())[:8], ReadBy: t.fact.ReadBy, Fix: t.fix, Expect: []expectation{}}
	one.Lang, one.At = a.Lang(), time.Date(day.Year(), day.Month(), day.Day(), day.Hour(), day.Minute(), 0, 0, civil.Beijing)
	for _, p := range a.OwnPets() {
		pet := profile{Name: language.MaskPhones(p.Name), Species: p.Species(), Sex: p.Sex}
		for _, nickname := range p.Nicknames {
			pet.Nicknames = append(pet.Nicknames, language.MaskPhones(nickname))
		}
		if p.ID == cmp.Or(chat.PetID, a.Pet.ID) {
			one.Pet = pet
		} else {
			one.Others = append(one.Others, pet)
		}
	}
	for _, turn := range turns {
		one.History = append(one.History, one.Messages...)
		one.Messages = []reading.TranscriptMessage{{Role: reading.UserRole, Content: language.MaskPhones(turn.Message)}}
	}
	for _, f := range log.knownBefore(t, private) {
		f = masked(f)
		one.Known = append(one.Known, knownFact{name, record.NewMemory{
			Category: f.Category, Content: f.Content, Date: string(f.Date), Slot: f.Slot, Value: &f.Value,
		}})
	}
	if !one.label(name, masked(t.fact), masked(right)) || one.Pet.Name == "" { // the chat was about someone else's pet
		return nil
	}
	c.cases = append(c.cases, one)
	return nil
}

// turnsUpTo returns the turn that t was read from, last after the few before it, or none
// if the chat is gone.
func turnsUpTo(ctx context.Context, st *store.Store, a store.Access, t *taken) (chat store.Conversation, turns []store.Turn, err error) {
	if chat, err = st.Conversation(ctx, a.ID, t.event.ConversationID); errors.Is(err, fault.NotFound) {
		return chat, nil, nil
	}
	for page := (store.Paging{Limit: turnsPage}); err == nil; {
		var more store.Page[store.Turn]
		more, err = st.Turns(ctx, a.ID, chat.ID, 0, page)
		if turns, page.Cursor = append(turns, more.Items...), more.NextCursor; page.Cursor == "" {
			break
		}
	}
	turns = slices.DeleteFunc(turns, func(turn store.Turn) bool { return !turn.At.After(a.ChildUntil) || turn.At.After(t.event.At) })
	quote := language.Key(language.MaskPhones(t.fact.Quote))
	for i, turn := range slices.Backward(turns) {
		if err == nil && quote != "" && strings.Contains(language.Key(language.MaskPhones(turn.Message)), quote) {
			return chat, turns[max(i-caseHistory, 0) : i+1], nil
		}
	}
	return chat, nil, err
}

// knownBefore returns the latest of the risks, and of the facts of t's slot, as they were
// when t was read. It leaves out those that have been deleted since.
func (l *factLog) knownBefore(t *taken, private func(memory.Fact) bool) []memory.Fact {
	then := map[string]memory.Fact{}
	for _, e := range l.events {
		for _, c := range e.Changes {
			if e.Seq < t.event.Seq {
				then[c.After.ID] = c.After
			}
		}
	}
	maps.DeleteFunc(then, func(id string, f memory.Fact) bool {
		bears := f.Slot.Safety() || f.Slot != "" && f.Slot == t.fact.Slot || id == t.fact.ID || id == t.fact.Replaces
		return !bears || f.Status != memory.Active || l.latest[id].Status == memory.Deleted || private(f)
	})
	known := slices.SortedFunc(maps.Values(then), func(a, b memory.Fact) int { return cmp.Compare(a.ID, b.ID) })
	return known[max(len(known)-caseKnown, 0):]
}

// label says what was wrong and, unless it is zero or withdrawn, what is right. It
// returns false if a score could not tell the two apart.
func (c *conversation) label(pet string, wrong, right memory.Fact) bool {
	bad := expecting(pet, wrong, wrong.Value != memory.Value{})
	if right.ID == "" || right.Withdrawn() {
		c.Wrong = []expectation{bad}
		return true
	}
	if right.Date == wrong.Date {
		right.Value.Date = wrong.Value.Date // a check-in spells out its day, which the words need not
	}
	byValue := right.Value != memory.Value{} && right.Value != wrong.Value
	good := expecting(pet, right, byValue)
	if c.Expect = []expectation{good}; !bad.metBy(memory.View{Fact: right, PetName: pet}) {
		c.Wrong = []expectation{bad}
	}
	return c.Wrong != nil || !good.metBy(memory.View{Fact: wrong, PetName: pet})
}

func expecting(pet string, f memory.Fact, byValue bool) expectation {
	if byValue {
		return expectation{filing: filing{pet, f.Slot}, Value: f.Value}
	}
	return expectation{filing: filing{pet, f.Slot}, Any: []string{f.Content}}
}

// masked returns f without a phone number in any text that a case takes from it.
func masked(f memory.Fact) memory.Fact {
	v := &f.Value
	for _, text := range []*string{&f.Content, &v.Name, &v.Dose, &v.Unit, (*string)(&v.Doses)} {
		*text = language.MaskPhones(*text)
	}
	return f
}
